#pragma once

#include "theory/equivariant/alignment.hpp"

namespace gegen::theory {

struct ChainStep {
  std::shared_ptr<Stabiliser> from;
  Step step;
  std::optional<double> power = {};  ///< The step costs d to this power.
};

struct Chain {
  std::vector<ChainStep> steps;
  Evidence evidence;
  std::string unfinished;  ///< Why it stops before every relevant direction is found, if it does.

  [[nodiscard]] std::size_t directions() const;
  /// The largest order and power of a step; nothing if the chain is empty or unfinished.
  [[nodiscard]] std::optional<int> leap() const;
  [[nodiscard]] std::optional<double> power() const;
};

/// Greedy as d → ∞: each step takes all the probes of the least cost, which is d^(ℓ/2 + i)
/// samples or d^(ℓ + i) time.
[[nodiscard]] Chain asymptotic_chain(std::shared_ptr<Stabiliser> group, Cost cost, Budget& budget);

/// Greedy at the group's d: each step takes the irreducible of the least cost.
[[nodiscard]] Chain finite_chain(std::shared_ptr<Stabiliser> group, Cost cost, int digits,
                                 Budget& budget);

}  // namespace gegen::theory
