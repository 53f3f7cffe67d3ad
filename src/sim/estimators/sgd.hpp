#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sim/data/sampler.hpp"
#include "sim/data/weights.hpp"
#include "sim/kernels/random.hpp"
#include "sim/kernels/term.hpp"

/// Online SGD on the sphere: w becomes the direction of w + rate T(y, r) sigma'(s, r) (x - s w),
/// where s = <w, x>. The squared loss has T - sigma(s, r) for T. Memory is free of the number of
/// steps.
namespace gegen::sim {

/// sigma(s, r)
using Activation = std::function<Term(const Term&, const Term&)>;

/// Q_l(s / r)
[[nodiscard]] Activation harmonic_activation(int degree, double d);

/// he_k(<v, x>) averaged over v = (w + lambda u)/|w + lambda u|, u uniform on the sphere. That is
/// sum_l m_l(lambda) c_(k,l)(r) Q_l(s / r); it is divided by m_k(lambda).
[[nodiscard]] Activation smoothed_activation(int k, double d, double lambda);

struct Sgd {
  Activation activation;
  Weights weights;
  double rate = 0;
  /// The first overlap with the first hidden direction; nothing for a uniform start.
  std::optional<double> start = 0;
  std::uint64_t steps = 0;
  double level = 0.5;
  bool stop_at_level = false;  ///< If set, only the hitting time is meaningful.
  bool has_squared_loss = false;
};

struct SgdOutcome {
  double overlap = 0;       ///< With several indices, the length of w's part in their span.
  double hitting_time = 0;  ///< Steps until |overlap| >= level; infinite if that never happened.
};

/// The algorithm itself, at a cost of d a step.
[[nodiscard]] SgdOutcome run_in_full(const Sampler& sampler, const Sgd& sgd, Stream stream);

/// The overlap alone, with the same law, at a cost free of d; one trial for each stream, in step.
/// The model must have one index and a spherical input, and the sampler one spare coordinate.
[[nodiscard]] std::vector<SgdOutcome> run_chains(const Sampler& sampler, const Sgd& sgd,
                                                 std::vector<Stream> streams);

}  // namespace gegen::sim
