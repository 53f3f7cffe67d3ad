#pragma once

#include <cstdint>
#include <vector>

#include "calculus/enclose.hpp"
#include "calculus/program.hpp"

namespace gegen::enclosure {

using numeric::Ball;
using numeric::ComplexBall;

/// Rigorous means over the sphere in R^d. With Z = sin θ the density is c cos^(d−2) θ, which is
/// analytic at every d.
class SphereMean {
 public:
  /// The angles kept leave out a probability of at most `negligible`.
  SphereMean(std::int64_t d, int max_degree, long precision, const Ball& negligible);

  /// The kept angles are those within ± this.
  [[nodiscard]] const Ball& reach() const { return reach_; }
  [[nodiscard]] const Ball& omitted_mass() const { return omitted_; }
  /// √n, which bounds every |Q_ℓ| on [−1, 1].
  [[nodiscard]] const Ball& largest_harmonic() const { return largest_; }

  [[nodiscard]] ComplexBall density(const ComplexBall& angle) const;
  /// A bound on |Q_ℓ(z)| for |z| ≤ size and every ℓ up to the maximum.
  [[nodiscard]] Ball harmonic_bound(const Ball& size) const;

  /// E[f_i(scale × Z) Q_ℓ(Z)] over the angles between two balls, for the first `count` outputs f_i
  /// of the program, which are at most 1 in size. Entry i × (max_degree + 1) + ℓ.
  [[nodiscard]] std::vector<Ball> moments(const calculus::Program& program, std::size_t count,
                                          const Ball& scale, const Ball& low, const Ball& high,
                                          const Ball& tolerance, Budget& budget) const;

 private:
  [[nodiscard]] Ball real_density(const Ball& angle) const;

  std::int64_t d_;
  long precision_;
  std::vector<Ball> b_;
  Ball normaliser_;
  Ball reach_;
  Ball omitted_;
  Ball largest_;
};

/// m_ℓ(λ) = E_u P_ℓ(⟨w, w + λu⟩/‖w + λu‖), certified; λ is a constant that is not negative.
[[nodiscard]] Ball smoothing_multiplier(std::int64_t d, int degree, const syntax::Expr& lambda,
                                        int digits, Budget& budget);

}  // namespace gegen::enclosure
