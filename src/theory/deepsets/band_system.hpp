#pragma once

#include <vector>

#include "theory/deepsets/complex_vector.hpp"

namespace gegen::theory {

/// A Hermitian matrix G of balls, which is 0 beyond `band` places from its diagonal. Cholesky's
/// method on midpoints gives G − σI = LL† + E, for G scaled to a diagonal near 1. Balls bound E, so
/// G ≥ σ − ‖E‖ is proved, and no radius grows from one row to the next.
class BandSystem {
 public:
  BandSystem(long size, long band, long precision);

  /// G_ij for i − band ≤ j ≤ i, to be set before `factor`.
  [[nodiscard]] acb_ptr entry(long i, long j) { return entries_[place(i, j)]; }
  /// False if this precision does not prove G positive definite.
  [[nodiscard]] bool factor();

  struct Solution {
    ComplexVector c;      ///< Points, near G⁻¹b.
    numeric::Ball slack;  ///< About the error of b†c.
  };
  [[nodiscard]] Solution solve(const ComplexVector& b) const;
  /// A proved bound on ρ†G⁻¹ρ.
  [[nodiscard]] numeric::Ball bound_on_form(const ComplexVector& rho) const;

 private:
  [[nodiscard]] long place(long i, long j) const { return (i + 1) * band_ + j; }
  [[nodiscard]] long first_in_row(long i) const { return i > band_ ? i - band_ : 0; }
  /// Scales G, and returns the largest radius of an entry.
  numeric::Ball equilibrate();

  long size_;
  long band_;
  long precision_;
  ComplexVector entries_;
  std::vector<long> exponents_;  ///< Row and column i are divided by 2 to this power.
  numeric::Ball floor_;          ///< σ − ‖E‖
};

}  // namespace gegen::theory
