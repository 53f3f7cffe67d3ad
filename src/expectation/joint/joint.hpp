#pragma once

#include "expectation/joint/label_nodes.hpp"
#include "expectation/joint/nested.hpp"
#include "expectation/problem/problem.hpp"
#include "numeric/dense.hpp"
#include "numeric/panel.hpp"

/// The engine for a few indices at once: one pass, in double, of which converge() takes several.
namespace gegen::expectation {

struct JointProblem {
  /// Its indices are orthonormal coordinates, first the hidden ones and then the known ones. It is
  /// free of the symbol d.
  model::Model model;
  int hidden;
  int known;
  Dimension d;
  int degree;  ///< Positive.
  /// If positive, the one hidden index is the length of so many coordinates.
  int length_of = 0;
  /// Whether the label is only multiplied by. The model is then its mean, without noise.
  bool correlation = false;
  Plan plan = {};
  /// So many degrees below `degree` are integrated with it, on the same nodes.
  int lower_degrees = 0;
};

struct JointMoments {
  /// Its harmonics are in the order of their last power, then of the one before.
  /// For correlations it is E[ζ ζᵀ]/E y², with ζ = E[y Y | what is seen].
  numeric::Dense gamma;
  /// An estimate of the error in its trace that another pass may share.
  double omitted = 0;
  /// Of each harmonic, if there are several. The entries between two degrees are 0.
  std::vector<int> degrees = {};
};

/// The absolute error that a pass aims at.
struct JointAccuracy {
  double tolerance;
  int refinement = 0;         ///< Each step changes every rule.
  double seconds = INFINITY;  ///< After so much work it settles for the error that it has.
  /// The kinks, as edges, and the features of a function that the rule for the label will be given.
  std::span<const numeric::Cut<double>> label_cuts = {};
};

[[nodiscard]] JointMoments joint_moments(const JointProblem& problem, const JointAccuracy& accuracy,
                                         Budget& budget);

/// For a problem in the limit with nothing known. The means are in the order of the harmonics
/// above.
[[nodiscard]] LabelRule joint_label_rule(const JointProblem& problem, const JointAccuracy& accuracy,
                                         const Guide& guide, Budget& budget);

}  // namespace gegen::expectation
