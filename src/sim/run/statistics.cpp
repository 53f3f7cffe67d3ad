#include "sim/run/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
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

/// The point of [low, high] at which `holds` ends.
template <class Condition>
double bisect(double low, double high, const Condition& holds) {
  for (int bit = 0; bit < std::numeric_limits<double>::digits; ++bit) {
    const double middle = (low + high) / 2;
    (holds(middle) ? low : high) = middle;
  }
  return high;
}

/// P(|T| < √ν tan θ) for Student's T: a finite series in cos²θ, for a whole number ν.
double student_mass(int freedom, double angle) {
  const double cosine = std::cos(angle);
  const bool odd = freedom % 2 == 1;
  double term = std::sin(angle) * (odd ? cosine : 1);
  double sum = 0;
  for (int k = odd ? 3 : 2; k <= freedom; k += 2) {
    sum += term;
    term *= cosine * cosine * (k - 1) / k;
  }
  return odd ? (angle + sum) * 2 / std::numbers::pi : sum;
}

/// What stands for `error_deviations` where the deviation is estimated from n terms.
double student_deviations(double n) {
  return student_quantile(n - 1, std::erfc(error_deviations / std::numbers::sqrt2) / 2);
}

/// The normal deviate that is as rare as a share of n trials, each of probability p: the root of
/// twice the log-likelihood ratio.
double binomial_deviate(double share, double n, double p) {
  const double divergence =
      share * std::log(share / p) + (1 - share) * std::log((1 - share) / (1 - p));
  return std::copysign(std::sqrt(2 * n * std::max(divergence, 0.0)), share - p);
}

/// The upper end of the interval of a quantile. Two of the values must be finite.
double upper_end(const std::vector<double>& sorted, double level, const Terms& terms) {
  const auto n = static_cast<double>(sorted.size());
  const auto lies_above = [&](std::ptrdiff_t rank, double p) {
    return binomial_deviate((static_cast<double>(rank) + 0.5) / n, n, p) >= error_deviations;
  };
  const auto first = std::ranges::upper_bound(sorted, -infinity) - sorted.begin();
  const auto last = std::ranges::lower_bound(sorted, infinity) - sorted.begin() - 1;
  for (auto rank = first; rank <= last; ++rank)
    if (lies_above(rank, level)) return sorted[rank];
  // The scale of an exponential tail, from the excesses over the middle value, censored at the
  // last.
  const auto middle = (first + last) / 2;
  double scale = 0;
  for (auto rank = middle + 1; rank < std::ssize(sorted); ++rank)
    scale += (sorted[std::min(rank, last)] - sorted[middle]) / static_cast<double>(last - middle);
  const double passed = bisect(0, level, [&](double p) { return lies_above(last, p); });
  // Where the sample ends early, its scale is too small as well. This allows for few terms, and for
  // two deviations of a mean of exponentials, whose cube root is nearly normal.
  const double widening = student_deviations(static_cast<double>(last - first + 1)) /
                          error_deviations / std::pow(1 - 2 / (3 * std::sqrt(last - middle)), 3);
  scale = std::max(scale, terms.deviation);
  return sorted[last] +
         std::max(terms.reach, widening * scale * std::log((1 - passed) / (1 - level)));
}

/// Keeps the error above what an unseen event could do, and within the range of the terms.
Estimate bounded(Estimate estimate, double n, const Terms& terms) {
  const double room = std::max(estimate.value - terms.least, terms.most - estimate.value);
  const double unseen = unseen_probability(n) * std::min(terms.reach, room);
  estimate.error = std::min(std::max(estimate.error, unseen), room);
  return estimate;
}

}  // namespace

Terms overlap_terms(std::span<const double> overlaps2, double d, double m, bool concentrated) {
  if (!concentrated) return {0, 1, 1};
  // The largest squared cosine of N samples with a fixed direction is about 2 log(N)/d. That sample
  // changes what the estimate lacks by such a share. The data are floats.
  const double cosine2 = 2 * std::log1p(m * static_cast<double>(overlaps2.size())) / d;
  const double lacking =
      std::max<double>(1 - std::ranges::min(overlaps2), std::numeric_limits<float>::epsilon());
  return {0, 1, cosine2 * lacking};
}

// A likelier one escapes all n terms with a chance below e^−4, under 2%.
double unseen_probability(double n) { return -std::expm1(-error_deviations / n); }

double student_quantile(double freedom, double tail) {
  // Past this, the quantile is within a thousandth of its limit, and fewer only widen it.
  constexpr double most_freedom = 10'000;
  const int whole = static_cast<int>(std::min(freedom, most_freedom));
  const auto falls_short = [&](double angle) { return student_mass(whole, angle) < 1 - 2 * tail; };
  return std::sqrt(whole) * std::tan(bisect(0, std::numbers::pi / 2, falls_short));
}

Estimate mean_of(std::span<const double> values, const Terms& terms) {
  const auto n = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / n;
  if (n < 2) return bounded({mean, infinity}, n, terms);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  double skew = 0;  // The skewness over √n.
  if (squares > 0)
    for (const double value : values) {
      const double share = (value - mean) / std::sqrt(squares);
      skew += share * share * share;
    }
  // The first term of Edgeworth's expansion moves the quantile z of t by skew × (2z² + 1)/6.
  constexpr double z = error_deviations;
  const double deviations =
      student_deviations(n) * (1 + std::abs(skew) * (2 * z * z + 1) / (6 * z));
  const double standard_error = std::sqrt(squares / (n * (n - 1)));
  return bounded({mean, standard_error,
                  std::max(deviations * standard_error, z * terms.deviation / std::sqrt(n))},
                 n, terms);
}

Estimate mean_of_summary(double n, double mean, double standard_error, const Terms& terms) {
  return bounded({mean, standard_error, student_deviations(n) * standard_error}, n, terms);
}

std::optional<Estimate> quantile_of(std::vector<double> values, double level, const Terms& terms) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  const auto last = static_cast<double>(values.size() - 1);
  const double deviation = std::sqrt((last + 1) * level * (1 - level));
  const double low = std::max(0.0, level * last - 2 * deviation);
  const double high = std::min(last, level * last + 2 * deviation);
  if (std::isinf(at_rank(values, high))) return std::nullopt;
  if (last == 0) return Estimate{values[0], infinity};
  Estimate estimate{at_rank(values, level * last),
                    (at_rank(values, high) - at_rank(values, low)) * deviation / (high - low)};
  const double above = std::min(upper_end(values, level, terms), terms.most);
  std::ranges::reverse(values);
  for (double& value : values) value = -value;
  const double below = std::max(-upper_end(values, 1 - level, terms), terms.least);
  estimate.error = std::max({estimate.error, above - estimate.value, estimate.value - below});
  // Values that tie show no spread.
  return bounded(estimate, last + 1,
                 {terms.least, terms.most, estimate.error > 0 ? 0 : terms.reach});
}

std::optional<Estimate> time_quantile(std::vector<double> times, double level, double resolution) {
  // Times are whole numbers, so those that tie may hide a spread of half a sample.
  auto estimate = quantile_of(std::move(times), level, {.least = 0, .deviation = 0.5});
  if (estimate) estimate->error += 1 + resolution * estimate->value;
  return estimate;
}

Estimate mean_statistic(std::span<const double> values) {
  return mean_of(values, {.deviation = 1});
}

Estimate mean_square_statistic(std::vector<double> values) {
  for (double& value : values) value *= value;
  return mean_of(values, {.least = 0, .deviation = std::numbers::sqrt2});
}

Estimate power_law_exponent(std::span<const double> x, std::span<const Estimate> y) {
  double centre = 0;
  for (const double value : x) centre += std::log(value) / static_cast<double>(x.size());
  double squares = 0;
  double products = 0;
  double variance = 0;
  double error = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double offset = std::log(x[i]) - centre;
    squares += offset * offset;
    products += offset * std::log(y[i].value);
    variance += std::pow(offset * y[i].standard_error / y[i].value, 2);
    error = std::hypot(error, offset * y[i].error / y[i].value);
  }
  return {products / squares, std::sqrt(variance) / squares, error / squares};
}

std::optional<Value> sampled_value(const std::optional<Estimate>& estimate) {
  if (!estimate) return std::nullopt;
  const auto [value, spread, error] = *estimate;
  if (!std::isfinite(value) || !std::isfinite(error) || error == 0) return std::nullopt;
  return Value::sampled(
      value, spread > 0 && std::isfinite(spread) ? spread : error / error_deviations, error);
}

}  // namespace gegen::sim
