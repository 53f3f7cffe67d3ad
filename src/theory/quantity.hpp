#pragma once

#include <optional>
#include <string>

#include "numeric/ball.hpp"

namespace gegen::theory {

/// A number with its error, and how far to trust that.
struct Quantity {
  numeric::Ball ball = numeric::Ball::whole_line();  ///< Not finite if it was not reached.
  Grade grade = Grade::estimated;
  std::string reason = {};  ///< The rule behind a zero.
  std::string exact = {};   ///< A closed form, if the grade is exact.

  [[nodiscard]] static Quantity zero(std::string reason) {
    return {0, Grade::certified, std::move(reason)};
  }
  [[nodiscard]] bool is_proved_zero() const { return ball.is_zero() && grade <= Grade::certified; }
  /// The ball holds four standard errors either side.
  [[nodiscard]] static Quantity sampled(double mean, double standard_error) {
    return {numeric::Ball(mean).widen(4 * standard_error), Grade::sampled};
  }
  /// Nothing if it was not reached.
  [[nodiscard]] std::optional<Value> value(int digits) const;
};

}  // namespace gegen::theory
