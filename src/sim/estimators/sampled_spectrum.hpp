#pragma once

#include <optional>
#include <vector>

#include "model/model.hpp"
#include "sim/run/statistics.hpp"
#include "sim/run/sweep.hpp"

namespace gegen::sim {

struct SampledDegree {
  /// E[E(Q | y, r)²], as the mean product of Q at two samples whose labels are neighbours.
  Estimate signal;
  /// Neighbours differ a little, most in the tails, so `signal` falls short. This is how much more
  /// it falls short with a quarter of the samples.
  double bias = 0;
  Estimate correlation;  ///< E[y Q]
};

/// Degrees 1 to max_degree, from m samples a trial, with no theory. Q is Q_ℓ(g/r), and then the
/// samples of a trial share one r if the norm is seen; or with `hermite` it is he_k(g).
[[nodiscard]] std::vector<SampledDegree> sample_spectrum(const model::Model& model, double d,
                                                         bool hermite, int max_degree,
                                                         std::size_t m, const Trials& trials);

}  // namespace gegen::sim
