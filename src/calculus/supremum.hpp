#pragma once

#include <functional>
#include <optional>

#include "calculus/integrability.hpp"

namespace gegen::calculus {

/// The two points agree to more than a double's digits if the supremum is taken at a turn or a
/// fence, or is a limit. They lie further apart if the budget runs out, or if oscillations of
/// unrelated periods add up.
struct Supremum {
  Decision is_bounded;  ///< No: it is proved to be unbounded above.
  Ball least;           ///< A point proved ≤ the supremum; not finite if none is known.
  Ball most;            ///< A point proved ≥ it, if is_bounded is yes.
};

/// The essential supremum of a function of g alone: single points do not count. The ends are as for
/// is_integrable. Throws InputError if f is found to be undefined on a stretch.
[[nodiscard]] Supremum supremum(const Expr& f, const std::optional<Ball>& low,
                                const std::optional<Ball>& high, Budget& budget);

/// A bound from above that single points obey too, as a label may rest on one. Its `least` is void.
[[nodiscard]] Supremum bound_with_points(const Expr& f, const std::optional<Ball>& low,
                                         const std::optional<Ball>& high, Budget& budget);

/// Whether the essential supremum is proved to lie below a level, which takes less work than
/// finding it.
[[nodiscard]] bool stays_below(const Expr& f, const Ball& level, const std::optional<Ball>& low,
                               const std::optional<Ball>& high, Budget& budget);

/// The supremum over g = 0, 1, 2, …, where single points do count.
[[nodiscard]] Supremum supremum_at_counts(const Expr& f, Budget& budget);

struct Interval {
  double low;
  double high;
};

/// Interval arithmetic with infinite ends, rounded outwards. A leaf is an index, or a symbol other
/// than pi and e. Points at which f is undefined are left out.
[[nodiscard]] Interval outer_bounds(
    const Expr& f, const std::function<Interval(const syntax::Expression& leaf)>& variable);
/// The same where every leaf may have any value.
[[nodiscard]] Interval bounds_anywhere(const Expr& f);

}  // namespace gegen::calculus
