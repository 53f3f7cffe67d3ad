#include "theory/groups/orthogonal/tensors.hpp"

#include <numeric>
#include <utility>

namespace gegen::theory {

int total_degree(const Powers& powers) { return std::accumulate(powers.begin(), powers.end(), 0); }

std::vector<Powers> monomials(std::size_t variables, int degree) {
  if (variables == 1) return {{degree}};
  std::vector<Powers> all;
  for (int last = 0; last <= degree; ++last)
    for (const Powers& rest : monomials(variables - 1, degree - last))
      all.push_back(shifted(rest, variables - 1, last));
  return all;
}

Powers shifted(Powers powers, std::size_t variable, int by) {
  powers[variable] += by;
  return powers;
}

void add_term(Multivariate& sum, const Powers& powers, const Exact& coefficient) {
  Exact& entry = sum[powers];
  entry = entry + coefficient;
  if (entry.is_plain_zero()) sum.erase(powers);
}

Multivariate product(const Multivariate& a, const Multivariate& b, Budget& budget) {
  Multivariate sum;
  for (const auto& [left, x] : a) {
    for (const auto& [right, y] : b) {
      Powers powers = left;
      for (std::size_t j = 0; j < powers.size(); ++j) powers[j] += right[j];
      const Exact term = x * y;
      budget.spend(exact_cost(term));
      add_term(sum, powers, term);
    }
  }
  return sum;
}

Multivariate along(const Multivariate& p, const std::vector<ExactVector>& axes, Budget& budget) {
  std::vector<Multivariate> forms(axes[0].size());
  for (std::size_t j = 0; j < forms.size(); ++j)
    for (std::size_t a = 0; a < axes.size(); ++a) add_term(forms[j], shifted({}, a, 1), axes[a][j]);
  Multivariate sum;
  for (const auto& [powers, coefficient] : p) {
    Multivariate term{{{}, coefficient}};
    for (std::size_t j = 0; j < forms.size(); ++j)
      for (int k = 0; k < powers[j]; ++k) term = product(term, forms[j], budget);
    for (const auto& [monomial, value] : term) add_term(sum, monomial, value);
  }
  return sum;
}

void add_span(Multivariate tensor, int traces, std::size_t variables, ExactSpace& span,
              Budget& budget) {
  // The trace is the Laplacian, and the span that of the gradient.
  for (int i = 0; i < traces; ++i)
    for (const auto& [powers, coefficient] : std::exchange(tensor, {}))
      for (std::size_t j = 0; j < variables; ++j)
        if (powers[j] >= 2)
          add_term(tensor, shifted(powers, j, -2), coefficient * (powers[j] * (powers[j] - 1)));
  std::map<Powers, ExactVector> gradient;
  for (const auto& [powers, coefficient] : tensor)
    for (std::size_t j = 0; j < variables; ++j)
      if (powers[j] >= 1)
        gradient.try_emplace(shifted(powers, j, -1), variables).first->second[j] =
            coefficient * powers[j];
  for (const auto& [powers, vector] : gradient) {
    if (span.dimension() == variables) return;
    for (const Exact& entry : vector) budget.spend(5 * exact_cost(entry) * span.dimension());
    span.add(vector);
  }
}

}  // namespace gegen::theory
