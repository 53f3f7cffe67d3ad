#pragma once

#include "gegen/align.hpp"
#include "gegen/leap.hpp"

namespace gegen::present {

/// Why another degree may be the best; null if none can be.
[[nodiscard]] Node search_caveat(const BestDegree& best);

[[nodiscard]] Result present(const AlignRequest& request, const AlignResult& answer);
/// Its tables have the digits that the user gave, and otherwise five.
[[nodiscard]] Result present(const LeapRequest& request, const LeapResult& answer,
                             std::optional<int> given_digits);

}  // namespace gegen::present
