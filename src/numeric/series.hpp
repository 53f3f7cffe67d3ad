#pragma once

#include "numeric/ball.hpp"

namespace gegen::numeric {

/// The first Taylor coefficients of a function, enclosed for every point of a ball.
class Series {
 public:
  using Unary = void (*)(arb_poly_t, const arb_poly_t, slong, slong);

  Series() { arb_poly_init(value_); }
  /// A constant. It has length 1, and an operation keeps the greater length of its operands.
  explicit Series(const Ball& constant) : precision_(constant.precision()) {
    arb_poly_init(value_);
    arb_poly_set_arb(value_, constant.get());
  }
  /// The variable itself, at x.
  Series(const Ball& x, long length) : Series(x) {
    length_ = length;
    if (length > 1) arb_poly_set_coeff_si(value_, 1, 1);
  }
  Series(const Series& other) : length_(other.length_), precision_(other.precision_) {
    arb_poly_init(value_);
    arb_poly_set(value_, other.value_);
  }
  Series(Series&& other) noexcept : Series() { swap(other); }
  Series& operator=(Series other) noexcept {
    swap(other);
    return *this;
  }
  ~Series() { arb_poly_clear(value_); }

  [[nodiscard]] long length() const { return length_; }
  [[nodiscard]] long precision() const { return precision_; }
  [[nodiscard]] Ball operator[](long k) const;
  /// The same, with a tighter constant term.
  [[nodiscard]] Series with_constant(const Ball& constant) const;
  [[nodiscard]] Series apply(Unary function) const;
  [[nodiscard]] Series derivative() const;
  /// The antiderivative with this constant term, truncated to the same length.
  [[nodiscard]] Series integral(const Ball& constant) const;

  friend Series operator+(const Series& a, const Series& b);
  friend Series operator-(const Series& a, const Series& b);
  friend Series operator*(const Series& a, const Series& b);
  friend Series operator/(const Series& a, const Series& b);

 private:
  Series(const Series& a, const Series& b);
  void swap(Series& other) noexcept;

  arb_poly_t value_;
  long length_ = 1;
  long precision_ = 64;
};

}  // namespace gegen::numeric
