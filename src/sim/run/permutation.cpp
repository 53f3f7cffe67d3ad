#include "sim/run/permutation.hpp"

#include <algorithm>
#include <array>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <numeric>

#include "core/control.hpp"

namespace gegen::sim {
namespace {

/// Larger samples are dealt among several urns, which keeps the work linear and the test exact.
constexpr std::size_t most_chosen = 16;
/// A product of most_chosen weights up to the exponential of this stays within a double.
constexpr double most_log_weight = 25;

}  // namespace

Shuffle::Shuffle(std::span<const double> first, std::span<const double> second) {
  // The smaller sample is drawn. If that is the second, its excess is minus the first's.
  const double sign = first.size() <= second.size() ? 1 : -1;
  if (sign < 0) std::swap(first, second);
  const std::size_t count = (first.size() + most_chosen - 1) / most_chosen;
  for (std::size_t u = 0; u < count; ++u) {
    std::vector<double> scores;
    for (std::size_t i = u; i < first.size(); i += count) scores.push_back(sign * first[i]);
    const std::size_t chosen = scores.size();
    for (std::size_t i = u; i < second.size(); i += count) scores.push_back(sign * second[i]);
    const auto size = static_cast<double>(scores.size());
    const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / size;
    if (std::ranges::min(scores) == std::ranges::max(scores)) continue;
    for (double& score : scores) score -= mean;
    excess_ += std::accumulate(scores.data(), scores.data() + chosen, 0.0);
    const auto k = static_cast<double>(chosen);
    variance_ += std::inner_product(scores.begin(), scores.end(), scores.begin(), 0.0) * k *
                 (size - k) / (size * (size - 1));
    std::ranges::sort(scores);
    urns_.push_back({std::move(scores), chosen});
  }
}

// For k of M scores a, it is e_k(exp(t a))/C(M, k), with the elementary symmetric polynomial e_k.
double Shuffle::log_generating(double t) const {
  checkpoint();
  double sum = 0;
  for (const auto& [scores, k] : urns_) {
    const double pivot = t > 0 ? scores[scores.size() - k] : scores[k - 1];
    std::array<double, most_chosen + 1> symmetric{1};
    for (const double score : scores) {
      const double log_weight = t * (score - pivot);
      // What is cut from a weight is granted to every choice.
      sum += std::max(0.0, log_weight - most_log_weight);
      const double weight = std::exp(std::min(log_weight, most_log_weight));
      for (std::size_t j = k; j > 0; --j) symmetric[j] += weight * symmetric[j - 1];
    }
    sum += t * pivot * static_cast<double>(k) + std::log(symmetric[k]);
    for (std::size_t j = 0; j < k; ++j)
      sum -= std::log(static_cast<double>(scores.size() - j) / static_cast<double>(j + 1));
  }
  return sum;
}

// Floyd's choice of k different places.
double Shuffle::drawn_excess(Stream& stream) const {
  double sum = 0;
  for (const auto& [scores, k] : urns_) {
    std::array<std::size_t, most_chosen> places{};
    for (std::size_t j = 0; j < k; ++j) {
      const std::size_t last = scores.size() - k + j;
      const std::size_t place = stream() % (last + 1);
      places[j] = std::count(places.data(), places.data() + j, place) > 0 ? last : place;
      sum += scores[places[j]];
    }
  }
  return sum;
}

namespace {

std::pair<double, double> excess_and_variance(std::span<const Shuffle* const> shuffles) {
  std::pair<double, double> sums;
  for (const Shuffle* one : shuffles) sums.first += one->excess(), sums.second += one->variance();
  return sums;
}

}  // namespace

double deviate_of(std::span<const Shuffle* const> shuffles) {
  const auto [excess, variance] = excess_and_variance(shuffles);
  return variance > 0 ? excess / std::sqrt(variance) : 0;
}

// Every t gives a bound. The best is near that of a normal sum, unless the scores are far from it.
double surprise_of(std::span<const Shuffle* const> shuffles) {
  const auto sums = excess_and_variance(shuffles);
  if (sums.second == 0) return 0;
  const auto log_bound = [&](double log_factor) {
    const double t = sums.first / sums.second * std::exp(log_factor);
    double sum = -t * sums.first;
    for (const Shuffle* one : shuffles) sum += one->log_generating(t);
    return sum;
  };
  constexpr double beyond_doubt = 200;
  if (const double normal = -log_bound(0); normal > beyond_doubt) return normal;
  constexpr int bits = 6;
  return std::max(0.0, -boost::math::tools::brent_find_minima(log_bound, -5.0, 5.0, bits).second);
}

// The draws stop once enough are as far out, which keeps the chance exact (Besag and Clifford's
// rule).
double chance_of_pattern(std::span<const Shuffle* const> shuffles) {
  const double variance = excess_and_variance(shuffles).second;
  if (variance == 0) return 1;
  const auto measure = [&](const auto& excess_of) {
    double sum = 0;
    double squares = 0;
    for (const Shuffle* one : shuffles) {
      if (one->variance() == 0) continue;
      const double excess = excess_of(*one);
      sum += excess;
      squares += excess * excess / one->variance();
    }
    return sum * sum / variance + squares / std::sqrt(shuffles.size());
  };
  // A tie counts, whatever the order of its terms.
  const double seen = (1 - 1e-9) * measure([](const Shuffle& one) { return one.excess(); });
  constexpr int most_draws = 9999;
  constexpr double enough = 40;
  Stream stream(0, 0);
  double as_far = 0;
  for (int draws = 1; draws <= most_draws; ++draws) {
    checkpoint();
    if (measure([&](const Shuffle& one) { return one.drawn_excess(stream); }) >= seen &&
        ++as_far == enough)
      return enough / draws;
  }
  return (as_far + 1) / (most_draws + 1);
}

}  // namespace gegen::sim
