#pragma once

#include <vector>

#include "sim/deepsets/complex_kernels.hpp"
#include "sim/kernels/random.hpp"

namespace gegen::sim {

/// tr U, tr U², … of Haar unitaries of size n, in O(n) a trace and with no matrix, from independent
/// Verblunsky coefficients (Killip and Nenciu, 2004).
class HaarTraces {
 public:
  HaarTraces(std::size_t n, std::size_t count)
      : verblunsky_(n),
        polynomial_(n + 1),
        traces_(count),
        normals_(2 * n * ahead),
        squares_(n * ahead) {}

  /// A new batch, which lasts until the next call.
  [[nodiscard]] Traces draw(Stream& stream);

 private:
  static constexpr std::size_t ahead = 16 * batch_size;

  std::vector<ComplexBatch<double>> verblunsky_;
  std::vector<ComplexBatch<double>> polynomial_;
  std::vector<ComplexBatch<double>> traces_;
  std::vector<double> normals_;
  std::vector<double> squares_;
  std::size_t used_ = ahead;
};

}  // namespace gegen::sim
