#include "verify/deepsets_experiment.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "sim/deepsets/descent.hpp"
#include "sim/kernels/threads.hpp"
#include "theory/deepsets/starts.hpp"

namespace gegen::verify {
namespace {

struct RecordedDescent {
  sim::Descent descent;
  double delta;
  std::vector<sim::Statistics> record;
};

int experiment_threads(const DeepSetsSimulateRequest& plan, int width) {
  const double bytes = 8.0 * plan.samples * (width + 1);
  sim::require_memory(bytes);
  // At most 400 MB at once, unless a single run needs more.
  const int threads =
      plan.threads > 0
          ? plan.threads
          : static_cast<int>(std::clamp<double>(4e8 / bytes, 1, sim::available_threads()));
  sim::require_memory(bytes * std::min(threads, plan.runs));
  return threads;
}

sim::DeepSetsProblem rounded_problem(const theory::DeepSetsLink& link,
                                     const theory::DeepSetsSetup& setup) {
  const auto rounded = [](const numeric::Ball& x) { return x.contains_zero() ? 0 : x.to_double(); };
  sim::DeepSetsProblem problem{setup.n, {}, {}, {}};
  for (const auto& scale : setup.scales(setup.rows, 256)) problem.scales.push_back(rounded(scale));
  for (int j = 0; j <= link.taylor.degrees().back(); ++j)
    problem.link.push_back(rounded(link.taylor.coefficients[j]));
  return problem;
}

ExperimentRun beside_flow(const theory::DeepSetsLink& link, int number,
                          const RecordedDescent& recorded) {
  const auto& [descent, delta, record] = recorded;
  const double pace = descent.rate * (descent.whole_link ? 1 : link.pace());
  ExperimentRun run{{number,
                     descent.whole_link ? DeepSetsLoss::full : DeepSetsLoss::correlation,
                     delta,
                     false,
                     {}},
                    {}};
  auto& points = run.descent.trajectory;
  for (const auto& [m, v] : record)
    points.push_back({std::min<std::int64_t>(points.size() * descent.record_every, descent.steps),
                      std::abs(m),
                      std::cos(link.s * std::arg(m)),
                      v,
                      {}});
  run.descent.diverged = points.back().step < descent.steps;

  theory::FlowRequest flow{theory::unit_start(link.s, delta, points[0].r, points[0].cos),
                           {.until = numeric::Rational(pace * descent.steps)}};
  if (descent.whole_link)
    flow.weights = link.weights(), flow.theta = numeric::Rational(std::arg(record[0].m));
  for (const auto& point : points) flow.times.push_back(pace * point.step);
  Budget budget = Budget::of(work::hard_answer);
  run.flow = flow_by_steps(flow, experiment_flow_digits, budget).trajectory;
  return run;
}

}  // namespace

std::vector<ExperimentRun> deepsets_experiment(const theory::DeepSetsLink& link,
                                               const theory::DeepSetsSetup& setup,
                                               const DeepSetsSimulateRequest& plan) {
  const int threads = experiment_threads(plan, setup.width);
  const auto seed = static_cast<std::uint64_t>(plan.model.seed);
  // The set-up holds exact numbers, which no other thread may touch.
  std::vector problems(plan.runs, rounded_problem(link, setup));
  for (int run = 0; run < plan.runs; ++run) problems[run].instance = setup.instance(seed + run);

  std::vector<std::vector<RecordedDescent>> recorded(plan.runs);
  std::atomic<int> done = 0;
  report_progress("training", 0);
  sim::parallel_for(plan.runs, threads, [&](std::size_t run) {
    const sim::DeepSetsData data(problems[run], plan.samples, {seed + run, 0});
    for (const DeepSetsLoss loss : {DeepSetsLoss::correlation, DeepSetsLoss::full}) {
      if (plan.loss.value_or(loss) != loss) continue;
      const sim::Descent descent{loss == DeepSetsLoss::full, plan.rate, plan.steps,
                                 (plan.steps - 1) / plan.points + 1, plan.tolerance};
      recorded[run].push_back({descent, data.delta(), data.descend(descent)});
    }
    report_progress("training", ++done / static_cast<double>(plan.runs));
  });

  std::vector<ExperimentRun> runs;
  for (int run = 0; run < plan.runs; ++run)
    for (const RecordedDescent& one : recorded[run]) runs.push_back(beside_flow(link, run, one));
  return runs;
}

}  // namespace gegen::verify
