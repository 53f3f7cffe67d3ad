#pragma once

#include <vector>

#include "expectation/converge.hpp"

namespace gegen::expectation {

/// A short cut in double for a link plus normal noise that is not narrow, at a d that is not small.
/// Then one grid in g serves every label and radius, and the trapezoid rule serves for the label.
/// Each ‖ξ_ℓ‖² either meets the goal, by two passes that share no node, or is not finite.
[[nodiscard]] std::vector<numeric::Ball> spectrum_on_one_grid(const Problem& problem,
                                                              const Goal& goal, Budget& budget);

}  // namespace gegen::expectation
