#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "expectation/problem/problem.hpp"
#include "expectation/radial/radial_law.hpp"
#include "numeric/batch.hpp"

namespace gegen::expectation {

using numeric::Matrix;

/// The law of g at some radii, which the learner can tell apart, on a range of g that they share.
/// With the norm hidden, or in the limit, there is one "radius", which is NaN.
template <class Real>
struct View {
  RadialNodes<Real> radii;
  Real reach;             ///< |g| beyond it is impossible or negligible.
  End end = End::smooth;  ///< What the density does there.
  End centre = End::smooth;
  Real unit = 1;        ///< The typical size of g.
  double leniency = 1;  ///< A factor on the error that is allowed in a panel.
  /// Row j + i × (number of degrees) holds factor × density(g) × Q(g/r), for degree j at radius i.
  std::function<Matrix<Real>(std::span<const Real> g, std::span<const Real> factor)> weights;

  // The law of an inner label is a view too, in which that label stands for g. It alone has these.
  std::optional<Real> other_end = {};  ///< Its range is not symmetric: one end is at ±reach.
  std::vector<Cut<Real>> cuts = {};    ///< Where its density needs panels to meet, in order.
  /// The relative error of the weights between two points.
  std::function<Real(const Real& low, const Real& high)> rounding = {};

  [[nodiscard]] bool is_of_inner_label() const { return other_end.has_value(); }
  [[nodiscard]] bool ends_at(const Real& g) const {
    using std::abs;
    return abs(g) == reach || (other_end && g == *other_end);
  }
};

/// Makes the views of a problem. It must outlive them.
template <class Real>
class Views {
 public:
  Views(const Problem& problem, const Accuracy& accuracy, Budget& budget);

  /// Whether the density of g fades so smoothly at ±r that several radii can share a grid.
  [[nodiscard]] bool can_share_grid() const;
  /// Whether it does so even for a rule in r that cannot adapt.
  [[nodiscard]] bool suits_fixed_radii() const;
  /// A Gauss rule in r², where the integrand is smooth in r: a share of the nodes that the accuracy
  /// is sure to need, and some extra.
  [[nodiscard]] std::optional<RadialNodes<Real>> gauss_radii(double share, int extra) const;

  /// The column sums of factor × Q(z) × the density of Z, with a row for each degree.
  [[nodiscard]] Matrix<Real> harmonic_sums(const numeric::Cosines<Real>& cosines,
                                           std::size_t columns) const;

  [[nodiscard]] View<Real> limit() const;
  [[nodiscard]] View<Real> seen(RadialNodes<Real> radii) const;
  /// The sum over these radii, times their masses.
  [[nodiscard]] View<Real> hidden(const RadialNodes<Real>& radii) const;
  /// The integral over r > |g|, taken anew for each g.
  [[nodiscard]] View<Real> hidden(RadialLaw<Real>& law, const numeric::PanelRule<Real>& rule) const;
  /// For Gaussian input in a large dimension: the sum over the norm of the part of x across w.
  /// Unlike a rule in r, it is right for each g, however rare.
  [[nodiscard]] std::optional<View<Real>> hidden_across() const;

 private:
  /// Of a Gauss rule for χ_d. Nothing if it does not suit.
  [[nodiscard]] std::optional<int> gauss_nodes(double share, int extra) const;
  [[nodiscard]] double cosine_reach(double mass) const;
  [[nodiscard]] numeric::Cosines<Real> cosines_beyond(const Real& g, RadialLaw<Real>& law,
                                                      const numeric::PanelRule<Real>& rule) const;

  const Problem& problem_;
  Accuracy accuracy_;
  Budget& budget_;
  numeric::Recurrence<Real> q_;  ///< Of Q, or of he in the limit.
  Real normaliser_;  ///< Of the density of Z, or of G; doubled if the problem is folded.
  double log_normaliser_;
};

}  // namespace gegen::expectation
