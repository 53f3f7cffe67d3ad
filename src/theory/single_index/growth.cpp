#include "theory/single_index/growth.hpp"

#include <algorithm>

namespace gegen::theory {
namespace {

using numeric::Ball;

/// The order at this d, over the signal. Its constant is unknown, so it is never more than an
/// estimate. A logarithm counts as at least 1.
Quantity evaluate(const Order& order, std::int64_t d, const Quantity& signal) {
  if (!signal.ball().is_positive()) return {};
  const Ball size(d, signal.ball().precision());
  return Estimated{pow(size, Ball(order.power)) * pow(max(log(size), 1), order.logarithms)} /
         signal;
}

Growth growth_at(const Order& order, std::int64_t d, int degree,
                 const std::map<int, Quantity>& xi_norm2, const std::map<int, LargeDLaw>& laws) {
  return {evaluate(order, d, xi_norm2.at(degree)),
          laws.contains(degree) ? over_signal(order, laws.at(degree)) : std::nullopt};
}

/// Whatever detection needs, recovery ends with d^power over the strongest signal.
void raise_to_recovery(Growth& growth, double power, std::int64_t d,
                       const std::map<int, Quantity>& xi_norm2,
                       const std::map<int, LargeDLaw>& laws) {
  Quantity least;
  std::optional<Order> slowest;
  for (const auto& [degree, signal] : xi_norm2) {
    if (!signal.ball().is_positive()) continue;
    const auto [at_d, order] = growth_at({power}, d, degree, xi_norm2, laws);
    if (!(least.ball() < at_d.ball())) least = at_d;
    if (order && (!slowest || order->power < slowest->power)) slowest = order;
  }
  growth.at_d = max(growth.at_d, least);
  if (growth.order && slowest && growth.order->power < slowest->power) growth.order = slowest;
}

}  // namespace

AlgorithmCost cost_at_best_degree(const HarmonicMethod& method, std::int64_t d,
                                  const std::map<int, Quantity>& xi_norm2,
                                  const std::map<int, LargeDLaw>& laws) {
  std::vector<AlgorithmCost> lines;
  for (const auto& [degree, signal] : xi_norm2) {
    if (!method.applies(degree) || !signal.ball().is_positive()) continue;
    AlgorithmCost& line = lines.emplace_back(method.line);
    line.degree = degree;
    line.samples = growth_at(method.samples(degree), d, degree, xi_norm2, laws);
    line.runtime = growth_at(method.runtime(degree), d, degree, xi_norm2, laws);
    if (!line.recovers || degree > 1) continue;
    raise_to_recovery(line.samples, 1, d, xi_norm2, laws);
    raise_to_recovery(line.runtime, 2, d, xi_norm2, laws);
  }
  AlgorithmCost best = method.line;
  for (const AlgorithmCost& line : lines)
    if (!best.degree || line.samples.at_d.ball() < best.samples.at_d.ball()) best = line;
  if (!best.degree) best.unavailable = "no signal at its degrees";
  std::erase_if(lines, [&](const AlgorithmCost& line) { return line.degree == best.degree; });
  best.at_other_degrees = std::move(lines);
  return best;
}

AlgorithmCost cost_from_exponent(AlgorithmCost line, std::int64_t d, const Exponent& exponent,
                                 const std::function<ExponentLaw(int)>& law_at) {
  if (!exponent.value) {
    line.unavailable = exponent.reason;
    return line;
  }
  const ExponentLaw law = law_at(*exponent.value);
  const auto growth = [&](double more, int logarithms) {
    return Growth{evaluate({law.power_over_signal + more, logarithms}, d, law.signal),
                  Order{law.samples.power + more, logarithms, {}, exponent.is_bound}};
  };
  line.degree = law.degree;
  line.samples = growth(0, law.samples.logarithms);
  line.runtime = growth(1, law.runtime_logarithms);
  return line;
}

std::vector<AlgorithmCost> with_optimal_degrees(std::vector<AlgorithmCost> lines,
                                                std::optional<int> for_samples,
                                                std::optional<int> for_runtime) {
  std::vector<AlgorithmCost> all = lines;
  for (AlgorithmCost& line : lines) {
    for (AlgorithmCost& other : line.at_other_degrees) {
      if (other.degree != for_samples && other.degree != for_runtime) continue;
      other.key += "_degree_" + std::to_string(*other.degree);
      all.push_back(std::move(other));
    }
  }
  const auto mark = [&](Cost cost, std::optional<int> degree, Growth AlgorithmCost::*which) {
    AlgorithmCost* best = nullptr;
    for (AlgorithmCost& line : all)
      if (line.recovers && line.degree == degree && (line.*which).at_d.ball().is_finite() &&
          (best == nullptr || (line.*which).at_d.ball() < (best->*which).at_d.ball()))
        best = &line;
    if (best != nullptr) best->optimal_for.push_back(cost);
  };
  mark(Cost::samples, for_samples, &AlgorithmCost::samples);
  mark(Cost::runtime, for_runtime, &AlgorithmCost::runtime);
  return all;
}

}  // namespace gegen::theory
