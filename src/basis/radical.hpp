#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "gegen/result.hpp"
#include "numeric/polynomial.hpp"

namespace gegen::basis {

using numeric::Ball;
using numeric::Integer;
using numeric::Rational;

/// A factored function of the dimension d ≥ 2:
///
///   q √s × Π p_i(d)^(e_i/2) × (Γ((d+1)/2)/Γ(d/2))^(0 or 1),
///
/// with q and s rational and each p_i irreducible. A p_i under a root is positive.
class Radical {
 public:
  Radical(Rational number = 0) : factor_(std::move(number)) {}
  Radical(int number) : factor_(number) {}
  explicit Radical(const numeric::Polynomial& polynomial);

  [[nodiscard]] static Radical d_plus(int offset);
  [[nodiscard]] static Radical gamma_ratio();
  /// The terms must be rational multiples of each other, as functions of d.
  [[nodiscard]] static Radical sum(const std::vector<Radical>& terms);

  friend Radical operator*(Radical a, const Radical& b);
  /// The divisor has no Gamma ratio and is not zero.
  friend Radical operator/(const Radical& a, Radical b);
  /// Of a positive rational function.
  friend Radical sqrt(Radical x);

  /// At one d. The result is free of d, except for a Gamma ratio.
  [[nodiscard]] Radical at(const Integer& d) const;
  [[nodiscard]] Ball enclosure(const Integer& d, long precision) const;
  /// Graded exact.
  [[nodiscard]] Value value(const Integer& d, int digits) const;
  [[nodiscard]] std::optional<Rational> rational() const;

  /// c d^p, to which it is asymptotic.
  [[nodiscard]] Radical leading_term() const;
  /// The text is in the model language, with gamma() where needed.
  [[nodiscard]] Formula formula(const std::optional<Integer>& d = std::nullopt) const;

 private:
  void multiply(const numeric::Polynomial& polynomial, int half_powers);
  void multiply_by_root(const Rational& square);

  Rational factor_;
  Integer radicand_ = 1;
  std::vector<std::pair<numeric::Polynomial, int>> powers_;
  bool gamma_ = false;
};

}  // namespace gegen::basis
