#pragma once

#include <vector>

#include "enclosure/cells/bounds.hpp"
#include "model/model.hpp"
#include "numeric/ball_matrix.hpp"

namespace gegen::enclosure::cells {

/// The density of g given what is seen of the norm, and the functions whose means given the label
/// are the ξ_ℓ. Their rows are 1, and then the wanted degrees.
class IndexLaw {
 public:
  enum class Kind {
    limit,   ///< g is normal, with he_ℓ(g).
    hidden,  ///< g is normal, with E[Q_ℓ(g/R) | g] for Gaussian input.
    sphere   ///< g is r·Z at a given r, with Q_ℓ(g/r). Only here does a radius matter.
  };

  /// With the norm hidden, the functions are replaced by others, within about `negligible`.
  IndexLaw(Kind kind, Dimension d, std::vector<int> degrees, long precision,
           const Ball& negligible);

  [[nodiscard]] std::size_t rows() const { return degrees_.size() + 1; }
  [[nodiscard]] bool has_poles() const { return kind_ == Kind::sphere; }
  /// A bound on what that replacement changes, at every real g.
  [[nodiscard]] const Ball& error() const { return error_; }
  /// The arithmetic operations in a call of write_rows.
  [[nodiscard]] double cost() const;

  /// `inverse` is 1/r, here and below.
  [[nodiscard]] Ball density(const Ball& g, const Ball& inverse) const;
  /// Puts factor × each function into a column of the matrix.
  void write_rows(const Ball& g, const Ball& inverse, const Ball& factor, numeric::BallMatrix& out,
                  std::size_t column) const;

  /// Bounds that hold for all g and r in the intervals.
  [[nodiscard]] Ball least_density(const Span& g, const Span& r) const;
  [[nodiscard]] Ball probability(const Span& g, const Span& r) const;
  [[nodiscard]] Ball harmonic_bound(const Span& g, const Span& r) const;
  /// The same over rectangles; not finite unless the function is analytic there.
  [[nodiscard]] Ball density_bound(const ComplexBall& g, const ComplexBall& inverse) const;
  [[nodiscard]] Ball harmonic_bound(const ComplexBall& g, const ComplexBall& inverse) const;
  /// Holds the real part of Λ(s) − Λ(0) − κs, where Λ(s) is the logarithm of the density at r₀e^s.
  /// `inverse` holds 1/r for all s in `shift`, which holds 0, and there the density is analytic.
  [[nodiscard]] Ball log_change(const ComplexBall& g, const Ball& central_inverse,
                                const ComplexBall& inverse, const ComplexBall& shift,
                                const Ball& kappa) const;
  /// Λ′(0), where g/r₀ is z.
  [[nodiscard]] Ball log_slope(const Ball& z) const { return (d_ - 3) * z * z / (1 - z * z) - 1; }
  /// A bound on the probability of any interval of this length, at any r from `radius` up.
  [[nodiscard]] Ball probability_of_length(const Ball& length, const Ball& radius) const;

  /// Near a pole Z = 1 − h·u². Then u has the density 2c·h^((d−1)/2)·u^(d−2)·(2 − h·u²)^((d−3)/2),
  /// which is analytic at u = 0. `rest` is 2 − h·u².
  [[nodiscard]] Ball polar_density(const Ball& h, const Ball& u, const Ball& rest) const;
  /// Whether x^((d−3)/2) grows with x, or is constant.
  [[nodiscard]] bool vanishes_at_poles() const { return d_ >= 3; }

 private:
  struct Shell {
    Ball square;  ///< Of the part of x that is orthogonal to w.
    Ball weight;
  };

  void choose_shells(const Ball& negligible);
  void add_rows(const Ball& z, const Ball& factor, numeric::BallMatrix& out,
                std::size_t column) const;
  /// The density of Z, where z² has this value.
  [[nodiscard]] Ball cosine_density(const Ball& z2) const;
  /// A bound on each polynomial in the disc of this radius.
  [[nodiscard]] Ball polynomial_bound(const Ball& radius) const;

  Kind kind_;
  std::int64_t d_;
  std::vector<int> degrees_;
  long precision_;
  /// Q_(k+1) = step_k·z·Q_k − back_k·Q_(k−1).
  std::vector<Ball> step_;
  std::vector<Ball> back_;
  Ball normaliser_;
  Ball largest_ = Ball::whole_line();  ///< √n, which bounds |Q_ℓ| on [−1, 1].
  std::vector<Shell> shells_;          ///< Rising.
  Ball shell_mass_ = 1;
  Ball error_;
};

}  // namespace gegen::enclosure::cells
