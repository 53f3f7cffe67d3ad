#include "numeric/gauss.hpp"

#include <map>

#include "core/control.hpp"

namespace gegen::numeric {

const GaussRule& gauss_legendre(int n, long precision) {
  thread_local std::map<std::pair<int, long>, GaussRule> rules;
  precision = (precision + 63) / 64 * 64;
  if (const auto known = rules.find({n, precision}); known != rules.end()) return known->second;
  // Up to here a root costs nearly the same at any precision, so one search serves them all.
  constexpr long shared_bits = 192;
  if (precision < shared_bits) {
    GaussRule rule = gauss_legendre(n, shared_bits);
    for (auto* balls : {&rule.nodes, &rule.weights})
      for (Ball& ball : *balls) {
        arb_set_round(ball.get(), ball.get(), precision);
        ball = Ball(ball, precision);
      }
    return rules[{n, precision}] = std::move(rule);
  }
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
