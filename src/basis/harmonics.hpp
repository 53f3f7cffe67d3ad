#pragma once

#include <cstdint>
#include <vector>

#include "basis/radical.hpp"

/// The exact objects of docs/mathematics.md, as functions of d.
namespace gegen::basis {

/// n_(d,l), the dimension of the spherical harmonics of degree l.
[[nodiscard]] Radical harmonic_dimension(int l);
[[nodiscard]] Integer harmonic_dimension(std::int64_t d, int l);

/// b_k², where z Q_k = b_k Q_(k+1) + b_(k−1) Q_(k−1).
[[nodiscard]] Radical recurrence_square(int k);

/// The coefficients of t^l, t^(l−2), … in Q_l(t).
[[nodiscard]] std::vector<Radical> gegenbauer_coefficients(int l);

/// The coefficients of r^l, r^(l+2), …, r^k in c_(k,l)(r), where He_k(r t) = Σ c_(k,l)(r) Q_l(t).
/// There are none unless k − l is even and not negative.
[[nodiscard]] std::vector<Radical> hermite_coefficients(int k, int l);
/// E c_(k,l)(R)² for R ~ χ_d.
[[nodiscard]] Radical hermite_norm2(int k, int l);
/// E c_(k,l)(R) for R ~ χ_d.
[[nodiscard]] Radical hermite_mean(int k, int l);

/// Of the harmonic tensor H_l(z), whose weights are the coefficients of Q_l.
struct TensorMoments {
  Radical reproducing_constant;  ///< E[Q_l(⟨w, z⟩) H(z)] / H(w)
  Radical norm2;                 ///< ‖H(z)‖²
  Radical second_moment;         ///< E[H ⊗ H], over the projector on traceless tensors.
};
[[nodiscard]] TensorMoments tensor_moments(int l);

}  // namespace gegen::basis
