#include "sim/kernels/polynomials.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gegen::sim {
namespace {

/// b_l in t Q_l = b_(l+1) Q_(l+1) + b_l Q_(l-1). The general formula is 0/0 at l = 1, d = 2.
double gegenbauer_step(double l, double d) {
  if (l <= 1) return l / std::sqrt(d);
  return std::sqrt(l * (l + d - 3) / ((2 * l + d - 2) * (2 * l + d - 4)));
}

template <class StepSize>
std::vector<Term> orthonormal_terms(int degree, const Term& x, StepSize step) {
  std::vector<Term> terms{1.0};
  Term previous = 0.0;
  for (int l = 0; l < degree; ++l) {
    const Term current = terms.back();
    terms.push_back((x * current - step(l) * previous) * (1 / step(l + 1)));
    previous = current;
  }
  return terms;
}

}  // namespace

std::vector<Term> gegenbauer_terms(int degree, double d, const Term& t) {
  return orthonormal_terms(degree, t, [d](double l) { return gegenbauer_step(l, d); });
}

std::vector<Term> hermite_terms(int degree, const Term& x) {
  return orthonormal_terms(degree, x, [](double k) { return std::sqrt(k); });
}

std::vector<Term> hermite_in_harmonics(int k, double d, const Term& r) {
  // The Hermite recurrence, with the product by t taken in the Gegenbauer basis.
  const auto size = static_cast<std::size_t>(k) + 1;
  std::vector<Term> previous(size + 1);
  std::vector<Term> current(size + 1);
  current[0] = 1.0;
  for (int j = 0; j < k; ++j) {
    for (std::size_t l = 0; l < size; ++l) {
      const auto degree = static_cast<double>(l);
      const Term below = l == 0 ? Term(0) : gegenbauer_step(degree, d) * current[l - 1];
      const Term times_t = below + gegenbauer_step(degree + 1, d) * current[l + 1];
      previous[l] = (r * times_t - std::sqrt(j) * previous[l]) * (1 / std::sqrt(j + 1));
    }
    std::swap(previous, current);
  }
  current.pop_back();
  return current;
}

std::vector<double> smoothing_factors(int degree, double d, double lambda) {
  // The midpoint rule in the latitude of u, whose density cos^(d-2) is spent within 12/sqrt(d).
  constexpr int nodes = 2000;
  const double reach = std::min(std::numbers::pi / 2, 12 / std::sqrt(d));
  std::vector<double> factors(static_cast<std::size_t>(degree) + 1);
  for (int i = 0; i < nodes; ++i) {
    const double along = std::sin(reach * (2 * i + 1 - nodes) / nodes);
    const double density = std::exp((d - 2) / 2 * std::log1p(-along * along));
    const double cosine =
        (1 + lambda * along) / std::sqrt(1 + 2 * lambda * along + lambda * lambda);
    const std::vector<Term> values = gegenbauer_terms(degree, d, cosine);
    for (std::size_t l = 0; l < factors.size(); ++l) factors[l] += density * values[l].number();
  }
  const double mass = factors[0];
  const std::vector<Term> at_one = gegenbauer_terms(degree, d, 1.0);
  for (std::size_t l = 0; l < factors.size(); ++l) factors[l] /= mass * at_one[l].number();
  return factors;
}

}  // namespace gegen::sim
