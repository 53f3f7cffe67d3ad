#include "gegen/evaluate.hpp"

#include <fmt/format.h>

#include <span>

#include "api/checks.hpp"
#include "calculus/program.hpp"
#include "core/control.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "numeric/real.hpp"

namespace gegen {
namespace {

syntax::Expr shortest_decimal(double number) {
  api::require_within("a point", number, -1e300, 1e300);
  return calculus::to_expression(numeric::from_decimal(fmt::format("{}", number)));
}

/// A shorthand such as gelu repeats its argument, with the same column.
void require_one_draw(const syntax::Expr& f) {
  const auto first = find(f, [](const auto& part) { return part.op == syntax::Op::call; });
  if (first && (uses_symbol(f, "noise") || find(f, [&](const auto& part) {
                  return part.op == syntax::Op::call && part.column != first->column;
                })))
    throw InputError("the model has several draws, and --noise can stand for only one");
}

syntax::Expr with_given_symbols(syntax::Expr f, const EvaluateRequest& request) {
  const syntax::Expr typed = f;
  f = rewrite(f, [](const syntax::Expr& part) {
    const bool is_normal =
        part->op == syntax::Op::call && part->text == "normal" && part->args.size() == 2;
    return is_normal ? part->args[0] + part->args[1] * syntax::symbol("noise") : nullptr;
  });
  if (const auto law = find(f, [](const auto& part) { return part.op == syntax::Op::call; }))
    throw InputError(law->text +
                     "(…) is random, and has no one value; without --at the reading is shown");
  require_one_draw(typed);
  const auto put = [&](const char* name, const syntax::Expr& value, const char* flag) {
    if (uses_symbol(f, name) && !value)
      throw InputError(fmt::format("the model uses {}: give its value with {}", name, flag));
    if (value) f = substitute(f, name, value);
  };
  put("d", request.d ? syntax::number(*request.d) : nullptr, "-d");
  put("r", request.radius ? shortest_decimal(*request.radius) : nullptr, "-r");
  put("noise", request.noise ? shortest_decimal(*request.noise) : nullptr, "--noise");
  return f;
}

Quantity value_of_constant(const syntax::Expr& constant, int digits) {
  const long bits = numeric::bits_for(digits);
  if (const auto exact = calculus::rational_value(constant))
    return Quantity::exactly({numeric::Ball(*exact, bits)}, exact->get_str());
  const numeric::Ball value = calculus::constant_value(constant, {bits});
  if (!value.is_finite()) return Quantity::missing("the model may be undefined there");
  // A value's exponent has at most 15 digits.
  constexpr long most_bits = 3'000'000'000'000'000;
  if (value.log2_magnitude() > most_bits) return Quantity::missing("it is too large to write");
  const bool is_tiny = !value.is_zero() && value.log2_magnitude() < -most_bits;
  return Enclosure{is_tiny ? plus_or_minus(ldexp(numeric::Ball(1), -most_bits)) : value};
}

/// A fraction that the digits spell out has no error.
std::optional<Value> shown_value(const Quantity& quantity, int digits) {
  auto value = quantity.value(digits);
  if (!value || value->grade() != Grade::exact ||
      numeric::from_decimal(value->decimal()).get_str() != quantity.exact())
    return value;
  return Value::rounded(value->decimal(), "0", Grade::exact, digits).with_exact(quantity.exact());
}

}  // namespace

EvaluateResult evaluate(const EvaluateRequest& request, const Context& context) {
  const Call call(context);
  api::require_within("the digits", request.digits, 1, limits::digits);
  if (request.d) api::require_within("the dimension", *request.d, 2, limits::dimension);
  const syntax::Expr typed = model::parse_label(trim(request.model));
  EvaluateResult result;
  result.indices = count_indices(typed);
  result.reading = to_string(typed, result.indices > 1);
  if (request.at.empty()) return result;

  const std::size_t width = std::max(result.indices, 1);
  if (request.at.size() % width != 0)
    throw InputError(
        fmt::format("the model has {0} indices, so --at needs {0} numbers a point", width));
  const syntax::Expr f = with_given_symbols(typed, request);
  for (std::size_t first = 0; first < request.at.size(); first += width) {
    checkpoint();
    const auto at = std::span(request.at).subspan(first, width);
    const Quantity value = value_of_constant(
        rewrite(f,
                [&](const syntax::Expr& part) {
                  return part->op == syntax::Op::index ? shortest_decimal(at[part->order])
                                                       : nullptr;
                }),
        request.digits);
    result.points.push_back({{at.begin(), at.end()}, shown_value(value, request.digits)});
    api::require_digits(value, request.digits,
                        fmt::format("The value at point {}", result.points.size()), result);
  }
  return result;
}

}  // namespace gegen
