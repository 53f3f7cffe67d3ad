#pragma once

#include <map>
#include <optional>
#include <string>

#include "numeric/exact.hpp"
#include "syntax/expression.hpp"

namespace gegen::calculus {

using ExactSymbols = std::map<std::string, numeric::Exact>;

/// One operation on real numbers; a function of one argument ignores b. Outside its domain the
/// result is undefined or not real. Throws NotReached for a sign that cannot be decided.
[[nodiscard]] numeric::Exact apply_exactly(const syntax::Expression& operation,
                                           const numeric::Exact& a, const numeric::Exact& b);

/// Nothing if the expression has an index, or a symbol other than pi, e and `symbols`.
[[nodiscard]] std::optional<numeric::Exact> exact_value(const syntax::Expr& expression,
                                                        const ExactSymbols& symbols = {});

}  // namespace gegen::calculus
