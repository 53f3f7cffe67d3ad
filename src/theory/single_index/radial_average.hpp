#pragma once

#include "theory/single_index/stretch.hpp"

namespace gegen::theory {

/// A root of f(g) = y, with its share of the label's density, apart from the density of g.
template <class Real>
struct Root {
  Real g;
  Real factor;
};

/// The integral over r for one noise-free label, with the norm seen.
///
/// The roots do not depend on r, and in a small dimension the integrand is singular where r passes
/// one. With r innermost, each root is found once and each singularity is known.
template <class Real>
class RadialAverage {
 public:
  struct Sums {
    std::vector<Real> squares;  ///< Of ξ, by degree.
    Real size = 0;              ///< Of 1 + Q_L².
    Real shortfall = 0;
  };

  /// All three must outlive it.
  RadialAverage(const Views<Real>& views, RadialLaw<Real>& law, Pass<Real>& pass)
      : views_(views), law_(law), pass_(pass) {}

  /// Integrals against factor × the joint density of r and g, at the first root.
  [[nodiscard]] Sums operator()(const std::vector<Root<Real>>& roots);

 private:
  [[nodiscard]] std::vector<numeric::Panel<Real>> panels(
      const std::vector<Root<Real>>& roots) const;
  /// Row j holds the terms of degree j, and `size` gains that of the panel.
  [[nodiscard]] Matrix<Real> terms(const std::vector<Root<Real>>& roots,
                                   const numeric::Nodes<Real>& nodes, Real& size);

  const Views<Real>& views_;
  RadialLaw<Real>& law_;
  Pass<Real>& pass_;
};

}  // namespace gegen::theory
