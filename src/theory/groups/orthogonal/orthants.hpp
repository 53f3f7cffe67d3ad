#pragma once

#include "theory/equivariant/stabiliser.hpp"
#include "theory/groups/orthogonal/frame.hpp"

namespace gegen::theory {

/// Γ in closed form, if the label depends on the signs of the indices alone and the known
/// directions are axes of the frame. The sphere that remains lies in R^n.
[[nodiscard]] std::optional<GammaNorms> orthant_gamma(const Frame& frame, const ExactSpace& known,
                                                      std::int64_t n, int degree, int digits,
                                                      Budget& budget);

}  // namespace gegen::theory
