#pragma once

#include <span>

#include "numeric/matrix.hpp"
#include "numeric/real.hpp"

/// The inner loops of the estimating path: SIMD and BLAS in double, SIMD in Triple, Arb in Wide.
namespace gegen::numeric {

/// x ↦ eˣ for x below 700. Except in Wide, a result under e^−500 may become 0: subnormals are slow.
void exponentiate(std::span<double> x);
void exponentiate(std::span<Triple> x);
void exponentiate(std::span<Wide> x);

/// out = exp(−((y − centre) × sharpness)²/2) × height, with a row for each y.
template <class Real>
void normal_kernel(std::span<const Real> y, std::span<const Real> centre,
                   std::span<const Real> sharpness, std::span<const Real> height,
                   Matrix<Real>& out);

/// The rows p_0, …, p_n of `out`, where p_0 = factor × (1 − z²)^exponent (0 if |z| ≥ 1),
/// z = g/radius, and z p_k = b[k] p_(k+1) + b[k−1] p_(k−1).
template <class Real>
void weighted_recurrence(std::span<const Real> g, std::span<const Real> factor, const Real& radius,
                         const Real& exponent, std::span<const Real> b, Matrix<Real>& out);

/// Adds a bᵀ to `sums`, which holds a.rows() rows of length b.rows().
void add_product(const Matrix<double>& a, const Matrix<double>& b, std::span<double> sums);
void add_product(const Matrix<Triple>& a, const Matrix<Triple>& b, std::span<Triple> sums);
void add_product(const Matrix<Wide>& a, const Matrix<Wide>& b, std::span<Wide> sums);

}  // namespace gegen::numeric
