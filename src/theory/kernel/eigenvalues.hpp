#pragma once

#include <vector>

#include "core/budget.hpp"
#include "theory/kernel/kernel.hpp"

namespace gegen::theory {

/// Enough for the difference of m and a sum of dimensions, where both are up to 1e30.
inline constexpr long kernel_bits = 256;

struct KernelSpectrum {
  std::vector<numeric::Ball> dimensions;   ///< n_ℓ, with one degree more than the eigenvalues.
  std::vector<numeric::Ball> eigenvalues;  ///< From degree 0. A zero is exact only if it is proved.
  numeric::Ball trace;                     ///< h(1) = Σ n_ℓ κ_ℓ
  numeric::Ball rest;                      ///< The part of that sum past the last degree.
};

/// Up to the degree `last`. The Hermite series of an activation is cut after `terms`, which is
/// even. Throws InputError as kernel_curve().
[[nodiscard]] KernelSpectrum kernel_spectrum(const Kernel& kernel, std::int64_t d, int last,
                                             int terms, int digits, Budget& budget);

}  // namespace gegen::theory
