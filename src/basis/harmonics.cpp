#include "basis/harmonics.hpp"

#include "core/control.hpp"

namespace gegen::basis {
namespace {

Radical factorial(int n) { return Rational(numeric::factorial(n)); }
Radical power_of_two(int n) { return numeric::pow(Rational(2), n); }
Radical alternating(int n) { return n % 2 == 0 ? 1 : -1; }

/// (d + first)(d + first + step)…, with `count` factors.
Radical rising(int first, int step, int count) {
  Radical product = 1;
  for (int j = 0; j < count; ++j) product = std::move(product) * Radical::d_plus(first + j * step);
  return product;
}

bool occurs(int k, int l) { return l <= k && (k - l) % 2 == 0; }

/// Of Q_l.
Radical leading_coefficient(int l) {
  Radical square = 1;
  for (int k = 0; k < l; ++k) square = square / recurrence_square(k);
  return sqrt(square);
}

}  // namespace

Radical harmonic_dimension(int l) {
  if (l == 0) return 1;
  return rising(-1, 1, l - 1) * Radical::d_plus(2 * l - 2) / factorial(l);
}

Integer harmonic_dimension(std::int64_t d, int l) {
  return numeric::binomial(Integer(d) + l - 1, l) - numeric::binomial(Integer(d) + l - 3, l - 2);
}

Radical recurrence_square(int k) {
  if (k == 0) return 1 / Radical::d_plus(0);
  return (k + 1) * Radical::d_plus(k - 2) / rising(2 * k - 2, 2, 2);
}

std::vector<Radical> gegenbauer_coefficients(int l) {
  std::vector<Radical> coefficients{leading_coefficient(l)};
  for (int j = 1, power = l; 2 * j <= l; ++j, power -= 2) {
    checkpoint();
    coefficients.push_back(coefficients.back() * (-power * (power - 1)) /
                           (2 * j * Radical::d_plus(2 * l - 2 - 2 * j)));
  }
  return coefficients;
}

// The coefficient of r^(l+2j) is (−1)^(i+j) k! √n / (2^i (i−j)! j! d(d+2)…(d+2l+2j−2)), k = l + 2i.
std::vector<Radical> hermite_coefficients(int k, int l) {
  if (!occurs(k, l)) return {};
  const int i = (k - l) / 2;
  std::vector<Radical> coefficients{alternating(i) * factorial(k) * sqrt(harmonic_dimension(l)) /
                                    (power_of_two(i) * factorial(i) * rising(0, 2, l))};
  for (int j = 0; j < i; ++j) {
    checkpoint();
    coefficients.push_back(coefficients.back() * (j - i) /
                           ((j + 1) * Radical::d_plus(2 * (l + j))));
  }
  return coefficients;
}

Radical hermite_norm2(int k, int l) {
  if (!occurs(k, l)) return 0;
  const int i = (k - l) / 2;
  return factorial(k) * factorial(k) * harmonic_dimension(l) /
         (power_of_two(i) * factorial(i) * rising(0, 2, l + i));
}

Radical hermite_mean(int k, int l) {
  if (!occurs(k, l)) return 0;
  const int i = (k - l) / 2;
  // E R^l = 2^(l/2) Γ((d+l)/2)/Γ(d/2).
  Radical mean = rising(l % 2, 2, l / 2);
  if (l % 2 != 0) mean = mean * sqrt(Radical(2)) * Radical::gamma_ratio();
  for (int j = 0; j < i; ++j) mean = mean * numeric::fraction(-l - 2 * j, 2 * (j + 1));
  return mean * factorial(k) * sqrt(harmonic_dimension(l)) / rising(0, 2, l + i);
}

// H_l(z) is κ times the traceless part of z^⊗l, where κ leads Q_l. So ⟨H_l(z), z^⊗l⟩ = √n gives
// ‖H_l‖² = κ√n, and the projector on traceless tensors has trace n.
TensorMoments tensor_moments(int l) {
  const Radical kappa = leading_coefficient(l);
  const Radical root = sqrt(harmonic_dimension(l));
  return {1 / root, kappa * root, kappa / root};
}

}  // namespace gegen::basis
