#pragma once

#include "gegen/basis.hpp"

namespace gegen::present {

[[nodiscard]] Result present(const BasisDimensionRequest& request,
                             const BasisDimensionResult& answer);
[[nodiscard]] Result present(const BasisGegenbauerRequest& request,
                             const BasisGegenbauerResult& answer);
[[nodiscard]] Result present(const BasisHermiteRequest& request, const BasisHermiteResult& answer);
[[nodiscard]] Result present(const BasisTensorRequest& request, const BasisTensorResult& answer);
[[nodiscard]] Result present(const BasisSmoothingRequest& request,
                             const BasisSmoothingResult& answer);

}  // namespace gegen::present
