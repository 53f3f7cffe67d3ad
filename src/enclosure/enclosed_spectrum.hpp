#pragma once

#include <optional>
#include <vector>

#include "core/budget.hpp"
#include "expectation/problem/problem.hpp"
#include "numeric/ball.hpp"

namespace gegen::enclosure {

/// Rigorous enclosures of ‖ξ_ℓ‖² (λ_ℓ² in the limit) for ℓ ≤ max_degree, with radii near
/// `tolerance`. Nothing unless the label takes finitely many values.
/// Throws NotReached past the budget, for a typed radial law, and for kinks that move with r.
[[nodiscard]] std::optional<std::vector<numeric::Ball>> enclose_spectrum(
    const model::Model& model, Dimension d, int max_degree, const numeric::Ball& tolerance,
    Budget& budget);

}  // namespace gegen::enclosure
