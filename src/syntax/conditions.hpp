#pragma once

#include "syntax/expression.hpp"

/// A condition is an expression whose value is 0 or 1.
namespace gegen::syntax {

/// Whether its form shows that.
[[nodiscard]] bool is_condition(const Expr& expression);

/// The condition that the expression is not 0.
[[nodiscard]] Expr truth_of(const Expr& expression, int column);
[[nodiscard]] Expr opposite_of(const Expr& condition);

/// a where the condition holds, and b elsewhere. Each need only be defined where it is chosen.
[[nodiscard]] Expr chosen_by(const Expr& condition, const Expr& a, const Expr& b);

/// A value that is refused wherever it is chosen.
[[nodiscard]] Expr undefined_value(int column);

}  // namespace gegen::syntax
