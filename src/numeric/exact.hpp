#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "numeric/ball.hpp"
#include "numeric/polynomial.hpp"
#include "numeric/rational.hpp"

namespace gegen::numeric {

/// An exact complex number, over Calcium. A question about one may have no answer.
/// It belongs to the thread that made it.
class Exact {
 public:
  Exact(int whole = 0);
  Exact(const Rational& number);

  [[nodiscard]] static Exact pi();
  [[nodiscard]] static Exact i();
  /// The distinct real roots of an irreducible polynomial.
  [[nodiscard]] static std::vector<Exact> real_roots(const Polynomial& irreducible);

  /// True only if that is proved.
  [[nodiscard]] bool is_zero() const;
  /// Whether it is zero as it stands, without any reasoning.
  [[nodiscard]] bool is_plain_zero() const;
  /// −1, 0 or 1, if it is real and its sign is proved.
  [[nodiscard]] std::optional<int> sign() const;
  [[nodiscard]] std::optional<Rational> rational() const;
  /// An enclosure of the real part; not finite if the number is undefined.
  [[nodiscard]] Ball real(long precision) const;
  /// As Calcium holds it: "Where(Div(a_1, 2), Def(a_1, Sqrt(2)))".
  [[nodiscard]] std::string expression() const;

  friend Exact operator+(const Exact& a, const Exact& b);
  friend Exact operator-(const Exact& a, const Exact& b);
  friend Exact operator*(const Exact& a, const Exact& b);
  friend Exact operator/(const Exact& a, const Exact& b);
  friend Exact operator-(const Exact& a) { return 0 - a; }
  friend Exact pow(const Exact& base, const Exact& exponent);
  friend Exact conjugate(const Exact& x);
  friend Exact sqrt(const Exact& x);
  friend Exact exp(const Exact& x);
  friend Exact log(const Exact& x);
  friend Exact atan(const Exact& x);
  friend Exact erf(const Exact& x);

 private:
  struct Number;
  template <class Function, class... Operands>
  static Exact computed(Function function, const Operands&... operands);

  std::shared_ptr<Number> number_;  ///< Never changed once it is set.
};

/// −1, 0 or 1 for a real number. Throws NotReached if neither a proof nor a ball decides it.
[[nodiscard]] int decided_sign(const Exact& x);

/// The nanoseconds of an arithmetic operation on it, for a Budget.
[[nodiscard]] double exact_cost(const Exact& x);

}  // namespace gegen::numeric
