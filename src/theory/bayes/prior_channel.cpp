#include "theory/bayes/prior_channel.hpp"

#include <algorithm>
#include <boost/math/quadrature/gauss.hpp>
#include <cmath>
#include <numbers>

namespace gegen::theory {
namespace {

/// Normal tails beyond so many deviations are below the rounding of a double.
constexpr double prior_tail = 9.5;

/// E f(σN) for an even f that is negligible beyond `reach`. The trapezoid rule errs by
/// exp(−2π a/step), where f has its nearest pole at the distance a from the real line.
template <class Function>
double even_normal_mean(const Function& f, double sigma, double pole, double reach) {
  const double step = std::min(0.6 * sigma, pole / 6.5);
  const int count = static_cast<int>(std::min(reach, prior_tail * sigma) / step) + 1;
  // The density at k steps, by the ratios of neighbours.
  const double first_ratio = std::exp(-0.5 * step * step / (sigma * sigma));
  double density = 1;
  double ratio = first_ratio;
  double sum = f(0.0) / 2;
  for (int k = 1; k <= count; ++k) {
    density *= ratio;
    ratio *= first_ratio * first_ratio;
    sum += density * f(k * step);
  }
  return sum * (step / sigma) * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
}

/// 1 − E tanh(r + √r N) = exp(−r/2) E sech(√r N).
Overlap overlap_of_signs(double r) {
  constexpr double pole = std::numbers::pi / 2;
  const double damping = std::exp(-r / 2);
  if (r > 1) {
    const auto sech = [](double x) { return 1 / std::cosh(x); };
    const double v = damping * even_normal_mean(sech, std::sqrt(r), pole, 38);
    return {1 - v, v};
  }
  const auto lack = [](double x) {
    const double half = std::sinh(x / 2);
    return 2 * half * half / (1 + 2 * half * half);
  };
  const double q = damping * even_normal_mean(lack, std::sqrt(r), pole, 38) - std::expm1(-r / 2);
  return {q, 1 - q};
}

/// With s = r/ρ, a weight that is not 0 looks like one that is with the chance
/// sigmoid(L − s N²/2), where L = log((1 − ρ)/ρ) + log(1 + s)/2.
Overlap overlap_of_sparse(double density, double r) {
  const double s = r / density;
  const double odds = std::log((1 - density) / density) + std::log1p(s) / 2;
  const double pole = std::numbers::pi / std::sqrt(std::hypot(odds, std::numbers::pi) + odds);
  const auto share = [&](double sign, double reach) {
    const auto f = [&](double x) { return x * x / (1 + std::exp(sign * (x * x / 2 - odds))); };
    return even_normal_mean(f, std::sqrt(s), pole, reach) / (1 + s);
  };
  const double v = 1 / (1 + s) + share(1, std::sqrt(2 * std::max(odds, 0.0) + 90));
  if (v < 0.5) return {1 - v, v};
  const double q = share(-1, INFINITY);
  return {q, 1 - q};
}

}  // namespace

Overlap overlap_at(const model::Prior& prior, double r) {
  if (r == 0) return {0, 1};
  if (std::isinf(r)) return {1, 0};
  switch (prior.kind) {
    case model::Prior::Kind::rademacher: return overlap_of_signs(r);
    case model::Prior::Kind::sparse: return overlap_of_sparse(prior.density, r);
    default: return {r / (1 + r), 1 / (1 + r)};
  }
}

double information_between(const model::Prior& prior, double low, double high) {
  // Beyond this the mmse of signs is under e^−45.
  if (std::isinf(high)) high = low + 90;
  const Overlap last = overlap_at(prior, high);
  const auto lack = [&](double r) {
    const Overlap here = overlap_at(prior, r);
    return last.v < 0.5 ? here.v - last.v : last.q - here.q;
  };
  // By parts. The mmse is analytic, and changes on a scale of its own r, or of 1 for signs.
  double sum = low * lack(low);
  for (double from = low; from < high;) {
    const double to = std::min(high, std::max(1.6 * from, 0.02 * prior.density));
    sum += boost::math::quadrature::gauss<double, 15>::integrate(lack, from, to);
    from = to;
  }
  return sum;
}

}  // namespace gegen::theory
