#include "present/simulation/verify.hpp"

#include "command/commands.hpp"
#include "command/simulation/algorithm_options.hpp"

namespace gegen::command {
namespace {

Result verify_built_in(const Request& request) {
  refuse_options(request, with_algorithm_option_names({"model", "algorithm", "input", "no-norm"}),
                 "without a file of runs, verify");
  VerifyTheoryRequest typed{.randomness = read_randomness(request)};
  if (request.choice("level", {"quick", "full"}) == "full")
    typed.level = VerifyTheoryRequest::Level::full;
  if (request.given("only")) typed.only = request.choice("only", known_suites());
  return present::present(verify_theory(typed));
}

Result verify_file(const Request& request) {
  if (!request.given("model") || !request.given("algorithm"))
    throw InputError("a file of runs needs its --model and its --algorithm");
  refuse_options(request, {"only", "level"}, "with a file of runs, verify");
  const VerifyRunsRequest typed{
      read_model_spec(request),
      read_algorithm_spec(request, algorithm_names(&AlgorithmInfo::has_sample_law)),
      request.text("file")};
  return present::present(typed, verify_runs(typed));
}

}  // namespace

Command verify_command() {
  auto options = with_model_options(with_algorithm_options(with_random_options(
      {{.name = "algorithm",
        .help = "what made the runs: " + one_of(algorithm_names(&AlgorithmInfo::has_sample_law))},
       {.name = "level", .help = "the built-in checks: quick or full", .fallback = "quick"},
       {.name = "only", .help = "one suite of them"}})));
  options[0].kind = Option::Kind::value;
  options[0].required = false;
  options.insert(options.begin(),
                 {.name = "file",
                  .help = "a CSV file with the columns d, m, and overlap or overlap2",
                  .kind = Option::Kind::positional});
  return {"verify", "check the theory against simulations: the built-in ones, or yours",
          "runs.csv --model \"abs(g) + 0.3*noise\" --algorithm spectral", options,
          [](const Request& request) {
            return request.given("file") ? verify_file(request) : verify_built_in(request);
          }};
}

}  // namespace gegen::command
