#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "calculus/range.hpp"
#include "numeric/exact.hpp"

namespace gegen::calculus {

/// A number in a range. One that is built from exact constants remembers how, and a result that
/// its range cannot tell from 0 is tested exactly, so 0.1·5 − 1/2 and √2² − 2 are 0. One that is
/// made from a range may stand for a function with values in it.
class Coefficient {
 public:
  Coefficient(int whole = 0) : Coefficient(numeric::Rational(whole)) {}
  explicit Coefficient(const numeric::Rational& number);
  explicit Coefficient(const numeric::Exact& number);
  explicit Coefficient(const Range& range);

  [[nodiscard]] const Range& range() const;
  [[nodiscard]] const std::optional<numeric::Rational>& rational() const;
  [[nodiscard]] bool is_exact() const;
  [[nodiscard]] bool is_zero() const { return rational() && *rational() == 0; }
  /// −1, 0 or 1, if that is proved.
  [[nodiscard]] std::optional<int> sign() const;

  /// The sign of a − b.
  friend std::optional<int> compare(const Coefficient& a, const Coefficient& b);
  friend Coefficient operate(Op op, const Coefficient& a, const Coefficient& b);

 private:
  struct Node;
  [[nodiscard]] const numeric::Exact& exact() const;

  std::shared_ptr<Node> node_;
};

/// Any operation but the polynomials. A function of one argument ignores b.
[[nodiscard]] Coefficient operate(Op op, const Coefficient& a, const Coefficient& b = 0);
[[nodiscard]] Coefficient operator+(const Coefficient& a, const Coefficient& b);
[[nodiscard]] Coefficient operator-(const Coefficient& a, const Coefficient& b);
[[nodiscard]] Coefficient operator*(const Coefficient& a, const Coefficient& b);
[[nodiscard]] Coefficient operator/(const Coefficient& a, const Coefficient& b);

/// One of the language's polynomials is `factor` times p_order, where p_0 = 1, p_1 = x and
/// p_(k+1) = x p_k − steps[k−1] p_(k−1).
struct Recurrence {
  std::vector<Coefficient> steps;
  Coefficient factor;
};
[[nodiscard]] Recurrence recurrence_of(const syntax::Expression& polynomial, const Coefficient& d);

/// A leaf is an index, or a symbol other than pi and e.
using Leaves = std::function<Coefficient(const syntax::Expression& leaf)>;
[[nodiscard]] Coefficient evaluate(const syntax::Expr& f, const Leaves& leaves);

/// Holds the values of a function of g alone, wherever in the range it is defined.
[[nodiscard]] Range range_over(const syntax::Expr& f, const Range& g);

}  // namespace gegen::calculus
