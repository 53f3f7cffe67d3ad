#pragma once

#include <array>
#include <optional>
#include <vector>

#include "sim/run/statistics.hpp"
#include "theory/deepsets/starts.hpp"

namespace gegen::verify {

/// At 10%, 50% and 90%. One that lies among the trials that never arrive is missing.
using ThreeQuantiles = std::array<std::optional<sim::Estimate>, 3>;

/// The law of the trials, sampled. Each error covers the trials' own errors too.
struct StartStatistics {
  ThreeQuantiles delta;
  ThreeQuantiles r;
  ThreeQuantiles time;
  std::optional<sim::Estimate> chance_in_time;
  int never = 0;
  int undecided = 0;  ///< The trials of which it is not known whether they arrive.
};

[[nodiscard]] StartStatistics statistics_of(const std::vector<theory::StartTrial>& trials,
                                            double time_limit);

/// The slope of log median time against log N, over the sizes that have one; missing without two.
[[nodiscard]] std::optional<sim::Estimate> time_exponent(
    const std::vector<int>& sizes, const std::vector<StartStatistics>& statistics);

}  // namespace gegen::verify
