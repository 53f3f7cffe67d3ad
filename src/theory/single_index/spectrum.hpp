#pragma once

#include <vector>

#include "expectation/converge.hpp"
#include "numeric/quantity.hpp"

namespace gegen::theory {

/// ‖ξ_ℓ‖² for each of `degrees` (positive, increasing), or λ_ℓ² in the limit.
/// If `uninteresting_below` is given, a value under its entry there is not refined.
[[nodiscard]] std::vector<Quantity> spectrum(
    const model::Model& model, Dimension d, const std::vector<int>& degrees, int digits,
    Budget& budget, const std::vector<numeric::Ball>& uninteresting_below = {},
    const expectation::Plan& plan = {});

/// first, first + 1, …, last.
[[nodiscard]] std::vector<int> degrees_from(int first, int last);

}  // namespace gegen::theory
