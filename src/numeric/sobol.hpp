#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <vector>

namespace gegen::numeric {

/// Sobol points under Owen's scrambling, which makes each of them uniform on the open cube. A mere
/// shift would not do: its errors on a parity of signs are the same in every strip of the cube.
class Sobol {
 public:
  Sobol(std::size_t dimension, std::size_t count);
  void scramble(std::mt19937_64& generator);

  /// Adding and multiplying let a bit change only higher ones, and the digits are kept in reverse
  /// (Laine and Karras, 2011).
  [[nodiscard]] double operator()(std::size_t point, std::size_t axis) const {
    const auto& key = keys_[axis];
    std::uint32_t x = points_[point * keys_.size() + axis] + key[0];
    x ^= x * (key[1] << 1U);
    x = x * (key[2] | 1U) + key[3];
    x ^= x * (key[4] << 1U);
    return (reversed(x) + 0.5) * 0x1p-32;
  }

 private:
  static std::uint32_t reversed(std::uint32_t x) {
    x = ((x >> 1U) & 0x55555555U) | ((x & 0x55555555U) << 1U);
    x = ((x >> 2U) & 0x33333333U) | ((x & 0x33333333U) << 2U);
    return __builtin_bswap32(((x >> 4U) & 0x0f0f0f0fU) | ((x & 0x0f0f0f0fU) << 4U));
  }

  std::vector<std::uint32_t> points_;
  std::vector<std::array<std::uint32_t, 5>> keys_;
};

}  // namespace gegen::numeric
