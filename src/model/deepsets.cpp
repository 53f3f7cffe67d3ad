#include "model/deepsets.hpp"

#include <cmath>
#include <numbers>
#include <random>

namespace gegen::model {

DeepSetsInstance draw_instance(int n, int width, std::uint64_t seed) {
  // The distributions of <random> differ among libraries, and a seed should not.
  std::mt19937_64 generator(seed);
  const auto uniform = [&] { return std::ldexp(static_cast<double>(generator() >> 11U), -53); };
  const auto normal = [&] {
    const double size = std::sqrt(-std::log1p(-uniform()));
    return std::polar(size, 2 * std::numbers::pi * uniform());
  };
  DeepSetsInstance instance;
  for (int m = 0; m < width; ++m)
    instance.turns.push_back(uniform()), instance.start.push_back(normal());
  double length = 0;
  for (int k = 1; k * k <= n; ++k)
    length = std::hypot(length, std::abs(instance.teacher.emplace_back(normal())));
  for (Complex& entry : instance.teacher) entry /= length;
  return instance;
}

}  // namespace gegen::model
