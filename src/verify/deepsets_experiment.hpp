#pragma once

#include <vector>

#include "gegen/deepsets.hpp"
#include "theory/deepsets/flow.hpp"
#include "theory/deepsets/setup.hpp"

namespace gegen::verify {

inline constexpr int experiment_flow_digits = 5;

struct ExperimentRun {
  DeepSetsSimulateResult::Run descent;  ///< Without the flow.
  std::vector<theory::FlowPoint> flow;  ///< From the same start, at the same steps.
};

/// The descents of Zweig and Bruna's section 5 on sampled data, each beside the population flow.
/// Throws InputError if the samples do not fit in memory.
[[nodiscard]] std::vector<ExperimentRun> deepsets_experiment(const theory::DeepSetsLink& link,
                                                             const theory::DeepSetsSetup& setup,
                                                             const DeepSetsSimulateRequest& plan);

}  // namespace gegen::verify
