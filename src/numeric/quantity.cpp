#include "numeric/quantity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace gegen {

Quantity::Quantity(Sampled number)
    : Quantity(numeric::Ball(number.mean).widen(4 * number.standard_error), Grade::sampled) {}

Quantity::Quantity(numeric::Ball ball, const Quantity& a, const Quantity& b)
    : Quantity(std::move(ball), std::max({a.grade_, b.grade_, Grade::certified})) {
  for (const Quantity* operand : {&a, &b}) {
    if (operand->ball_.is_finite()) continue;
    ball_ = numeric::Ball::whole_line();
    reason_ = operand->reason_;
  }
}

Quantity Quantity::missing(std::string reason) { return Quantity().with_reason(std::move(reason)); }

Quantity Quantity::zero(std::string rule) {
  return Quantity(Enclosure{0}).with_reason(std::move(rule));
}

Quantity Quantity::exactly(Enclosure number, std::string form) {
  Quantity quantity(std::move(number.ball), Grade::exact);
  quantity.exact_ = std::move(form);
  return quantity;
}

Quantity Quantity::with_reason(std::string reason) const {
  Quantity copy = *this;
  copy.reason_ = std::move(reason);
  return copy;
}

Quantity Quantity::as_estimate(const numeric::Ball& more_error) const {
  return Quantity(numeric::Ball(ball_).widen(more_error), std::max(grade_, Grade::estimated))
      .with_reason(reason_);
}

Quantity Quantity::map(const std::function<numeric::Ball(const numeric::Ball&)>& f) const {
  return {f(ball_), *this, *this};
}

Quantity operator+(const Quantity& a, const Quantity& b) { return {a.ball_ + b.ball_, a, b}; }
Quantity operator-(const Quantity& a, const Quantity& b) { return {a.ball_ - b.ball_, a, b}; }
Quantity operator*(const Quantity& a, const Quantity& b) { return {a.ball_ * b.ball_, a, b}; }
Quantity operator/(const Quantity& a, const Quantity& b) { return {a.ball_ / b.ball_, a, b}; }
Quantity max(const Quantity& a, const Quantity& b) { return {max(a.ball_, b.ball_), a, b}; }

std::optional<Value> Quantity::value(int digits) const {
  if (!ball_.is_finite()) return std::nullopt;
  if (is_proved_zero()) return Value::proved_zero(reason_);
  if (grade_ == Grade::sampled)
    return Value::sampled(ball_.to_double(), ball_.radius().to_double() / 4).with_reason(reason_);
  // The exponent of a smaller number, such as the chance of g > 1e11, does not fit a Value.
  constexpr double least_log2 = -3e15;
  if (!ball_.is_zero() && ball_.log2_magnitude() < least_log2)
    return Value::rounded("0", "1e-100000000000000", grade_, digits)
        .with_reason("too small to write");
  const Value value = to_value(ball_, grade_, digits);
  if (grade_ == Grade::exact) return value.with_exact(exact_);
  if (ball_.is_zero())
    return value.with_reason(reason_.empty() ? "computed as exactly 0" : reason_);
  if (!ball_.contains_zero()) return value.with_reason(reason_);
  const double zero_digits = std::floor(-ball_.log2_magnitude() * std::log10(2.0));
  return value.with_reason(
      zero_digits < 1 ? "not resolved" : fmt::format("zero to {} digits, not proved", zero_digits));
}

}  // namespace gegen
