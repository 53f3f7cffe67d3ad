#pragma once

#include <vector>

#include "model/model.hpp"

/// Quadrature rules for means of functions of g and of a typed transform T(y), in the limit d → ∞.
/// Each step of `refinement` adds nodes, so that two rules give an error estimate.
namespace gegen::theory {

struct WeightedPoint {
  double mass;
  double at;
};

/// A rule for a standard normal G, whose panels meet at the kinks and follow the features of
/// `functions` of the index.
[[nodiscard]] std::vector<WeightedPoint> gaussian_rule(const std::vector<syntax::Expr>& functions,
                                                       int refinement);

struct JointRow {
  WeightedPoint g;
  std::vector<WeightedPoint> transform;  ///< The law of T(Y) given g.
};

/// The transform is an expression in the symbol y. Throws InputError where it is not finite.
[[nodiscard]] std::vector<JointRow> joint_rule(const model::Model& model,
                                               const syntax::Expr& transform, int refinement);

/// The largest value that T(Y) nears far out in the label's range; infinite if it grows there.
[[nodiscard]] double largest_far_value(const model::Model& model, const syntax::Expr& transform);

}  // namespace gegen::theory
