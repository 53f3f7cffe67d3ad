#include "theory/groups/hypercube/slices.hpp"

#include <algorithm>
#include <cmath>

#include "core/control.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;
using numeric::binomial;

/// C(d − a, w − b)/C(d, w), where 0 ≤ b ≤ a.
Ball binomial_ratio(std::int64_t d, std::int64_t w, int a, int b, long precision) {
  if (a > d) return {numeric::fraction(binomial(d - a, w - b), binomial(d, w)), precision};
  Ball ratio(1, precision);
  for (int k = 0; k < a; ++k) ratio = ratio * (k < b ? w - k : d - w - (k - b)) / (d - k);
  return ratio;
}

}  // namespace

Slices slices_for(std::int64_t d, int p, int j, int digits, long precision) {
  // Γ may be as small as d^−p. Hoeffding: P(|w − d/2| > t) ≤ 2 exp(−2t²/d).
  const double depth = 2.4 * digits + 20 + p * std::log(2.0 * d);
  const auto reach = static_cast<std::int64_t>(std::sqrt(depth * d / 2)) + 2;
  // A trapezoid rule of step h misses exp(−π²d/2h²) of a normal law, which is below exp(−2 depth).
  const std::int64_t stride =
      reach < 1000 ? 1 : std::max(1LL, std::llround(1.5 * std::sqrt(d / depth)));
  Slices slices{{}, d / 2 - reach > j ? 2 * exp(Ball(-depth)) : Ball(0), stride > 1};
  const auto log_factorial = [&](std::int64_t n) { return lgamma(Ball(n + 1, precision)); };
  for (std::int64_t w = std::max<std::int64_t>(j, d / 2 - reach);
       w <= std::min(d - j, d / 2 + reach + 1); w += stride) {
    checkpoint();
    Slice& slice = slices.all.emplace_back();
    slice.w = w;
    for (int i = 0; i <= p; ++i) slice.share.push_back(binomial_ratio(d, w, p, i, precision));
    for (int i = 0; i <= p - j; ++i)
      slice.pull.push_back(binomial_ratio(d, w, p + j, j + i, precision));
    slice.weight = stride *
                   exp(log_factorial(d) - log_factorial(w) - log_factorial(d - w) -
                       d * log(Ball(2, precision))) /
                   binomial_ratio(d, w, 2 * j, j, precision);
  }
  return slices;
}

}  // namespace gegen::theory
