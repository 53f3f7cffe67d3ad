#pragma once

#include "command/options.hpp"

namespace gegen::command {

/// A quantity for display: a dash if it does not exist.
[[nodiscard]] inline Node cell(const Quantity& quantity, int digits) {
  return quantity.value(digits);
}

}  // namespace gegen::command
