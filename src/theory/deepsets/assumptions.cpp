#include "theory/deepsets/assumptions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "calculus/exact_value.hpp"
#include "calculus/program.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

/// Whether x ≥ 0, if the ball decides that.
std::optional<bool> is_not_negative(const Ball& x) {
  if (x.is_negative()) return false;
  return x.is_finite() && !x.lower().is_negative() ? std::optional(true) : std::nullopt;
}

/// An enclosure of Σ k|c_k|² over k > last; not finite if none is found.
Ball sum_beyond(const DeepSetsSetup& setup, int last, long precision) {
  if (!setup.activation) {
    const Ball ratio = square(Ball(setup.n - 1, precision) / setup.n);
    return pow(ratio, last + 1L) / (1 - ratio);
  }
  if (is_polynomial_up_to(setup.activation, last)) return 0;
  // By Cauchy, |σ| ≤ B on a disc of radius R > 1 gives |c_k| ≤ B/R^k. With x = 1/R²,
  // Σ k x^k over k > K is x^(K+1) (1 + K(1 − x))/(1 − x)². Below R = 1 + 1/K that no longer falls.
  Ball best = Ball::whole_line();
  for (double excess = 2; excess * last > 1; excess /= 2) {
    const Ball x = 1 / square(Ball(1 + excess, precision));
    const Ball bound = square(bound_on_disc(setup.activation, 1 + excess)) * pow(x, last + 1L) *
                       (1 + last * (1 - x)) / square(1 - x);
    // A fast-growing σ has a better bound on a smaller disc.
    if (best.is_finite() && !(bound < best)) break;
    if (bound.is_finite()) best = bound.upper();
  }
  return best.is_finite() ? hull(Ball(0, precision), best) : best;
}

/// Assumption 4.4 (i), as far as the scales go.
std::optional<bool> vanishes_only_at_zero(const DeepSetsSetup& setup,
                                          const std::vector<Ball>& scales) {
  if (std::ranges::any_of(scales, &Ball::is_zero)) return false;
  bool is_decided = std::ranges::none_of(scales, &Ball::contains_zero);
  if (setup.activation) {
    const syntax::Expr at_zero = calculus::with_index(setup.activation, syntax::number(0));
    const Ball c0 = calculus::constant_value(at_zero, {scales[0].precision()});
    if (!c0.contains_zero()) return false;
    is_decided = is_decided && (c0.is_zero() || calculus::exact_value(at_zero).value().is_zero());
  }
  return is_decided ? std::optional(true) : std::nullopt;
}

/// Assumption 2.6, for the link as it is cut off.
std::optional<bool> has_coprime_degrees(const DeepSetsLink& link) {
  const auto degrees = link.taylor.degrees();
  for (const int k : degrees)
    if (std::ranges::any_of(degrees, [k](int l) { return std::gcd(k, l) == 1; })) return true;
  return link.taylor.zeros_proved_below(DeepSetsLink::last_degree + 1) ? std::optional(false)
                                                                       : std::nullopt;
}

}  // namespace

DeepSetsAssumptions check_assumptions(const DeepSetsLink& link, const DeepSetsSetup& setup,
                                      int digits) {
  const int root = static_cast<int>(std::sqrt(setup.n));
  const long precision = series_precision(digits);
  // The terms that are summed one by one. Those of the paper's activations fall within N terms.
  const int count = std::min(40 * setup.n, 4000);
  const auto scales = setup.scales(count, precision);
  Ball largest = 0;
  Ball least = abs(scales[0]);
  Ball summed;
  for (int k = 0; k < count; ++k) {
    if (k < setup.n) largest = max(largest, abs(scales[k]));
    if (k < root) least = min(least, abs(scales[k]));
    if (k >= setup.n) summed += square(scales[k]);
  }
  const Ball tail = summed + sum_beyond(setup, count, precision);
  const Ball allowed = exp(-sqrt(Ball(setup.n, precision)));

  const bool has_low_degrees = link.taylor.is_polynomial && link.taylor.degrees().back() <= root &&
                               link.taylor.coefficients[0].is_zero();
  const auto beyond_root =
      setup.teacher.begin() + std::min<std::size_t>(root, setup.teacher.size());
  return {
      Enclosure{largest},
      Enclosure{least},
      tail.is_finite()
          ? Quantity(Enclosure{tail})
          : Quantity::missing("it is not proved to be analytic beyond the unit circle"),
      {{"2.4", "f has degrees 1 to √N only", has_low_degrees},
       {"2.4", "h* lies on the first √N power sums",
        std::all_of(beyond_root, setup.teacher.end(), [](const auto& h) { return h.is_zero(); })},
       {"2.6", "two degrees of f are coprime", has_coprime_degrees(link)},
       {"4.4 (i)", "c_k = 0 just for k = 0, up to k = " + std::to_string(count),
        vanishes_only_at_zero(setup, scales)},
       {"4.4 (ii)", "σ is proved analytic on the closed unit disc",
        !setup.activation || bound_on_disc(setup.activation, 1).is_finite()},
       {"4.4 (iii)", "1/σ₋ ≤ N", is_not_negative(least * setup.n - 1)},
       {"4.4 (iv)", "the tail is at most exp(−√N)",
        summed > allowed ? std::optional(false) : is_not_negative(allowed - tail)}}};
}

}  // namespace gegen::theory
