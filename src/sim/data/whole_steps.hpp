#pragma once

#include "syntax/expression.hpp"

namespace gegen::sim {

/// The same function, with each polynomial in whole-valued terms written over one denominator:
/// 0.1 sign(a) + 0.2 sign(b) becomes (sign(a) + 2 sign(b))/10. Its values that are equal are then
/// the same double, and else their last bits would tell a learner more than the label does.
[[nodiscard]] syntax::Expr in_whole_steps(const syntax::Expr& f, bool indices_are_whole = false);

}  // namespace gegen::sim
