#include <fmt/format.h>

#include "verify/suites.hpp"

namespace gegen::verify {
namespace {

struct AmpCase {
  const char* text;
  const char* prior;
  std::int64_t d;
  std::int64_t m;

  [[nodiscard]] Settings settings() const {
    return {.name = "amp", .prior = model::parse_prior(prior)};
  }
  [[nodiscard]] Quantity overlap2() const {
    const double alpha = static_cast<double>(m) / static_cast<double>(d);
    return curve_of_runs(model::parse_model(text), d, settings(), {alpha}, 4).curve.overlap2[0];
  }
};

}  // namespace

// Each case has its own prior and kind of label, and lies well away from a threshold.
std::vector<Check> amp_checks(const Effort& effort) {
  std::vector<Check> checks;
  for (const auto& contest : std::vector<Contest<AmpCase>>{
           {{"sign(g)", "rademacher", 1000, 1000},
            "Gaussian weights",
            [](AmpCase& c) { c.prior = "gaussian"; }},
           {{"abs(g) + 0.3*noise", "gaussian", 500, 1000}, "m/1.25", [](AmpCase& c) { c.m = 800; }},
           {{"poisson(exp(g))", "sparse:0.2", 800, 800}, "the density 0.4", [](AmpCase& c) {
              c.prior = "sparse:0.4";
            }}}) {
    const AmpCase& of = contest.truth;
    const sim::Trials trials = effort.trials(48, checks.size());
    const auto overlaps2 =
        measure(model::parse_model(of.text), of.settings(), of.d, of.m, trials)[0];
    checks.push_back(against({fmt::format("{}, {}, d = {}, m = {}", of.text, of.prior, of.d, of.m),
                              "overlap²", of.overlap2(), sim::mean_of(overlaps2),
                              allowance_of_curve(of.d), static_cast<double>(trials.count)},
                             {contest.rival_claim, middle_of(contest.rival().overlap2())}));
  }
  return checks;
}

}  // namespace gegen::verify
