#include "numeric/gauss.hpp"

#include <map>

#include "core/control.hpp"

namespace gegen::numeric {

const GaussRule& gauss_legendre(int n, long precision) {
  thread_local std::map<std::pair<int, long>, GaussRule> rules;
  precision = (precision + 63) / 64 * 64;
  if (const auto known = rules.find({n, precision}); known != rules.end()) return known->second;
  GaussRule rule{std::vector(n, Ball(0, precision)), std::vector(n, Ball(0, precision))};
  for (int k = 0; 2 * k < n; ++k) {
    checkpoint();
    const int mirror = n - 1 - k;
    arb_hypgeom_legendre_p_ui_root(rule.nodes[mirror].get(), rule.weights[mirror].get(), n, k,
                                   precision);
    rule.nodes[k] = -rule.nodes[mirror];
    rule.weights[k] = rule.weights[mirror];
  }
  return rules[{n, precision}] = std::move(rule);
}

}  // namespace gegen::numeric
