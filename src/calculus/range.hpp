#pragma once

#include <optional>

#include "calculus/operations.hpp"

namespace gegen::calculus {

/// An interval by its two ends, which may be infinite. Unlike a ball, whose radius has 30 bits, a
/// wide one keeps its ends sharp: 1 + sin(x) is never negative.
class Range {
 public:
  /// Well beyond the square of a double's, as the value at a turn is wanted to a double's last bit.
  static constexpr long precision = 192;

  Range(int whole = 0) : Range(Ball(whole)) {}
  explicit Range(const Ball& enclosure) : Range(enclosure, enclosure) {}
  /// From the lowest point of one ball to the highest of the other.
  Range(const Ball& low, const Ball& high);

  [[nodiscard]] static Ball infinity();
  [[nodiscard]] static Range whole_line() { return {-infinity(), infinity()}; }

  [[nodiscard]] const Ball& low() const { return low_; }
  [[nodiscard]] const Ball& high() const { return high_; }
  [[nodiscard]] Ball ball() const { return is_finite() ? hull(low_, high_) : Ball::whole_line(); }
  [[nodiscard]] bool is_finite() const { return low_.is_finite() && high_.is_finite(); }
  /// −1, 0 or 1, if every point has that sign.
  [[nodiscard]] std::optional<int> sign() const;

 private:
  Ball low_;
  Ball high_;
};

/// These three are for points, which may be infinite.
[[nodiscard]] bool is_below(const Ball& a, const Ball& b);
[[nodiscard]] Ball lesser(const Ball& a, const Ball& b);
[[nodiscard]] Ball greater(const Ball& a, const Ball& b);

/// Points at which an operation is undefined are left out, and 0 times anything is 0.
[[nodiscard]] Range operator+(const Range& a, const Range& b);
[[nodiscard]] Range operator-(const Range& a);
[[nodiscard]] Range operator*(const Range& a, const Range& b);
[[nodiscard]] Range operator/(const Range& a, const Range& b);
/// Any operation but the polynomials. A function of one argument ignores b.
[[nodiscard]] Range operate(Op op, const Range& a, const Range& b = 0);

[[nodiscard]] Range intersection(const Range& a, const Range& b);

}  // namespace gegen::calculus
