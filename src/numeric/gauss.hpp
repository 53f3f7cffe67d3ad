#pragma once

#include <vector>

#include "numeric/ball.hpp"

namespace gegen::numeric {

struct GaussRule {
  std::vector<Ball> nodes;  ///< Increasing.
  std::vector<Ball> weights;
};

/// The n-point Gauss–Legendre rule on [−1, 1], as enclosures. It is kept for the thread's life.
[[nodiscard]] const GaussRule& gauss_legendre(int n, long precision);

}  // namespace gegen::numeric
