#include "theory/deepsets/losses.hpp"

#include <algorithm>
#include <cmath>

#include "calculus/program.hpp"
#include "theory/deepsets/power_sums.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;
using numeric::ComplexBall;

/// One more than the place of the last entry that may differ from 0.
int support_of(const ComplexBalls& x) {
  int support = static_cast<int>(x.size());
  while (support > 0 && x[support - 1].modulus().is_zero()) --support;
  return support;
}

/// f(Σ x_k p_k) with rational x_k, and a bound on what that rounding changes anywhere on U(N).
struct RoundedFunction {
  syntax::Expr function;
  Ball error;
};

RoundedFunction rounded_function(const DeepSetsLink& link, int n, const ComplexBalls& x,
                                 long bits) {
  syntax::Expr form = syntax::number(0);
  Ball size;  // These bound the sum and its change, as |p_k| ≤ N.
  Ball change;
  for (int k = 0; k < support_of(x); ++k) {
    ComplexBall entry = x[k];
    acb_set_round(entry.get(), entry.get(), bits);
    size += n * entry.modulus();
    change += n * (entry.real().radius() + entry.imaginary().radius());
    form = form + (calculus::to_expression(entry.real()) +
                   calculus::to_expression(entry.imaginary()) * syntax::symbol("i")) *
                      syntax::symbol("p" + std::to_string(k + 1));
  }
  Ball slope;
  for (long j = 1; j <= DeepSetsLink::last_degree; ++j)
    slope += j * abs(link.taylor.coefficients[j]) * pow(size.upper(), j - 1);
  return {calculus::with_index(link.formula, form), slope * change};
}

Quantity squared_loss(const DeepSetsLink& link, int n, const ComplexBalls& h, const ComplexBalls& u,
                      int digits, Budget& budget) {
  const int support = std::max(support_of(h), support_of(u));
  const int degree = link.taylor.degrees().back();
  if (!link.taylor.is_polynomial || support * degree > largest_squared_loss_weight) return {};
  // The bound on the rounding is up to (N × support)^degree times its true effect.
  const long bits = numeric::bits_for(digits) + std::lround(degree * std::log2(n * support));
  const auto teacher = rounded_function(link, n, h, bits);
  const auto student = rounded_function(link, n, u, bits);
  const syntax::Expr gap = teacher.function - student.function;
  // The norm of the gap is off by at most this.
  const Ball error = teacher.error + student.error;
  return power_sum_product(gap, gap, n, digits, budget).value.real.map([&](Ball loss) {
    return loss.widen(error * (2 * sqrt(abs(loss).upper()) + error));
  });
}

}  // namespace

DeepSetsLosses losses_of(const DeepSetsLink& link, int n, const ComplexBalls& h,
                         const ComplexBalls& u, int digits, Budget& budget) {
  const ComplexBall m = overlap_with(h, u);
  const Ball length2 = squared_length(u);
  const int last = link.taylor.degrees().back();
  DeepSetsLosses losses{.correlation = {}, .full = {}, .squared = {}};
  Ball full;
  Ball last_term;
  ComplexBall power = m;
  for (int j = 1; j <= DeepSetsLink::last_degree; ++j, power = power * m) {
    const Ball length_term = pow(length2, static_cast<long>(j)) / 2;
    if (j == link.s)
      losses.correlation = Enclosure{abs(link.alpha(j)) * (length_term - power.real())};
    full += square(link.alpha(j)) * (length_term - power.real());
    if (j == last) last_term = square(link.alpha(j)) * (length_term + power.modulus());
  }
  if (!link.is_s_proved()) losses.correlation = losses.correlation.as_estimate();
  losses.full = Enclosure{full};
  // The size of the last term stands for those that are cut off.
  if (!link.taylor.is_polynomial) losses.full = losses.full.as_estimate(last_term);
  losses.squared = squared_loss(link, n, h, u, digits, budget);
  return losses;
}

}  // namespace gegen::theory
