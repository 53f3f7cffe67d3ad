#include "api/checks.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/validate.hpp"
#include "calculus/program.hpp"
#include "calculus/respell.hpp"
#include "core/c_locale.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "syntax/parser.hpp"

namespace gegen::api {

void require_within(const std::string& field, double value, double least, double most) {
  if (!(value >= least && value <= most))
    throw InputError(
        fmt::format("{} must be from {:g} to {:g}, not {:g}", field, least, most, value));
}

void require_known_null(const std::string& null) {
  if (null != "average" && null != "independent")
    throw InputError("the null must be average or independent, not '" + null + "'");
}

model::Model checked_model(const ModelSpec& spec, Dimension d, int last_coordinate) {
  if (d) require_within("the dimension", *d, 2, limits::dimension);
  const model::InputLaw input = model::parse_input_law(spec.input);
  const bool has_density = input.kind != model::InputLaw::Kind::hypercube;
  model::Model model = model::parse_model(trim(spec.text), input, spec.norm_seen,
                                          has_density ? limits::indices : last_coordinate);
  analysis::validate(model, d);
  // A law that is never drawn has no say on the label's moments.
  std::erase_if(model.components, [](const model::Component& component) {
    return calculus::rational_value(component.weight) == 0;
  });
  for (auto& component : model.components)
    if (component.outer) component.outer = calculus::respelled(component.outer);
  return mapped(std::move(model), [&](const syntax::Expr& part) {
    return calculus::respelled(has_density ? calculus::without_null_events(part) : part);
  });
}

syntax::Expr checked_constant(const std::string& text, const std::vector<std::string>& symbols) {
  syntax::Expr constant = syntax::parse(text, {.symbols = symbols});
  analysis::validate(
      {text, {{syntax::number(1), model::Law::noise_free, constant, syntax::number(0)}}, 0, {}},
      std::nullopt);
  return constant;
}

void require_digits(const Value& value, int digits, const std::string& what, Answer& answer) {
  if (value.reaches(digits) || value.grade() == Grade::sampled) return;
  // A value without any digit passes if it is zero to at least as many decimals.
  const bool has_digits = value.decimal() != "0";
  if (!has_digits && nearest_double(value.error()) <= std::pow(10.0, -std::min(digits, 50))) return;
  answer.status = Status::accuracy_not_reached;
  answer.notes.push_back(
      has_digits
          ? fmt::format("{} did not reach {} digits; the digits shown are right.", what, digits)
          : what + " was not reached.");
}

void require_digits(const Quantity& quantity, int digits, const std::string& what, Answer& answer) {
  const bool unresolved = quantity.ball().contains_zero() &&
                          !(abs(quantity.ball()) < pow(numeric::Ball(10), -std::min(digits, 50)));
  if (!unresolved) return require_digits(*quantity.value(digits), digits, what, answer);
  answer.status = Status::accuracy_not_reached;
  answer.notes.push_back(what + " was not reached" +
                         (quantity.reason().empty() ? "." : ": " + quantity.reason() + "."));
}

}  // namespace gegen::api
