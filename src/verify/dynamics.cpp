#include <fmt/core.h>

#include <cmath>

#include "syntax/parser.hpp"
#include "verify/suites.hpp"

namespace gegen::verify {
namespace {

/// What the theory may miss at these sizes: a share of a time or an error, and a chance.
constexpr double allowed_share = 0.03;
constexpr double allowed_chance = 0.02;

syntax::Expr of_index(const char* text) { return syntax::parse(text, {.indices = true}); }

}  // namespace

// At the exponents 1, 2 and 3 the two dimensions of a case show d, d log d and d².
std::vector<Check> escape_checks(const Effort& effort) {
  struct Case {
    const char* link;
    const char* noise;
    const char* rate;
    std::vector<std::int64_t> dimensions;
  };
  std::vector<Check> checks;
  for (const auto& [link, noise, rate, dimensions] :
       std::vector<Case>{{"tanh(g)", "0.1", "1/d", {256, 4096}},
                         {"g^2", "0.5", "0.03/d", {128, 1024}},
                         {"sin(2*g) - 2*exp(-2)*g", "0.1", "0.5/d^1.5", {32, 96}}}) {
    const auto model = model::parse_model(fmt::format("{} + {}*noise", link, noise));
    const Settings settings{.name = "sgd",
                            .transform = typed_transform("y"),
                            .activation = of_index(link),
                            .loss = theory::Loss::squared,
                            .rate_formula = syntax::parse(rate, {.symbols = {"d"}}),
                            .random_start = true};
    Settings search = settings;
    search.search = true;
    for (const std::int64_t d : dimensions) {
      const auto law_at = [&](std::vector<double> alphas) {
        return settings.algorithm()
            .curve(model, d, settings,
                   {std::move(alphas), settings.level * settings.level, 4, true})
            .online->drift;
      };
      const Quantity median = law_at({}).escape->hitting_time[1];
      const auto m = std::llround(median.ball().to_double());
      const auto law = law_at({static_cast<double>(m) / static_cast<double>(d)});
      const std::string subject = fmt::format("{}, rate {}, d = {}", model.text, rate, d);
      const sim::Trials trials = effort.trials(1024, checks.size());
      const auto times = measure(model, search, d, 10 * m, trials, 1);
      checks.push_back({subject, "median hitting time", median,
                        sim::time_quantile(times, 0.5, 0).value_or(sim::Estimate{NAN, NAN}),
                        allowed_share * static_cast<double>(m)});
      const double mean = law.curve.overlap2[0].ball().to_double();
      checks.push_back({subject, fmt::format("mean overlap² at m = {}", m), law.curve.overlap2[0],
                        sim::mean_of(measure(model, settings, d, m, trials, 0)),
                        allowed_share * mean});
      // Half of the runs are late at the median whatever their spread, so this looks further on.
      const double late = law.escape->hitting_time[2].ball().to_double();
      std::vector<double> failed;
      for (const double time : times) failed.push_back(time > late ? 1 : 0);
      checks.push_back({subject, fmt::format("chance of failure at m = {:.0f}", late),
                        exact_ratio(1, 10).as_estimate(), sim::mean_of(failed), allowed_chance});
    }
  }
  return checks;
}

std::vector<Check> kernel_checks(const Effort& effort) {
  using Kind = theory::Kernel::Kind;
  std::vector<Check> checks;
  for (const auto& [text, input, kernel, d, m] :
       std::vector<std::tuple<const char*, const char*, theory::Kernel, int, int>>{
           {"g + he(2, g) + 0.3*noise", "sphere", {Kind::typed, of_index("exp(g)")}, 20, 400},
           {"abs(g) + 0.2*noise", "gaussian", {Kind::tangent, of_index("relu(g)")}, 24, 400},
           {"sign(g)", "ball", {Kind::random_features, of_index("tanh(g + 1)")}, 30, 200}}) {
    const auto model = model::parse_model(text, model::parse_input_law(input));
    const Settings settings{.name = "kernel", .kernel = kernel, .ridge = 0.01};
    const auto sharp = settings.algorithm().curve(model, d, settings, {{1.0 * m / d}, {}, 4, true});
    const Quantity& mse = sharp.kernel->mse[0];
    const sim::Trials trials = effort.trials(32, checks.size());
    checks.push_back({fmt::format("{}, {}, {}, d = {}, m = {}", text, input, sharp.weights, d, m),
                      "mse", mse, sim::mean_of(measure(model, settings, d, m, trials, 0)),
                      allowed_share * mse.ball().to_double(), static_cast<double>(trials.count)});
  }
  return checks;
}

}  // namespace gegen::verify
