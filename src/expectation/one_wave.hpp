#pragma once

#include <vector>

#include "expectation/converge.hpp"

namespace gegen::expectation {

/// A short cut in double for a label that depends on g only through one fast wave, cos(ωg + φ).
/// Its signal may be e^(−ω²) of the terms of a quadrature in g. Here the waves cancel in closed
/// form, and only one period is integrated.
/// Each ‖ξ_ℓ‖² meets the goal, or is shown to be under 1e-250, or is not finite.
[[nodiscard]] std::vector<numeric::Ball> spectrum_of_one_wave(const Problem& problem,
                                                              const Goal& goal, Budget& budget);

}  // namespace gegen::expectation
