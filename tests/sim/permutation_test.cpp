#include "sim/run/permutation.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <random>

#include "catch.hpp"

using gegen::sim::Shuffle;

namespace {

/// The first sample's excess under each choice of as many among all the scores.
std::vector<double> every_excess(const std::vector<double>& scores, int chosen) {
  double mean = 0;
  for (const double score : scores) mean += score / static_cast<double>(scores.size());
  std::vector<double> excesses;
  for (unsigned mask = 0; mask < 1U << scores.size(); ++mask) {
    if (std::popcount(mask) != chosen) continue;
    double& sum = excesses.emplace_back(0);
    for (std::size_t i = 0; i < scores.size(); ++i) sum += (mask >> i & 1U) * (scores[i] - mean);
  }
  return excesses;
}

}  // namespace

TEST_CASE("A shuffle's law is that of all choices, and its bound is not below their count") {
  const int chosen = GENERATE(1, 4, 7, 11);
  const double shift = GENERATE(-3.0, 0.5, 2.0, 50.0);
  std::mt19937 random(chosen);
  std::vector<double> scores(14);
  for (double& score : scores) score = std::exponential_distribution()(random);
  for (int i = 0; i < chosen; ++i) scores[i] += shift;
  const Shuffle shuffle{std::span(scores).first(chosen), std::span(scores).subspan(chosen)};
  const auto excesses = every_excess(scores, chosen);
  const double share = 1 / static_cast<double>(excesses.size());
  const double t = -0.3 / shift;
  double variance = 0;
  double generating = 0;
  double as_far = 0;
  for (const double excess : excesses) {
    variance += share * excess * excess;
    generating += share * std::exp(t * excess);
    as_far += excess / shuffle.excess() > 1 - 1e-9 ? share : 0;
  }
  CAPTURE(chosen, shift, as_far);
  CHECK(std::abs(shuffle.excess() - excesses[0]) < 1e-10);
  CHECK(std::abs(shuffle.variance() / variance - 1) < 1e-10);
  CHECK(std::abs(shuffle.log_generating(t) - std::log(generating)) < 1e-10);
  const double bound = std::exp(-surprise_of(std::array{&shuffle}));
  CHECK(bound >= as_far * (1 - 1e-9));
  CHECK(bound <= (shift == 50 ? 1.1 : 12) * as_far);
}

TEST_CASE("The chance of a pattern in one shuffle is that of an excess as large") {
  const std::vector<double> scores{2.1, 0.3, 1.7, 2.6, -0.4, 0.1, 1.9, -1.2, 0.8, -0.6, 0.2, -2.0};
  const Shuffle shuffle{std::span(scores).first(4), std::span(scores).subspan(4)};
  const auto excesses = every_excess(scores, 4);
  double as_far = 0;
  for (const double excess : excesses) as_far += std::abs(excess) > excesses[0] - 1e-9 ? 1 : 0;
  // 40 draws that are as far give it to a sixth.
  const double chance = as_far / static_cast<double>(excesses.size());
  CHECK(std::abs(std::log(chance_of_pattern(std::array{&shuffle}) / chance)) < 0.5);
}

TEST_CASE("Large normal samples have the exponent z²/2, whichever is the larger") {
  const auto [first_size, second_size] = GENERATE(table<int, int>({{500, 4000}, {4000, 500}}));
  std::mt19937 random(1);
  std::vector<double> first(first_size);
  std::vector<double> second(second_size);
  for (double& score : first) score = std::normal_distribution(0.25)(random);
  for (double& score : second) score = std::normal_distribution()(random);
  const Shuffle shuffle(first, second);
  const double z = deviate_of(std::array{&shuffle});
  CHECK(std::abs(z - 0.25 / std::sqrt(1.0 / 500 + 1.0 / 4000)) < 3);
  CHECK(std::abs(surprise_of(std::array{&shuffle}) / (z * z / 2) - 1) < 0.03);
}
