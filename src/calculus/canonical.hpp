#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "numeric/rational.hpp"
#include "syntax/expression.hpp"

namespace gegen::calculus {

/// Atoms, by their numbers, with their powers, which are whole and not zero.
using Monomial = std::map<int, int>;
/// Monomials with their coefficients, which are not zero.
using Sum = std::map<Monomial, numeric::Rational>;

/// A variable, or a function of sums. Op::add is a sum left whole, as in a denominator.
struct Atom {
  syntax::Op op;
  int order = 0;
  std::string name = {};
  std::vector<Sum> args = {};
  bool uses_index = false;
  bool uses_radius = false;

  bool operator==(const Atom&) const = default;
};

/// Expands expressions so that many that are equal become the same. Every function is written in
/// terms of even and odd ones (relu(x) = (x + |x|)/2), whose arguments get a standard sign.
class Canonical {
 public:
  static constexpr int largest_power = 2'000;

  /// Nothing if the expansion is too large.
  [[nodiscard]] std::optional<Sum> expand(const syntax::Expr& expression);
  /// The way back, to an expression that is equal almost everywhere.
  [[nodiscard]] syntax::Expr spelled_out(const Sum& sum) const;
  [[nodiscard]] const Atom& atom(int number) const { return atoms_[number]; }

  template <class Test>
  [[nodiscard]] bool any_atom(const Sum& sum, Test test) const {
    return std::ranges::any_of(sum, [&](const auto& term) {
      return std::ranges::any_of(term.first,
                                 [&](const auto& factor) { return test(atom(factor.first)); });
    });
  }

 private:
  Sum sum_of(const syntax::Expr& expression);
  Sum call(const syntax::Expr& expression, const Sum& a, const Sum& b);
  [[nodiscard]] syntax::Expr spelled_out(const Atom& atom) const;
  Sum intern(Atom atom);
  Sum with_parity(Atom atom, bool odd);
  Sum product(const Sum& a, const Sum& b);
  Sum power(const Sum& base, int exponent);
  Sum sign(const Sum& x, bool isolated_zeros);
  Sum hermite(int k, const Sum& x, int scale);

  std::vector<Atom> atoms_;
  std::size_t work_ = 0;
};

}  // namespace gegen::calculus
