#include "sim/deepsets/haar.hpp"

#include <cmath>

namespace gegen::sim {

Traces HaarTraces::draw(Stream& stream) {
  const std::size_t n = verblunsky_.size();
  if (used_ == ahead) {
    stream.normals(normals_);
    for (std::size_t k = 0; k < n; ++k)
      stream.chi_squares(std::span(squares_).subspan(k * ahead, ahead), 2.0 * (n - k - 1));
    used_ = 0;
  }
  // Coefficient k is one coordinate of a uniform point on the sphere in C^(n−k).
  for (std::size_t k = 0; k < n; ++k) {
    for (std::size_t i = 0; i < batch_size; ++i) {
      const std::size_t at = k * ahead + used_ + i;
      const double x = normals_[2 * at];
      const double y = normals_[2 * at + 1];
      const double scale = 1 / std::sqrt(x * x + y * y + squares_[at]);
      verblunsky_[k].re[i] = x * scale;
      verblunsky_[k].im[i] = y * scale;
    }
  }
  used_ += batch_size;
  traces_from_verblunsky(verblunsky_, polynomial_, traces_);
  return traces_;
}

}  // namespace gegen::sim
