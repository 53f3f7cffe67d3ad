#pragma once

#include <optional>

#include "calculus/program.hpp"
#include "calculus/range.hpp"
#include "core/budget.hpp"

namespace gegen::calculus {

/// A function that is zero wherever in the range the derivative of f is: the derivative's
/// numerator, which stays analytic at a pole, without the terms that cancel and the factors that
/// keep their sign. Throws NotReached if it is too long, or the budget runs out.
[[nodiscard]] Expr turning_function(const Expr& f, const Range& g, Budget& budget);

/// A period of f, if g enters only through sines and cosines of rational multiples of one rate.
[[nodiscard]] std::optional<Ball> period_of(const Expr& f);

}  // namespace gegen::calculus
