#pragma once

#include <optional>
#include <vector>

#include "calculus/supremum.hpp"
#include "model/model.hpp"

namespace gegen::theory {

/// A model with typed weights T(y, r), and what follows from their expressions.
struct WeightedModel {
  /// The formula is in the symbols y, r and d. With Gaussian input, and neither r nor d in the
  /// model or the formula, the dimension becomes the limit. Throws InputError if one is needed and
  /// missing. The outer function of a single component moves from the model into the weights.
  WeightedModel(const model::Model& typed, Dimension dimension, const syntax::Expr& formula);
  /// The label is g itself, in the limit, and the weights are this function of it.
  explicit WeightedModel(const syntax::Expr& of_index);

  model::Model model;  ///< With the number d for the symbol, and for r where that is fixed.
  Dimension d;
  syntax::Expr weights;             ///< The index stands for the label.
  bool has_absorbed_outer = false;  ///< Then that label is the sum with noise, and not the typed y.

  [[nodiscard]] bool uses_radius() const;
  /// The largest |g|, if there is one.
  [[nodiscard]] std::optional<numeric::Ball> reach(Budget& budget) const;
  /// The same, but just under the commonest norm if the model or the weights use r.
  [[nodiscard]] std::optional<numeric::Ball> typical_reach(Budget& budget) const;
  /// The model with the commonest norm for r.
  [[nodiscard]] WeightedModel at_typical_radius(Budget& budget) const;
  /// E[T^power | x], where it is an expression: for finitely many labels, or a polynomial T.
  [[nodiscard]] std::optional<syntax::Expr> conditional_mean(int power) const;
  /// The same input with the label g, and this function of g and r as its weights.
  [[nodiscard]] WeightedModel seen_through(const syntax::Expr& of_index) const;
  /// Bounds on a function of the index and r, for every real index and every r > 0.
  [[nodiscard]] static calculus::Interval bounds_of(const syntax::Expr& f);
};

/// The essential supremum of T^power over the labels that can occur.
/// Throws InputError if T is undefined for some of them.
[[nodiscard]] calculus::Supremum largest_weight(const WeightedModel& weighted, int power,
                                                Budget& budget);

/// Whether T has this moment, as it grows no faster than a polynomial.
[[nodiscard]] bool is_of_polynomial_growth(const WeightedModel& weighted, int power);

/// Whether E T^power is finite, where T^power is not negative. Throws InputError as
/// largest_weight().
[[nodiscard]] calculus::Finding has_moment(const WeightedModel& weighted, int power,
                                           Budget& budget);

/// The same for E T², which is called `name`. Unless it is finite, the reason is a whole clause:
/// "E y² is infinite, as …".
[[nodiscard]] calculus::Finding has_mean_square(const WeightedModel& weighted,
                                                const std::string& name, Budget& budget);

/// Calls `decide`, which searches a function of the weights. If that is undefined somewhere, it
/// throws an InputError in the user's terms.
template <class Decide>
[[nodiscard]] auto where_defined(Decide decide) {
  try {
    return decide();
  } catch (const InputError&) {
    throw InputError(
        "the transform is not finite at some labels that occur: a root, a power or a logarithm has "
        "a negative argument there");
  }
}

}  // namespace gegen::theory
