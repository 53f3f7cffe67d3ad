#pragma once

#include <string>

#include "gegen/order.hpp"
#include "gegen/result.hpp"

namespace gegen {

/// "2e-7" or "0.03": an error of one digit.
[[nodiscard]] std::string power_error_text(double error);

/// "d^(3/2) log d", with the power as a fraction if it is a multiple of 1/4. A fitted power is
/// written with its error, "d^(1.5 ± 2e-8)", and a bound as "≤ d^2".
[[nodiscard]] Formula to_formula(const Order& order);

}  // namespace gegen
