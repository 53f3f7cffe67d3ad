#pragma once

#include <optional>
#include <vector>

#include "calculus/germ.hpp"
#include "calculus/place.hpp"

namespace gegen::calculus {

/// What is known of f at a place, on a half line of x.
struct Behaviour {
  Term term;    ///< f as one term. Its factor is not finite if nothing of the kind is known.
  Range range;  ///< Its values.
  bool oscillates = false;

  [[nodiscard]] bool is_known() const { return term.factor.range().is_finite(); }
};

/// Expands f, with more terms if the first ones cancel. Throws OverBudget.
[[nodiscard]] Behaviour behaviour_of(const Expr& f, const Place& place, const HalfLine& line,
                                     Budget& budget);

/// The same as x → ∞, in each of the eight sets on which the first oscillation of f has a phase
/// near a multiple of π/4. Each set holds a fixed share of every turn.
[[nodiscard]] std::vector<Behaviour> behaviour_by_phase(const Expr& f, const Place& place,
                                                        Budget& budget);

/// Whether a function of that scale has a finite integral in g at the place. Throws Undecided.
[[nodiscard]] bool has_finite_integral(const Scale& scale, const Place& place);

/// Holds ∫ f w dg over x ≥ start, once it is multiplied by the range of w. The start may be
/// inexact. It is sharp where f is nearly a power, and not finite if no bound is known.
[[nodiscard]] Ball integral_beyond(const Expr& f, const Place& place, const Ball& start,
                                   Budget& budget);

/// The least α ≥ 0 for which f = O(x^α), but for logarithms; infinite if none is known.
[[nodiscard]] double order_of_pole(const Expr& f, const Place& place, Budget& budget);

/// Half lines are tried from starts that grow by squaring. The first lies beyond the finite ends.
[[nodiscard]] Ball first_start(const std::optional<Ball>& low, const std::optional<Ball>& high);
[[nodiscard]] inline Ball next_start(const Ball& start) { return start * start; }
/// Whether it is beyond the range of a double. What is not bounded by then stays unknown.
[[nodiscard]] inline bool is_last_start(const Ball& start) { return start > 1e308; }

/// Does some work within a limit of its own, which it takes from the budget. Says whether it was
/// done; only TimedOut, Interrupted and InputError come through.
bool try_within(Budget& budget, double seconds, const std::function<void(Budget&)>& work);

}  // namespace gegen::calculus
