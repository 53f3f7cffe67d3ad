#include "numeric/wide.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gegen::numeric {
namespace {

using Operand = Wide::Operand;
using MpfrUnary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using MpfrBinary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

thread_local long wide_digits = 20;

/// The bits that hold these digits, and two more as guards. 301/1000 is just below log10(2).
mpfr_prec_t thread_precision() { return wide_digits * 1000 / 301 + 2; }

/// Raising the precision is exact.
void raise_precision(Wide& x, mpfr_prec_t precision) {
  if (mpfr_get_prec(x.get()) < precision) mpfr_prec_round(x.get(), precision, MPFR_RNDN);
}

Wide& update(MpfrBinary function, Wide& a, const Operand& b) {
  raise_precision(a, std::max(thread_precision(), mpfr_get_prec(b.get())));
  function(a.get(), a.get(), b.get(), MPFR_RNDN);
  return a;
}

Wide into(Wide& result, MpfrBinary function, const Operand& a, const Operand& b) {
  raise_precision(result,
                  std::max({thread_precision(), mpfr_get_prec(a.get()), mpfr_get_prec(b.get())}));
  function(result.get(), a.get(), b.get(), MPFR_RNDN);
  return std::move(result);
}

Wide result_of(MpfrBinary function, const Operand& a, const Operand& b) {
  if (a.temporary() != nullptr) return into(*a.temporary(), function, a, b);
  if (b.temporary() != nullptr) return into(*b.temporary(), function, a, b);
  Wide result;
  return into(result, function, a, b);
}

Wide result_of(MpfrUnary function, Wide& x) {
  raise_precision(x, thread_precision());
  function(x.get(), x.get(), MPFR_RNDN);
  return std::move(x);
}

}  // namespace

WidePrecision::WidePrecision(long bits)
    : previous_digits_(std::exchange(wide_digits, std::lround(std::ceil(bits * std::log10(2.0))))) {
}
WidePrecision::~WidePrecision() { wide_digits = previous_digits_; }
long WidePrecision::bits() { return static_cast<long>(wide_digits * std::log2(10.0)); }

Wide::Operand::Operand(double number) { mpfr_set_d(hold(), number, MPFR_RNDN); }

mpfr_ptr Wide::Operand::hold() {
  mpfr_custom_init_set(held_, MPFR_ZERO_KIND, 0, held_bits, limbs_.data());
  value_ = held_;
  return held_;
}

Wide::Wide() {
  mpfr_init2(value_, thread_precision());
  mpfr_set_zero(value_, 1);
}
Wide::Wide(double number) : Wide() { mpfr_set_d(value_, number, MPFR_RNDN); }
Wide::Wide(long double number) : Wide() { mpfr_set_ld(value_, number, MPFR_RNDN); }
Wide::Wide(const Operand& number, int /*tag*/) : Wide() {
  mpfr_set(value_, number.get(), MPFR_RNDN);
}
Wide::Wide(const Wide& other) {
  mpfr_init2(value_, mpfr_get_prec(other.value_));
  mpfr_set(value_, other.value_, MPFR_RNDN);
}
Wide::Wide(Wide&& other) noexcept : value_{*other.value_} { other.value_->_mpfr_d = nullptr; }

Wide& Wide::operator=(const Wide& other) {
  if (this == &other) return *this;
  if (value_->_mpfr_d == nullptr || mpfr_get_prec(value_) != mpfr_get_prec(other.value_))
    return *this = Wide(other);
  mpfr_set(value_, other.value_, MPFR_RNDN);
  return *this;
}
Wide& Wide::operator=(Wide&& other) noexcept {
  std::swap(*value_, *other.value_);
  return *this;
}
Wide::~Wide() {
  if (value_->_mpfr_d != nullptr) mpfr_clear(value_);
}

Wide::operator double() const { return mpfr_get_d(value_, MPFR_RNDN); }
Wide::operator long double() const { return mpfr_get_ld(value_, MPFR_RNDN); }

Wide& Wide::operator+=(const Operand& other) { return update(mpfr_add, *this, other); }
Wide& Wide::operator-=(const Operand& other) { return update(mpfr_sub, *this, other); }
Wide& Wide::operator*=(const Operand& other) { return update(mpfr_mul, *this, other); }
Wide& Wide::operator/=(const Operand& other) { return update(mpfr_div, *this, other); }

Wide operator+(const Operand& a, const Operand& b) { return result_of(mpfr_add, a, b); }
Wide operator-(const Operand& a, const Operand& b) { return result_of(mpfr_sub, a, b); }
Wide operator*(const Operand& a, const Operand& b) { return result_of(mpfr_mul, a, b); }
Wide operator/(const Operand& a, const Operand& b) { return result_of(mpfr_div, a, b); }
Wide operator-(Wide x) { return result_of(mpfr_neg, x); }

std::partial_ordering operator<=>(const Operand& a, const Operand& b) {
  if (mpfr_unordered_p(a.get(), b.get()) != 0) return std::partial_ordering::unordered;
  return mpfr_cmp(a.get(), b.get()) <=> 0;
}
bool operator==(const Operand& a, const Operand& b) { return mpfr_equal_p(a.get(), b.get()) != 0; }

bool isfinite(const Wide& x) { return mpfr_number_p(x.get()) != 0; }
bool isnan(const Wide& x) { return mpfr_nan_p(x.get()) != 0; }
Wide abs(Wide x) { return result_of(mpfr_abs, x); }
Wide ldexp(Wide x, int exponent) {
  mpfr_mul_2si(x.get(), x.get(), exponent, MPFR_RNDN);
  return x;
}
Wide round(Wide x) { return result_of(mpfr_rint_round, x); }
Wide floor(Wide x) { return result_of(mpfr_rint_floor, x); }
Wide ceil(Wide x) { return result_of(mpfr_rint_ceil, x); }
Wide sqrt(Wide x) { return result_of(mpfr_sqrt, x); }
Wide pow(const Wide& base, const Operand& exponent) { return result_of(mpfr_pow, base, exponent); }
Wide hypot(const Wide& a, const Wide& b) { return result_of(mpfr_hypot, a, b); }
Wide exp(Wide x) { return result_of(mpfr_exp, x); }
Wide expm1(Wide x) { return result_of(mpfr_expm1, x); }
Wide log(Wide x) { return result_of(mpfr_log, x); }
Wide log1p(Wide x) { return result_of(mpfr_log1p, x); }
Wide sin(Wide x) { return result_of(mpfr_sin, x); }
Wide cos(Wide x) { return result_of(mpfr_cos, x); }
Wide acos(Wide x) { return result_of(mpfr_acos, x); }
Wide tanh(Wide x) { return result_of(mpfr_tanh, x); }
Wide atan(Wide x) { return result_of(mpfr_atan, x); }
Wide atan2(const Wide& y, const Wide& x) { return result_of(mpfr_atan2, y, x); }
Wide erf(Wide x) { return result_of(mpfr_erf, x); }
Wide erfc(Wide x) { return result_of(mpfr_erfc, x); }
Wide lgamma(Wide x) {
  return result_of(
      [](mpfr_ptr result, mpfr_srcptr argument, mpfr_rnd_t rounding) {
        int sign = 0;
        return mpfr_lgamma(result, &sign, argument, rounding);
      },
      x);
}

}  // namespace gegen::numeric
