#pragma once

#include "calculus/block_evaluator.hpp"
#include "channel/kernel.hpp"
#include "theory/matrix_bayes/symmetric.hpp"
#include "theory/matrix_bayes/walls.hpp"

namespace gegen::theory::matrix_bayes {

/// The weight, location and scale of each component at some points.
using Laws = std::vector<channel::Values<double>>;

/// A model in orthonormal coordinates x of the directions that it uses, so that g = basis × x.
struct Link {
  /// With `may_turn` the prior is the same in every frame, so any rotation may be a symmetry.
  Link(const model::Model& typed, bool may_turn);

  [[nodiscard]] long size() const { return basis.cols(); }
  /// Whether the label is one function of x that varies within some piece.
  [[nodiscard]] bool varies_without_noise() const;
  /// The walls in coordinates u, where x = centre + axes × u.
  [[nodiscard]] std::vector<Wall> walls_in(const Dense& axes,
                                           std::span<const double> centre = {}) const;

  model::Model model;
  /// Whether a one-to-one function of the label was dropped. That keeps all but the mse.
  bool is_relabelled = false;
  Dense basis;
  /// If it uses one linear form and the prior does not mind which, the model in that form.
  std::optional<model::Model> of_one_form;
  /// The rotations of x that are proved to keep the prior, and the label's law up to its sign.
  std::vector<Dense> symmetries;
  /// An orthonormal basis of the symmetric matrices that those keep.
  std::vector<Dense> invariants;
  std::optional<std::vector<Wall>> walls;  ///< In x. Nothing if a switch may be curved.
  /// For each component, whether its law is constant on each piece.
  std::vector<bool> has_steps;
  bool is_stepped = true;  ///< Whether all are.
  /// One over the distances in which a smooth part of the link turns, and in which the location
  /// moves by the width of the noise. They size the rules, and decide nothing.
  double bend_rate = 0;
  double noise_rate = 0;
};

/// Some expressions in the typed indices, as functions of x.
class PointValues {
 public:
  PointValues(const Link& link, const std::vector<syntax::Expr>& outputs);

  /// A row of outputs for each row x. Throws NotReached unless they are finite.
  [[nodiscard]] Dense operator()(const Dense& points);
  /// For the expressions of the model.
  [[nodiscard]] Laws laws(const Dense& points);
  /// The time for one point.
  [[nodiscard]] double nanoseconds() const { return 4 + 1.5 * evaluate_.program().cost(); }

 private:
  Dense basis_;
  long outputs_;
  calculus::BlockEvaluator evaluate_;
  std::vector<numeric::SampleBlock> indices_;
};

/// The location of the first component, and its derivatives in the typed indices.
[[nodiscard]] std::vector<syntax::Expr> with_gradient(const Link& link);

}  // namespace gegen::theory::matrix_bayes
