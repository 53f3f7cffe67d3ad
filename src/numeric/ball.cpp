#include "numeric/ball.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/crew.hpp"
#include "gegen/errors.hpp"

namespace gegen::numeric {
namespace {

/// FLINT and MPFR keep constants and spare integers for each thread. This frees those of both.
const AtEndOfThreads flint_caches(flint_cleanup);

using Unary = void (*)(arb_ptr, arb_srcptr, slong);
using Binary = void (*)(arb_ptr, arb_srcptr, arb_srcptr, slong);

Ball apply(Unary function, const Ball& x) {
  Ball result(0, x.precision());
  function(result.get(), x.get(), x.precision());
  return result;
}

Ball apply(Binary function, const Ball& a, const Ball& b) {
  Ball result(0, std::max(a.precision(), b.precision()));
  function(result.get(), a.get(), b.get(), result.precision());
  return result;
}

/// The integer part of a point, in decimal.
std::string whole_digits(const Ball& point) {
  fmpz_t whole;
  fmpz_init(whole);
  arf_get_fmpz(whole, arb_midref(point.get()), ARF_RND_DOWN);
  Integer number;
  fmpz_get_mpz(number.get_mpz_t(), whole);
  fmpz_clear(whole);
  return number.get_str();
}

}  // namespace

Ball::Ball(const Integer& number, long precision) : Ball(0, precision) {
  arf_set_mpz(arb_midref(value_), number.get_mpz_t());
}

Ball::Ball(const Rational& number, long precision) : Ball(Integer(number.get_num()), precision) {
  if (number.get_den() != 1) *this /= Ball(Integer(number.get_den()), precision);
}

Ball Ball::pi(long precision) {
  Ball result(0, precision);
  arb_const_pi(result.value_, precision);
  return result;
}

Ball Ball::whole_line() {
  Ball result;
  arb_zero_pm_inf(result.value_);
  return result;
}

Ball Ball::midpoint() const {
  Ball result(0, precision_);
  arb_get_mid_arb(result.value_, value_);
  return result;
}

Ball Ball::radius() const {
  Ball result(0, precision_);
  arb_get_rad_arb(result.value_, value_);
  return result;
}

Ball Ball::lower() const {
  Ball result(0, precision_);
  arb_get_lbound_arf(arb_midref(result.value_), value_, precision_);
  return result;
}

Ball Ball::upper() const { return -(-*this).lower(); }

double Ball::log2_magnitude() const {
  if (is_zero()) return -std::numeric_limits<double>::infinity();
  if (!is_finite()) return std::numeric_limits<double>::infinity();
  Ball bound;
  mag_struct* size = arb_radref(bound.value_);
  arb_get_mag(size, value_);
  return fmpz_get_d(MAG_EXPREF(size)) + std::log2(static_cast<double>(MAG_MAN(size))) - MAG_BITS;
}

Ball& Ball::widen(const Ball& error) {
  arb_add_error(value_, error.value_);
  return *this;
}

Ball& Ball::operator+=(const Ball& other) {
  precision_ = std::max(precision_, other.precision_);
  arb_add(value_, value_, other.value_, precision_);
  return *this;
}

Ball& Ball::operator-=(const Ball& other) {
  precision_ = std::max(precision_, other.precision_);
  arb_sub(value_, value_, other.value_, precision_);
  return *this;
}
Ball& Ball::operator*=(const Ball& other) {
  precision_ = std::max(precision_, other.precision_);
  arb_mul(value_, value_, other.value_, precision_);
  return *this;
}
Ball& Ball::operator/=(const Ball& other) { return *this = *this / other; }

Ball& Ball::add_product(const Ball& a, const Ball& b) {
  precision_ = std::max({precision_, a.precision_, b.precision_});
  arb_addmul(value_, a.value_, b.value_, precision_);
  return *this;
}

Ball operator+(const Ball& a, const Ball& b) { return apply(arb_add, a, b); }
Ball operator-(const Ball& a, const Ball& b) { return apply(arb_sub, a, b); }
Ball operator*(const Ball& a, const Ball& b) { return apply(arb_mul, a, b); }
Ball operator/(const Ball& a, const Ball& b) { return apply(arb_div, a, b); }

Ball operator-(const Ball& a) {
  Ball result = a;
  arb_neg(result.get(), result.get());
  return result;
}

bool operator<(const Ball& a, const Ball& b) { return arb_lt(a.get(), b.get()) != 0; }
bool operator>(const Ball& a, const Ball& b) { return b < a; }

Ball abs(const Ball& x) {
  Ball result = x;
  arb_abs(result.get(), result.get());
  if (x.is_finite()) arb_nonnegative_part(result.get(), result.get());
  return result;
}

Ball square(const Ball& x) {
  Ball result = x * x;
  if (result.is_finite()) arb_nonnegative_part(result.get(), result.get());
  return result;
}

Ball sqrt(const Ball& x) { return apply(arb_sqrt, x); }
Ball exp(const Ball& x) { return apply(arb_exp, x); }
Ball log(const Ball& x) { return apply(arb_log, x); }
Ball log1p(const Ball& x) { return apply(arb_log1p, x); }
Ball sin(const Ball& x) { return apply(arb_sin, x); }
Ball cos(const Ball& x) { return apply(arb_cos, x); }
Ball tanh(const Ball& x) { return apply(arb_tanh, x); }
Ball atan(const Ball& x) { return apply(arb_atan, x); }
Ball erf(const Ball& x) { return apply(arb_hypgeom_erf, x); }
Ball erfc(const Ball& x) { return apply(arb_hypgeom_erfc, x); }
Ball lgamma(const Ball& x) { return apply(arb_lgamma, x); }
Ball pow(const Ball& base, const Ball& exponent) { return apply(arb_pow, base, exponent); }
Ball min(const Ball& a, const Ball& b) { return apply(arb_min, a, b); }
Ball max(const Ball& a, const Ball& b) { return apply(arb_max, a, b); }
Ball hull(const Ball& a, const Ball& b) { return apply(arb_union, a, b); }

Ball pow(const Ball& base, long exponent) {
  Ball result(0, base.precision());
  arb_pow_ui(result.get(), base.get(), static_cast<ulong>(std::abs(exponent)), base.precision());
  return exponent < 0 ? 1 / result : result;
}

Ball ldexp(const Ball& x, long exponent) {
  Ball result = x;
  arb_mul_2exp_si(result.get(), result.get(), exponent);
  return result;
}

Ball intersection(const Ball& a, const Ball& b) {
  if (!a.is_finite()) return b;
  if (!b.is_finite()) return a;
  Ball result(a, std::max(a.precision(), b.precision()));
  arb_intersection(result.get(), a.get(), b.get(), result.precision());
  return result;
}

Ball plus_or_minus(const Ball& x) { return Ball(0, x.precision()).widen(x); }

bool has_digits(const Ball& ball, int digits) {
  if (ball.contains_zero()) return ball.is_zero();
  Ball scratch;
  mag_struct* share = arb_radref(scratch.get());
  arf_get_mag_lower(share, arb_midref(ball.get()));
  mag_div(share, arb_radref(ball.get()), share);
  return scratch.log2_magnitude() * std::log10(2.0) < std::log10(0.45) - digits;
}

long bits_for(int digits) { return static_cast<long>(digits * std::log2(10.0)) + 32; }

Value to_value(const Ball& ball, Grade grade, int digits) {
  if (ball.is_zero()) return Value::rounded("0", "0", grade, digits);
  const double size = ball.log2_magnitude() * std::log10(2.0);
  if (!(std::abs(size) < 1e15))
    throw NotReached("a result is undefined, or too large or small to write");
  // Scaled to a whole number with guard digits, whose truncation joins the radius.
  constexpr int guard = 15;
  const long exponent = static_cast<long>(size) - digits - guard;
  const long precision = bits_for(digits + guard) + 64;
  const Ball scale = pow(Ball(10, precision), std::abs(exponent));
  const Ball scaled = exponent < 0 ? Ball(ball, precision) * scale : Ball(ball, precision) / scale;
  const bool whole = arb_is_int(scaled.get()) != 0;
  const std::string suffix = "e" + std::to_string(exponent);
  return Value::rounded(whole_digits(scaled.midpoint()) + suffix,
                        whole ? "0" : whole_digits((scaled.radius() + 2).upper()) + suffix, grade,
                        digits);
}

std::string range_words(const Ball& ball) {
  const double unit = std::pow(10.0, std::floor(std::log10(ball.radius().to_double())) - 1);
  return fmt::format("between {:.6g} and {:.6g}",
                     std::floor(ball.lower().to_double() / unit) * unit,
                     std::ceil(ball.upper().to_double() / unit) * unit);
}

Ball to_ball(const Value& value, long precision) {
  const auto read = [&](const std::string& text) {
    Ball number(0, precision);
    arb_set_str(number.get(), text.c_str(), precision);
    return number;
  };
  return read(value.decimal()).widen(read(value.error()));
}

}  // namespace gegen::numeric
