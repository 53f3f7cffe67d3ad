#pragma once

#include "expectation/label/likelihood.hpp"

namespace gegen::expectation {

/// A root of f(g) = y, with its share of the label's density, apart from the density of g.
template <class Real>
struct Root {
  Real g;
  Real factor;
};

/// The values of g that can give one label: roots where it has no noise, and arcs where it has.
template <class Real>
struct Sources {
  std::vector<Root<Real>> roots = {};
  std::vector<Arc<Real>> arcs = {};
};

/// The integral over r for one continuous label, with the norm seen.
///
/// The sources do not depend on r, and in a small dimension the integrand is singular where r
/// passes one. With r innermost, each is found once and each singularity is known.
template <class Real>
class RadialAverage {
 public:
  struct Sums {
    std::vector<Real> squares;  ///< Of ξ, by degree.
    Real size = 0;              ///< Of 1 + Q_L², if the label's own source is a root.
    Real shortfall = 0;
  };

  /// All three must outlive it.
  RadialAverage(const Views<Real>& views, RadialLaw<Real>& law, Pass<Real>& pass);

  /// Integrals against the joint density of r and of the label from its own sources.
  [[nodiscard]] Sums operator()(const Sources<Real>& own, const Sources<Real>& others);

 private:
  [[nodiscard]] std::vector<numeric::Panel<Real>> panels(const Sources<Real>& own,
                                                         const Sources<Real>& others) const;
  void add_near_arc(const Arc<Real>& arc, std::span<const Real> r, std::span<const Real> inverse);
  /// r × N_ℓ, with a row for each degree and a column for each radius.
  [[nodiscard]] Matrix<Real> moments(const Sources<Real>& sources, std::span<const Real> r,
                                     std::span<const Real> inverse);
  /// Row j holds the terms of degree j, and `size` gains that of the panel.
  [[nodiscard]] Matrix<Real> terms(const Sources<Real>& own, const Sources<Real>& others,
                                   const numeric::Nodes<Real>& nodes, Real& size);

  const Views<Real>& views_;
  RadialLaw<Real>& law_;
  Pass<Real>& pass_;
  std::vector<Cut<Real>> law_cuts_;  ///< In r.
  numeric::PanelRule<Real> rule_;    ///< In r, where the panels are short.
  numeric::Nodes<Real> near_rule_;   ///< On [0, 1].
  std::vector<Real> largest_;        ///< Of the labels so far, by degree.
  numeric::Cosines<Real> cosines_;   ///< Kept for its memory.
};

/// Whether the continuous labels are better integrated with r innermost. A few wide panels in g
/// serve all labels at one radius, unless their kernels have kinks or are narrow.
template <class Real>
[[nodiscard]] bool suits_radial_average(std::vector<Stretch<Real>>& stretches, bool is_forced);

}  // namespace gegen::expectation
