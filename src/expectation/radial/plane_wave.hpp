#pragma once

#include <vector>

#include "core/budget.hpp"
#include "model/model.hpp"

namespace gegen::expectation {

/// The coefficients of a plane wave: E[Q_ℓ(Z) exp(i x Z)] = i^ℓ u_ℓ(x). With ν = d/2 − 1,
///
///   u_ℓ(x) = √n_ℓ Γ(ν + 1) (2/x)^ν J_(ν+ℓ)(x).
///
/// In the limit, with G for Z, it is x^ℓ exp(−x²/2)/√ℓ!. Nothing cancels in either, so a tiny u_ℓ
/// has as many digits as a large one. d is at least 3.
class PlaneWave {
 public:
  /// Below this a coefficient may have underflowed.
  static constexpr double least = 1e-150;

  explicit PlaneWave(Dimension d) : d_(d) {}

  struct Coefficients {
    std::vector<double> u;  ///< From degree 0 to the last.
    double rounding;        ///< As a share of the largest up to the next degree.
  };
  /// For x > 0.
  [[nodiscard]] Coefficients at(double x, int last, Budget& budget);
  /// n_ℓ, the largest value of Q_ℓ².
  [[nodiscard]] double dimension(int degree);

 private:
  /// √(n_ℓ/n_(ℓ−1))
  [[nodiscard]] double growth(int degree);

  Dimension d_;
  std::vector<double> growths_{1};
};

}  // namespace gegen::expectation
