#pragma once

#include <functional>
#include <optional>
#include <string>

#include "calculus/program.hpp"
#include "core/budget.hpp"

namespace gegen::calculus {

/// Yes and no are proved.
enum class Decision { yes, no, unknown };

struct Finding {
  Decision decision;
  /// If not yes: "it has a pole at g = 0", "it grows too fast as g → +∞".
  std::string reason;
};

/// Whether ∫ |f(g)| dg is finite from low to high; an end that is nothing is infinite. An end whose
/// ball holds a singular point is taken to be that point. f is a function of g alone, which the
/// reason calls `variable`. Throws InputError if f is found to be undefined on a stretch; a budget
/// that runs out gives unknown.
[[nodiscard]] Finding is_integrable(const Expr& f, const std::optional<Ball>& low,
                                    const std::optional<Ball>& high, Budget& budget,
                                    const std::string& variable = "g");

/// For f = Σ p_i h_i, where some p_i are periodic with singular points that can be integrated, as
/// log|sin g| is: Σ c_i |h_i|, with c_i = size(p_i, its period). Nothing for any other f.
[[nodiscard]] std::optional<Expr> without_periodic_poles(
    const Expr& f, const std::function<Expr(const Expr&, const Ball&)>& size, Budget& budget);

}  // namespace gegen::calculus
