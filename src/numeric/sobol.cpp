#include "numeric/sobol.hpp"

#include <boost/random/sobol.hpp>

namespace gegen::numeric {
namespace {

/// With the bits of each byte in reverse.
inline std::uint32_t reversed_in_bytes(std::uint32_t x) {
  x = ((x >> 1U) & 0x55555555U) | ((x & 0x55555555U) << 1U);
  x = ((x >> 2U) & 0x33333333U) | ((x & 0x33333333U) << 2U);
  return ((x >> 4U) & 0x0f0f0f0fU) | ((x & 0x0f0f0f0fU) << 4U);
}

/// Adding and multiplying let a bit change only higher ones, and the digits are kept in reverse
/// (Laine and Karras, 2011). The result's bytes are still in reverse.
inline std::uint32_t scrambled(std::uint32_t x, const std::array<std::uint32_t, 5>& key) {
  x += key[0];
  x ^= x * (key[1] << 1U);
  x = x * (key[2] | 1U) + key[3];
  x ^= x * (key[4] << 1U);
  return reversed_in_bytes(x);
}

inline double cell_centre(std::uint32_t reversed_bytes) {
  return (__builtin_bswap32(reversed_bytes) + 0.5) * 0x1p-32;
}

}  // namespace

Sobol::Sobol(std::size_t dimension, std::size_t count)
    : count_(count), points_(dimension * count), keys_(dimension) {
  // Boost leaves out the first point, which is 0.
  boost::random::sobol sequence(dimension);
  for (std::size_t point = 1; point < count; ++point)
    for (std::size_t axis = 0; axis < dimension; ++axis)
      points_[axis * count + point] = __builtin_bswap32(reversed_in_bytes(sequence() >> 32U));
}

double Sobol::operator()(std::size_t point, std::size_t axis) const {
  return cell_centre(scrambled(points_[axis * count_ + point], keys_[axis]));
}

SampleBlock Sobol::block(std::size_t first, std::size_t axis) const {
  // Two loops, since not every instruction set can swap the bytes of a vector.
  const auto key = keys_[axis];
  const std::uint32_t* points = &points_[axis * count_ + first];
  std::array<std::uint32_t, block_size> digits;
  for (std::size_t i = 0; i < block_size; ++i) digits[i] = scrambled(points[i], key);
  SampleBlock u;
  for (std::size_t i = 0; i < block_size; ++i) u[i] = cell_centre(digits[i]);
  return u;
}

void Sobol::scramble(std::mt19937_64& generator) {
  for (auto& key : keys_)
    for (auto& word : key) word = generator();
}

}  // namespace gegen::numeric
