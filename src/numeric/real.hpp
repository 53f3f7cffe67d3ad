#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include "numeric/ball.hpp"
#include "numeric/triple.hpp"
#include "numeric/wide.hpp"

/// The number types of the estimating path: double, then Triple, then Wide at any precision.
namespace gegen::numeric {

/// Sets this thread's precision of Triple while it lives. Where two of its three parts are enough,
/// the kernels of numeric/batch.hpp leave out the third, and take a third of the time.
class TriplePrecision {
 public:
  static constexpr long two_part_bits = 101;

  explicit TriplePrecision(long bits) { has_two_parts_ = bits <= two_part_bits; }
  TriplePrecision(const TriplePrecision&) = delete;
  TriplePrecision& operator=(const TriplePrecision&) = delete;
  ~TriplePrecision() { has_two_parts_ = previous_; }

  [[nodiscard]] static bool has_two_parts() { return has_two_parts_; }

 private:
  static inline thread_local bool has_two_parts_ = false;
  bool previous_ = has_two_parts_;
};

template <class Real>
inline constexpr bool is_double = std::is_same_v<Real, double>;

template <class Real>
inline constexpr bool is_wide = std::is_same_v<Real, Wide>;

template <class Real>
[[nodiscard]] long bits_of() {
  if constexpr (is_double<Real>) {
    return std::numeric_limits<double>::digits;
  } else if constexpr (!is_wide<Real>) {
    return TriplePrecision::has_two_parts() ? TriplePrecision::two_part_bits : Triple::bits;
  } else {
    return WidePrecision::bits();
  }
}

template <class Real>
[[nodiscard]] Real epsilon() {
  using std::ldexp;
  return ldexp(Real(1), static_cast<int>(1 - bits_of<Real>()));
}

/// The nanoseconds that an arithmetic operation takes at this precision, for a Budget.
[[nodiscard]] inline double operation_cost(long bits) {
  return 60 + std::pow(static_cast<double>(bits) / 32, 1.7);
}
template <class Real>
[[nodiscard]] double operation_cost() {
  return is_double<Real> ? 2 : is_wide<Real> ? 1.5 * operation_cost(bits_of<Real>()) : 40;
}
/// The same within the kernels of numeric/batch.hpp.
template <class Real>
[[nodiscard]] double batch_cost() {
  if (is_wide<Real>) return operation_cost(bits_of<Real>());
  return is_double<Real> ? 0.3 : TriplePrecision::has_two_parts() ? 4 : 10;
}

/// The midpoint, rounded.
template <class Real>
[[nodiscard]] Real to_real(const Ball& ball) {
  if constexpr (is_double<Real>) {
    return ball.to_double();
  } else if constexpr (!is_wide<Real>) {
    Ball rest(ball.midpoint(), 2 * Triple::bits);
    const double high = rest.to_double();
    if (!std::isfinite(high)) return high;
    const double middle = (rest -= high).to_double();
    return {high, middle, (rest -= middle).to_double()};
  } else {
    // FLINT aborts on an exponent that MPFR cannot hold.
    constexpr slong range = 1L << 28;
    const arf_struct* midpoint = arb_midref(ball.get());
    if (arf_cmpabs_2exp_si(midpoint, range) > 0 || arf_cmpabs_2exp_si(midpoint, -range) < 0)
      return Wide(ball.to_double());
    Wide number;
    arf_get_mpfr(number.get(), midpoint, MPFR_RNDN);
    return number;
  }
}

[[nodiscard]] inline Ball to_ball(double number, long precision) { return {number, precision}; }
[[nodiscard]] inline Ball to_ball(const Triple& number, long precision) {
  return {(Ball(number.high, 2 * Triple::bits) + number.middle + number.low).midpoint(), precision};
}
[[nodiscard]] inline Ball to_ball(const Wide& number, long precision) {
  Ball ball(0, precision);
  arf_set_mpfr(arb_midref(ball.get()), number.get());
  return ball;
}

}  // namespace gegen::numeric
