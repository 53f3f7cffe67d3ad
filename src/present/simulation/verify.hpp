#pragma once

#include "gegen/verify.hpp"

namespace gegen::present {

[[nodiscard]] Result present(const VerifyTheoryResult& answer);
[[nodiscard]] Result present(const VerifyRunsRequest& request, const VerifyRunsResult& answer);

}  // namespace gegen::present
