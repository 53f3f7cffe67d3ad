#pragma once

#include <vector>

#include "core/budget.hpp"
#include "theory/deepsets/band_system.hpp"
#include "theory/deepsets/phase_powers.hpp"

namespace gegen::theory {

/// The matrix A_jm = s_j conj(z_m)^j with z_m = exp(2πi × turns[m]). It has K rows and M < K
/// columns. No s_j is 0, and the z_m are distinct.
struct ScaledVandermonde {
  std::vector<numeric::Ball> scales;
  std::vector<numeric::Ball> turns;

  /// About how many bits a Complement loses.
  [[nodiscard]] long lost_bits() const;
  /// The precision that the turns and scales need, for a Complement of this precision.
  [[nodiscard]] long input_precision(long precision) const;
  /// Estimated, to nearly the accuracy of a double.
  [[nodiscard]] numeric::Ball largest_singular_value(Budget& budget) const;
};

/// The orthogonal complement of the range of A. A vector y lies in it just if the polynomial
/// Y = Σ s_j y_j z^j vanishes at each z_m, and so is P = Π (z − z_m) times a polynomial c. Then
/// ‖y‖² = c†Gc, where G has only K − M rows and a band of M. Unlike A†A, it is no worse conditioned
/// where the scales fall fast, and a small distance from the range comes without cancellation.
class Complement {
 public:
  Complement(const ScaledVandermonde& a, long precision, Budget& budget);

  /// False if the precision was too low, and then nothing else may be asked.
  [[nodiscard]] bool is_factored() const { return is_factored_; }
  /// An enclosure of the squared distance of h, which ends in zeros, from the range of A.
  [[nodiscard]] numeric::Ball squared_distance(const ComplexBalls& h) const;
  /// Estimated, to about 12 digits. Not finite if the precision is too low for that.
  [[nodiscard]] numeric::Ball least_singular_value(Budget& budget) const;

 private:
  void fill_gram(Budget& budget);
  /// The adjoint of the product with P: Σ_j conj(P_(j−i)) x_j for i < K − M.
  [[nodiscard]] ComplexVector against_p(const ComplexVector& x) const;
  /// Y_j/s_j²
  [[nodiscard]] ComplexVector weighted(const ComplexVector& y) const;
  /// (A†A)⁻¹v, whose radii show its error.
  [[nodiscard]] ComplexVector inverse_gram(const ComplexVector& v, const PhasePowers& powers,
                                           const std::vector<numeric::Ball>& slopes,
                                           numeric::Ball& slack) const;

  const ScaledVandermonde& a_;
  long width_;  ///< M
  long size_;   ///< K − M
  long precision_;
  std::vector<numeric::Ball> weights_;  ///< 1/s_j²
  ComplexVector p_;
  ComplexVector conjugate_p_;
  BandSystem gram_;
  bool is_factored_ = false;
};

}  // namespace gegen::theory
