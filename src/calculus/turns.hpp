#pragma once

#include <optional>

#include "calculus/program.hpp"

namespace gegen::calculus {

/// A function that is zero wherever the derivative of f is: the derivative's numerator, which stays
/// analytic at a pole. Throws NotReached if it is too long.
[[nodiscard]] Expr turning_function(const Expr& f);

/// A period of f, if g enters only through sines and cosines of rational multiples of one rate.
[[nodiscard]] std::optional<Ball> period_of(const Expr& f);

}  // namespace gegen::calculus
