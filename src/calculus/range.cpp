#include "calculus/range.hpp"

#include <limits>

namespace gegen::calculus {
namespace {

arf_srcptr point_of(const Ball& x) { return arb_midref(x.get()); }
int sign_of_point(const Ball& x) { return arf_sgn(point_of(x)); }

Ball lowest_point(const Ball& x) {
  if (arf_is_nan(point_of(x)) != 0 || mag_is_inf(arb_radref(x.get())) != 0)
    return -Range::infinity();
  const Ball precise(x, Range::precision);
  return x.is_finite() ? precise.lower() : precise.midpoint();
}

Ball rounded_sum(const Ball& a, const Ball& b, arf_rnd_t way) {
  Ball sum;
  arf_add(arb_midref(sum.get()), point_of(a), point_of(b), Range::precision, way);
  return sum;
}

Ball rounded_product(const Ball& a, const Ball& b, arf_rnd_t way) {
  Ball product;
  if (!a.is_zero() && !b.is_zero())
    arf_mul(arb_midref(product.get()), point_of(a), point_of(b), Range::precision, way);
  return product;
}

Range reciprocal_range(const Range& x) {
  const int low = sign_of_point(x.low());
  const int high = sign_of_point(x.high());
  if (low * high < 0 || (low == 0 && high == 0)) return Range::whole_line();
  const auto inverse = [](const Ball& end) { return end.is_finite() ? 1 / end : Ball(0); };
  return {high == 0 ? -Range::infinity() : inverse(x.high()),
          low == 0 ? Range::infinity() : inverse(x.low())};
}

/// An increasing function that runs from `least`, which it has at `first`, to `most`.
template <class Function>
Range increasing(const Function& function, const Range& x, const Ball& first, const Ball& least,
                 const Ball& most) {
  if (is_below(x.high(), first)) return Range::whole_line();
  const auto at = [&](const Ball& end) {
    return !is_below(first, end) ? least : end.is_finite() ? function(end) : most;
  };
  const Ball at_low = at(x.low());
  return intersection({at_low, is_below(x.low(), x.high()) ? at(x.high()) : at_low}, {least, most});
}

/// sin or cos, whose peaks lie at (first_peak + 2k)π.
Range wave_range(Op op, const Range& x, double first_peak) {
  Range all(-1, 1);
  if (!x.is_finite()) return all;
  const auto reaches = [&](double phase) {
    const auto turns = [&](const Ball& end) {
      return ldexp(end / Ball::pi(Range::precision) - phase, -1);
    };
    Ball next = turns(x.low()).lower();
    arf_ceil(arb_midref(next.get()), point_of(next));
    return !(turns(x.high()) < next);
  };
  const Range a(Operations<Ball>::apply(op, x.low(), 0));
  const Range b(Operations<Ball>::apply(op, x.high(), 0));
  return intersection({reaches(first_peak + 1) ? -1 : lesser(a.low(), b.low()),
                       reaches(first_peak) ? 1 : greater(a.high(), b.high())},
                      all);
}

Range power_range(const Range& base, const Range& exponent) {
  const Ball infinity = Range::infinity();
  const bool is_single = !is_below(exponent.low(), exponent.high());
  if (is_single && arb_is_int(exponent.low().get()) != 0 &&
      abs(exponent.low()) < std::numeric_limits<long>::max()) {
    const long n = arf_get_si(point_of(exponent.low()), ARF_RND_DOWN);
    if (n <= 0) return n == 0 ? Range(1) : reciprocal_range(power_range(base, -exponent));
    return increasing([&](const Ball& x) { return pow(x, n); },
                      n % 2 == 0 ? operate(Op::abs, base) : base, -infinity, -infinity, infinity);
  }
  const auto raise = [&](const Range& x) {
    return operate(Op::exp, exponent * operate(Op::log, x));
  };
  // A negative base has a power only where the exponent is whole.
  if (sign_of_point(base.low()) >= 0 || arb_contains_int(exponent.ball().get()) == 0)
    return raise(base);
  return raise(operate(Op::abs, base)) * Range(-1, 1);
}

}  // namespace

Range::Range(const Ball& low, const Ball& high)
    : low_(lowest_point(low)), high_(-lowest_point(-high)) {}

Ball Range::infinity() { return {std::numeric_limits<double>::infinity(), precision}; }

std::optional<int> Range::sign() const {
  const int sign = sign_of_point(low_);
  return sign == sign_of_point(high_) ? std::optional(sign) : std::nullopt;
}

bool is_below(const Ball& a, const Ball& b) { return arf_cmp(point_of(a), point_of(b)) < 0; }
Ball lesser(const Ball& a, const Ball& b) { return is_below(a, b) ? a : b; }
Ball greater(const Ball& a, const Ball& b) { return is_below(a, b) ? b : a; }

Range operator+(const Range& a, const Range& b) {
  return {rounded_sum(a.low(), b.low(), ARF_RND_FLOOR),
          rounded_sum(a.high(), b.high(), ARF_RND_CEIL)};
}

Range operator-(const Range& a) { return {-a.high(), -a.low()}; }

Range operator*(const Range& a, const Range& b) {
  Ball low = Range::infinity();
  Ball high = -low;
  for (const Ball* x : {&a.low(), &a.high()}) {
    for (const Ball* y : {&b.low(), &b.high()}) {
      low = lesser(low, rounded_product(*x, *y, ARF_RND_FLOOR));
      high = greater(high, rounded_product(*x, *y, ARF_RND_CEIL));
    }
  }
  return {low, high};
}

Range operator/(const Range& a, const Range& b) {
  return b.sign() == 0 ? Range::whole_line() : a * reciprocal_range(b);
}

Range intersection(const Range& a, const Range& b) {
  return {greater(a.low(), b.low()), lesser(a.high(), b.high())};
}

Range operate(Op op, const Range& a, const Range& b) {
  const Ball infinity = Range::infinity();
  const auto rising = [&](const Ball& first, const Ball& least, const Ball& most) {
    return increasing([&](const Ball& x) { return Operations<Ball>::apply(op, x, x); }, a, first,
                      least, most);
  };
  const auto truth = [](bool always, bool ever) { return Range(always ? 1 : 0, ever ? 1 : 0); };
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a + -b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::power: return power_range(a, b);
    case Op::negate: return -a;
    case Op::greater: return truth(is_below(b.high(), a.low()), is_below(b.low(), a.high()));
    case Op::greater_equal: return 1 + -operate(Op::greater, b, a);
    case Op::equal: return operate(Op::greater_equal, a, b) * operate(Op::greater_equal, b, a);
    case Op::min: return {lesser(a.low(), b.low()), lesser(a.high(), b.high())};
    case Op::max: return {greater(a.low(), b.low()), greater(a.high(), b.high())};
    case Op::abs: return {greater(0, greater(a.low(), -a.high())), greater(-a.low(), a.high())};
    case Op::sign: return {sign_of_point(a.low()), sign_of_point(a.high())};
    case Op::floor:
    case Op::round: return rising(-infinity, -infinity, infinity);
    case Op::exp:
    case Op::softplus: return rising(-infinity, 0, infinity);
    case Op::log: return rising(0, -infinity, infinity);
    case Op::log1p: return rising(-1, -infinity, infinity);
    case Op::sqrt: return rising(0, 0, infinity);
    case Op::sin: return wave_range(op, a, 0.5);
    case Op::cos: return wave_range(op, a, 0);
    case Op::atan:
      return rising(-infinity, Ball::pi(Range::precision) / -2, Ball::pi(Range::precision) / 2);
    case Op::tanh:
    case Op::erf: return rising(-infinity, -1, 1);
    case Op::sigmoid:
    case Op::normal_cdf: return rising(-infinity, 0, 1);
    default: return Range::whole_line();
  }
}

}  // namespace gegen::calculus
