#include <fmt/core.h>

#include <cmath>

#include "sim/estimators/sampled_spectrum.hpp"
#include "syntax/parser.hpp"
#include "theory/single_index/complexity.hpp"
#include "verify/comparison.hpp"
#include "verify/slope.hpp"
#include "verify/suites.hpp"

namespace gegen::verify {

std::vector<Check> spectrum_checks(const Effort& effort) {
  struct Case {
    const char* model;
    const char* input;
    std::int64_t d;
    bool norm_seen = true;
  };
  constexpr int last = 3;
  std::vector<Check> checks;
  for (const auto& [text, input, d, norm_seen] :
       std::vector<Case>{{"tanh(g) + 0.5*noise", "gaussian", 30},
                         {"laplace(relu(g), 0.4)", "sphere", 12},
                         {"bernoulli(sigmoid(2*g - 1))", "ball", 5},
                         {"poisson(3*sigmoid(g))", "student:7", 20},
                         {"sin(2*g) + (g > 1)", "sphere", 3},
                         {"normal(g, 0.3 + abs(g))", "radius:r^3*exp(-r)", 8},
                         {"hard(3)", "gaussian", 6, false},
                         {"mix(0.3, sign(g), hard_sphere(2))", "gaussian", 10}}) {
    const auto model = model::parse_model(text, model::parse_input_law(input), norm_seen);
    Budget budget = Budget::of(work::hard_answer);
    const auto predicted = theory::spectrum(model, d, theory::degrees_from(1, last), 5, budget);
    const sim::Trials trials = effort.trials(128, checks.size());
    const auto sampled =
        sim::sample_spectrum(model, static_cast<double>(d), false, last, 32768, trials);
    for (int k = 0; k < last; ++k)
      checks.push_back(
          {fmt::format("{}, {}{}, d = {}", text, input, norm_seen ? "" : ", norm hidden", d),
           fmt::format("‖ξ_{}‖²", k + 1), predicted[k], sampled[k].signal, sampled[k].bias,
           sim::spectrum_groups});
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
    const sim::Trials trials = effort.trials(400, checks.size());
    const auto count = static_cast<double>(trials.count);
    const std::string subject = fmt::format("{}, d = {}, m = {}", text, d, m);
    const Quantity ratio = Enclosure{sqrt(numeric::Ball(m * (m - 1) / 2))} / samples;
    // Dividing by the sample's own deviation costs a bias of the order of the weights' kurtosis
    // over m.
    checks.push_back({subject, "signal-to-noise ratio", ratio,
                      sim::mean_statistic(measure(model, {"detection", degree}, d, m, trials, 0)),
                      20 * ratio.ball().to_double() / m, count});
    checks.push_back(
        {subject, "variance under the null", exact_ratio(1),
         sim::mean_square_statistic(measure(model, {"detection", degree}, d, m, trials, 1)), 0,
         count});
  }
  return checks;
}

std::vector<Check> curve_checks(const Effort& effort) {
  const Settings chain{.name = "sgd",
                       .transform = typed_transform("y"),
                       .activation = syntax::parse("he(2, g)", {.indices = true}),
                       .rate = 1e-4,
                       .start = 0.3};
  Settings full = chain;
  full.full = true;
  std::vector<Check> checks;
  for (const auto& [text, name, settings, d, m] :
       std::vector<std::tuple<const char*, const char*, Settings, int, int>>{
           {"sign(g)", "degree 1", {"spectral", 1}, 500, 1000},
           {"tanh(g) + 0.5*noise",
            "degree 1, weights y^3",
            {"spectral", 1, typed_transform("y^3")},
            500,
            1500},
           {"abs(g) + 0.3*noise", "degree 2", {"spectral"}, 800, 1600},
           {"g^2",
            "degree 2, weights min(y, 4)",
            {"spectral", 2, typed_transform("min(y, 4)")},
            600,
            4800},
           {"g^2 + noise", "SGD as a chain", chain, 400, 30000},
           {"g^2 + noise", "SGD in R^d", full, 400, 30000}}) {
    const auto model = model::parse_model(text);
    std::vector<Run> runs;
    for (const double overlap2 :
         measure(model, settings, d, m, effort.trials(32, checks.size()), 0))
      runs.push_back({1.0 * d, 1.0 * m, overlap2});
    Check check = compare_runs(runs, model, settings).points[0].check.value();
    check.subject = fmt::format("{}, {}, {}", name, text, check.subject);
    checks.push_back(check);
  }
  return checks;
}

std::vector<Check> slope_checks(const Effort& effort) {
  struct Case {
    const char* model;
    Settings settings;
    std::vector<double> dimensions;
    double rival;  ///< The slope of the algorithm that the claim sets it against.
    bool norm_seen = true;
  };
  const auto on = [](const char* name, int degree) {
    return Settings{name, degree, {theory::Transform::Kind::xi}};
  };
  std::vector<Check> checks;
  for (auto [text, settings, dimensions, rival, norm_seen] :
       std::vector<Case>{{"hard(4)", on("spectral", 2), {24, 48, 96}, 3},
                         {"hard(4)", on("partial-trace", 4), {24, 48, 96}, 3},
                         {"hard(4)", on("unfolding", 4), {16, 28, 48}, 3},
                         {"hard(3)", on("unfolding", 3), {16, 40, 100}, 2},
                         {"hard(4)", on("smoothing", 4), {32, 64, 128}, 3},
                         {"hard(3)", on("sgd", 3), {128, 256, 512}, 1.5},
                         {"hard(4)", on("spectral", 2), {14, 22, 36}, 2, false}}) {
    const auto model = model::parse_model(text, {}, norm_seen);
    settings.search = true;
    settings.level = 0.7;
    if (effort.full) dimensions.push_back(2 * dimensions.back());
    std::vector<sim::Estimate> medians;
    const sim::Trials trials = effort.trials(56, checks.size());
    for (const double d : dimensions) {
      const auto limit = static_cast<std::int64_t>(settings.algorithm().measures ==
                                                           algorithms::Measures::overlap_and_time
                                                       ? 200 * d * d
                                                       : (norm_seen ? 60 : 20 * d) * d * d);
      medians.push_back(
          sim::time_quantile(measure(model, settings, std::llround(d), limit, trials, 1), 0.5,
                             resolution_of_times(settings))
              .value_or(sim::Estimate{NAN, NAN}));
    }
    Check check = slope_check(model, settings, dimensions, medians);
    check.subject += fmt::format(", d = {} to {}", dimensions.front(), dimensions.back());
    check.rival = rival;
    checks.push_back(check);
  }
  return checks;
}

}  // namespace gegen::verify
