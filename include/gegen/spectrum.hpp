#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "gegen/answer.hpp"
#include "gegen/model.hpp"

namespace gegen {

struct SpectrumRequest {
  ModelSpec model;
  std::int64_t d = 0;  ///< From 2 to 1e18.
  int max_degree = 8;  ///< From 1 to 200.
  /// From 1 to 50, and 10 if not set. Setting it raises the limits on work.
  std::optional<int> digits = {};
  bool certify = false;  ///< Give enclosures, or else certified lower bounds.
};

/// ‖ξ_ℓ‖² ~ constant × d^power as d grows.
struct SignalAtLargeD {
  std::optional<Value> constant = {};
  std::optional<double> power = {};  ///< Nothing if the signal is 0, or its law was not reached.
  std::optional<double> power_error = {};  ///< Set if the power is a fitted slope.
  std::optional<int> order = {};  ///< The k of the λ_k² behind it, if it comes from the formula.
  /// Whether the signal may be larger, as a lower λ_k is neither proved 0 nor resolved.
  bool is_bound = false;
};

struct DegreeSignal {
  int degree = 0;
  Value dimension = {};  ///< n_ℓ, exactly.
  std::optional<Value> xi_norm2 = {};
  std::optional<Value> samples = {};  ///< √n_ℓ/‖ξ_ℓ‖²
  std::optional<Value> runtime = {};  ///< n_ℓ/‖ξ_ℓ‖²
  SignalAtLargeD large_d = {};
  std::optional<Value> lower_bound = {};  ///< With `certify`, for infinitely many labels.
};

/// The costs of one degree by its large-d law, for two decades either side of d. It is for figures,
/// and has no errors.
struct CostsAgainstD {
  int degree = 0;
  std::vector<double> d = {};
  std::vector<double> samples = {};
  std::vector<double> runtime = {};
};

struct SpectrumResult : Answer {
  std::vector<DegreeSignal> degrees = {};
  std::vector<CostsAgainstD> against_d = {};  ///< The first three degrees whose law has a constant.
};

/// The signal of a single-index model at each harmonic degree ℓ:
///
///   ‖ξ_ℓ‖² = E[ξ_ℓ(Y, R)²],   ξ_ℓ(y, r) = E[Q_ℓ(G/R) | y, r],
///
/// where Q_ℓ is the Gegenbauer polynomial with E Q_ℓ² = 1, and R = ‖x‖.
///
/// Accuracy: a zero that a rule proves is certified, and the rest is estimated from quadratures of
/// rising accuracy. With `certify`, a label that is discrete or has normal noise or none gets
/// enclosures.
/// Throws InputError for a bad model or a field out of range, and NotReached if not even a rough
/// value fits in the limit on work.
[[nodiscard]] SpectrumResult spectrum(const SpectrumRequest& request, const Context& context = {});

}  // namespace gegen
