#pragma once

#include "calculus/exact_value.hpp"
#include "model/model.hpp"
#include "theory/groups/orthogonal/tensors.hpp"

namespace gegen::theory {

/// A model in the orthonormal frame that its own linear forms suggest, so that a rotated link
/// shows the symmetries of the plain one.
struct Frame {
  model::Model model;  ///< Index j stands for the coordinate along axes[j].
  std::vector<ExactVector> axes;
  calculus::ExactSymbols constants;  ///< Symbols for coefficients that have no short expression.
  ExactSpace relevant;               ///< In the frame, less the directions proved to be unused.

  /// The model with numbers for the constants.
  [[nodiscard]] model::Model numerical(model::Model any) const;
};

/// The model must be free of d. The frame has `size` axes, at least as many as it has indices.
[[nodiscard]] Frame natural_frame(const model::Model& model, std::size_t size);

/// A model whose conditional tensors have the same spans: without additive noise, and without a
/// strictly monotone function around a noise-free link.
[[nodiscard]] model::Model essence_of(model::Model model);

/// The expression with replacements[j] for index j.
[[nodiscard]] syntax::Expr with_indices(const syntax::Expr& expression,
                                        const std::vector<syntax::Expr>& replacements);

}  // namespace gegen::theory
