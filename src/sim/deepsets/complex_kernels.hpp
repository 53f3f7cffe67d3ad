#pragma once

#include <complex>
#include <cstddef>
#include <span>

/// The vectorised loops of the DeepSets simulator.
namespace gegen::sim {

inline constexpr std::size_t batch_size = 16;

/// One complex number for each sample of a batch.
template <class Real>
struct alignas(64) ComplexBatch {
  Real re[batch_size];  // NOLINT(*-avoid-c-arrays)
  Real im[batch_size];  // NOLINT(*-avoid-c-arrays)
};

using Traces = std::span<ComplexBatch<double>>;
using Features = std::span<const ComplexBatch<float>>;
using Coefficients = std::span<const std::complex<float>>;

/// traces[k] = tr U^(k+1) from U's Verblunsky coefficients, by Szegő's recursion and Newton's
/// identities. `polynomial` is scratch, one longer than `verblunsky`.
void traces_from_verblunsky(Traces verblunsky, Traces polynomial, Traces traces);

/// Σ_k coefficients[k] features[k]
[[nodiscard]] ComplexBatch<float> linear_form(Features features, Coefficients coefficients);

/// Adds conj(label) P(Σ_k u[k] features[k]) features[k] to sums[k], for the polynomial P.
void add_pull(Features features, const ComplexBatch<float>& label, Coefficients u,
              Coefficients polynomial, std::span<ComplexBatch<float>> sums);

}  // namespace gegen::sim
