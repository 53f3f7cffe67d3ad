#pragma once

#include <vector>

#include "numeric/ball.hpp"

namespace gegen::numeric {

/// The n + 1 points cos(πj/n).
[[nodiscard]] inline std::vector<Ball> chebyshev_points(int n, long precision) {
  std::vector<Ball> points;
  for (int j = 0; j <= n; ++j) points.push_back(cos(Ball::pi(precision) * j / n));
  return points;
}

/// The coefficients, constant term first, of the polynomial through these points (Newton's form).
[[nodiscard]] inline std::vector<Ball> interpolate(const std::vector<Ball>& points,
                                                   std::vector<Ball> values) {
  const std::size_t n = points.size();
  for (std::size_t k = 1; k < n; ++k)
    for (std::size_t j = n - 1; j >= k; --j)
      values[j] = (values[j] - values[j - 1]) / (points[j] - points[j - k]);
  for (std::size_t k = n - 1; k-- > 0;)
    for (std::size_t j = k; j + 1 < n; ++j) values[j] -= points[k] * values[j + 1];
  return values;
}

template <class Number>
[[nodiscard]] Number horner(const std::vector<Ball>& coefficients, const Number& x) {
  Number sum = coefficients.back();
  for (std::size_t k = coefficients.size() - 1; k-- > 0;) sum = sum * x + Number(coefficients[k]);
  return sum;
}

}  // namespace gegen::numeric
