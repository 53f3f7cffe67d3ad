#include "numeric/triple.hpp"

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "numeric/real.hpp"
#include "numeric/triple_parts.hpp"

// The baseline of x86-64 has no fused multiply-add, which then is a call of the C library. The
// loader picks the version for the processor, and both give the same bits.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__FMA__)
#define GEGEN_WITH_FMA [[gnu::target_clones("fma", "default")]]
#else
#define GEGEN_WITH_FMA
#endif

namespace gegen::numeric {
namespace {

constexpr long guarded_bits = Triple::bits + 16;

Triple through_arb(void (*function)(arb_ptr, arb_srcptr, slong), const Triple& x) {
  Ball ball = to_ball(x, guarded_bits);
  function(ball.get(), ball.get(), guarded_bits);
  return to_real<Triple>(ball);
}

/// The error functions are known at the multiples of this up to the reach, past which the last part
/// of erfc would underflow.
constexpr double erf_step = 1.0 / 32;
constexpr double erf_reach = 24;

struct ErfAnchor {
  Triple erf;
  Triple erfc;
  Triple slope;
};

const ErfAnchor& erf_anchor(double x) {
  thread_local std::vector<std::optional<ErfAnchor>> anchors(std::lround(erf_reach / erf_step) + 1);
  auto& anchor = anchors[std::lround(x / erf_step)];
  if (!anchor)
    anchor = {through_arb(arb_hypgeom_erf, x), through_arb(arb_hypgeom_erfc, x),
              to_real<Triple>(2 * exp(Ball(-x * x, guarded_bits)) / sqrt(Ball::pi(guarded_bits)))};
  return *anchor;
}

/// erf(x) − erf(a) is erf′(a) h Σ t_n/(n + 1), where h = x − a and t_n = H_n(a) (−h)ⁿ/n!. Returns
/// the anchor's values, and that difference.
std::pair<const ErfAnchor&, Triple> erf_from_anchor(const Triple& x) {
  const double a = std::round(x.high / erf_step) * erf_step;
  const Triple h = x - a;
  const Triple first = -2 * a * h;
  const Triple second = -2 * h * h;
  const double least = std::ldexp(1, -static_cast<int>(bits_of<Triple>()) - 6);
  Triple before = 0;
  Triple term = 1;
  Triple rest = 0;
  for (int n = 1; std::abs(term.high) + std::abs(before.high) > least; ++n) {
    before = std::exchange(term, (first * term + second * before) / n);
    rest += term / (n + 1);
  }
  const ErfAnchor& anchor = erf_anchor(a);
  return {anchor, anchor.slope * h * (1 + rest)};
}

/// a + b in two parts, where b is far smaller than a or a is 0 (Dekker).
[[gnu::always_inline]] inline Triple in_two_parts(double a, double b) {
  const double sum = a + b;
  return {sum, b - (sum - a), 0};
}

/// The third parts still count, so that the difference of close numbers keeps its digits.
[[gnu::always_inline]] inline Triple short_sum_of(const Triple& a, Triple b) {
  const double first = two_sum(a.high, b.high);
  const double second = two_sum(a.middle, b.middle);
  const Triple partial = in_two_parts(first, b.high + second);
  return in_two_parts(partial.high, partial.middle + (b.middle + (a.low + b.low)));
}

GEGEN_WITH_FMA Triple multiplied(const Triple& a, const Triple& b) {
  if (!TriplePrecision::has_two_parts()) return product_of(a, b);
  const double first = a.high * b.high;
  return in_two_parts(
      first,
      std::fma(a.high, b.middle, std::fma(a.middle, b.high, std::fma(a.high, b.high, -first))));
}

GEGEN_WITH_FMA Triple divided(const Triple& a, const Triple& b) {
  if (!TriplePrecision::has_two_parts()) return quotient_of(a, b);
  const double first = a.high / b.high;
  const double rest = std::fma(-first, b.middle, std::fma(-first, b.high, a.high) + a.middle);
  return in_two_parts(first, rest / b.high);
}

}  // namespace

Triple operator+(const Triple& a, const Triple& b) {
  return TriplePrecision::has_two_parts() ? short_sum_of(a, b) : sum_of(a, b);
}
Triple operator-(const Triple& a, const Triple& b) {
  return TriplePrecision::has_two_parts() ? short_sum_of(a, -b) : sum_of(a, -b);
}
Triple operator*(const Triple& a, const Triple& b) { return multiplied(a, b); }
Triple operator/(const Triple& a, const Triple& b) { return divided(a, b); }

std::partial_ordering operator<=>(const Triple& a, const Triple& b) {
  return std::abs(a.high - b.high) < 1e-14 * std::abs(a.high) || a.high == b.high
             ? (a - b).high <=> 0
             : a.high <=> b.high;
}

Triple sqrt(const Triple& x) {
  Triple root = std::sqrt(x.high);
  if (!(root.high > 0) || !isfinite(root)) return root;
  root += (x - root * root).high / (2 * root.high);
  if (TriplePrecision::has_two_parts()) return root;
  return root + (x - root * root) / (2 * root);
}

Triple pow(const Triple& base, long exponent) {
  if (exponent < 2)
    return exponent == 1 ? base : exponent == 0 ? Triple(1) : 1 / pow(base, -exponent);
  const Triple root = pow(base, exponent / 2);
  return exponent % 2 == 0 ? root * root : root * root * base;
}

Triple pow(const Triple& base, const Triple& exponent) {
  return to_real<Triple>(pow(to_ball(base, guarded_bits), to_ball(exponent, guarded_bits)));
}

Triple exp(const Triple& x) { return x.high < -750 ? Triple(0) : through_arb(arb_exp, x); }
Triple expm1(const Triple& x) { return through_arb(arb_expm1, x); }
Triple log(const Triple& x) {
  return x.high == 0 ? Triple(std::log(x.high)) : through_arb(arb_log, x);
}
Triple log1p(const Triple& x) { return through_arb(arb_log1p, x); }
Triple sin(const Triple& x) { return through_arb(arb_sin, x); }
Triple cos(const Triple& x) { return through_arb(arb_cos, x); }
Triple acos(const Triple& x) { return through_arb(arb_acos, x); }
Triple tanh(const Triple& x) { return through_arb(arb_tanh, x); }
Triple atan(const Triple& x) { return through_arb(arb_atan, x); }
Triple erf(const Triple& x) {
  if (!(std::abs(x.high) < erf_reach)) return through_arb(arb_hypgeom_erf, x);
  if (x.high < 0) return -erf(-x);
  const auto [anchor, change] = erf_from_anchor(x);
  return anchor.erf + change;
}
Triple erfc(const Triple& x) {
  if (!(std::abs(x.high) < erf_reach)) return through_arb(arb_hypgeom_erfc, x);
  if (x.high < 0) return 1 + erf(-x);
  const auto [anchor, change] = erf_from_anchor(x);
  return anchor.erfc - change;
}
Triple lgamma(const Triple& x) {
  // Poisson laws ask for the same factorials over and over.
  static const auto of_whole_numbers = [] {
    std::array<Triple, 200> values;
    for (std::size_t n = 1; n < values.size(); ++n) values.at(n) = through_arb(arb_lgamma, n);
    return values;
  }();
  return x >= 1 && x < of_whole_numbers.size() && x == round(x)
             ? of_whole_numbers.at(static_cast<std::size_t>(x.high))
             : through_arb(arb_lgamma, x);
}

}  // namespace gegen::numeric
