#include "theory/quantity.hpp"

#include <fmt/core.h>

#include <cmath>

namespace gegen::theory {

std::optional<Value> Quantity::value(int digits) const {
  if (!ball.is_finite()) return std::nullopt;
  if (is_proved_zero()) return Value::proved_zero(reason);
  if (grade == Grade::sampled)
    return Value::sampled(ball.to_double(), ball.radius().to_double() / 4).with_reason(reason);
  const Value value = to_value(ball, grade, digits);
  if (grade == Grade::exact) return value.with_exact(exact);
  if (!ball.contains_zero()) return value.with_reason(reason);
  const double zero_digits = std::floor(-ball.log2_magnitude() * std::log10(2.0));
  return value.with_reason(
      zero_digits < 1 ? "not resolved" : fmt::format("zero to {} digits, not proved", zero_digits));
}

}  // namespace gegen::theory
