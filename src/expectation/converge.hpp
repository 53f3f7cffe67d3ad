#pragma once

#include <functional>
#include <vector>

#include "expectation/quadrature.hpp"

namespace gegen::expectation {

struct Goal {
  std::string what;  ///< For --explain: "the spectrum at d = 100".
  int digits = 10;
  /// Whether the values are squares, like ‖ξ‖², so that their size is 10^(−2 × depth).
  bool squares = true;
  /// A value is given up as "zero, not proved" at this depth.
  double deepest = 30;
  /// If set, a value that is proved smaller than its entry here needs no digits.
  std::vector<numeric::Ball> uninteresting_below = {};

  /// If set, a value whose error is below its entry here needs no more digits.
  std::vector<double> enough_error = {};
  long most_bits = 2048;
  /// The passes are a shortcut, which stays in double and gives up as soon as it stalls.
  bool is_shortcut = false;
  /// Another route will do better, so a shortcut that runs out of passes gives nothing.
  bool has_fallback = false;

  /// Whether this ball will do as value number i.
  [[nodiscard]] bool is_met(const numeric::Ball& ball, std::size_t i) const;
  /// Two passes can agree by chance, so no more is claimed than they were laid out for.
  [[nodiscard]] numeric::Ball with_least_error(const numeric::Ball& ball) const;
};

/// One pass: some values, each at this accuracy and in this precision.
using PassFunction = std::function<std::vector<Estimate>(const Accuracy&, long bits, Budget&)>;

/// Runs passes of rising accuracy, and of rising precision where terms cancel, until two in a row
/// agree to the goal or the budget ends. Returns the best of each value, with its estimated error
/// as the radius; a value that no two passes gave is not finite.
/// Throws NotReached if not even two rough passes fit in the budget.
/// The plan is that of the passes; it is reported to the caller's Context.
[[nodiscard]] std::vector<numeric::Ball> converge(const PassFunction& pass, const Goal& goal,
                                                  const Plan& plan, Budget& budget);

/// " at d = 100", or " in the limit", for Goal::what.
[[nodiscard]] std::string at_words(Dimension d);

}  // namespace gegen::expectation
