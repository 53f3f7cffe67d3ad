#include "numeric/sobol.hpp"

#include <set>

#include "catch.hpp"

namespace gegen::numeric {
namespace {

TEST_CASE("Scrambled Sobol points put one point in each box of a dyadic grid") {
  constexpr std::size_t count = 4 * block_size;
  Sobol cube(5, count);
  std::mt19937_64 generator(1);
  const auto boxes_met = [&](std::size_t first, int across, std::size_t second) {
    const int down = static_cast<int>(count) / across;
    std::set<std::pair<int, int>> boxes;
    for (std::size_t i = 0; i < count; ++i)
      boxes.emplace(cube(i, first) * across, cube(i, second) * down);
    return boxes.size();
  };
  for (int round = 0; round < 3; ++round) {
    const double before = cube(0, 0);
    cube.scramble(generator);
    CHECK(cube(0, 0) != before);
    for (const int across : {2, 16, 128}) CHECK(boxes_met(0, across, 1) == count);
    for (std::size_t axis = 0; axis < 5; ++axis) {
      CHECK(boxes_met(axis, 1, axis) == count);
      SampleBlock one_by_one;
      for (std::size_t i = 0; i < block_size; ++i) one_by_one[i] = cube(block_size + i, axis);
      CHECK(cube.block(block_size, axis) == one_by_one);
    }
  }
}

}  // namespace
}  // namespace gegen::numeric
