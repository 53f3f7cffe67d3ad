#pragma once

#include <vector>

#include "expectation/label/level_sets.hpp"

namespace gegen::expectation {

/// An interval of |g|, on one side of 0, on which the likelihood of one label is smooth.
template <class Real>
struct Arc {
  Real inner;
  Real outer;
  bool is_sharp_inside;  ///< Whether the likelihood may have a kink or a jump there.
  bool is_sharp_outside;
  bool is_minor;  ///< A small part of a panel, as in the steps towards a singular end.
  double sign;    ///< Of g.
  /// The likelihood is height × exp(series), where the series' variable goes from −1 to 1, or from
  /// 1 to −1 if it is reversed, as |g| goes outwards.
  Real height;
  Matrix<Real> series;
  bool is_reversed;
  numeric::Nodes<Real> nodes;  ///< A rule in |g|, with the likelihood in its weights.
  /// A rule of few nodes, which will do at radii beyond `far`.
  numeric::Nodes<Real> few_nodes = {};
  Real far = 0;
};

/// p(y | g) as a function of g, for noise of a constant scale and weight, around
/// a location that is monotone on each stretch.
template <class Real>
class Likelihood {
 public:
  /// The pass and the loss must outlive it.
  Likelihood(const std::vector<Stretch<Real>>& stretches, Pass<Real>& pass, Loss<Real>& loss);

  /// The arcs on which it is not negligible, times a factor.
  [[nodiscard]] std::vector<Arc<Real>> arcs(const Real& y, const Real& factor);

 private:
  /// One label on one stretch.
  struct Task {
    Stretch<Real>& stretch;
    Real y;
    double mirror;  ///< −1 for the image of a mirrored problem.
    Real sharpness;
    Real height;
    Real noise = 0;  ///< The rounding error of the logarithm of the likelihood.
    Real width = 0;  ///< Of the panel before it was split.
  };

  /// Whether the formula goes on smoothly from the branch before this one.
  [[nodiscard]] bool continues(std::size_t index);
  void add_arcs(std::size_t index, const Real& y, double mirror, const Real& factor,
                std::vector<Arc<Real>>& arcs);
  void add_fitted(const Task& task, const numeric::Panel<Real>& panel,
                  std::vector<Arc<Real>>& arcs);
  void add_short_rule(Arc<Real>& arc) const;

  Pass<Real>& pass_;
  Loss<Real>& loss_;
  std::vector<Branch<Real>> branches_;
  numeric::PanelRule<Real> short_rule_;
  Matrix<Real> interpolation_;  ///< From the short rule's nodes (rows) to the inner rule's.
};

}  // namespace gegen::expectation
