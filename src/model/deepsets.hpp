#pragma once

#include <complex>
#include <cstdint>
#include <vector>

namespace gegen::model {

using Complex = std::complex<double>;

/// The random part of a DeepSets problem (Zweig and Bruna, section 5).
struct DeepSetsInstance {
  std::vector<double> turns;     ///< The frozen weights are a_m = exp(2πi × turns[m]).
  std::vector<Complex> teacher;  ///< h*, of length 1.
  std::vector<Complex> start;    ///< w₀, up to a positive factor.
};

/// Uniform weights, a uniform teacher on the first ⌊√N⌋ power sums, and a Gaussian start.
[[nodiscard]] DeepSetsInstance draw_instance(int n, int width, std::uint64_t seed);

}  // namespace gegen::model
