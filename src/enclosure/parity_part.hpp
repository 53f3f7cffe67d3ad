#pragma once

#include <vector>

#include "calculus/algebra.hpp"

namespace gegen::enclosure {

/// Functions whose sum is (f(g) ± f(−g))/2 almost everywhere, after all that cancels exactly: the
/// terms that have a closed form, and the others. One of them alone need not be integrable.
/// Empty if the part is 0, or if its expansion is too large.
[[nodiscard]] std::vector<syntax::Expr> split_parity_part(const syntax::Expr& f,
                                                          calculus::Parity parity);

}  // namespace gegen::enclosure
