#pragma once

#include "gegen/evaluate.hpp"
#include "gegen/result.hpp"

namespace gegen::present {

[[nodiscard]] Result present(const EvaluateRequest& request, const EvaluateResult& answer);

}  // namespace gegen::present
