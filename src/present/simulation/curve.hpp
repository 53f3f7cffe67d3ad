#pragma once

#include "gegen/curve.hpp"

namespace gegen::present {

[[nodiscard]] Result present(const CurveRequest& request, const CurveResult& answer);

}  // namespace gegen::present
