#pragma once

#include <array>
#include <optional>

#include "calculus/program.hpp"

namespace gegen::expectation {

/// Bounds of first order on the rounding errors of a program's first three outputs at a rounded g,
/// in double. They are those of rounding_bounds(), at a tenth of the cost. Nothing where first
/// order may not do, or where a step leaves the range of double.
[[nodiscard]] std::optional<std::array<double, 3>> running_errors(
    calculus::Evaluator<double>& evaluate, double g);

}  // namespace gegen::expectation
