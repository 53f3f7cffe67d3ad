#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gegen/algorithm.hpp"
#include "gegen/answer.hpp"
#include "gegen/model.hpp"

namespace gegen {

struct LeapRequest {
  ModelSpec model;
  std::optional<std::int64_t> d = {};  ///< With it, each step has its cost at this d.
  /// As in AlignRequest. All but "orthogonal" and the two groups of all permutations need a d.
  std::optional<std::string> group = {};
  int digits = 10;  ///< From 1 to 50.
  /// If not, several indices get the digits that come quickly, and lacking more is no failure.
  bool insists_on_digits = false;
  Randomness randomness = {};    ///< For what is sampled. Context::effort multiplies the samples.
  std::string null = "average";  ///< Or, on the hypercube, "independent".
};

struct LeapStep {
  int order = 0;
  int degree = 0;
  std::optional<double> exponent = {};  ///< The step costs d to this power.
  std::optional<Value> cost = {};       ///< The alignment complexity before it, at this d.
  std::optional<Value> threshold =
      {};  ///< For order 2: the spectral method's m/d, were all earlier directions known exactly.
  std::vector<std::vector<Value>> basis = {};  ///< Orthonormal new directions, or
  std::vector<int> coordinates = {};           ///< new coordinates, counted from 1.
  /// Whether a zero before it is not proved. Its order and exponent are then upper bounds.
  bool is_bound = false;
  /// Whether a degree that was not reached may be cheaper. Its cost is then an upper bound.
  bool cost_is_bound = false;
};

struct LeapChain {
  /// As the notes call it. Empty on the hypercube for samples, whose steps are those for runtime.
  std::string name = {};
  std::vector<LeapStep> steps = {};
  /// The largest order, exponent and cost of a step. Nothing if the chain stops short.
  std::optional<int> leap = {};
  std::optional<double> exponent = {};
  std::optional<Value> complexity = {};
  /// The grade of the orders and directions, with their proof or what stands in for it.
  Grade grade = Grade::estimated;
  std::string reason = {};
  bool zeros_proved = false;  ///< Whether each order that a step passes over is proved empty.
  /// Whether the leap, and the exponent, may be lower, as they rest on a zero that is not proved.
  bool leap_is_bound = false;
  bool exponent_is_bound = false;
  bool complexity_is_bound = false;  ///< Whether it may rest on a step whose cost is a bound.
  /// The steps that are the cheapest at this d, if they are not those of d → ∞. The complexity is
  /// then the largest cost in either list.
  std::vector<LeapStep> steps_at_d = {};
};

struct LeapResult : Answer {
  std::string group = {};
  std::string group_symbol = {};  ///< As it stands in a chain of subgroups.
  bool on_hypercube = false;
  /// Whether the chains are those of d → ∞. If not, they are those at this d, and have no leap.
  bool asymptotic = false;
  int directions = 0;      ///< Those that the label depends on.
  LeapChain samples = {};  ///< Its leap is the generative one; on the hypercube, the SQ leap.
  LeapChain runtime = {};
  LeapChain correlation = {};  ///< Its leap is the information leap; on the hypercube, CSQ.
  /// On the hypercube, the exponents of queries that do not adapt.
  std::optional<int> sq_cover = {};
  std::optional<int> csq_cover = {};
  std::string null = {};  ///< The one that was taken.
  /// On the hypercube, with a d: the largest (E K²)^(−1/2) of a step.
  std::optional<Value> pair_samples = {};
  /// Whether the group's irreducibles have no degrees. Then every set of the label's coordinates
  /// was tried as the known one, and a step has only its cost and its coordinates.
  bool by_sets = false;
  LeapChain pairs = {};  ///< In that case, the chain of `pair_samples`.
  /// Whether a model of the hypercube was read on the signs of a Gaussian input, for O(d).
  bool reads_signs = false;
};

/// The chains of steps by which the directions are found. Each step takes all that the cheapest
/// signal shows, given the directions before it. As d → ∞, degree ℓ of order ℓ + 2i costs
/// d^(ℓ/2 + i) samples or d^(ℓ + i) time. A leap complexity is the cost of the hardest step.
/// On the hypercube its samples are those of a test on pairs, and no lower bound. At a given d a
/// step costs what the strongest signal that is left does, and a weaker direction may cost more.
///
/// Accuracy: a chain is certified only if each of its steps is proved. Costs are as in align().
/// Throws InputError for a bad model or group, or a field out of range.
[[nodiscard]] LeapResult leap(const LeapRequest& request, const Context& context = {});

}  // namespace gegen
