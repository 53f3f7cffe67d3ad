#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "calculus/coefficient.hpp"

namespace gegen::calculus {

/// Thrown where a sign or an order of growth cannot be decided.
struct Undecided {};

/// An order of growth as x → ∞: exp(Σ c_j b_j), where each b_j tends to ∞ and outgrows the next.
/// A b_j is an iterated logarithm or a scale itself, so x² is exp(2 log x), and exp(−x²/2) and
/// exp(exp x) are scales too. With no parts it is 1. These are the monomials of transseries.
struct Scale {
  struct Part {
    Coefficient factor;
    int logarithms = 0;                      ///< 1 for b = log x, 2 for log log x, …
    std::shared_ptr<const Scale> base = {};  ///< b, if there are no logarithms.
  };
  std::vector<Part> parts;

  /// x for 0, log x for 1, log log x for 2, …
  [[nodiscard]] static Scale iterated_log(int logarithms);
  [[nodiscard]] static Scale power_of_x(const Coefficient& power);
};

[[nodiscard]] Scale base_of(const Scale::Part& part);
/// The part factor × base, for a base that tends to ∞.
[[nodiscard]] Scale::Part part_of(const Coefficient& factor, const Scale& base);

/// 1 if a outgrows b, −1 if b outgrows a, and 0 if they are the same. These throw Undecided.
[[nodiscard]] int compare(const Scale& a, const Scale& b);
[[nodiscard]] Scale operator*(const Scale& a, const Scale& b);
[[nodiscard]] Scale operator/(const Scale& a, const Scale& b);
[[nodiscard]] Scale pow(Scale scale, const Coefficient& exponent);

/// Where a statement holds: for x ≥ start, which is at least `first_start`; or, without a start,
/// for all x from some point on.
class HalfLine {
 public:
  /// Beyond e^e, where log log log x is positive.
  static constexpr int first_start = 16;

  HalfLine() = default;
  explicit HalfLine(Ball start) : start_(std::move(start)) {}

  [[nodiscard]] bool has_start() const { return start_.has_value(); }
  /// The values of a scale. Throws Undecided.
  [[nodiscard]] Range range(const Scale& scale) const;
  /// The values of the part's b. Throws Undecided unless they are positive.
  [[nodiscard]] Range range_of_base(const Scale::Part& part) const;

 private:
  [[nodiscard]] Range ratio(const Scale::Part& slower, const Scale::Part& faster) const;

  std::optional<Ball> start_;
};

}  // namespace gegen::calculus
