#pragma once

#include <array>
#include <cstddef>

namespace gegen::numeric {

/// Samples are worked on so many at a time, so that each step is a loop of independent operations.
inline constexpr std::size_t block_size = 64;
/// One number for each sample of a block.
using SampleBlock = std::array<double, block_size>;

}  // namespace gegen::numeric
