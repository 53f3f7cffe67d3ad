#include "command/options.hpp"

#include <fmt/core.h>

#include "analysis/validate.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "syntax/parser.hpp"

namespace gegen::command {

std::vector<Option> with_model_options(std::vector<Option> more) {
  more.insert(more.begin(), {.name = "model",
                             .help = "the model, such as \"tanh(g) + 0.5*noise\"",
                             .kind = Option::Kind::positional,
                             .required = true});
  more.push_back(
      {.name = "input",
       .help = "the law of x: gaussian, sphere, ball, student:NU, radius:DENSITY or hypercube",
       .fallback = "gaussian"});
  more.push_back({.name = "no-norm",
                  .help = "hide the norm of x from the learner",
                  .kind = Option::Kind::flag});
  return more;
}

Option dimension_option(bool required) {
  return {.name = "dimension", .help = "the dimension of x", .letter = 'd', .required = required};
}

Option digits_option() {
  return {.name = "digits", .help = "how many significant digits must be right", .fallback = "10"};
}

Option max_degree_option() {
  return {.name = "max-degree", .help = "the last degree shown", .fallback = "8"};
}

Option certify_option() {
  return {.name = "certify",
          .help = "give rigorous enclosures, or else rigorous bounds",
          .kind = Option::Kind::flag};
}

ModelSpec read_model_spec(const Request& request) {
  return {std::string(trim(request.text("model"))),
          request.has("input") ? request.text("input") : "gaussian", !request.flag("no-norm")};
}

model::Model read_model(const Request& request, std::optional<std::int64_t> d) {
  model::Model model = model::parse_model(
      trim(request.text("model")),
      model::parse_input_law(request.has("input") ? request.text("input") : "gaussian"),
      !request.flag("no-norm"));
  analysis::validate(model, d);
  return model;
}

syntax::Expr read_constant(const Request& request, const std::string& name,
                           const std::vector<std::string>& symbols) {
  const std::string text = request.text(name);
  syntax::Expr constant = syntax::parse(text, {.symbols = symbols});
  analysis::validate(
      {text, {{syntax::number(1), model::Law::noise_free, constant, syntax::number(0)}}, 0, {}},
      std::nullopt);
  return constant;
}

Budget main_budget(const Request& request) {
  return Budget::of(request.given("digits") || request.flag("certify") ? work::hard_answer
                                                                       : work::answer);
}

Budget spectrum_budget(const Request& request) {
  return Budget::of(
      request.given("digits") || request.flag("certify") ? work::hard_answer : work::answer,
      work::with_overtime);
}

Budget side_budget(const Request& request) {
  return request.given("digits") ? Budget::of(work::side_asked_for) : Budget::to_try(work::side);
}

std::string model_title(const model::Model& model, std::optional<std::int64_t> d) {
  return fmt::format("{}, {} input{}{}", model.text,
                     model.input.text == "gaussian" ? "Gaussian" : model.input.text,
                     d ? fmt::format(", d = {}", *d) : "", model.norm_seen ? "" : ", norm hidden");
}

std::optional<std::int64_t> read_optional_dimension(const Request& request) {
  return request.given("dimension") ? std::optional(read_dimension(request)) : std::nullopt;
}

std::int64_t read_dimension(const Request& request) {
  return request.integer("dimension", 2, limits::dimension);
}

int read_digits(const Request& request, int most) {
  return static_cast<int>(request.integer("digits", 1, most));
}

void describe_model(const model::Model& model, Result& result) {
  result.data.set("model", model.text)
      .set("input", model.input.text)
      .set("norm_seen", model.norm_seen);
}

void require_digits(const Value& value, int digits, const std::string& what, Result& result) {
  if (value.reaches(digits) || value.grade() == Grade::sampled) return;
  // A value without any digit passes if it is zero to at least as many decimals.
  const bool has_digits = value.decimal() != "0";
  if (!has_digits &&
      std::strtod(value.error().c_str(), nullptr) <= std::pow(10.0, -std::min(digits, 50)))
    return;
  result.status = Status::accuracy_not_reached;
  result.notes.push_back(
      has_digits
          ? fmt::format("{} did not reach {} digits; the digits shown are right.", what, digits)
          : what + " was not reached.");
}

void require_digits(const Quantity& quantity, int digits, const std::string& what, Result& result) {
  const bool unresolved = quantity.ball().contains_zero() &&
                          !(abs(quantity.ball()) < pow(numeric::Ball(10), -std::min(digits, 50)));
  if (!unresolved) return require_digits(*quantity.value(digits), digits, what, result);
  result.status = Status::accuracy_not_reached;
  result.notes.push_back(what + " was not reached" +
                         (quantity.reason().empty() ? "." : ": " + quantity.reason() + "."));
}

}  // namespace gegen::command
