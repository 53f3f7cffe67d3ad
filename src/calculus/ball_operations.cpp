#include <stdexcept>

#include "calculus/operations.hpp"
#include "numeric/complex_ball.hpp"
#include "numeric/series.hpp"

namespace gegen::calculus {
namespace {

using numeric::ComplexBall;
using numeric::Series;

bool is_wide(const Ball& x) { return x.radius().log2_magnitude() > -12; }

/// A monotone function at the ends of a wide ball, which is far tighter than at its midpoint.
template <class Function>
Ball monotone(const Function& function, const Ball& x) {
  return is_wide(x) && x.is_finite() ? hull(function(x.lower()), function(x.upper())) : function(x);
}

/// The same for a function whose values lie between `least` and `most`.
template <class Function>
Ball bounded(const Function& function, const Ball& x, int least, int most) {
  const Ball value = monotone(function, x);
  return value.is_finite() ? value : hull(Ball(least, x.precision()), most);
}

/// It keeps the precision, at which a function of the sign is then taken.
Ball sign_of(const Ball& x) {
  if (x.is_zero()) return {0, x.precision()};
  const Ball one(1, x.precision());
  return x.is_positive() ? one : x.is_negative() ? -one : plus_or_minus(one);
}

/// The ends are rounded exactly, so a ball within one step gives a point.
Ball whole_of(Op op, const Ball& x) {
  if (!x.is_finite()) return x;
  const auto at = [&](Ball end) {
    arf_ptr point = arb_midref(end.get());
    if (op == Op::floor) {
      arf_floor(point, point);
    } else if (arf_is_int(point) == 0) {
      fmpz_t whole;
      fmpz_init(whole);
      arf_get_fmpz(whole, point, ARF_RND_NEAR);
      arf_set_fmpz(point, whole);
      fmpz_clear(whole);
    }
    return end;
  };
  if (x.radius().is_zero()) return at(x);
  const Ball low = at(x.lower());
  const Ball high = at(x.upper());
  return (high - low).is_zero() ? low : hull(low, high);
}

/// The model has been checked to be defined, so a base that straddles 0 is not negative.
Ball real_power(const Ball& base, const Ball& exponent) {
  if (base.is_finite() && base.contains_zero() && exponent.is_positive())
    return base.upper().is_positive() ? hull(Ball(0), pow(base.upper(), exponent)) : Ball(0);
  return monotone([&](const Ball& x) { return pow(x, exponent); }, base);
}

Series constant_series(int whole) { return Series(Ball(whole)); }

/// The logistic function, in the form that keeps its derivatives accurate where it saturates.
Series logistic(const Series& x) {
  const Series one = constant_series(1);
  if (x[0].midpoint().is_negative()) return one - one / (one + x.apply(arb_poly_exp_series));
  return one / (one + (constant_series(0) - x).apply(arb_poly_exp_series));
}

/// A function whose branch cut is the negative real axis.
ComplexBall off_the_cut(void (*function)(acb_ptr, acb_srcptr, slong), const ComplexBall& z) {
  const bool clear = z.real().is_positive() || !z.imaginary().contains_zero();
  return clear ? z.apply(function) : ComplexBall::unknown();
}

}  // namespace

template <>
Ball Operations<Ball>::constant(const Ball& value) {
  return value;
}

template <>
Ball Operations<Ball>::power(const Ball& base, long exponent) {
  const auto raise = [&](const Ball& x) { return pow(x, exponent); };
  if (exponent % 2 != 0 || !base.contains_zero() || !base.is_finite()) return monotone(raise, base);
  return hull(Ball(0), raise(abs(base).upper()));
}

template <>
Ball Operations<Ball>::apply(Op op, const Ball& a, const Ball& b) {
  switch (op) {
    case Op::power: return real_power(a, b);
    case Op::greater: return max(sign_of(a - b), 0);
    case Op::greater_equal: return 1 - max(sign_of(b - a), 0);
    case Op::equal: return 1 - abs(sign_of(a - b));
    case Op::min: return min(a, b);
    case Op::max: return max(a, b);
    case Op::abs: return abs(a);
    case Op::floor:
    case Op::round: return whole_of(op, a);
    case Op::sign: return sign_of(a);
    case Op::exp: return exp(a);
    case Op::log: return log(a);
    case Op::log1p: return log1p(a);
    case Op::sqrt: return a.contains_zero() ? real_power(a, 0.5) : sqrt(a);
    case Op::sin: return a.is_finite() ? sin(a) : plus_or_minus(Ball(1));
    case Op::cos: return a.is_finite() ? cos(a) : plus_or_minus(Ball(1));
    case Op::tanh: return bounded([](const Ball& x) { return tanh(x); }, a, -1, 1);
    case Op::atan: return bounded([](const Ball& x) { return atan(x); }, a, -2, 2);
    case Op::erf: return bounded([](const Ball& x) { return erf(x); }, a, -1, 1);
    case Op::sigmoid: return bounded([](const Ball& x) { return 1 / (1 + exp(-x)); }, a, 0, 1);
    case Op::softplus:
      return monotone([](const Ball& x) { return max(x, 0) + log1p(exp(-abs(x))); }, a);
    case Op::normal_cdf:
      return bounded(
          [](const Ball& x) { return ldexp(erfc(-x / sqrt(Ball(2, x.precision()))), -1); }, a, 0,
          1);
    default: throw std::logic_error("an operation has no enclosure");
  }
}

template <>
Series Operations<Series>::constant(const Ball& value) {
  return Series(value);
}

template <>
Series Operations<Series>::power(const Series& base, long exponent) {
  if (exponent == 1) return base;
  const Series half = power(base, exponent / 2);
  return (exponent % 2 == 0 ? half * half : half * half * base)
      .with_constant(Operations<Ball>::power(base[0], exponent));
}

template <>
Series Operations<Series>::apply(Op op, const Series& a, const Series& b) {
  const auto higher_terms = [&]() -> Series {
    const Series two = constant_series(2);
    switch (op) {
      case Op::power: return (b * a.apply(arb_poly_log_series)).apply(arb_poly_exp_series);
      case Op::exp: return a.apply(arb_poly_exp_series);
      case Op::log: return a.apply(arb_poly_log_series);
      case Op::log1p: return a.apply(arb_poly_log1p_series);
      case Op::sqrt: return a.apply(arb_poly_sqrt_series);
      case Op::sin: return a.apply(arb_poly_sin_series);
      case Op::cos: return a.apply(arb_poly_cos_series);
      case Op::tanh: return two * logistic(two * a);
      case Op::atan: return a.apply(arb_poly_atan_series);
      case Op::erf: return a.apply(arb_hypgeom_erf_series);
      case Op::sigmoid: return logistic(a);
      case Op::softplus: return (logistic(a) * a.derivative()).integral(0);
      case Op::normal_cdf:
        return (a / Series(sqrt(Ball(2, a.precision())))).apply(arb_hypgeom_erf_series) / two;
      default: throw std::logic_error("an operation has no Taylor series");
    }
  };
  return higher_terms().with_constant(Operations<Ball>::apply(op, a[0], b[0]));
}

template <>
ComplexBall Operations<ComplexBall>::constant(const Ball& value) {
  return value;
}

template <>
ComplexBall Operations<ComplexBall>::power(const ComplexBall& base, long exponent) {
  ComplexBall result = base;
  acb_pow_si(result.get(), base.get(), exponent, base.precision());
  return result;
}

template <>
ComplexBall Operations<ComplexBall>::apply(Op op, const ComplexBall& a, const ComplexBall& b) {
  if (!a.is_finite() || !b.is_finite()) return ComplexBall::unknown();
  const ComplexBall one = Ball(1);
  // Of two formulas that agree on the real line, the one whose exponential is small.
  const bool left = a.real().midpoint().is_negative();
  const auto small = [&](int factor) { return (a * Ball(left ? factor : -factor)).apply(acb_exp); };
  switch (op) {
    case Op::power: return (b * off_the_cut(acb_log, a)).apply(acb_exp);
    case Op::exp: return a.apply(acb_exp);
    case Op::log: return off_the_cut(acb_log, a);
    case Op::log1p: return off_the_cut(acb_log, one + a);
    case Op::sqrt: return off_the_cut(acb_sqrt, a);
    case Op::sin: return a.apply(acb_sin);
    case Op::cos: return a.apply(acb_cos);
    case Op::tanh: return (ComplexBall(2) / (one + small(2)) - one) * Ball(left ? -1 : 1);
    case Op::atan:
      return abs(a.imaginary()) < 1 || !a.real().contains_zero() ? a.apply(acb_atan)
                                                                 : ComplexBall::unknown();
    case Op::erf: return a.apply(acb_hypgeom_erf);
    case Op::sigmoid: return (left ? small(1) : one) / (one + small(1));
    case Op::softplus: return (left ? ComplexBall() : a) + off_the_cut(acb_log, one + small(1));
    case Op::normal_cdf:
      return (a / -sqrt(Ball(2, a.precision()))).apply(acb_hypgeom_erfc) / Ball(2);
    default: return ComplexBall::unknown();
  }
}

}  // namespace gegen::calculus
