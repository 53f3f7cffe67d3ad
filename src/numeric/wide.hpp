#pragma once

#include <mpfr.h>

#include <array>
#include <compare>
#include <concepts>

namespace gegen::numeric {

/// A floating-point number of any precision, over MPFR, rounded to nearest. A new number has the
/// thread's precision (WidePrecision), a copy has that of its source, and a result has the largest
/// among the thread's and its operands'. Once moved from, it can only be assigned or destroyed.
/// Nothing is inline, so that templates over it compile quickly.
class Wide {
 public:
  class Operand;

  Wide();
  Wide(double number);
  explicit Wide(long double number);
  template <std::integral Whole>
  Wide(Whole number);
  Wide(const Wide& other);
  Wide(Wide&& other) noexcept;
  Wide& operator=(const Wide& other);
  Wide& operator=(Wide&& other) noexcept;
  ~Wide();

  explicit operator double() const;
  explicit operator long double() const;

  Wide& operator+=(const Operand& other);
  Wide& operator-=(const Operand& other);
  Wide& operator*=(const Operand& other);
  Wide& operator/=(const Operand& other);

  [[nodiscard]] mpfr_ptr get() { return value_; }
  [[nodiscard]] mpfr_srcptr get() const { return value_; }

 private:
  explicit Wide(const Operand& number, int /*tag*/);

  mpfr_t value_;
};

/// An argument of an operation: a Wide, or a double or whole number held exactly and without
/// allocation. A temporary Wide gives its memory to the result.
class Wide::Operand {
 public:
  Operand(const Wide& number) : value_(number.get()) {}
  Operand(Wide&& number) : value_(number.get()), temporary_(&number) {}
  Operand(double number);
  template <std::integral Whole>
  Operand(Whole number) {
    if constexpr (std::signed_integral<Whole>) {
      mpfr_set_si(hold(), number, MPFR_RNDN);
    } else {
      mpfr_set_ui(hold(), number, MPFR_RNDN);
    }
  }
  Operand(const Operand&) = delete;
  Operand& operator=(const Operand&) = delete;

  [[nodiscard]] mpfr_srcptr get() const { return value_; }
  /// The Wide that may be overwritten, or nullptr.
  [[nodiscard]] Wide* temporary() const { return temporary_; }

 private:
  static constexpr int held_bits = 64;

  mpfr_ptr hold();

  mpfr_srcptr value_;
  Wide* temporary_ = nullptr;
  mpfr_t held_;
  std::array<mp_limb_t, held_bits / GMP_NUMB_BITS> limbs_;
};

template <std::integral Whole>
Wide::Wide(Whole number) : Wide(Operand(number), 0) {}

/// Sets this thread's precision of Wide while it lives.
class WidePrecision {
 public:
  explicit WidePrecision(long bits);
  WidePrecision(const WidePrecision&) = delete;
  WidePrecision& operator=(const WidePrecision&) = delete;
  ~WidePrecision();

  /// The bits that can be relied on: those asked for, rounded up to whole decimal digits.
  [[nodiscard]] static long bits();

 private:
  long previous_digits_;
};

Wide operator+(const Wide::Operand& a, const Wide::Operand& b);
Wide operator-(const Wide::Operand& a, const Wide::Operand& b);
Wide operator*(const Wide::Operand& a, const Wide::Operand& b);
Wide operator/(const Wide::Operand& a, const Wide::Operand& b);
Wide operator-(Wide x);
std::partial_ordering operator<=>(const Wide::Operand& a, const Wide::Operand& b);
bool operator==(const Wide::Operand& a, const Wide::Operand& b);

bool isfinite(const Wide& x);
bool isnan(const Wide& x);
Wide abs(Wide x);
inline Wide fabs(const Wide& x) { return abs(x); }
Wide ldexp(Wide x, int exponent);
/// Halves go away from zero.
Wide round(Wide x);
Wide floor(Wide x);
Wide ceil(Wide x);
Wide sqrt(Wide x);
Wide pow(const Wide& base, const Wide::Operand& exponent);
Wide hypot(const Wide& a, const Wide& b);
Wide exp(Wide x);
Wide expm1(Wide x);
Wide log(Wide x);
Wide log1p(Wide x);
Wide sin(Wide x);
Wide cos(Wide x);
Wide acos(Wide x);
Wide tanh(Wide x);
Wide atan(Wide x);
Wide atan2(const Wide& y, const Wide& x);
Wide erf(Wide x);
Wide erfc(Wide x);
/// log |Γ(x)|
Wide lgamma(Wide x);

}  // namespace gegen::numeric
