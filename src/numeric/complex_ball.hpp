#pragma once

#include <algorithm>

#include "numeric/ball.hpp"

namespace gegen::numeric {

/// A rectangle in the complex plane, with a working precision as for Ball.
class ComplexBall {
 public:
  ComplexBall() { acb_init(value_); }
  ComplexBall(const Ball& real, const Ball& imaginary = {}) : precision_(real.precision()) {
    acb_init(value_);
    acb_set_arb_arb(value_, real.get(), imaginary.get());
  }
  ComplexBall(const ComplexBall& other) : precision_(other.precision_) {
    acb_init(value_);
    acb_set(value_, other.value_);
  }
  ComplexBall(ComplexBall&& other) noexcept : precision_(other.precision_) {
    acb_init(value_);
    acb_swap(value_, other.value_);
  }
  ComplexBall& operator=(ComplexBall other) noexcept {
    acb_swap(value_, other.value_);
    precision_ = other.precision_;
    return *this;
  }
  ~ComplexBall() { acb_clear(value_); }

  /// Stands for "not known to be analytic here".
  [[nodiscard]] static ComplexBall unknown() { return {Ball::whole_line(), Ball::whole_line()}; }

  [[nodiscard]] acb_ptr get() { return value_; }
  [[nodiscard]] acb_srcptr get() const { return value_; }
  [[nodiscard]] long precision() const { return precision_; }
  [[nodiscard]] bool is_finite() const { return acb_is_finite(value_) != 0; }
  [[nodiscard]] Ball real() const { return part(acb_realref(value_)); }
  [[nodiscard]] Ball imaginary() const { return part(acb_imagref(value_)); }
  [[nodiscard]] Ball modulus() const {
    Ball result(0, precision_);
    acb_abs(result.get(), value_, precision_);
    return result;
  }

  [[nodiscard]] ComplexBall apply(void (*function)(acb_ptr, acb_srcptr, slong)) const {
    ComplexBall result = *this;
    function(result.value_, value_, precision_);
    return result;
  }
  [[nodiscard]] ComplexBall apply(void (*function)(acb_ptr, acb_srcptr, acb_srcptr, slong),
                                  const ComplexBall& other) const {
    ComplexBall result;
    result.precision_ = std::max(precision_, other.precision_);
    function(result.value_, value_, other.value_, result.precision_);
    return result;
  }

  friend ComplexBall operator+(const ComplexBall& a, const ComplexBall& b) {
    return a.apply(acb_add, b);
  }
  friend ComplexBall operator-(const ComplexBall& a, const ComplexBall& b) {
    return a.apply(acb_sub, b);
  }
  friend ComplexBall operator*(const ComplexBall& a, const ComplexBall& b) {
    return a.apply(acb_mul, b);
  }
  friend ComplexBall operator/(const ComplexBall& a, const ComplexBall& b) {
    return a.apply(acb_div, b);
  }

 private:
  [[nodiscard]] Ball part(arb_srcptr source) const {
    Ball result(0, precision_);
    arb_set(result.get(), source);
    return result;
  }

  acb_t value_;
  long precision_ = 64;
};

}  // namespace gegen::numeric
