#pragma once

#include <cmath>
#include <compare>
#include <concepts>
#include <cstdint>

namespace gegen::numeric {

/// An unevaluated sum of three doubles: about 150 bits, with the range of double. It needs no
/// memory and its arithmetic has no branches, so loops over it vectorise.
/// Whatever overflows becomes NaN.
struct Triple {
  static constexpr long bits = 152;

  Triple(double number = 0) : high(number) {}
  template <std::integral Whole>
  Triple(Whole number)
      : high(static_cast<double>(number)),
        middle(static_cast<double>(static_cast<std::int64_t>(number) -
                                   static_cast<std::int64_t>(high))) {}
  Triple(double first, double second, double third) : high(first), middle(second), low(third) {}

  explicit operator double() const { return high; }

  double high;
  double middle = 0;
  double low = 0;
};

// These are not inline, which would make templates over Triple slow to compile. A loop that must
// vectorise takes their bodies from numeric/triple_parts.hpp.
Triple operator+(const Triple& a, const Triple& b);
Triple operator-(const Triple& a, const Triple& b);
Triple operator*(const Triple& a, const Triple& b);
Triple operator/(const Triple& a, const Triple& b);
std::partial_ordering operator<=>(const Triple& a, const Triple& b);

[[gnu::always_inline]] inline Triple operator-(const Triple& a) {
  return {-a.high, -a.middle, -a.low};
}
inline Triple& operator+=(Triple& a, const Triple& b) { return a = a + b; }
inline Triple& operator-=(Triple& a, const Triple& b) { return a = a - b; }
inline Triple& operator*=(Triple& a, const Triple& b) { return a = a * b; }
inline Triple& operator/=(Triple& a, const Triple& b) { return a = a / b; }

inline bool operator==(const Triple& a, const Triple& b) { return std::is_eq(a <=> b); }

inline Triple abs(const Triple& x) { return x.high < 0 ? -x : x; }
inline bool isfinite(const Triple& x) { return std::isfinite(x.high); }
inline bool isnan(const Triple& x) { return std::isnan(x.high); }
inline Triple ldexp(const Triple& x, int exponent) {
  return {std::ldexp(x.high, exponent), std::ldexp(x.middle, exponent),
          std::ldexp(x.low, exponent)};
}
/// For numbers below 2^52.
inline Triple round(const Triple& x) { return std::round(x.high); }

Triple sqrt(const Triple& x);
Triple pow(const Triple& base, long exponent);
Triple pow(const Triple& base, const Triple& exponent);
Triple exp(const Triple& x);
Triple expm1(const Triple& x);
Triple log(const Triple& x);
Triple log1p(const Triple& x);
Triple sin(const Triple& x);
Triple cos(const Triple& x);
Triple acos(const Triple& x);
Triple tanh(const Triple& x);
Triple atan(const Triple& x);
Triple erf(const Triple& x);
Triple erfc(const Triple& x);
Triple lgamma(const Triple& x);

}  // namespace gegen::numeric
