#include "calculus/enclose.hpp"

#include <cmath>
#include <optional>

#include "numeric/gauss.hpp"

namespace gegen::calculus {
namespace {

using numeric::Ball;

struct Plan {
  int nodes;
  Ball error;
};

/// If |f| ≤ M in the ellipse with foci ±1 and semi-axes (ρ ± 1/ρ)/2, the n-point rule is off by at
/// most (64/15) M ρ^(2−2n)/(ρ² − 1) (Trefethen, 2008). Few sizes are used, as each rule is costly.
std::optional<Plan> plan_rule(const Integrand& integrand, const Ball& centre, const Ball& half,
                              const Ball& tolerance, Budget& budget) {
  const double most_nodes = 16 + static_cast<double>(centre.precision()) / 3;
  std::optional<Plan> best;
  for (int doublings = 1; doublings < 12; ++doublings) {
    budget.spend(2 * integrand.nanoseconds);
    const Ball rho = ldexp(Ball(1), doublings);
    const Ball bound = integrand.analytic_bound({centre + plus_or_minus(half * (rho + 1 / rho) / 2),
                                                 plus_or_minus(half * (rho - 1 / rho) / 2)});
    if (!bound.is_finite()) break;
    const Ball scale = half * bound * 64 / (15 * (rho * rho - 1));
    const double needed =
        1 + (scale.log2_magnitude() - tolerance.log2_magnitude()) / (2 * doublings);
    const double nodes = std::ceil(std::exp2(std::ceil(2 * std::log2(std::max(needed, 2.0))) / 2));
    if (best && nodes >= best->nodes) break;
    if (nodes > most_nodes) continue;
    const int n = static_cast<int>(nodes);
    best = Plan{n, ldexp(scale, (2L - 2 * n) * doublings)};
  }
  return best;
}

}  // namespace

std::vector<Ball> enclose_integrals(const Integrand& integrand, const Ball& low, const Ball& high,
                                    const Ball& tolerance, Budget& budget) {
  const long precision = std::max(low.precision(), high.precision());
  std::vector<Ball> sums(integrand.size, Ball(0, precision));
  const auto widen = [&](const Ball& error) {
    for (auto& sum : sums) sum.widen(error);
  };
  struct Task {
    Ball a;
    Ball b;
    long depth;
  };
  std::vector<Task> tasks{{low, high, 0}};
  while (!tasks.empty() && sums[0].is_finite()) {
    const auto [a, b, depth] = std::move(tasks.back());
    tasks.pop_back();
    budget.spend(integrand.nanoseconds);
    const Ball whole = hull(a, b);
    const Ball centre = ldexp(a + b, -1);
    const Ball half = ldexp(b - a, -1);
    const Ball crude = integrand.real_bound(whole) * (b - a);
    if (abs(crude) < tolerance || depth > 2 * precision || whole.accurate_bits() > precision - 8) {
      widen(crude);
    } else if (const auto plan = plan_rule(integrand, centre, half, tolerance, budget)) {
      const auto& rule = numeric::gauss_legendre(plan->nodes, precision);
      for (int i = 0; i < plan->nodes; ++i) {
        budget.spend(integrand.nanoseconds);
        const Ball weight = half * rule.weights[i];
        const auto values = integrand.values(centre + half * rule.nodes[i]);
        for (std::size_t k = 0; k < sums.size(); ++k) sums[k].add_product(weight, values[k]);
      }
      widen(plan->error);
    } else {
      tasks.push_back({centre.midpoint(), b, depth + 1});
      tasks.push_back({a, centre.midpoint(), depth + 1});
    }
  }
  return sums[0].is_finite() ? sums : std::vector(integrand.size, Ball::whole_line());
}

}  // namespace gegen::calculus
