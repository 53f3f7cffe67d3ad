#pragma once

#include "syntax/expression.hpp"

namespace gegen::calculus {

/// The derivative in the index of this order. Jumps count for nothing.
[[nodiscard]] syntax::Expr derivative(const syntax::Expr& expression, int order = 0);

}  // namespace gegen::calculus
