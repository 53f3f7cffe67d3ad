#include "syntax/whole.hpp"

#include <algorithm>
#include <boost/rational.hpp>

#include "core/text.hpp"

namespace gegen::syntax {
namespace {

using Fraction = boost::rational<std::int64_t>;

/// Operands within this cannot overflow in one step.
bool is_small(const Fraction& x) {
  constexpr std::int64_t most = std::int64_t{1} << 30;
  return x.numerator() < most && x.numerator() > -most && x.denominator() < most;
}

std::optional<Fraction> fraction_of_decimal(const std::string& text) {
  if (const auto whole = read_whole_number(text)) return *whole;
  constexpr std::int64_t billion = 1'000'000'000;
  const auto billionths = read_whole_number(text + "e9");
  return billionths ? std::optional(Fraction(*billionths, billion)) : std::nullopt;
}

std::optional<Fraction> fraction_power(const Fraction& base, const Fraction& exponent) {
  constexpr int largest_exponent = 2'000;
  if (exponent.denominator() != 1 || exponent < 0 || exponent > largest_exponent)
    return std::nullopt;
  Fraction value = 1;
  for (std::int64_t k = 0; k < exponent.numerator(); ++k, value *= base)
    if (!is_small(value)) return std::nullopt;
  return value;
}

std::optional<Fraction> fraction_value(const Expr& x) {
  if (x->op == Op::number) return fraction_of_decimal(x->text);
  if (x->args.empty()) return std::nullopt;
  const auto a = fraction_value(x->args[0]);
  const auto b = a && x->args.size() > 1 ? fraction_value(x->args[1]) : a;
  if (!a || !b || !is_small(*a) || !is_small(*b)) return std::nullopt;
  switch (x->op) {
    case Op::add: return *a + *b;
    case Op::subtract: return *a - *b;
    case Op::multiply: return *a * *b;
    case Op::divide: return b->numerator() == 0 ? std::nullopt : std::optional(*a / *b);
    case Op::power: return fraction_power(*a, *b);
    case Op::negate: return -*a;
    case Op::greater: return *b < *a ? 1 : 0;
    case Op::greater_equal: return *a < *b ? 0 : 1;
    case Op::equal: return *a < *b || *b < *a ? 0 : 1;
    case Op::min: return std::min(*a, *b);
    case Op::max: return std::max(*a, *b);
    case Op::abs: return abs(*a);
    case Op::floor:
      return a->numerator() / a->denominator() - (a->numerator() % a->denominator() < 0 ? 1 : 0);
    case Op::sign: return a->numerator() > 0 ? 1 : a->numerator() < 0 ? -1 : 0;
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<std::int64_t> whole_value(const Expr& expression) {
  const auto value = fraction_value(expression);
  return value && value->denominator() == 1 ? std::optional(value->numerator()) : std::nullopt;
}

bool is_whole_valued(const Expr& expression) {
  const Op op = expression->op;
  if (op == Op::number) return whole_value(expression).has_value();
  if (is_rounding(op) || op == Op::sign || (op >= Op::greater && op <= Op::equal)) return true;
  const bool keeps_whole = (op >= Op::add && op <= Op::multiply) || op == Op::negate ||
                           op == Op::min || op == Op::max || op == Op::abs;
  return keeps_whole && std::ranges::all_of(expression->args, is_whole_valued);
}

}  // namespace gegen::syntax
