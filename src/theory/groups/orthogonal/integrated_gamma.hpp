#pragma once

#include <map>

#include "expectation/joint/independent_sum.hpp"
#include "theory/groups/orthogonal/harmonic_set.hpp"
#include "theory/groups/orthogonal/knowledge.hpp"
#include "theory/groups/orthogonal/measured_matrix.hpp"

/// Γ from the engine. These functions throw NotReached if not even two passes end.
namespace gegen::theory {

/// Γ is wanted to so many digits of its trace, or to this error if that is larger.
struct GammaGoal {
  int digits;
  double enough_error;

  [[nodiscard]] bool is_met_by(const MeasuredMatrix& gamma) const;
};

[[nodiscard]] MeasuredMatrix nested_gamma(const expectation::JointProblem& problem,
                                          const GammaGoal& goal, Budget& budget);

/// The same for each of the problem's degrees.
[[nodiscard]] std::map<int, MeasuredMatrix> nested_gammas(const expectation::JointProblem& problem,
                                                          const GammaGoal& goal, Budget& budget);

/// If the label is a sum or a product of functions of one index each, and at most one direction
/// that matters is known. The model has numbers for its constants, and the degree is 1 or 2.
[[nodiscard]] std::optional<expectation::SumProblem> as_independent_sum(
    const model::Model& model, const Split& split, const HarmonicSet& harmonics);
[[nodiscard]] MeasuredMatrix sum_gamma(const expectation::SumProblem& problem,
                                       const GammaGoal& goal, Budget& budget);

}  // namespace gegen::theory
