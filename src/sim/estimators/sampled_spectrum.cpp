#include "sim/estimators/sampled_spectrum.hpp"

#include <algorithm>
#include <numeric>

#include "core/control.hpp"
#include "sim/data/sampler.hpp"
#include "sim/kernels/polynomials.hpp"
#include "sim/kernels/threads.hpp"

namespace gegen::sim {
namespace {

/// The rounding error of a label such as (g + 0.7) − g depends on g, and must not count as signal.
double without_last_bits(double label) {
  constexpr int kept_bits = 44;
  int exponent = 0;
  const double mantissa = std::frexp(label, &exponent);
  return std::ldexp(std::round(std::ldexp(mantissa, kept_bits)), exponent - kept_bits);
}

/// The mean of q q′ over neighbours in `order`, among the first `count` samples.
double neighbour_product(const std::vector<std::size_t>& order, const std::vector<double>& q,
                         std::size_t count) {
  double sum = 0;
  double previous = 0;
  for (const std::size_t i : order)
    if (i < count) sum += std::exchange(previous, q[i]) * q[i];
  return sum / static_cast<double>(count - 1);
}

}  // namespace

std::vector<SampledDegree> sample_spectrum(const model::Model& model, double d, bool hermite,
                                           int max_degree, std::size_t m, const Trials& trials) {
  require_memory(8.0 * static_cast<double>(m) * (max_degree + 8.0 + 3.0 * model.components.size()) *
                 available_threads());
  const Sampler sampler(model, d);
  const Sampler at_one_radius(model, d, 0, true);
  const auto in = Term::inputs(2);
  const auto terms =
      hermite ? hermite_terms(max_degree, in[0]) : gegenbauer_terms(max_degree, d, in[0] / in[1]);
  const Circuit formula(2, {terms.begin() + 1, terms.end()});
  std::vector<std::vector<double>> signal(max_degree, std::vector<double>(trials.count));
  auto shortfall = signal;
  auto correlation = signal;
  parallel_for(trials.count, trials.threads, [&](std::size_t trial) {
    checkpoint();
    report_progress("sampling", static_cast<double>(trial) / static_cast<double>(trials.count));
    Stream stream(trials.seed, trials.first + trial);
    Draws draws;
    const bool share_radius = model.norm_seen && !hermite;
    sampler.draw(stream, share_radius ? 1 : m, draws);
    if (share_radius) {
      draws.r.resize(m, +draws.r[0]);
      at_one_radius.draw(stream, m, draws);
    }
    std::vector<std::vector<double>> q(max_degree, std::vector<double>(m));
    std::vector<double*> columns;
    for (auto& column : q) columns.push_back(column.data());
    formula.evaluate({draws.g[0].data(), draws.r.data()}, columns, m);
    std::vector<std::size_t> order(m);
    std::iota(order.begin(), order.end(), 0);
    std::vector<double> keys(m);
    std::ranges::transform(draws.y, keys.begin(), without_last_bits);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return keys[i]; });
    for (int k = 0; k < max_degree; ++k) {
      signal[k][trial] = neighbour_product(order, q[k], m);
      shortfall[k][trial] = signal[k][trial] - neighbour_product(order, q[k], m / 4);
      correlation[k][trial] = std::inner_product(q[k].begin(), q[k].end(), draws.y.begin(), 0.0) /
                              static_cast<double>(m);
    }
  });
  std::vector<SampledDegree> degrees;
  for (int k = 0; k < max_degree; ++k)
    degrees.push_back(
        {mean_of(signal[k]), std::max(0.0, mean_of(shortfall[k]).value), mean_of(correlation[k])});
  return degrees;
}

}  // namespace gegen::sim
