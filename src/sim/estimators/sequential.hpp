#pragma once

#include "model/model.hpp"
#include "sim/estimators/lanczos.hpp"
#include "sim/run/sweep.hpp"

/// Finds several directions step by step, each step knowing the estimates before it. All steps use
/// the same samples. The outcome is the least squared cosine between the true space and the
/// estimate.
namespace gegen::sim {

struct Stage {
  int degree;
  Vectors directions = {};            ///< Orthonormal, in the model's indices; or
  std::vector<int> coordinates = {};  ///< on the hypercube, counted from 0.
};

/// Unfolds the harmonic tensor of a fitted statistic, and projects the data off what it finds. A
/// stage may take several rounds unless `in_one_round`. The truth only orients each round's
/// estimate within its own span, which a learner would do by a search of a size free of d.
[[nodiscard]] Procedure sequential_unfolding(const model::Model& model, std::int64_t d,
                                             const std::vector<Stage>& stages, bool in_one_round);

/// Tests every parity of a stage's degree against the label and the coordinates found so far.
[[nodiscard]] Procedure support_search(const model::Model& model, std::int64_t d,
                                       const std::vector<Stage>& stages);

}  // namespace gegen::sim
