#pragma once

#include <optional>
#include <vector>

#include "calculus/program.hpp"
#include "core/budget.hpp"
#include "model/model.hpp"

/// Functions of the label whose means given the input are expressions.
namespace gegen::analysis {

/// E[T(Y) | x] for several T with |T| ≤ 1: waves cos(t y + φ) on the label's own scale, and for a
/// label without noise, signs of y − c. The scope gives a typical r if the model uses it.
/// There are none where these means are no expressions.
[[nodiscard]] std::vector<syntax::Expr> bounded_test_means(const model::Model& model,
                                                           const calculus::Scope& scope);

/// P(Y = y | x) for each y, if Y takes finitely many values while |g| ≤ reach.
[[nodiscard]] std::optional<std::vector<syntax::Expr>> label_probabilities(
    const model::Model& model, const calculus::Scope& scope, double reach, Budget& budget);

/// The model whose label is ±1 with this mean. With E[T(Y) | x] as the mean, its label can be drawn
/// from Y, so its spectrum lies below that of Y.
[[nodiscard]] model::Model with_sign_labels(model::Model model, const syntax::Expr& mean);

}  // namespace gegen::analysis
