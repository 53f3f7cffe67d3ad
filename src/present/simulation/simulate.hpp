#pragma once

#include "gegen/simulate.hpp"

namespace gegen::present {

[[nodiscard]] Result present(const SimulateRequest& request, const SimulateResult& answer);
[[nodiscard]] Result present(const SampledSpectrumRequest& request,
                             const SampledSpectrumResult& answer);

}  // namespace gegen::present
