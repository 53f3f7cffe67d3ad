#pragma once

#include "theory/deepsets/setup.hpp"

namespace gegen::theory {

/// The squared loss is multiplied out while the link's degree, times the last power sum, is at most
/// this: there are 5604 products of that weight.
inline constexpr int largest_squared_loss_weight = 30;

/// With T_j = ‖u‖^(2j)/2 − Re ⟨u, h⟩^j.
struct DeepSetsLosses {
  Quantity correlation;  ///< L = |α_s| T_s
  Quantity full;         ///< L̂ = Σ |α_j|² T_j
  Quantity squared;  ///< E|f(⟨h, p⟩) − f(⟨u, p⟩)|² over U(N); missing past the weight above.
};

/// Of the student u = Aw against the teacher h.
[[nodiscard]] DeepSetsLosses losses_of(const DeepSetsLink& link, int n, const ComplexBalls& h,
                                       const ComplexBalls& u, int digits, Budget& budget);

}  // namespace gegen::theory
