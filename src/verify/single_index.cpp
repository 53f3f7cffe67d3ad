#include <fmt/format.h>

#include <cmath>

#include "sim/estimators/sampled_spectrum.hpp"
#include "syntax/parser.hpp"
#include "theory/single_index/complexity.hpp"
#include "verify/suites.hpp"

namespace gegen::verify {
namespace {

struct SpectrumCase {
  const char* text;
  const char* input;
  Dimension d;
  bool norm_seen = true;

  [[nodiscard]] model::Model model() const {
    return model::parse_model(text, model::parse_input_law(input), norm_seen);
  }
  [[nodiscard]] std::vector<Quantity> signals(int last, int digits) const {
    Budget budget = Budget::of(work::hard_answer);
    return theory::spectrum(model(), d, theory::degrees_from(1, last), digits, budget);
  }
};

struct CurveCase {
  const char* text;
  Settings settings;
  std::int64_t d;
  std::int64_t m;

  [[nodiscard]] Quantity overlap2() const {
    const double alpha = static_cast<double>(m) / static_cast<double>(d);
    return settings.algorithm()
        .curve(model::parse_model(text), d, settings, {{alpha}, {}, 5, true})
        .curve.overlap2[0];
  }
};

}  // namespace

std::vector<Check> spectrum_checks(const Effort& effort) {
  using Case = SpectrumCase;
  constexpr int last = 3;
  std::vector<Check> checks;
  for (const auto& contest : std::vector<Contest<Case>>{
           {{"tanh(g) + 0.5*noise", "gaussian", 30},
            "noise 0.6",
            [](Case& c) { c.text = "tanh(g) + 0.6*noise"; }},
           {{"laplace(relu(g), 0.4)", "sphere", 6},
            "d → ∞",
            [](Case& c) { c.d = {}, c.input = "gaussian"; }},
           {{"bernoulli(sigmoid(4*g - 2))", "ball", 4},
            "the offset 1.5",
            [](Case& c) { c.text = "bernoulli(sigmoid(4*g - 1.5))"; }},
           {{"poisson(10*sigmoid(2*g))", "student:5", 6},
            "Gaussian input",
            [](Case& c) { c.input = "gaussian"; }},
           {{"sin(2*g) + (g > 1)", "sphere", 3}, "d = 4", [](Case& c) { c.d = 4; }},
           {{"normal(g, 0.3 + abs(g))", "radius:r^3*exp(-r)", 8},
            "the norm hidden",
            [](Case& c) { c.norm_seen = false; }},
           {{"hard(3)", "gaussian", 6, false},
            "the norm seen",
            [](Case& c) { c.norm_seen = true; }},
           {{"mix(0.3, sign(g), hard_sphere(2))", "gaussian", 5}, "the share 0.4", [](Case& c) {
              c.text = "mix(0.4, sign(g), hard_sphere(2))";
            }}}) {
    const auto& [text, input, d, norm_seen] = contest.truth;
    const auto predicted = contest.truth.signals(last, 4);
    const auto mistaken = contest.rival().signals(last, 4);
    const auto sampled = sim::sample_spectrum(contest.truth.model(), static_cast<double>(*d), false,
                                              last, 32768, effort.trials(128, checks.size()));
    for (int k = 0; k < last; ++k) {
      // Where parity leaves no signal with or without the mistake, the degree below stands in.
      const Rival rival = k > 0 && mistaken[k].is_proved_zero()
                              ? Rival{fmt::format("degree {}", k), middle_of(predicted[k - 1])}
                              : Rival{contest.rival_claim, middle_of(mistaken[k])};
      checks.push_back(against(
          {fmt::format("{}, {}{}, d = {}", text, input, norm_seen ? "" : ", norm hidden", *d),
           fmt::format("‖ξ_{}‖²", k + 1), predicted[k], sampled[k].signal, sampled[k].bias,
           sim::spectrum_groups},
          rival));
    }
  }
  return checks;
}

std::vector<Check> detection_checks(const Effort& effort) {
  std::vector<Check> checks;
  for (const auto& [text, degree, d, m] :
       {std::tuple("hard(3)", 3, 12, 800), {"abs(g) + noise", 2, 60, 600}}) {
    const auto model = model::parse_model(text);
    Budget budget = Budget::of(work::hard_answer);
    const Quantity samples = cost_of(theory::Cost::samples, d, degree,
                                     theory::spectrum(model, d, {degree}, 5, budget)[0]);
    const sim::Trials trials = effort.trials(800, checks.size());
    const auto count = static_cast<double>(trials.count);
    const auto [on_data, under_null] = measure(model, {"detection", degree}, d, m, trials);
    const std::string subject = fmt::format("{}, d = {}, m = {}", text, d, m);
    const Quantity ratio = Enclosure{sqrt(numeric::Ball(m * (m - 1) / 2))} / samples;
    // Dividing by the sample's own deviation costs a bias of the order of the weights' kurtosis
    // over m.
    checks.push_back(against({subject, "signal-to-noise ratio", ratio, sim::mean_statistic(on_data),
                              20 * middle_of(ratio) / m, count},
                             {"m/1.25", middle_of(ratio) / 1.25}));
    // The deviation of a sum over ordered pairs, taken as independent, is √2 times too large.
    checks.push_back(against({subject, "variance under the null", exact_ratio(1),
                              sim::mean_square_statistic(under_null), 0, count},
                             {"each pair counted twice", 0.5}));
  }
  return checks;
}

std::vector<Check> curve_checks(const Effort& effort) {
  using Case = CurveCase;
  const Settings chain{.name = "sgd",
                       .transform = typed_transform("y"),
                       .activation = syntax::parse("he(2, g)", {.indices = true}),
                       .rate = 1e-4,
                       .start = 0.3};
  Settings full = chain;
  full.full = true;
  std::vector<Check> checks;
  for (const auto& [name, contest] : std::vector<std::pair<const char*, Contest<Case>>>{
           {"degree 1",
            {{"sign(g)", {"spectral", 1}, 500, 1000}, "m/1.25", [](Case& c) { c.m = 800; }}},
           {"degree 1, weights y^3",
            {{"tanh(g) + 0.5*noise", {"spectral", 1, typed_transform("y^3")}, 500, 1500},
             "noise 0.6",
             [](Case& c) { c.text = "tanh(g) + 0.6*noise"; }}},
           {"degree 2",
            {{"abs(g) + 0.3*noise", {"spectral"}, 800, 1600},
             "noise 0.4",
             [](Case& c) { c.text = "abs(g) + 0.4*noise"; }}},
           {"degree 2, weights min(y, 4)",
            {{"g^2", {"spectral", 2, typed_transform("min(y, 4)")}, 600, 4800},
             "weights min(y, 2)",
             [](Case& c) { c.settings.transform = typed_transform("min(y, 2)"); }}},
           {"SGD as a chain",
            {{"g^2 + noise", chain, 400, 30000},
             "the squared loss",
             [](Case& c) { c.settings.loss = theory::Loss::squared; }}},
           {"SGD in R^d", {{"g^2 + noise", full, 400, 30000}, "1.25 × the rate", [](Case& c) {
                             *c.settings.rate *= 1.25;
                           }}}}) {
    const auto& [text, settings, d, m] = contest.truth;
    const sim::Trials trials = effort.trials(48, checks.size());
    const auto overlaps2 = measure(model::parse_model(text), settings, d, m, trials)[0];
    checks.push_back(against({fmt::format("{}, {}, d = {}, m = {}", name, text, d, m), "overlap²",
                              contest.truth.overlap2(), sim::mean_of(overlaps2),
                              allowance_of_curve(d), static_cast<double>(trials.count)},
                             {contest.rival_claim, middle_of(contest.rival().overlap2())}));
  }
  return checks;
}

}  // namespace gegen::verify
