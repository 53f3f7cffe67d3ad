#pragma once

#include "syntax/expression.hpp"

namespace gegen::calculus {

/// The expression, less the functions around it that are one-to-one wherever they are defined:
/// 2·tanh(u) + 1 gives u, and |3·atan(u)| gives |u|. As labels, the two carry the same information.
/// A symbol other than pi and e may vary or be 0, so no term or factor that has one is taken off.
[[nodiscard]] syntax::Expr without_shell(syntax::Expr f);

/// Whether it is free of indices and of symbols other than pi and e, and proved not to be 0.
[[nodiscard]] bool is_nonzero_number(const syntax::Expr& x);

}  // namespace gegen::calculus
