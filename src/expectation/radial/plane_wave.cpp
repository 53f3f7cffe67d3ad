#include "expectation/radial/plane_wave.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace gegen::expectation {

double PlaneWave::growth(int degree) {
  const auto d = static_cast<double>(*d_);
  for (auto l = static_cast<int>(growths_.size()); l <= degree; ++l)
    growths_.push_back(std::sqrt((2 * l + d - 2) / (2 * l + d - 4) * (l + d - 3) / l));
  return growths_[degree];
}

double PlaneWave::dimension(int degree) {
  if (!d_) return HUGE_VAL;
  double root = 1;
  for (int l = 1; l <= degree; ++l) root *= growth(l);
  return root * root;
}

// Miller's method: J_(μ−1) = (2μ/x) J_μ − J_(μ+1) is stable downwards, from any start that is high
// enough. The wave has the norm 1, so Σ u_ℓ² = 1 gives the scale.
auto PlaneWave::at(double x, int last, Budget& budget) -> Coefficients {
  // The start is this far below the largest coefficient, and errs by the square of that.
  constexpr double start_share = 1e-10;
  constexpr double largest = 1e100;
  constexpr double epsilon = std::numeric_limits<double>::epsilon();
  std::vector<double> u(last + 1);
  if (!d_) {
    u[0] = std::exp(-x * x / 2);
    for (int l = 1; l <= last; ++l) u[l] = u[l - 1] * x / std::sqrt(l);
    return {std::move(u), (2 * (x * x + last) + 2) * epsilon};
  }
  const double nu = static_cast<double>(*d_) / 2 - 1;
  budget.spend(20 * std::max(x - nu, 0.0));
  int top = static_cast<int>(std::max<double>(last, x - nu + 1));
  for (double share = 1; share > start_share;) {
    const double order = nu + ++top;
    share *= std::min(1.0, growth(top) * x / (order + std::sqrt((order - x) * (order + x))));
  }
  budget.spend(20 * top);
  double above = 0;  // u_(ℓ+1) over its growth.
  double current = 1;
  double squares = 1;
  for (int l = top; l > 0; --l) {
    const double inverse = 1 / growths_[l];
    const double below = (2 * (nu + l) / x * current - above) * inverse;
    above = std::exchange(current, below) * inverse;
    if (std::abs(current) > largest) {
      for (double* value : {&above, &current}) *value /= largest;
      for (double& value : u) value /= largest;
      squares /= largest * largest;
    }
    squares += current * current;
    if (l - 1 <= last) u[l - 1] = current;
  }
  for (double& value : u) value /= std::sqrt(squares);
  // An error in x, like one in each step, acts on every step.
  return {std::move(u), 2 * top * epsilon};
}

}  // namespace gegen::expectation
