#pragma once

#include <optional>
#include <vector>

#include "core/budget.hpp"
#include "model/model.hpp"
#include "numeric/ball.hpp"

namespace gegen::enclosure {

/// Rigorous enclosures of ‖ξ_ℓ‖² (λ_ℓ² in the limit) at these rising degrees, with radii near
/// `tolerance`. The label may have normal noise or none, or be a count, or a mixture of such laws.
/// The model has the number d for the symbol.
///
/// Nothing for another law, a typed radial law, kinks that move with r, and with the norm hidden
/// for a model that uses r or input other than Gaussian or the sphere.
/// Throws NotReached past the budget, and where the precision does not resolve the model.
[[nodiscard]] std::optional<std::vector<numeric::Ball>> enclose_by_cells(
    const model::Model& model, Dimension d, const std::vector<int>& degrees,
    const numeric::Ball& tolerance, Budget& budget);

}  // namespace gegen::enclosure
