#pragma once

#include <random>
#include <vector>

#include "theory/groups/orthogonal/label_draws.hpp"

namespace gegen::theory {

/// Chooses the values of what the learner sees of x, at which Γ is sampled. They are few, so they
/// would miss a rare side of a switch, such as g1 > 3 with g1 known. A large pool of cheap points
/// therefore measures each regime of those switches, and a rare one gets points of its own.
class Conditions {
 public:
  /// A point for LabelDraws::condition(). The weights of a replicate add up to about its count.
  struct Choice {
    const numeric::Sobol* cube;
    std::size_t point;
    double weight;
  };

  /// `favours_tails` is for a signal that grows with the label, as a correlation does.
  Conditions(LabelDraws& draws, std::size_t count, bool favours_tails);

  /// A new replicate, which lasts until the next.
  [[nodiscard]] std::vector<Choice> choose(std::mt19937_64& generator, Budget& budget);
  /// The probability of a regime that so many replicates may all have missed.
  [[nodiscard]] double unseen(std::size_t replicates) const;

 private:
  LabelDraws& draws_;
  std::size_t count_;
  bool favours_tails_;
  numeric::Sobol common_;
  numeric::Sobol pool_;
};

}  // namespace gegen::theory
