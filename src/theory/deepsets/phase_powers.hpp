#pragma once

#include <vector>

#include "theory/deepsets/complex_vector.hpp"

namespace gegen::theory {

/// z = exp(2πi × turn) for each turn.
[[nodiscard]] ComplexVector phases_of(const std::vector<numeric::Ball>& turns, long precision);

/// Multiplies by the matrix z_m^k, with 0 ≤ k < count, or by its transpose. It stores only z^r
/// and z^(qB) for r < B ≈ √count, and takes one product for each entry all the same.
class PhasePowers {
 public:
  PhasePowers(const std::vector<numeric::Ball>& turns, long count, long precision);

  /// Σ_m w_m z_m^k for each k.
  [[nodiscard]] ComplexVector sums(const ComplexVector& w) const;
  /// Σ_k c_k z_m^k for each m.
  [[nodiscard]] ComplexVector values(const ComplexVector& c) const;

 private:
  long width_;
  long count_;
  long block_;  ///< B
  long precision_;
  ComplexVector low_;   ///< z_m^r, at r × width + m.
  ComplexVector high_;  ///< z_m^(qB), at q × width + m.
};

}  // namespace gegen::theory
