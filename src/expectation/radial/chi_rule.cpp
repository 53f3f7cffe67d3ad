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
  // All nodes take each step together, so that none waits for the last result.
  std::vector<Real> x(guesses.begin(), guesses.end());
  std::vector<Real> squares;
  for (long right_bits = 40; right_bits < 2 * numeric::bits_of<Real>(); right_bits *= 2) {
    std::vector<Real> previous(n, Real(0));
    std::vector<Real> current(n, Real(1));
    squares.assign(n, Real(0));
    for (int k = 0; k < n; ++k) {
      const Real inverse = 1 / beta[k + 1];
      for (int i = 0; i < n; ++i) {
        squares[i] += current[i] * current[i];
        previous[i] = std::exchange(
            current[i], ((x[i] - alpha[k]) * current[i] - beta[k] * previous[i]) * inverse);
      }
    }
    // At a zero, p_n′ = Σ p_k²/(β_n p_(n−1)), by Christoffel and Darboux.
    for (int i = 0; i < n; ++i) x[i] -= current[i] * beta[n] * previous[i] / squares[i];
  }
  RadialNodes<Real> rule;
  for (int i = 0; i < n; ++i) {
    rule.radius.push_back(sqrt(2 * (half + sqrt(half) * x[i])));
    rule.mass.push_back(1 / squares[i]);
  }
  return rule;
}

template RadialNodes<double> chi_rule(std::int64_t, int);
template RadialNodes<numeric::Triple> chi_rule(std::int64_t, int);
template RadialNodes<numeric::Wide> chi_rule(std::int64_t, int);

}  // namespace gegen::expectation
