#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "numeric/block.hpp"

namespace gegen::numeric {

/// Sobol points under Owen's scrambling, which makes each of them uniform on the open cube. A mere
/// shift would not do: its errors on a parity of signs are the same in every strip of the cube.
class Sobol {
 public:
  Sobol(std::size_t dimension, std::size_t count);
  void scramble(std::mt19937_64& generator);

  [[nodiscard]] double operator()(std::size_t point, std::size_t axis) const;
  /// The same for a block of points, from `first` on.
  [[nodiscard]] SampleBlock block(std::size_t first, std::size_t axis) const;

 private:
  std::size_t count_;
  std::vector<std::uint32_t> points_;  ///< Axis by axis, with their binary digits in reverse.
  std::vector<std::array<std::uint32_t, 5>> keys_;
};

}  // namespace gegen::numeric
