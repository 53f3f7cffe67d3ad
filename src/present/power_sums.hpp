#pragma once

#include "gegen/power_sums.hpp"

namespace gegen::present {

[[nodiscard]] Result present(const PowerSumRequest& request, const PowerSumResult& product);
[[nodiscard]] Result present(const PowerSumGramRequest& request, const PowerSumGramResult& gram);

}  // namespace gegen::present
