#include "numeric/series.hpp"

#include <algorithm>

namespace gegen::numeric {

Series::Series(const Series& a, const Series& b)
    : length_(std::max(a.length_, b.length_)), precision_(std::max(a.precision_, b.precision_)) {
  arb_poly_init(value_);
}

void Series::swap(Series& other) noexcept {
  arb_poly_swap(value_, other.value_);
  std::swap(length_, other.length_);
  std::swap(precision_, other.precision_);
}

Ball Series::operator[](long k) const {
  Ball coefficient(0, precision_);
  arb_poly_get_coeff_arb(coefficient.get(), value_, k);
  return coefficient;
}

Series Series::with_constant(const Ball& constant) const {
  Series result = *this;
  arb_poly_set_coeff_arb(result.value_, 0, constant.get());
  return result;
}

Series Series::apply(Unary function) const {
  Series result(*this, *this);
  function(result.value_, value_, length_, precision_);
  return result;
}

Series Series::derivative() const {
  Series result(*this, *this);
  arb_poly_derivative(result.value_, value_, precision_);
  return result;
}

Series Series::integral(const Ball& constant) const {
  Series result(*this, *this);
  arb_poly_integral(result.value_, value_, precision_);
  arb_poly_truncate(result.value_, length_);
  return result.with_constant(constant);
}

Series operator+(const Series& a, const Series& b) {
  Series result(a, b);
  arb_poly_add(result.value_, a.value_, b.value_, result.precision_);
  return result;
}

Series operator-(const Series& a, const Series& b) {
  Series result(a, b);
  arb_poly_sub(result.value_, a.value_, b.value_, result.precision_);
  return result;
}

Series operator*(const Series& a, const Series& b) {
  Series result(a, b);
  arb_poly_mullow(result.value_, a.value_, b.value_, result.length_, result.precision_);
  return result;
}

Series operator/(const Series& a, const Series& b) {
  Series result(a, b);
  arb_poly_div_series(result.value_, a.value_, b.value_, result.length_, result.precision_);
  return result;
}

}  // namespace gegen::numeric
