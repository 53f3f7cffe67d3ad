#include "calculus/tail.hpp"

#include <algorithm>
#include <cmath>

namespace gegen::calculus {
namespace {

double down(const Ball& x) { return arf_get_d(arb_midref(x.lower().get()), ARF_RND_FLOOR); }
double up(const Ball& x) { return -down(-x); }

Ball up_to(const Ball& x) { return hull(Ball(0), x); }
Ball rate_of(const Tail& f) { return hull(Ball(f.least_rate), f.most_rate); }
bool is_power_law(const Tail& f) { return f.least_rate == 0 && f.most_rate == 0; }
const Tail unknown{.factor = Ball::whole_line()};

/// A power that a double cannot hold is rounded up, and x^(rest) lies in [0, 1].
Tail tail(const Ball& factor, const Ball& power, const Ball& least, const Ball& most,
          double start) {
  const Tail f{down(power) == up(power) ? factor : up_to(factor), up(power), down(least), up(most),
               start};
  return std::isfinite(f.power + f.least_rate + f.most_rate) ? f : unknown;
}

/// The same function as c x^power, with this power if it falls that fast. Its rate is not positive.
Tail as_power_law(const Tail& f, double power) {
  const Ball excess = Ball(f.power) - power;
  const Ball fall = square(Ball(f.start)) * f.most_rate;
  if (is_power_law(f) && f.power >= power) return f;
  // x^excess exp(a x²) decreases from the start on if excess + 2 a start² ≤ 0.
  if (up(excess + 2 * fall) > 0) return {up_to(f.factor), f.power, 0, 0, f.start};
  const Ball largest = f.start == 0 ? Ball(1) : pow(Ball(f.start), excess) * exp(fall);
  return {up_to(f.factor * largest), power, 0, 0, f.start};
}

/// The same function with power 0, as x^p = exp(x² p log x / x²) and log x / x² decreases.
Tail without_power(const Tail& f) {
  if (f.power == 0) return f;
  const Ball shift = log(Ball(f.start)) / square(Ball(f.start)) * f.power;
  return tail(f.factor, 0, min(shift, 0) + f.least_rate, max(shift, 0) + f.most_rate, f.start);
}

/// All the values that it takes.
Ball range_of(const Tail& f) {
  const Tail bounded = f.most_rate > 0 ? unknown : as_power_law(f, 0);
  return bounded.power == 0 ? bounded.factor : Ball::whole_line();
}

Tail scaled(Tail f, const Ball& factor) {
  f.factor *= factor;
  return f;
}

Tail exponential(const Tail& u) {
  if (const Ball range = range_of(u); range.is_finite()) return {.factor = exp(range)};
  const Tail law = u.most_rate > 0 ? unknown : as_power_law(u, 2);
  if (is_power_law(u) && u.power <= 2) {
    const Ball largest = u.factor * pow(Ball(u.start), Ball(u.power) - 2);
    return u.power == 2 ? tail(1, 0, largest, largest, u.start)
                        : tail(1, 0, min(largest.lower(), 0), max(largest.upper(), 0), u.start);
  }
  if (law.power == 2 && law.factor.is_finite()) return tail(1, 0, law.factor, law.factor, u.start);
  if (!u.factor.is_negative()) return unknown;
  const double rate = u.least_rate >= 0 && u.power >= 2 ? up(u.factor) : 0;
  return {up_to(1), 0, rate, rate, u.start};
}

/// log f = log c + p log x + a x², where log x ≤ 8 x^(1/8)/e < 3 x^(1/8).
Tail logarithm(const Tail& f) {
  const Tail constant{.factor = log(f.factor)};
  const Tail slow = f.power == 0 ? Tail() : Tail{up_to(Ball(f.power) * 3), 0.125, 0, 0, f.start};
  return constant + slow + (is_power_law(f) ? Tail() : Tail{rate_of(f), 2, 0, 0, f.start});
}

Tail raised(const Tail& f, const Ball& factor, const Ball& exponent) {
  const Ball a = exponent * f.least_rate;
  const Ball b = exponent * f.most_rate;
  return tail(factor, exponent * f.power, min(a.lower(), b.lower()), max(a.upper(), b.upper()),
              f.start);
}

}  // namespace

Tail operator+(const Tail& a, const Tail& b) {
  if (a.factor.is_zero()) return b;
  if (b.factor.is_zero()) return a;
  if (!a.factor.is_finite() || !b.factor.is_finite()) return unknown;
  const double start = std::max(a.start, b.start);
  if (a.most_rate <= 0 && b.most_rate <= 0 && (is_power_law(a) || is_power_law(b))) {
    const auto at = [&](Tail f, double power) {
      f.start = start;
      return as_power_law(f, power);
    };
    double power = is_power_law(a) ? a.power : b.power;
    power = std::max(at(a, power).power, at(b, power).power);
    return {at(a, power).factor + at(b, power).factor, power, 0, 0, start};
  }
  // Both lie between multiples of the exponentials with the least and the greatest rate.
  const Tail u = without_power(a);
  const Tail v = without_power(b);
  const bool one_sign = (u.factor * v.factor).is_positive();
  return {one_sign ? u.factor + v.factor : up_to(u.factor) + up_to(v.factor), 0,
          std::min(u.least_rate, v.least_rate), std::max(u.most_rate, v.most_rate), start};
}

Tail operator-(const Tail& a, const Tail& b) { return a + scaled(b, -1); }

Tail operator*(const Tail& a, const Tail& b) {
  return tail(a.factor * b.factor, Ball(a.power) + b.power, Ball(a.least_rate) + b.least_rate,
              Ball(a.most_rate) + b.most_rate, std::max(a.start, b.start));
}

Tail operator/(const Tail& a, const Tail& b) { return a * raised(b, 1 / b.factor, -1); }

template <>
Tail Operations<Tail>::constant(const Ball& value) {
  return {.factor = Ball(value, 64)};
}

template <>
Tail Operations<Tail>::power(const Tail& base, long exponent) {
  return raised(base, Operations<Ball>::power(base.factor, exponent), exponent);
}

template <>
Tail Operations<Tail>::apply(Op op, const Tail& a, const Tail& b) {
  const auto on_balls = [&](const Ball& x, const Ball& y) {
    return Operations<Ball>::apply(op, x, y);
  };
  const auto either = [&](const Tail& f) { return scaled(f, up_to(1)); };
  switch (op) {
    case Op::sign: return {.factor = on_balls(a.factor, 0)};
    case Op::greater:
    case Op::greater_equal:
    case Op::equal: return {.factor = on_balls((a - b).factor, 0)};
    case Op::abs: return {abs(a.factor), a.power, a.least_rate, a.most_rate, a.start};
    case Op::floor: return a + Tail{.factor = up_to(-1)};
    case Op::round: return a + Tail{.factor = plus_or_minus(Ball(0.5))};
    case Op::sqrt: return raised(a, on_balls(a.factor, 0), 0.5);
    case Op::exp: return exponential(a);
    case Op::log: return logarithm(a);
    case Op::log1p: return logarithm(a + Tail{.factor = 1});
    case Op::softplus: return either(a) + Tail{.factor = up_to(1)};
    case Op::power:
      if (b.power == 0 && is_power_law(b)) return raised(a, on_balls(a.factor, b.factor), b.factor);
      return exponential(b * logarithm(a));
    case Op::min:
    case Op::max: {
      const Ball gap = (a - b).factor;
      if (!gap.contains_zero()) return gap.is_positive() == (op == Op::max) ? a : b;
      const Ball range = on_balls(range_of(a), range_of(b));
      return range.is_finite() ? Tail{.factor = range} : either(a) + either(b);
    }
    default: return {.factor = on_balls(range_of(a), 0)};
  }
}

Tail tail_of(const Program& program, int side, double start) {
  return Evaluator<Tail>(program)(Tail{side, 1, 0, 0, start});
}

Ball gaussian_tail_bound(const Tail& f, double start, int degree) {
  // For h = x^p exp(−b x²), −(log h)′ = 2 b x − p/x is at least its bound at the start.
  const Ball x(start);
  const Ball p = Ball(f.power) + degree;
  const Ball b = 0.5 - Ball(f.most_rate);
  const Ball decay = 2 * b * x - max(p, 0) / x;
  if (!b.is_positive() || !decay.is_positive()) return Ball::whole_line();
  return (abs(f.factor) * pow(x, p) * exp(-b * x * x) / decay).upper();
}

}  // namespace gegen::calculus
