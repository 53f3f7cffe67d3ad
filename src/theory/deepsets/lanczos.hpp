#pragma once

#include <complex>
#include <functional>
#include <vector>

#include "numeric/ball.hpp"

namespace gegen::theory {

using HermitianMap =
    std::function<std::vector<std::complex<double>>(const std::vector<std::complex<double>>&)>;

/// The largest eigenvalue of a positive map, by Lanczos's method from a seeded random vector. Its
/// radius is the residual, which bounds the distance to an eigenvalue, and the rounding.
[[nodiscard]] numeric::Ball top_by_lanczos(const HermitianMap& map, long size);

}  // namespace gegen::theory
