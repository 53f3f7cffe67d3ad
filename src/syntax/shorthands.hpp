#pragma once

#include <span>

#include "syntax/functions.hpp"

namespace gegen::syntax {

[[nodiscard]] std::span<const Shorthand> shorthands();

}  // namespace gegen::syntax
