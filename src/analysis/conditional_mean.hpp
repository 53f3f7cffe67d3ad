#pragma once

#include "model/model.hpp"

/// Means given the input, as expressions. Each is null where none is known.
namespace gegen::analysis {

/// E[f(Y) | x] for a label from this component, where the index of f stands for Y. It is known for
/// finitely many labels, and where f and the outer function make a polynomial whose degree the
/// noise has as a moment. With an outer function they may also make a piecewise polynomial, if the
/// scale is a number and the law has partial moments.
[[nodiscard]] syntax::Expr mean_given_input(const model::Component& component,
                                            const syntax::Expr& f);

/// E[Y | x]
[[nodiscard]] syntax::Expr label_mean(const model::Model& model);

}  // namespace gegen::analysis
