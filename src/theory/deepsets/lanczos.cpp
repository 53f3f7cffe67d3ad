#include "theory/deepsets/lanczos.hpp"

#include <cmath>
#include <limits>

#include "model/deepsets.hpp"
#include "numeric/dense.hpp"

namespace gegen::theory {

numeric::Ball top_by_lanczos(const HermitianMap& map, long size) {
  // Two digits past the ten that are shown by default.
  constexpr double tolerance = 1e-12;
  using Vector = std::vector<std::complex<double>>;
  const auto normalise = [](Vector& x) {
    double length = 0;
    for (const auto& entry : x) length = std::hypot(length, std::abs(entry));
    for (auto& entry : x) entry /= length;
    return length;
  };
  Vector v = model::draw_instance(1, static_cast<int>(size), 0).start;
  normalise(v);
  Vector basis;
  std::vector<double> diagonal;
  std::vector<double> beside;
  for (long steps = 1;; ++steps) {
    basis.insert(basis.end(), v.begin(), v.end());
    Vector image = map(v);
    double along = 0;
    for (long i = 0; i < size; ++i) along += (std::conj(v[i]) * image[i]).real();
    for (int pass = 0; pass < 2; ++pass) numeric::project_off(basis, image);
    diagonal.push_back(along);
    beside.push_back(normalise(image));
    if (!std::isfinite(along + beside.back())) return numeric::Ball::whole_line();
    v = std::move(image);
    // The test takes the cube of the steps, so a long run makes it more rarely.
    if (steps % (1 + steps / 32) != 0 && steps < size && beside.back() > tolerance * along)
      continue;
    numeric::Dense tridiagonal(steps, steps);
    for (long i = 0; i < steps; ++i) {
      tridiagonal(i, i) = diagonal[i];
      if (i > 0) tridiagonal(i, i - 1) = beside[i - 1];
    }
    const auto [values, vectors] = numeric::eigensystem(std::move(tridiagonal));
    const double residual = beside.back() * std::abs(vectors(steps - 1, steps - 1));
    const double rounding = 4 * std::numeric_limits<double>::epsilon() * static_cast<double>(size);
    if (residual <= tolerance * values.back() || steps == size)
      return numeric::Ball(values.back()).widen(residual + rounding * values.back());
  }
}

}  // namespace gegen::theory
