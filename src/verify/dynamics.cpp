#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "syntax/parser.hpp"
#include "verify/suites.hpp"

namespace gegen::verify {
namespace {

/// The share of a kernel's error that its deterministic equivalent may miss, for m of some
/// hundreds.
constexpr double share_of_mse = 0.03;

syntax::Expr of_index(const char* text) { return syntax::parse(text, {.indices = true}); }

/// The share of m by which runs may lead or lag the diffusion. A run overshoots the level, and its
/// steps are not Gaussian, which are effects of the order 1/d. No case here needs more than 3%.
double lag_of_runs(std::int64_t d) { return std::min(0.03, 4 / static_cast<double>(d)); }

struct EscapeCase {
  const char* link;
  const char* noise;
  const char* rate;
  std::int64_t d;
  std::int64_t trials;
  /// The rival takes every time to be this much longer. The wider the times scatter, the larger it
  /// is.
  double slowness;
};

std::vector<Check> checks_of_escape(const EscapeCase& of, const sim::Trials& trials) {
  const std::int64_t d = of.d;
  const double lag = lag_of_runs(d);
  const auto model = model::parse_model(fmt::format("{} + {}*noise", of.link, of.noise));
  const Settings settings{.name = "sgd",
                          .transform = typed_transform("y"),
                          .activation = of_index(of.link),
                          .loss = theory::Loss::squared,
                          .rate_formula = syntax::parse(of.rate, {.symbols = {"d"}}),
                          .random_start = true};
  const auto law_at = [&](std::vector<double> steps) {
    for (double& m : steps) m /= static_cast<double>(d);
    return settings.algorithm()
        .curve(model, d, settings, {std::move(steps), settings.level * settings.level, 4, true})
        .online->drift;
  };
  const auto quantiles = law_at({}).escape->hitting_time;
  const double m = std::round(middle_of(quantiles[1]));
  // Half of the runs are late at the median whatever their spread, so one check looks further on.
  const double late = std::round(middle_of(quantiles[2]));
  enum Time { at_median, median_lagging, median_of_rival, at_late, late_lagging, late_of_rival };
  const auto law =
      law_at({m, m * (1 - lag), m / of.slowness, late, late * (1 - lag), late / of.slowness});
  const auto mean = [&](Time time) { return middle_of(law.curve.overlap2[time]); };
  const auto failure = [&](Time time) { return middle_of(law.escape->failure[time]); };

  Settings search = settings;
  search.search = true;
  const auto times = measure(model, search, d, std::llround(late), trials)[1];
  std::vector<double> failed;
  for (const double time : times) failed.push_back(time > late ? 1 : 0);
  const std::string subject = fmt::format("{}, rate {}, d = {}", model.text, of.rate, d);
  const std::string slower = fmt::format("{} × the time", of.slowness);
  return {against({subject, "median hitting time", quantiles[1],
                   sim::time_quantile(times, 0.5, 0).value_or(sim::Estimate{NAN, NAN}), lag * m},
                  {slower, of.slowness * m}),
          against({subject, fmt::format("mean overlap² at m = {:.0f}", m),
                   law.curve.overlap2[at_median],
                   sim::mean_of(measure(model, settings, d, std::llround(m), trials)[0]),
                   mean(at_median) - mean(median_lagging)},
                  {slower, mean(median_of_rival)}),
          against({subject, fmt::format("chance of failure at m = {:.0f}", late),
                   law.escape->failure[at_late], sim::mean_of(failed),
                   failure(late_lagging) - failure(at_late)},
                  {slower, failure(late_of_rival)})};
}

struct KernelCase {
  const char* text;
  const char* input;
  theory::Kernel kernel;
  std::int64_t d;
  std::int64_t m;
  double ridge = 0.01;

  [[nodiscard]] model::Model model() const {
    return model::parse_model(text, model::parse_input_law(input));
  }
  [[nodiscard]] Settings settings() const {
    return {.name = "kernel", .kernel = kernel, .ridge = ridge};
  }
  [[nodiscard]] algorithms::SharpCurve curve() const {
    const double alpha = static_cast<double>(m) / static_cast<double>(d);
    return settings().algorithm().curve(model(), d, settings(), {{alpha}, {}, 4, true});
  }
};

}  // namespace

// At the exponents 1, 2 and 3 the two dimensions of a link show d, d log d and d².
std::vector<Check> escape_checks(const Effort& effort) {
  constexpr const char* third = "sin(2*g) - 2*exp(-2)*g";
  std::vector<Check> checks;
  for (const EscapeCase& of : std::vector<EscapeCase>{{"tanh(g)", "0.1", "1/d", 256, 1280, 1.1},
                                                      {"tanh(g)", "0.1", "1/d", 4096, 1024, 1.02},
                                                      {"g^2", "0.5", "0.03/d", 128, 1024, 1.25},
                                                      {"g^2", "0.5", "0.03/d", 512, 1024, 1.25},
                                                      {third, "0.1", "0.5/d^1.5", 32, 1536, 1.5},
                                                      {third, "0.1", "0.5/d^1.5", 56, 1024, 1.5}})
    for (Check& check : checks_of_escape(of, effort.trials(of.trials, checks.size())))
      checks.push_back(std::move(check));
  return checks;
}

std::vector<Check> kernel_checks(const Effort& effort) {
  using Case = KernelCase;
  using Kind = theory::Kernel::Kind;
  std::vector<Check> checks;
  for (const auto& contest : std::vector<Contest<Case>>{
           {{"g + he(2, g) + 0.3*noise", "sphere", {Kind::typed, of_index("exp(g)")}, 20, 400},
            "m/1.25",
            [](Case& c) { c.m = 320; }},
           {{"abs(g) + 0.2*noise", "gaussian", {Kind::tangent, of_index("relu(g)")}, 24, 400},
            "m/1.25",
            [](Case& c) { c.m = 320; }},
           {{"sign(g)", "ball", {Kind::random_features, of_index("tanh(g + 1)")}, 30, 200},
            "the ridge 0.1",
            [](Case& c) { c.ridge = 0.1; }}}) {
    const Case& of = contest.truth;
    const auto sharp = of.curve();
    const Quantity& mse = sharp.kernel->mse[0];
    const sim::Trials trials = effort.trials(32, checks.size());
    checks.push_back(against(
        {fmt::format("{}, {}, {}, d = {}, m = {}", of.text, of.input, sharp.weights, of.d, of.m),
         "mse", mse, sim::mean_of(measure(of.model(), of.settings(), of.d, of.m, trials)[0]),
         share_of_mse * middle_of(mse), static_cast<double>(trials.count)},
        {contest.rival_claim, middle_of(contest.rival().curve().kernel->mse[0])}));
  }
  return checks;
}

}  // namespace gegen::verify
