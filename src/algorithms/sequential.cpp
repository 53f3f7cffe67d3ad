// Several directions, or the support on the hypercube, found step by step.

#include "sim/estimators/sequential.hpp"

#include "algorithms/algorithm.hpp"
#include "analysis/validate.hpp"
#include "theory/equivariant/leap.hpp"
#include "theory/groups/registry.hpp"

namespace gegen::algorithms {
namespace {

/// The theory gives the steps: their degrees and their true directions.
sim::Procedure sequential_procedure(const model::Model& model, std::int64_t d,
                                    const Settings& settings) {
  const bool cube = model.input.kind == model::InputLaw::Kind::hypercube;
  Budget budget = Budget::of(work::with_overtime);
  const auto start =
      (cube ? theory::permutation_group : theory::orthogonal_group)({model, d}, budget);
  const theory::Chain chain = cube || (analysis::has_limit(model) && model.norm_seen)
                                  ? asymptotic_chain(start, theory::Cost::samples, budget)
                                  : finite_chain(start, theory::Cost::samples, 3, budget);
  if (!chain.unfinished.empty()) throw NotReached("the steps are not known: " + chain.unfinished);
  if (chain.steps.empty()) throw InputError("the label depends on no direction");
  std::vector<sim::Stage> stages;
  for (const auto& link : chain.steps) {
    if (stages.empty() || !settings.degree)
      stages.push_back({settings.degree.value_or(link.step.probes[0].order())});
    for (const int coordinate : link.step.coordinates)
      stages.back().coordinates.push_back(coordinate - 1);
    for (const auto& vector : link.step.basis) {
      stages.back().directions.emplace_back();
      for (const auto& entry : vector)
        stages.back().directions.back().push_back(entry.ball().to_double());
    }
  }
  return cube ? sim::support_search(model, d, stages)
              : sim::sequential_unfolding(model, d, stages, settings.degree.has_value());
}

}  // namespace

Algorithm sequential() {
  return {.name = "sequential", .options = {"find-m", "level"}, .procedure = sequential_procedure};
}

}  // namespace gegen::algorithms
