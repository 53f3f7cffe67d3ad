#include <fmt/format.h>

#include "api/checks.hpp"
#include "api/deepsets/setup.hpp"
#include "verify/deepsets_experiment.hpp"

namespace gegen {

DeepSetsSimulateResult deepsets_simulate(const DeepSetsSimulateRequest& request,
                                         const Context& context) {
  const Call call(context);
  api::require_within("the samples", request.samples, 1, 1e12);
  api::require_within("the steps", request.steps, 1, 1e9);
  api::require_within("the rate", request.rate, 1e-9, 10);
  api::require_within("the runs", request.runs, 1, 1000);
  api::require_within("the tolerance", request.tolerance, 0, 1e-2);
  api::require_within("the points", request.points, 1, 10'000);
  api::require_within("the threads", request.threads, 0, 4096);
  DeepSetsSimulateResult result;
  const auto link = api::checked_deepsets_link(request.model.link, 10, result);
  const auto setup = api::checked_deepsets_setup(request.model, request.n);
  result.s = link.s;
  result.width = setup.width;
  result.rows = setup.rows;
  for (auto& [run, flow] : verify::deepsets_experiment(link, setup, request)) {
    for (std::size_t i = 0; i < run.trajectory.size(); ++i)
      run.trajectory[i].flow = api::deepsets_state(flow[i], verify::experiment_flow_digits);
    if (run.diverged)
      result.notes.push_back(fmt::format(
          "Run {} diverged on the {} loss after step {}.", run.number,
          run.loss == DeepSetsLoss::full ? "full" : "correlation", run.trajectory.back().step));
    result.runs.push_back(std::move(run));
  }
  return result;
}

}  // namespace gegen
