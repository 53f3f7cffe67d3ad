#include <utility>

#include "expectation/radial/radial_law.hpp"
#include "numeric/dense.hpp"

namespace gegen::expectation {

// In x = (r² − d)/√(2d) the orthonormal Laguerre polynomials obey
// x p_k = β_(k+1) p_(k+1) + α_k p_k + β_k p_(k−1), with α_k = 2k/√(d/2), β_k² = k(1 + (k−1)/(d/2)).
// The nodes are the Jacobi matrix's eigenvalues, polished by Newton; the masses are 1/Σ p_k².
template <class Real>
RadialNodes<Real> chi_rule(std::int64_t d, int n) {
  using std::sqrt;
  const Real half = Real(d) / 2;
  std::vector<Real> alpha;
  std::vector<Real> beta;
  std::vector<double> diagonal(n);
  std::vector<double> beside(n - 1);
  for (int k = 0; k <= n; ++k) {
    alpha.push_back(2 * k / sqrt(half));
    beta.push_back(sqrt(k * (1 + (k - 1) / half)));
    if (k < n) diagonal[k] = static_cast<double>(alpha[k]);
    if (k > 0 && k < n) beside[k - 1] = static_cast<double>(beta[k]);
  }
  const std::vector<double> guesses = numeric::tridiagonal_eigenvalues(diagonal, beside);
  RadialNodes<Real> rule;
  for (int i = 0; i < n; ++i) {
    Real x = guesses[i];
    Real squares;
    for (long right_bits = 40; right_bits < 2 * numeric::bits_of<Real>(); right_bits *= 2) {
      Real previous = 0;
      Real current = 1;
      squares = 0;
      for (int k = 0; k < n; ++k) {
        squares += current * current;
        previous =
            std::exchange(current, ((x - alpha[k]) * current - beta[k] * previous) / beta[k + 1]);
      }
      // At a zero, p_n′ = Σ p_k²/(β_n p_(n−1)), by Christoffel and Darboux.
      x -= current * beta[n] * previous / squares;
    }
    rule.radius.push_back(sqrt(2 * (half + sqrt(half) * x)));
    rule.mass.push_back(1 / squares);
  }
  return rule;
}

template RadialNodes<double> chi_rule(std::int64_t, int);
template RadialNodes<numeric::Triple> chi_rule(std::int64_t, int);
template RadialNodes<numeric::Wide> chi_rule(std::int64_t, int);

}  // namespace gegen::expectation
