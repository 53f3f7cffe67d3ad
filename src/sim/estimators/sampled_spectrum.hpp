#pragma once

#include <optional>
#include <vector>

#include "model/model.hpp"
#include "sim/run/statistics.hpp"
#include "sim/run/sweep.hpp"

namespace gegen::sim {

/// The standard error of a signal rests on at most this many independent values.
inline constexpr std::size_t spectrum_groups = 32;

struct SampledDegree {
  /// E[E(Q | y, r)²], as the mean product of Q at samples whose labels are neighbours.
  Estimate signal;
  /// The part of its error that more trials do not lessen: neighbours differ a little, and labels
  /// that only the tilted draws reach may also come, unseen, from the bulk.
  double bias = 0;
  /// E[y he_k(g)], with `hermite`. Nothing if the draws give no scale for its error: every label
  /// was 0, or the terms still grow where the draws end.
  std::optional<Estimate> correlation;
  double largest_mean = 0;  ///< The largest |E[y | x]| that was drawn, with `hermite`.
};

/// Degrees 1 to max_degree, from m samples a trial, with no theory. Q is Q_ℓ(g/r), and then
/// neighbours share one r if the norm is seen; or with `hermite` it is he_k(g). The tails of g and
/// of r are drawn on purpose. Needs at least two trials.
[[nodiscard]] std::vector<SampledDegree> sample_spectrum(const model::Model& model, double d,
                                                         bool hermite, int max_degree,
                                                         std::size_t m, const Trials& trials);

}  // namespace gegen::sim
