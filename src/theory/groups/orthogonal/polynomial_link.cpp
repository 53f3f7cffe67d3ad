#include "theory/groups/orthogonal/polynomial_link.hpp"

#include <algorithm>
#include <functional>

#include "calculus/program.hpp"

namespace gegen::theory {
namespace {

using numeric::factorial;
using syntax::Op;

Multivariate plus_multiple(Multivariate a, const Exact& factor, const Multivariate& b) {
  for (const auto& [powers, coefficient] : b) add_term(a, powers, factor * coefficient);
  return a;
}

/// Σ_j coefficients[j] x^j
Multivariate composed(const std::vector<numeric::Integer>& coefficients, const Multivariate& x,
                      Budget& budget) {
  Multivariate sum;
  for (auto j = coefficients.size(); j-- > 0;)
    add_term(sum = product(sum, x, budget), {}, numeric::Rational(coefficients[j]));
  return sum;
}

}  // namespace

std::optional<Multivariate> to_multivariate(const syntax::Expr& f,
                                            const calculus::ExactSymbols& constants,
                                            Budget& budget) {
  if (const auto value = calculus::exact_value(f, constants))
    return plus_multiple({}, *value, {{{}, 1}});
  if (f->op == Op::index) return Multivariate{{shifted({}, f->order, 1), 1}};
  const auto a = f->args.empty() ? std::nullopt : to_multivariate(f->args[0], constants, budget);
  const auto b = a && f->args.size() > 1 ? to_multivariate(f->args[1], constants, budget) : a;
  if (!b) return std::nullopt;
  switch (f->op) {
    case Op::add: return plus_multiple(*a, 1, *b);
    case Op::subtract: return plus_multiple(*a, -1, *b);
    case Op::negate: return plus_multiple({}, -1, *a);
    case Op::multiply: return product(*a, *b, budget);
    case Op::divide:
      if (b->size() != 1 || !b->contains({})) return std::nullopt;
      return plus_multiple({}, 1 / b->at({}), *a);
    case Op::power: {
      const auto exponent = calculus::rational_value(f->args[1]);
      if (!exponent || exponent->get_den() != 1 || *exponent < 0 ||
          *exponent > limits::polynomial_degree)
        return std::nullopt;
      std::vector<numeric::Integer> monomial(exponent->get_num().get_ui());
      monomial.emplace_back(1);
      return composed(monomial, *a, budget);
    }
    case Op::hermite: return composed(numeric::hermite_coefficients(f->order), *a, budget);
    case Op::hermite_normalised:
      return plus_multiple({}, 1 / sqrt(Exact(numeric::Rational(factorial(f->order)))),
                           composed(numeric::hermite_coefficients(f->order), *a, budget));
    case Op::hermite_physicists: {
      auto coefficients = numeric::hermite_coefficients(f->order);
      for (int j = 0; j <= f->order; ++j) coefficients[j] <<= (f->order + j) / 2;
      return composed(coefficients, *a, budget);
    }
    default: return std::nullopt;
  }
}

void PolynomialMoments::add_span_of(int power, int order, int traces, ExactSpace& span,
                                    Budget& budget) {
  while (std::ssize(powers_) < power)
    powers_.push_back(product(powers_.back(), powers_[0], budget));
  // One tensor for each monomial in the known variables. x^a = Σ_m a!/(b! m! 2^m) He_b, b = a − 2m.
  std::map<Powers, Multivariate> tensors;
  for (const auto& term : powers_[power - 1]) {
    Powers known = term.first;
    std::fill_n(known.begin(), hidden_, 0);
    const std::function<void(std::size_t, int, Powers, const numeric::Integer&)> expand =
        [&](std::size_t j, int left, Powers b, const numeric::Integer& count) {
          budget.spend(j == hidden_ ? exact_cost(term.second) : 200);
          if (j == hidden_ && left == 0)
            add_term(tensors[known], b, term.second * numeric::Rational(count));
          const int a = j < hidden_ ? term.first[j] : -1;
          for (int k = a % 2; k <= std::min(a, left) && a >= 0; k += 2)
            if (j + 1 < hidden_ || k == left)
              expand(
                  j + 1, left - k, shifted(b, j, k),
                  count * factorial(a) / (factorial(k) * factorial((a - k) / 2) << ((a - k) / 2)));
        };
    const int degree = total_degree(term.first) - total_degree(known);
    if (degree >= order && (degree - order) % 2 == 0) expand(0, order, {}, 1);
  }
  for (auto& entry : tensors) add_span(std::move(entry.second), traces, hidden_, span, budget);
}

}  // namespace gegen::theory
