#include "numeric/polynomial.hpp"

namespace gegen::numeric {
namespace {

/// Owns a polynomial's numerator.
struct Numerator {
  explicit Numerator(const Polynomial& polynomial) {
    fmpz_poly_init(value);
    fmpq_poly_get_numerator(value, polynomial.get());
  }
  Numerator(const Numerator&) = delete;
  Numerator& operator=(const Numerator&) = delete;
  ~Numerator() { fmpz_poly_clear(value); }

  fmpz_poly_t value;
};

Integer to_integer(const fmpz* number) {
  Integer result;
  fmpz_get_mpz(result.get_mpz_t(), number);
  return result;
}

}  // namespace

Polynomial::Polynomial(const std::vector<Rational>& coefficients) : Polynomial() {
  fmpq_t coefficient;
  fmpq_init(coefficient);
  for (auto k = std::ssize(coefficients); k-- > 0;) {
    fmpq_set_mpq(coefficient, coefficients[k].get_mpq_t());
    fmpq_poly_set_coeff_fmpq(value_, k, coefficient);
  }
  fmpq_clear(coefficient);
}

Rational Polynomial::operator[](int k) const {
  if (k > degree()) return 0;
  return fraction(to_integer(fmpq_poly_numref(value_) + k), to_integer(fmpq_poly_denref(value_)));
}

Rational Polynomial::operator()(const Rational& x) const {
  Rational value = 0;
  for (int k = degree(); k >= 0; --k) value = value * x + (*this)[k];
  return value;
}

std::vector<std::pair<Polynomial, int>> Polynomial::factors() const {
  if (degree() < 1) return {};
  fmpz_poly_factor_t factored;
  fmpz_poly_factor_init(factored);
  fmpz_poly_factor(factored, Numerator(*this).value);
  std::vector<std::pair<Polynomial, int>> result(factored->num);
  for (slong i = 0; i < factored->num; ++i) {
    fmpq_poly_set_fmpz_poly(result[i].first.value_, factored->p + i);
    result[i].second = static_cast<int>(factored->exp[i]);
  }
  fmpz_poly_factor_clear(factored);
  return result;
}

std::vector<Ball> Polynomial::real_roots(long precision) const {
  if (degree() == 1) return {Ball(Rational(-(*this)[0] / (*this)[1]), precision)};
  std::vector<Ball> roots;
  for (const auto& [factor, multiplicity] : factors()) {
    acb_ptr all = _acb_vec_init(factor.degree());
    arb_fmpz_poly_complex_roots(all, Numerator(factor).value, 0, precision);
    for (int i = 0; i < factor.degree(); ++i)
      if (acb_is_real(all + i) != 0)
        arb_set(roots.emplace_back(0, precision).get(), acb_realref(all + i));
    _acb_vec_clear(all, factor.degree());
  }
  return roots;
}

Polynomial operator+(const Polynomial& a, const Polynomial& b) {
  Polynomial sum;
  fmpq_poly_add(sum.value_, a.value_, b.value_);
  return sum;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  Polynomial product;
  fmpq_poly_mul(product.value_, a.value_, b.value_);
  return product;
}

std::vector<Integer> hermite_coefficients(int k) {
  std::vector<Integer> coefficients(k + 1);
  coefficients[k] = 1;
  for (int j = k; j >= 2; j -= 2)
    coefficients[j - 2] = -coefficients[j] * j * (j - 1) / (k - j + 2);
  return coefficients;
}

}  // namespace gegen::numeric
