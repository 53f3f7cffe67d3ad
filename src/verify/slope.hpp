#pragma once

#include "algorithms/algorithm.hpp"
#include "verify/check.hpp"

namespace gegen::verify {

/// The slope of log m against log d beside the order of the algorithm's samples. The allowance is
/// how far the formula at these d is from its order, and 1/4 for logarithms and finite d in the
/// algorithm.
[[nodiscard]] Check slope_check(const model::Model& model, const algorithms::Settings& settings,
                                const std::vector<double>& dimensions,
                                const std::vector<sim::Estimate>& samples);

}  // namespace gegen::verify
