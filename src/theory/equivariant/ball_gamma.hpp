#pragma once

#include "numeric/matrix.hpp"
#include "theory/equivariant/stabiliser.hpp"

namespace gegen::theory {

using Balls = numeric::Matrix<numeric::Ball>;

/// a bᵀ. Its cost is charged to the budget first.
[[nodiscard]] Balls times_transpose(const Balls& a, const Balls& b, long precision, Budget& budget);

/// Certified norms of a Γ whose non-zero eigenvalues are those of a bᵀ.
[[nodiscard]] GammaNorms norms_of_product(const Balls& a, const Balls& b, int digits,
                                          long precision, Budget& budget);

/// The precision that norms_of_product() needs of its entries.
[[nodiscard]] inline long gamma_precision(int digits) { return 8 * numeric::bits_for(digits); }

}  // namespace gegen::theory
