#pragma once

#include <functional>
#include <vector>

#include "core/budget.hpp"
#include "numeric/complex_ball.hpp"

namespace gegen::calculus {

/// Several functions of one real variable, which share their evaluations.
struct Integrand {
  std::size_t size = 1;
  /// Their values at a point.
  std::function<std::vector<numeric::Ball>(const numeric::Ball&)> values;
  /// A bound on all their absolute values over a real interval; not finite if none is known.
  std::function<numeric::Ball(const numeric::Ball&)> real_bound;
  /// The same over a rectangle; not finite unless all are analytic there.
  std::function<numeric::Ball(const numeric::ComplexBall&)> analytic_bound;
  double nanoseconds = 0;  ///< For one call of any of these.
};

/// Rigorous enclosures of the integrals between two points, by Gauss rules with the error bound for
/// functions analytic in an ellipse (Petras, 2002). Each panel aims for an error of `tolerance`.
[[nodiscard]] std::vector<numeric::Ball> enclose_integrals(const Integrand& integrand,
                                                           const numeric::Ball& low,
                                                           const numeric::Ball& high,
                                                           const numeric::Ball& tolerance,
                                                           Budget& budget);

}  // namespace gegen::calculus
