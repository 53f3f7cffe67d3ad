#include <fmt/format.h>

#include <cmath>

#include "sim/deepsets/descent.hpp"
#include "sim/deepsets/haar.hpp"
#include "sim/kernels/threads.hpp"
#include "syntax/parser.hpp"
#include "theory/deepsets/flow.hpp"
#include "theory/deepsets/power_sums.hpp"
#include "theory/deepsets/student.hpp"
#include "verify/suites.hpp"

namespace gegen::verify {
namespace {

using numeric::Rational;

/// Re E[t_λ conj(t_μ)].
Check moment_check(int n, const std::vector<int>& left, const std::vector<int>& right,
                   const sim::Trials& trials) {
  const auto text = [](const std::vector<int>& parts) {
    std::string product;
    for (const int k : parts) product += fmt::format("{}t{}", product.empty() ? "" : "*", k);
    return product;
  };
  Budget budget = Budget::of(work::side_asked_for);
  const syntax::Vocabulary vocabulary{.families = {"t"}};
  const auto product_at = [&](int size) {
    return theory::power_sum_product(parse(text(left), vocabulary), parse(text(right), vocabulary),
                                     size, 10, budget);
  };
  const auto exact = product_at(n);
  std::vector<Rival> rivals{{"the formula for large N", middle_of(exact.large_n.real)}};
  for (const int size : {n - 1, n + 1})
    rivals.push_back({fmt::format("N = {}", size), middle_of(product_at(size).value.real)});
  // These moments are whole numbers, and in the stable range a rival gives the same one.
  std::erase_if(rivals, [&](const Rival& rival) {
    return std::abs(rival.value - middle_of(exact.value.real)) < 0.5;
  });
  sim::HaarTraces haar(n, 40);
  sim::Stream stream(trials.seed, 0);
  std::vector<double> values;
  while (std::ssize(values) < trials.count) {
    const sim::Traces traces = haar.draw(stream);
    for (std::size_t i = 0; i < sim::batch_size; ++i) {
      std::complex<double> product = 1;
      for (const int k : left) product *= std::complex(traces[k - 1].re[i], traces[k - 1].im[i]);
      for (const int k : right) product *= std::complex(traces[k - 1].re[i], -traces[k - 1].im[i]);
      values.push_back(product.real());
    }
  }
  return against_nearest(
      {fmt::format("N = {}", n), fmt::format("⟨{}, {}⟩", text(left), text(right)), exact.value.real,
       sim::mean_of(values)},
      rivals);
}

/// A small student, with the link z²/√2.
sim::DeepSetsProblem small_problem(std::uint64_t seed) {
  sim::DeepSetsProblem problem{9, {}, {0, 0, std::sqrt(0.5)}, model::draw_instance(9, 6, seed)};
  for (int k = 1; k <= 12; ++k) problem.scales.push_back(std::pow(0.8, k));
  return problem;
}

double delta_of(const sim::DeepSetsProblem& problem) {
  Budget budget = Budget::of(work::side_asked_for);
  const auto scales = [&](long precision) {
    std::vector<numeric::Ball> balls;
    for (const double scale : problem.scales) balls.emplace_back(scale, precision);
    return balls;
  };
  return middle_of(theory::range_of(scales, problem.instance, 12, budget).delta);
}

Quantity predicted_radius(double delta, int s, const sim::Statistics& start, double time) {
  Budget budget = Budget::of(work::side_asked_for);
  const theory::FlowStart from{s, Rational(delta), Rational(std::abs(start.m)),
                               Rational(std::cos(s * std::arg(start.m))), Rational(start.v)};
  return flow_by_quadrature(from, {.until = Rational(time)}, 8, budget).value().r;
}

Check full_vector_check(int s, std::uint64_t seed) {
  constexpr double time = 6;
  const auto problem = small_problem(seed);
  constexpr int steps = 20'000;
  const auto [start, end] = sim::population_flow(problem, s, time, steps);
  // Halving the steps moves the midpoint rule by three times its error. Each step also rounds.
  const double change = std::abs(
      std::abs(end.m) - std::abs(sim::population_flow(problem, s, time, steps / 2).second.m));
  return against({fmt::format("the flow in w itself, s = {}, M = 6", s),
                  "r at time 6",
                  predicted_radius(delta_of(problem), s, start, time),
                  {std::abs(end.m), change + steps * std::numeric_limits<double>::epsilon()}},
                 {"δ = 0", middle_of(predicted_radius(0, s, start, time))});
}

Check approach_check(const sim::Trials& trials) {
  const auto problem = small_problem(1);
  const sim::Descent descent{.rate = 2e-4, .steps = 2500, .record_every = 2500, .tolerance = 1e-6};
  const std::vector<double> sizes{1000, 8000, 64000};
  const double predicted =
      middle_of(predicted_radius(delta_of(problem), 2, sim::population_flow(problem, 2, 0, 0).first,
                                 2 * descent.rate * descent.steps));
  std::vector<sim::Estimate> gaps;
  for (const double size : sizes) {
    std::vector<double> values(trials.count);
    sim::parallel_for(values.size(), trials.threads, [&](std::size_t i) {
      const auto samples = static_cast<std::size_t>(size);
      values[i] = std::abs(std::abs(sim::DeepSetsData(problem, samples, {trials.seed, samples + i})
                                        .descend(descent)
                                        .back()
                                        .m) -
                           predicted);
    });
    gaps.push_back(sim::mean_of(values));
  }
  // For the gap's terms of the order 1/m, and the error of the finite steps.
  constexpr double allowance = 0.05;
  return against_nearest(
      {"descent against the flow, 1e3 to 6.4e4 samples", "exponent of the gap in r",
       exact_ratio(-1, 2), sim::power_law_exponent(sizes, gaps), allowance,
       static_cast<double>(trials.count)},
      {{"a gap that stays", 0}, {"a gap of 1/m", -1}});
}

Check phase_check(const sim::Trials& trials) {
  std::vector<double> hits;
  for (std::int64_t i = 0; i < trials.count; ++i) {
    const sim::DeepSetsData data(small_problem((trials.seed << 20U) + i), 0, {0, 0});
    hits.push_back(std::cos(3 * std::arg(data.descend({.steps = 0})[0].m)) >= 0.5 ? 1 : 0);
  }
  return against(
      {"Lemma 4.6, s = 3", "P(cos sθ₀ ≥ 1/2)", exact_ratio(1, 3), sim::mean_of(hits, {0, 1, 1})},
      {"a uniform cosine", 0.25});
}

}  // namespace

std::vector<Check> deepsets_checks(const Effort& effort) {
  constexpr int many = 400'000;
  // The first two have the least N at which the formula for large N holds.
  return {moment_check(5, {1, 1, 3}, {1, 1, 3}, effort.trials(many, 0)),
          moment_check(4, {2, 2}, {1, 3}, effort.trials(many, 1)),
          moment_check(3, {4, 4}, {4, 4}, effort.trials(many, 2)),
          moment_check(3, {1, 1, 1, 1}, {2, 2}, effort.trials(many, 3)),
          moment_check(17, {40}, {40}, effort.trials(many, 4)),
          full_vector_check(1, 1),
          full_vector_check(3, 2),
          approach_check(effort.trials(40, 5)),
          phase_check(effort.trials(20'000, 6))};
}

}  // namespace gegen::verify
