#pragma once

#include <string>

#include "gegen/result.hpp"

namespace gegen {

/// An order of growth, d^power × (log d)^logarithms.
struct Order {
  double power = 0;
  int logarithms = 0;
};

/// "d^(3/2) log d", with the power as a fraction if it is a multiple of 1/4.
[[nodiscard]] Formula to_formula(const Order& order);

}  // namespace gegen
