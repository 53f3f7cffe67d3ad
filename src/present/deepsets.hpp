#pragma once

#include "gegen/deepsets.hpp"

namespace gegen::present {

[[nodiscard]] Result present(const DeepSetsFlowRequest& request, const DeepSetsFlowResult& answer);
[[nodiscard]] Result present(const DeepSetsModelRequest& request,
                             const DeepSetsModelResult& answer);
[[nodiscard]] Result present(const DeepSetsSurveyRequest& request,
                             const DeepSetsSurveyResult& answer);
[[nodiscard]] Result present(const DeepSetsSimulateRequest& request,
                             const DeepSetsSimulateResult& answer);

}  // namespace gegen::present
