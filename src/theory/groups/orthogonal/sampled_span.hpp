#pragma once

#include "theory/groups/orthogonal/sampled_gamma.hpp"

namespace gegen::theory {

struct SampledSpan {
  numeric::Dense basis;     ///< Orthonormal columns, in the hidden coordinates.
  double angle_error;       ///< A standard error.
  double unseen;            ///< No direction outside it has a larger signal.
  bool is_resolved = true;  ///< If not, one may hide in labels that could not be told apart.
};

/// The directions with a significant signal in the probe's tensor. `gamma` has the probe's order
/// and h hidden coordinates of R^n. `leak` bounds what an error in the known directions can put
/// into Γ.
[[nodiscard]] SampledSpan sampled_span(const SampledMatrix& gamma, Dimension n, std::size_t h,
                                       const Probe& probe, double leak);

/// α_c = 1/(the top eigenvalue of M ↦ E[G M G]), from Γ of order 2 in the limit.
[[nodiscard]] Quantity sampled_threshold(const SampledMatrix& gamma, std::size_t h);

}  // namespace gegen::theory
