#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "basis/harmonics.hpp"
#include "sim/data/dataset.hpp"
#include "sim/kernels/polynomials.hpp"
#include "sim/kernels/threads.hpp"
#include "theory/groups/registry.hpp"
#include "verify/suites.hpp"

namespace gegen::verify {
namespace {

/// tr Γ = E √n Q(⟨z, z′⟩) over independent samples with one label; neighbours stand in for those.
/// The second value is from the fourth neighbours, as if there were a quarter of the samples.
std::pair<double, double> neighbour_kernels(const sim::Dataset& data, int degree) {
  std::vector<std::size_t> order(data.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return data.y[i]; });
  const auto q = [&](const sim::Term& t) {
    return sim::gegenbauer_terms(degree, data.dimension(), t).back();
  };
  const sim::Circuit kernel(1, {q(1.0) * q(sim::Term::inputs(1)[0])});
  const auto mean_at = [&](std::size_t lag) {
    std::vector<double> values(data.size() - lag);
    for (std::size_t i = 0; i < values.size(); ++i)
      for (std::size_t j = 0; j < data.dimension(); ++j)
        values[i] += data.z(order[i], j) * data.z(order[i + lag], j);
    kernel.evaluate({values.data()}, {values.data()}, values.size());
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  };
  return {mean_at(1), mean_at(4)};
}

Quantity trace_of_gamma(const char* text, const char* input, std::int64_t d, int degree) {
  const auto model = model::parse_model(text, model::parse_input_law(input));
  Budget budget = Budget::of(work::hard_answer);
  const auto group =
      (input == std::string("hypercube") ? theory::signed_permutation_group
                                         : theory::orthogonal_group)({model, d}, budget);
  return group->gamma(degree, 4, budget).trace;
}

/// The rival has the model `rival_text` in the dimension `rival_d`.
struct GammaCase {
  const char* text;
  const char* input;
  std::int64_t d;
  int degree;
  const char* rival_claim;
  const char* rival_text = text;
  std::int64_t rival_d = d;
};

Check gamma_check(const GammaCase& of, const sim::Trials& trials) {
  const auto model = model::parse_model(of.text, model::parse_input_law(of.input));
  const sim::Sampler sampler(model, static_cast<double>(of.d));
  std::vector<double> values(trials.count);
  std::vector<double> gains(trials.count);
  sim::parallel_for(values.size(), trials.threads, [&](std::size_t i) {
    const auto [next, further] =
        neighbour_kernels(sim::Dataset(sampler, 1 << 15, {trials.seed, i}), of.degree);
    values[i] = next;
    gains[i] = next - further;
  });
  // As in the sampled spectrum: the shortfall that is left is less than the last gain.
  const double bias = std::max(0.0, sim::mean_of(gains).value);
  sim::Estimate simulated = sim::mean_of(values);
  simulated.error += bias;
  return against(
      {fmt::format("{}, {}, d = {}", of.text, of.input, of.d), fmt::format("tr Γ_{}", of.degree),
       trace_of_gamma(of.text, of.input, of.d, of.degree), simulated, bias,
       static_cast<double>(trials.count)},
      {of.rival_claim, middle_of(trace_of_gamma(of.rival_text, of.input, of.rival_d, of.degree))});
}

/// With the best weights, overlap² = 1 − α_c/α to first order above the threshold.
Check threshold_check(const sim::Trials& trials) {
  constexpr std::int64_t d = 500;
  const auto model = model::parse_model("sign(g1*g2)");
  Budget budget = Budget::of(work::hard_answer);
  const Quantity threshold = theory::orthogonal_group({model}, budget)->threshold(4, budget);
  constexpr double alpha = 4;
  const Settings settings{"spectral", 2, typed_transform("1 - 1/(1 + 2*y/pi)")};
  auto values = measure(model, settings, d, alpha * d, trials)[0];
  for (double& overlap2 : values) overlap2 = alpha * (1 - overlap2);
  // The sharp curve gives the terms of higher order, and is itself off by terms in 1/d.
  const double by_curve = middle_of(
      settings.algorithm().curve(model, d, settings, {{alpha}, {}, 3, true}).curve.overlap2[0]);
  const double allowance =
      std::abs(alpha * (1 - by_curve) - middle_of(threshold)) + alpha * allowance_of_curve(d);
  return against({"spectral, sign(g1*g2), d = 500", "threshold m/d", threshold,
                  sim::mean_of(values), allowance, static_cast<double>(trials.count)},
                 {"m/1.5", middle_of(threshold) / 1.5});
}

/// The chain has the degrees 1 and 2, and so takes some d samples. One round sees g2 and g3 only at
/// degree 3, which takes d^(3/2). The learner has to find the cheaper way by itself.
Check sequential_check(const sim::Trials& trials) {
  constexpr std::int64_t d = 20;
  const auto model = model::parse_model("g1 + sign(g1*g2*g3)");
  const auto median_samples = [&](std::optional<int> degree) {
    return median_time(model, {.name = "sequential", .degree = degree, .level = 0.7}, d, 1 << 20,
                       trials);
  };
  const auto steps = median_samples(std::nullopt);
  const auto single = median_samples(3);
  return against({.subject = fmt::format("{}, d = {}", model.text, d),
                  .quantity = "log(m in one step/m in sequence) >",
                  .predicted = exact_ratio(0),
                  .simulated = {std::log(single.value / steps.value),
                                std::hypot(single.standard_error / single.value,
                                           steps.standard_error / steps.value),
                                std::hypot(single.error / single.value, steps.error / steps.value)},
                  .trials = static_cast<double>(trials.count),
                  .at_least = true},
                 {"one step does as well", 0});
}

}  // namespace

std::vector<Check> multi_index_checks(const Effort& effort) {
  constexpr const char* parity = "sign(g1*g2*g3)";
  return {gamma_check({parity, "gaussian", 5, 3, "d = 6", parity, 6}, effort.trials(64, 0)),
          gamma_check({"g1*g2 + tanh(g3) + 0.5*noise", "sphere", 6, 2, "noise 0.6",
                       "g1*g2 + tanh(g3) + 0.6*noise"},
                      effort.trials(64, 1)),
          gamma_check({"x1 + x1*x2 + x1*x2*x3 + noise", "hypercube", 8, 1, "noise 1.2",
                       "x1 + x1*x2 + x1*x2*x3 + 1.2*noise"},
                      effort.trials(32, 2)),
          threshold_check(effort.trials(48, 3)), sequential_check(effort.trials(16, 4))};
}

}  // namespace gegen::verify
