#pragma once

#include <optional>
#include <string>

#include "numeric/exact.hpp"

namespace gegen::calculus {

/// A real number in the model language, as a person would write it: "1/(2*sqrt(pi))". It is
/// rearranged from Calcium's own expression, and never guessed from digits. Nothing if it is long,
/// or needs i or the root of a polynomial.
[[nodiscard]] std::optional<std::string> exact_form(const numeric::Exact& number);

}  // namespace gegen::calculus
