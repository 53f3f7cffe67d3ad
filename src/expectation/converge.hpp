#pragma once

#include <functional>
#include <vector>

#include "expectation/quadrature.hpp"

namespace gegen::expectation {

struct Goal {
  int digits = 10;
  /// Whether the values are squares, like ‖ξ‖², so that their size is 10^(−2 × depth).
  bool squares = true;
  /// A value is given up as "zero, not proved" at this depth.
  double deepest = 30;
  /// If set, a value that is proved smaller than its entry here needs no digits.
  std::vector<numeric::Ball> uninteresting_below = {};

  /// Whether this ball will do as value number i.
  [[nodiscard]] bool is_met(const numeric::Ball& ball, std::size_t i) const;
  /// Two passes can agree by chance, so no more is claimed than they were laid out for.
  [[nodiscard]] numeric::Ball with_least_error(const numeric::Ball& ball) const;
};

/// The finer of two passes, with twice their difference, and its own errors, as the radius.
[[nodiscard]] numeric::Ball compared(const Estimate& coarse, const Estimate& fine);

/// Runs passes of rising accuracy, and of rising precision where terms cancel, until two in a row
/// agree to the goal or the budget ends. Returns the best of each value, with its estimated error
/// as the radius; a value that no two passes gave is not finite.
/// Throws NotReached if not even two rough passes fit in the budget.
[[nodiscard]] std::vector<numeric::Ball> refine(
    const std::function<std::vector<Estimate>(const Accuracy&, long bits, Budget&)>& pass,
    const Goal& goal, Budget& budget);

}  // namespace gegen::expectation
