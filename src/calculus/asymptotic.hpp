#pragma once

#include <optional>

#include "calculus/program.hpp"

namespace gegen::calculus {

/// f(side·x) = (factor + o(1)) · x^power · (log x)^logarithms · exp(linear·x + quadratic·x² + other
/// terms), as x → ∞. A ball is wide where an oscillation enters, as in exp(x sin x).
struct Growth {
  /// Exactly 0 if f vanishes from some point on. If it holds 0, as under sin, this is only an
  /// upper bound on |f|.
  Ball factor;
  Ball power;
  Ball logarithms;
  Ball linear;
  Ball quadratic;
  /// The signs (−1, 0, 1) of the leading other term of the exponent: below x, between x and x², and
  /// beyond x², as in exp(x³) and exp(exp x). The first is also set by log log x, which is no
  /// match for a power: `is_below_powers` tells.
  int below_linear = 0;
  int below_quadratic = 0;
  int beyond_quadratic = 0;
  /// Whether the term behind `below_linear` is smaller than log x, so that `power` comes first.
  bool is_below_powers = false;
};

/// Nothing if it is not known. f is a function of g alone, and the side is ±1.
[[nodiscard]] std::optional<Growth> growth_of(const Expr& f, int side);

}  // namespace gegen::calculus
