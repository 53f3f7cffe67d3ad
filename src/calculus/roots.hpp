#pragma once

#include <vector>

#include "calculus/program.hpp"
#include "core/budget.hpp"

namespace gegen::calculus {

/// Says of a range of the index that its zeros are of no interest.
using RangeTest = std::function<bool(const Ball&)>;

/// Disjoint balls in increasing order, outside which f has no zero from `low` to `high`. Most hold
/// one zero; a ball may also hold several, or a point that the precision cannot tell from one.
/// f must be analytic between the two points, and not identically zero.
[[nodiscard]] std::vector<Ball> zeros(const Expr& f, const Scope& scope, const Ball& low,
                                      const Ball& high, Budget& budget,
                                      const RangeTest& skips = {});

/// Whether a bisection has reached its end, where the range may hold 0. Under heavy tails the first
/// range is so long that the depth alone would leave out the bulk.
[[nodiscard]] inline bool is_too_short_to_halve(const Ball& range, long depth, long precision) {
  return depth > precision &&
         range.radius().log2_magnitude() < 8.0 - static_cast<double>(precision);
}

/// Adds parts of f, one of which is zero wherever f is.
void collect_factors(const Expr& f, std::vector<Expr>& factors);

/// A point at which f is proved negative, if a short search finds one.
[[nodiscard]] std::optional<Ball> find_negative(const Expr& f, const Scope& scope, const Ball& low,
                                                const Ball& high);

}  // namespace gegen::calculus
