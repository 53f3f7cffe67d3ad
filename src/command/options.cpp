#include "command/options.hpp"

#include "api/checks.hpp"
#include "command/sweep/lists.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "theory/groups/finite/algebra/finite_group.hpp"

namespace gegen::command {

std::vector<Option> with_model_options(std::vector<Option> more) {
  more.insert(more.begin(), {.name = "model",
                             .help = "the model, such as \"tanh(g) + 0.5*noise\"",
                             .kind = Option::Kind::positional,
                             .required = true,
                             .takes = Takes::model});
  more.push_back(
      {.name = "input",
       .help = "the law of x: gaussian, sphere, ball, student:NU, radius:DENSITY or hypercube",
       .fallback = "gaussian",
       .takes = Takes::input_law});
  more.push_back({.name = "no-norm",
                  .help = "hide the norm of x from the learner",
                  .kind = Option::Kind::flag});
  return more;
}

Option dimension_option(bool required) {
  return {.name = "dimension",
          .help = "the dimension of x",
          .letter = 'd',
          .required = required,
          .takes = Takes::whole};
}

Option digits_option() {
  return {.name = "digits", .help = "how many significant digits must be right", .fallback = "10"};
}

Option max_degree_option() {
  return {.name = "max-degree", .help = "the last degree shown", .fallback = "8"};
}

Option certify_option() {
  return {.name = "certify",
          .help = "enclose the values rigorously from both sides, or else bound them",
          .kind = Option::Kind::flag};
}

Option seed_option() {
  return {.name = "seed",
          .help = "the same seed gives the same result",
          .fallback = "0",
          .takes = Takes::whole};
}

Option effort_option() {
  return {.name = "effort",
          .help = "a factor from 0.05 to 256 on the limits on work, and above 1 on the samples",
          .fallback = "1"};
}

Option group_option() {
  return {.name = "group",
          .help = std::string("orthogonal; on the hypercube also permutation (the default there), "
                              "signed-permutation, ") +
                  theory::finite::finite_group_forms + ". A list gives a row each",
          .takes = Takes::name};
}

Option null_option() {
  return {.name = "null",
          .help =
              "what a test must tell the model from: average (default), the mean over the group; "
              "or independent, a label that is independent of x",
          .takes = Takes::name};
}

Randomness read_randomness(const Request& request) {
  return {static_cast<std::uint64_t>(request.integer("seed", 0, limits::seed)),
          static_cast<int>(request.integer("threads", 0, limits::threads))};
}

double read_effort(const Request& request) { return request.real("effort", 0.05, 256); }

std::optional<std::string> text_if_given(const Request& request, const std::string& name) {
  return request.given(name) ? std::optional(request.text(name)) : std::nullopt;
}

ModelSpec read_model_spec(const Request& request) {
  return {std::string(trim(request.text("model"))),
          request.has("input") ? request.text("input") : "gaussian", !request.flag("no-norm")};
}

std::optional<std::int64_t> read_optional_dimension(const Request& request) {
  return request.given("dimension") ? std::optional(read_dimension(request)) : std::nullopt;
}

std::int64_t read_dimension(const Request& request) {
  return request.integer("dimension", 2, limits::dimension);
}

std::optional<std::string> read_prior(const Request& request) {
  if (!request.given("prior")) return std::nullopt;
  std::string text = request.text("prior");
  const auto colon = text.find(':');
  if (colon == std::string::npos || trim(text.substr(colon + 1)).empty()) return text;
  const std::string density = evaluated(text.substr(colon + 1));
  // The parser says what is wrong with a formula, such as a parameter without a value.
  if (!read_real_number(trim(density))) static_cast<void>(api::checked_constant(density));
  return text.substr(0, colon + 1) + density;
}

int read_digits(const Request& request, int most) {
  return static_cast<int>(request.integer("digits", 1, most));
}

}  // namespace gegen::command
