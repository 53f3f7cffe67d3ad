#pragma once

#include "theory/equivariant/alignment.hpp"

namespace gegen::theory {

struct ChainStep {
  std::shared_ptr<Stabiliser> from;
  Step step;
  std::optional<double> power = {};  ///< The step costs d to this power.
  /// Whether a zero before it is not proved, so that a cheaper step may exist.
  bool is_bound = false;
};

struct Chain {
  std::vector<ChainStep> steps;
  Evidence evidence;       ///< The worst of its steps, and of the orders that they pass over.
  std::string unfinished;  ///< Why it stops before every relevant direction is found, if it does.

  [[nodiscard]] std::size_t directions() const;
  /// The largest order and power of a step; nothing if the chain is empty or unfinished.
  [[nodiscard]] std::optional<int> leap() const;
  [[nodiscard]] std::optional<double> power() const;
  /// Whether each step of that order, or of that power, is only a bound.
  [[nodiscard]] bool leap_is_bound() const;
  [[nodiscard]] bool power_is_bound() const;
};

/// Greedy as d → ∞: each step takes all the probes of the least cost, which is d^(ℓ/2 + i)
/// samples or d^(ℓ + i) time.
[[nodiscard]] Chain asymptotic_chain(std::shared_ptr<Stabiliser> group, Cost cost, Budget& budget);

/// Greedy at the group's d: each step takes the irreducible of the least cost.
[[nodiscard]] Chain finite_chain(std::shared_ptr<Stabiliser> group, Cost cost, int digits,
                                 Budget& budget);

/// The larger cost. One that is plainly smaller does not lower the grade.
[[nodiscard]] Quantity harder_of(const Quantity& a, const Quantity& b);

/// The costs of steps at the group's d. Chains that meet share them.
class ChainCosts {
 public:
  explicit ChainCosts(int digits) : digits_(digits) {}

  [[nodiscard]] const Alignment& before(const ChainStep& link);
  /// A strong signal of a high degree can be cheaper at this d than a weak one of a low degree. The
  /// greedy chain that takes such a signal first; nothing if that is the `asymptotic` one.
  [[nodiscard]] std::optional<Chain> detour(const Chain& asymptotic, Cost cost);
  /// Whether the group before a step fixes the model. Nothing is then left to learn, and the step
  /// has no cost.
  [[nodiscard]] static bool is_free(const ChainStep& link);
  /// Leap_m or Leap_T, the largest alignment complexity along the chain. Not finite if the chain is
  /// empty or unfinished.
  [[nodiscard]] Quantity hardest(const Chain& chain, Cost cost);
  /// The same for (E K²)^(−1/2).
  [[nodiscard]] Quantity hardest_in_pairs(const Chain& chain);

 private:
  int digits_;
  std::map<std::shared_ptr<Stabiliser>, Alignment> alignments_;
};

}  // namespace gegen::theory
