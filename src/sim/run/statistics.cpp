#include "sim/run/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace gegen::sim {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Linear interpolation between order statistics, counted from 0.
double at_rank(const std::vector<double>& sorted, double rank) {
  const double below = sorted[static_cast<std::size_t>(std::floor(rank))];
  const double above = sorted[static_cast<std::size_t>(std::ceil(rank))];
  return std::isinf(above) ? above : std::lerp(below, above, rank - std::floor(rank));
}

}  // namespace

Estimate mean_of(std::span<const double> values) {
  const auto n = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / n;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, n > 1 ? std::sqrt(squares / (n * (n - 1))) : infinity};
}

std::optional<Estimate> quantile_of(std::vector<double> values, double level) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  const auto last = static_cast<double>(values.size() - 1);
  const double deviation = std::sqrt((last + 1) * level * (1 - level));
  const double low = std::max(0.0, level * last - 2 * deviation);
  const double high = std::min(last, level * last + 2 * deviation);
  if (std::isinf(at_rank(values, high))) return std::nullopt;
  const double spread = at_rank(values, high) - at_rank(values, low);
  return Estimate{at_rank(values, level * last),
                  last > 0 ? spread * deviation / (high - low) : infinity};
}

Estimate power_law_exponent(std::span<const double> x, std::span<const Estimate> y) {
  double centre = 0;
  for (const double value : x) centre += std::log(value) / static_cast<double>(x.size());
  double squares = 0;
  double products = 0;
  double variance = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double offset = std::log(x[i]) - centre;
    squares += offset * offset;
    products += offset * std::log(y[i].value);
    variance += std::pow(offset * y[i].standard_error / y[i].value, 2);
  }
  return {products / squares, std::sqrt(variance) / squares};
}

}  // namespace gegen::sim
