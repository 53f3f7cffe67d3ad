#pragma once

#include <cstdint>
#include <optional>

#include "syntax/expression.hpp"

namespace gegen::syntax {

/// The value of a constant such as 2*k + 1 or (k > 0.5), if arithmetic on fractions of 64 bits
/// shows it to be whole. Subscripts, degrees and ranges need no more.
[[nodiscard]] std::optional<std::int64_t> whole_value(const Expr& expression);

/// Whether its form shows that it takes only whole values, as floor(g) + (g > 0) does.
[[nodiscard]] bool is_whole_valued(const Expr& expression);

}  // namespace gegen::syntax
