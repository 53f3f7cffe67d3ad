#pragma once

#include <vector>

#include "core/budget.hpp"
#include "expectation/problem/atom.hpp"
#include "expectation/problem/label_map.hpp"
#include "expectation/problem/problem.hpp"
#include "numeric/quantity.hpp"

namespace gegen::theory {

using expectation::Atom;

/// A rule with E F(Y, R, ξ) ≈ Σ mass × F(y, r, xi) for smooth F. Refinement 0 gives about 8 digits
/// of E ξ², and each step makes every grid finer, so that two refinements give an error estimate.
/// Throws InputError for a model of several indices, and NotReached past the budget.
[[nodiscard]] std::vector<Atom> posterior_atoms(const model::Model& model, Dimension d,
                                                int max_degree, int refinement);

/// ξ_ℓ(y, r) for ℓ = 0, …, max_degree at each of `labels`, to about 8 decimals. r is ignored in
/// the limit and when the norm is hidden. A label that cannot occur there gets zeros, ξ_0 too.
[[nodiscard]] std::vector<std::vector<double>> posterior_at(const model::Model& model, Dimension d,
                                                            int max_degree, double r,
                                                            const std::vector<double>& labels);

struct BestTransform {
  /// Not finite for a label that cannot occur, or that may depend on events rarer than 1e-200.
  std::vector<Quantity> values;
  bool is_complete;  ///< If not, a label may also lack its value because the work ran out.
};

/// ξ_ℓ(y, r) at each label, with its error.
[[nodiscard]] BestTransform best_transform(const model::Model& model, Dimension d, int degree,
                                           const numeric::Ball& r,
                                           const std::vector<numeric::Ball>& labels, int digits,
                                           Budget& budget);

/// Where ξ_ℓ(·, r) is singular or has narrow features, among the labels down to a chance of 1e-100.
/// Throws NotReached past the budget.
[[nodiscard]] expectation::LabelMap transform_map(const model::Model& model, Dimension d,
                                                  int degree, const numeric::Ball& r,
                                                  Budget& budget);

}  // namespace gegen::theory
