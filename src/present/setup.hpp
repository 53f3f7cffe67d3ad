#pragma once

#include "gegen/algorithm.hpp"
#include "gegen/result.hpp"

namespace gegen::present {

[[nodiscard]] Node setup_data(const Setup& setup);
/// Puts it under the heading, in the data and in the summary.
void add_setup(const Setup& setup, Result& result);

}  // namespace gegen::present
