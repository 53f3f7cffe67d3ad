#pragma once

#include <utility>
#include <vector>

#include "numeric/ball.hpp"
#include "numeric/rational.hpp"

namespace gegen::numeric {

/// A polynomial in one variable over the rationals.
class Polynomial {
 public:
  Polynomial() { fmpq_poly_init(value_); }
  /// The constant term comes first.
  explicit Polynomial(const std::vector<Rational>& coefficients);
  Polynomial(const Polynomial& other) : Polynomial() { fmpq_poly_set(value_, other.value_); }
  Polynomial(Polynomial&& other) noexcept : Polynomial() { fmpq_poly_swap(value_, other.value_); }
  Polynomial& operator=(Polynomial other) noexcept {
    fmpq_poly_swap(value_, other.value_);
    return *this;
  }
  ~Polynomial() { fmpq_poly_clear(value_); }

  [[nodiscard]] const fmpq_poly_struct* get() const { return value_; }
  /// −1 for zero.
  [[nodiscard]] int degree() const { return static_cast<int>(fmpq_poly_degree(value_)); }
  [[nodiscard]] Rational operator[](int k) const;
  [[nodiscard]] Rational operator()(const Rational& x) const;

  /// The irreducible factors with their multiplicities. Each has coprime whole coefficients and a
  /// positive leading one.
  [[nodiscard]] std::vector<std::pair<Polynomial, int>> factors() const;
  /// Disjoint enclosures of the distinct real roots, in no particular order.
  [[nodiscard]] std::vector<Ball> real_roots(long precision) const;

  friend Polynomial operator+(const Polynomial& a, const Polynomial& b);
  friend Polynomial operator*(const Polynomial& a, const Polynomial& b);
  friend bool operator==(const Polynomial& a, const Polynomial& b) {
    return fmpq_poly_equal(a.value_, b.value_) != 0;
  }

 private:
  fmpq_poly_t value_;
};

/// The coefficients of He_k, the constant term first.
[[nodiscard]] std::vector<Integer> hermite_coefficients(int k);

}  // namespace gegen::numeric
