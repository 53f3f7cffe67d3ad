// Several directions, or the support on the hypercube, found step by step.

#include "sim/estimators/sequential.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "algorithms/algorithm.hpp"
#include "analysis/validate.hpp"
#include "sim/estimators/learners.hpp"
#include "theory/equivariant/leap.hpp"
#include "theory/groups/registry.hpp"

namespace gegen::algorithms {
namespace {

/// A basis of the directions that the label depends on, in the model's indices. It serves to score
/// an estimate. Unless it is all of them, the theory's chain has it.
sim::Vectors relevant_directions(const model::Model& model, std::int64_t d, bool cube) {
  Budget budget = Budget::of(work::with_overtime);
  const auto start =
      (cube ? theory::permutation_group : theory::orthogonal_group)({model, d}, budget);
  if (start->hidden() == 0 || model.indices == 0)
    throw InputError("the label depends on no direction");
  sim::Vectors basis;
  const auto add_axis = [&](int j) { basis.emplace_back(model.indices).at(j) = 1; };
  if (start->hidden() == model.indices) {
    for (int j = 0; j < model.indices; ++j) add_axis(j);
    return basis;
  }
  const theory::Chain chain = cube || (analysis::has_limit(model) && model.norm_seen)
                                  ? asymptotic_chain(start, theory::Cost::samples, budget)
                                  : finite_chain(start, theory::Cost::samples, 3, budget);
  if (!chain.unfinished.empty())
    throw NotReached("the directions that the label depends on are not known: " + chain.unfinished);
  if (chain.steps.empty()) throw InputError("the label depends on no direction");
  for (const auto& link : chain.steps) {
    for (const int coordinate : link.step.coordinates) add_axis(coordinate - 1);
    for (const auto& vector : link.step.basis) {
      basis.emplace_back();
      for (const auto& entry : vector) basis.back().push_back(entry.ball().to_double());
    }
  }
  return basis;
}

sim::Procedure sequential_procedure(const model::Model& model, std::int64_t d,
                                    const Settings& settings) {
  const bool cube = model.input.kind == model::InputLaw::Kind::hypercube;
  const sim::Vectors relevant = relevant_directions(model, d, cube);
  if (!cube) return sim::sequential_unfolding(model, d, relevant, settings.degree);
  std::set<int> support;
  for (const auto& axis : relevant) support.insert(std::ranges::max_element(axis) - axis.begin());
  if (settings.degree > d) throw InputError("the degree of a parity is at most the dimension");
  return sim::support_search(model, d, support, settings.degree);
}

/// Measured where the steps have degree 3 at most.
double sequential_work(const model::Model& model, double d, double m,
                       const Settings& /*settings*/) {
  return model.input.kind == model::InputLaw::Kind::hypercube ? 1e5 + m * d * d * d / 20
                                                              : 1e6 + 200 * m * d * d;
}

std::string sequential_knowledge(const model::Model& model, const Settings& settings) {
  const bool cube = model.input.kind == model::InputLaw::Kind::hypercube;
  const std::string steps =
      settings.degree ? fmt::format("It made one round of degree {}", *settings.degree)
      : cube ? "It chose each step's degree, among those whose parities it can test in seconds"
             : fmt::format("It chose each step's degree, up to {}", sim::highest_step_degree);
  return fmt::format(
      "The learner was given its m samples and the number of {} to find, and nothing else of the "
      "model. {}. overlap² is {}.",
      cube ? "coordinates" : "directions", steps,
      cube ? "1 if it found the support, and else 0"
           : "the least squared cosine between its estimate and the true space");
}

}  // namespace

Algorithm sequential() {
  return {.name = "sequential",
          .options = {"find-m", "level"},
          .procedure = sequential_procedure,
          .work = sequential_work,
          .knowledge = sequential_knowledge,
          .revision = "from samples alone"};
}

}  // namespace gegen::algorithms
