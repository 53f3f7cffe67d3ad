#include "theory/sharp/curve.hpp"

#include <boost/math/tools/toms748_solve.hpp>

#include "core/budget.hpp"

namespace gegen::theory {

std::vector<Quantity> settle(const std::function<std::vector<double>(int)>& pass, int digits) {
  constexpr int finest = 6;
  constexpr double rounding = 1e-12;
  std::vector<std::vector<double>> passes;
  std::vector<Quantity> values;
  for (int refinement = 0; refinement <= finest; ++refinement) {
    try {
      passes.insert(passes.begin(), pass(refinement));
    } catch (const NotReached&) {
      if (values.empty()) throw;
      break;
    }
    if (refinement < 2) continue;
    values.assign(passes[0].size(), {});
    bool settled = true;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double last = passes[0][i];
      if (!std::isfinite(last)) continue;
      const double gap = std::abs(last - passes[1][i]) + std::abs(last - passes[2][i]);
      values[i] = Estimated{numeric::Ball(last).widen(3 * gap + rounding * std::abs(last))};
      settled &= 3 * gap <= std::pow(10.0, -digits - 1) * std::abs(last);
    }
    if (settled) break;
  }
  return values;
}

double zero_between(const std::function<double(double)>& f, double low, double high) {
  std::uintmax_t steps = 200;
  const auto [a, b] = boost::math::tools::toms748_solve(
      f, low, high, boost::math::tools::eps_tolerance<double>(48), steps);
  return (a + b) / 2;
}

}  // namespace gegen::theory
