#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sim/kernels/random.hpp"

/// A test of whether two samples have one law, which holds whatever that law is.
namespace gegen::sim {

/// The scores of two samples. If they have one law, and the scores treat both alike, the first is a
/// uniform choice among them all.
class Shuffle {
 public:
  Shuffle(std::span<const double> first, std::span<const double> second);

  /// How far the first sample's sum lies above its mean over all choices, and its variance there.
  [[nodiscard]] double excess() const { return excess_; }
  [[nodiscard]] double variance() const { return variance_; }
  /// At least log E exp(t × excess), over all choices.
  [[nodiscard]] double log_generating(double t) const;
  /// The excess of a random choice.
  [[nodiscard]] double drawn_excess(Stream& stream) const;

 private:
  /// Centred scores, rising, of which `chosen` are drawn.
  struct Urn {
    std::vector<double> scores;
    std::size_t chosen;
  };
  std::vector<Urn> urns_;
  double excess_ = 0;
  double variance_ = 0;
};

/// The sum of the excesses of independent shuffles, over its deviation. 0 if it cannot vary.
[[nodiscard]] double deviate_of(std::span<const Shuffle* const> shuffles);

/// Chernoff's exponent I: a sum that far out, on its side, has a chance of at most exp(−I).
[[nodiscard]] double surprise_of(std::span<const Shuffle* const> shuffles);

/// The chance of excesses as far out as these, whatever their signs, by drawing up to 10,000
/// choices. The measure adds the square of deviate_of() to the squares of the K single deviates
/// over √K, so that either part varies as much.
[[nodiscard]] double chance_of_pattern(std::span<const Shuffle* const> shuffles);

}  // namespace gegen::sim
