#include "command/commands.hpp"
#include "command/deepsets/setup.hpp"
#include "command/sweep/lists.hpp"
#include "present/deepsets.hpp"

namespace gegen::command {
namespace {

Result run_deepsets_model(const Request& request) {
  const auto digits =
      request.given("digits") ? std::optional(read_digits(request, 100)) : std::nullopt;
  const auto sizes = request.integers("size", 2, 250);
  const DeepSetsSpec model = read_deepsets_spec(request);
  const std::string epsilon = read_exact_number(request, "epsilon", 1e-9, 0.999);
  const auto time =
      request.given("time") ? std::optional(request.real("time", 0, 1e300)) : std::nullopt;
  if (request.given("seeds") || sizes.size() > 1) {
    DeepSetsSurveyRequest survey{
        .model = model, .sizes = {sizes.begin(), sizes.end()}, .epsilon = epsilon, .time = time};
    if (request.given("seeds"))
      survey.seeds = static_cast<int>(request.integer("seeds", 2, 100'000));
    return present::present(survey, deepsets_survey(survey));
  }
  DeepSetsModelRequest one{model, static_cast<int>(sizes[0]), epsilon, time, {}, digits};
  if (request.given("student")) one.student = split_formulas(request.text("student"));
  return present::present(one, deepsets_model(one));
}

}  // namespace

Command deepsets_model_command() {
  return {"deepsets model",
          "from a link and an activation to δ, the assumptions and the predicted time",
          "--activation arctan -N 25",
          with_setup_options(
              Takes::text,
              {{.name = "seeds", .help = "survey this many seeds, at each N of a list"},
               {.name = "epsilon",
                .help = "the accuracy",
                .fallback = "0.01",
                .takes = Takes::constant},
               {.name = "time",
                .help = "the flow time allowed (default: that of 20000 steps at rate 0.0025)",
                .takes = Takes::real},
               {.name = "student",
                .help = "give the losses of this vector Aw: \"0.6, 0.8*i\"",
                .takes = Takes::vector},
               digits_option()}),
          run_deepsets_model};
}

}  // namespace gegen::command
