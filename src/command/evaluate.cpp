#include "present/evaluate.hpp"

#include "command/commands.hpp"
#include "command/options.hpp"
#include "core/limits.hpp"

namespace gegen::command {
namespace {

Result run_evaluate(const Request& request) {
  EvaluateRequest typed{.model = request.text("model"),
                        .d = read_optional_dimension(request),
                        .digits = read_digits(request, limits::digits)};
  if (request.given("at")) typed.at = request.reals("at", -1e300, 1e300);
  if (request.given("radius")) typed.radius = request.real("radius", 0, 1e300);
  if (request.given("noise")) typed.noise = request.real("noise", -1e300, 1e300);
  return present::present(typed, evaluate(typed));
}

}  // namespace

Command evaluate_command() {
  Option digits = digits_option();
  digits.fallback = "15";
  return {"evaluate",
          "how a model is read, and its values",
          "\"F.softplus(x, beta=2)\" --at=-1,0,1",
          {with_model_options({}).front(),
           {.name = "at", .help = "values of the index; for several, one point after another"},
           dimension_option(false),
           {.name = "radius", .help = "the value of r", .letter = 'r'},
           {.name = "noise", .help = "the value of noise"},
           digits},
          run_evaluate};
}

}  // namespace gegen::command
