#include "command/commands.hpp"
#include "command/deepsets/setup.hpp"
#include "present/deepsets.hpp"

namespace gegen::command {
namespace {

Result run_deepsets_simulate(const Request& request) {
  DeepSetsSimulateRequest plan{.model = read_deepsets_spec(request),
                               .n = static_cast<int>(request.integer("size", 2, 250)),
                               .samples = request.integer("samples", 1, 1'000'000'000'000),
                               .steps = request.integer("steps", 1, 1'000'000'000),
                               .rate = request.real("rate", 1e-9, 10),
                               .runs = static_cast<int>(request.integer("runs", 1, 1000)),
                               .tolerance = request.real("tolerance", 0, 1e-2),
                               .points = static_cast<int>(request.integer("points", 1, 10'000)),
                               .threads = static_cast<int>(request.integer("threads", 0, 4096))};
  const std::string loss = request.choice("loss", {"both", "correlation", "full"});
  if (loss != "both") plan.loss = loss == "full" ? DeepSetsLoss::full : DeepSetsLoss::correlation;
  return present::present(plan, deepsets_simulate(plan));
}

}  // namespace

Command deepsets_simulate_command() {
  return {"deepsets simulate", "the paper's experiment on sampled data, beside the flow",
          "--runs 2 --loss correlation",
          with_setup_options(
              Takes::whole,
              {{.name = "samples",
                .help = "the samples of a run",
                .letter = 'm',
                .fallback = "50000",
                .takes = Takes::whole},
               {.name = "steps",
                .help = "the steps of preconditioned descent",
                .fallback = "20000",
                .takes = Takes::whole},
               {.name = "rate", .help = "their size", .fallback = "0.0025", .takes = Takes::real},
               {.name = "runs",
                .help = "independent runs, with the seeds from --seed on",
                .fallback = "10"},
               {.name = "loss",
                .help = "correlation (L), full (with the whole link) or both",
                .fallback = "both"},
               {.name = "tolerance",
                .help = "of the gradient between passes over the data; 0 for a pass at every step",
                .fallback = "1e-4"},
               {.name = "points", .help = "the recorded points of a run", .fallback = "200"},
               {.name = "threads", .help = "0 for all", .fallback = "0"}}),
          run_deepsets_simulate};
}

}  // namespace gegen::command
