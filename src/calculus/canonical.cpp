#include "calculus/canonical.hpp"

#include "calculus/algebra.hpp"
#include "calculus/program.hpp"

namespace gegen::calculus {
namespace {

using numeric::Rational;

struct TooLarge {};
constexpr std::size_t most_term_products = 200'000;
constexpr std::size_t most_coefficient_limbs = 4'000;

Sum constant(const Rational& value) { return value == 0 ? Sum() : Sum{{Monomial(), value}}; }

void add_term(Sum& sum, const Monomial& monomial, const Rational& coefficient) {
  if ((sum[monomial] += coefficient) == 0) sum.erase(monomial);
}

Sum operator+(Sum a, const Sum& b) {
  for (const auto& [monomial, coefficient] : b) add_term(a, monomial, coefficient);
  return a;
}

Sum operator*(const Rational& factor, Sum sum) {
  if (factor == 0) return {};
  for (auto& [monomial, coefficient] : sum) coefficient *= factor;
  return sum;
}

Sum operator-(const Sum& a, const Sum& b) { return a + Rational(-1) * b; }

const Rational half(1, 2);

struct Clipped {
  Expr argument;
  Rational low;
  Rational high;
};

/// min(max(x, low), high) or max(min(x, high), low), with the arguments in any order.
std::optional<Clipped> as_clipped(const Expr& f) {
  const Op other = f->op == Op::min ? Op::max : Op::min;
  for (const std::size_t i : {0, 1}) {
    const Expr& inner = f->args[i];
    const auto last = inner->op == other ? rational_value(f->args[1 - i]) : std::nullopt;
    for (std::size_t j = 0; last && j < 2; ++j) {
      const auto first = rational_value(inner->args[1 - j]);
      if (first && (other == Op::max ? *first <= *last : *last <= *first))
        return Clipped{inner->args[j], std::min(*first, *last), std::max(*first, *last)};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Sum> Canonical::expand(const Expr& expression) {
  try {
    return sum_of(expression);
  } catch (const TooLarge&) {
    return std::nullopt;
  }
}

Sum Canonical::sum_of(const Expr& expression) {
  if (const auto value = rational_value(expression)) return constant(*value);
  if (expression->args.empty())
    return intern({.op = expression->op,
                   .order = expression->order,
                   .name = expression->text,
                   .uses_index = expression->op == Op::index,
                   .uses_radius = expression->text == "r"});
  if (expression->op == Op::min || expression->op == Op::max) {
    if (const auto clipped = as_clipped(expression)) {
      const Sum x = sum_of(clipped->argument);
      const auto distance = [&](const Rational& end) {
        return with_parity({.op = Op::abs, .args = {x - constant(end)}}, false);
      };
      return half * (constant(clipped->low + clipped->high) + distance(clipped->low) -
                     distance(clipped->high));
    }
  }
  const Sum a = sum_of(expression->args[0]);
  const Sum b = expression->args.size() > 1 ? sum_of(expression->args[1]) : Sum();
  switch (expression->op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::negate: return Sum() - a;
    case Op::multiply: return product(a, b);
    case Op::divide: return product(a, power(b, -1));
    case Op::power: {
      const auto exponent = rational_value(expression->args[1]);
      if (exponent && exponent->get_den() == 1 && abs(*exponent) < 1'000'000)
        return power(a, static_cast<int>(exponent->get_num().get_si()));
      return intern({.op = Op::power, .args = {a, b}});
    }
    default: return call(expression, a, b);
  }
}

Sum Canonical::call(const Expr& expression, const Sum& a, const Sum& b) {
  const Op op = expression->op;
  const int k = expression->order;
  const Sum one = constant(1);
  const auto even = [&](Op f, const Sum& x) { return with_parity({.op = f, .args = {x}}, false); };
  const auto odd = [&](Op f, const Sum& x) { return with_parity({.op = f, .args = {x}}, true); };
  if (op >= Op::greater && op <= Op::equal) {
    const Sum s = sign(a - b, has_isolated_zeros(expression->args[0] - expression->args[1]));
    const Sum differ = product(s, s);
    if (op == Op::equal) return one - differ;
    return op == Op::greater ? half * (s + differ) : one + half * (s - differ);
  }
  switch (op) {
    case Op::sign: return sign(a, has_isolated_zeros(expression->args[0]));
    case Op::min: return half * (a + b - even(Op::abs, a - b));
    case Op::max: return half * (a + b + even(Op::abs, a - b));
    case Op::abs:
    case Op::cos: return even(op, a);
    // Except where x is whole, floor(x) + 1/2 is odd. The atom stands for that.
    case Op::floor:
      if (!is_analytic_and_varies(expression->args[0])) return intern({.op = op, .args = {a}});
      return with_parity({.op = op, .name = "+1/2", .args = {a}}, true) - half * one;
    case Op::round:
    case Op::sin:
    case Op::tanh:
    case Op::atan:
    case Op::erf: return odd(op, a);
    case Op::sigmoid: return half * (one + odd(Op::tanh, half * a));
    // Here the atoms stand for Φ(x) − 1/2 and softplus(x) − x/2.
    case Op::normal_cdf: return half * one + odd(op, a);
    case Op::softplus: return half * a + even(op, a);
    case Op::log1p: return intern({.op = Op::log, .args = {one + a}});
    case Op::hermite: return hermite(k, a, 1);
    case Op::hermite_physicists: return hermite(k, a, 2);
    case Op::hermite_normalised:
      return product(
          hermite(k, a, 1),
          power(intern({.op = Op::sqrt, .args = {constant(numeric::factorial(k))}}), -1));
    case Op::gegenbauer: return with_parity({.op = op, .order = k, .args = {a, b}}, k % 2 != 0);
    default: return intern({.op = op, .args = {a}});
  }
}

Expr Canonical::spelled_out(const Atom& atom) const {
  std::vector<Expr> args;
  for (const auto& arg : atom.args) args.push_back(spelled_out(arg));
  if (atom.op == Op::add) return args[0];
  Expr plain = syntax::make(atom.op, args, 0, atom.order, atom.op == Op::symbol ? atom.name : "");
  // call() has shifted these, to give them a parity.
  if (atom.name == "+1/2") return plain + to_expression(half);
  if (atom.op == Op::normal_cdf) return plain - to_expression(half);
  if (atom.op == Op::softplus) return plain - args[0] / syntax::number(2);
  return plain;
}

Expr Canonical::spelled_out(const Sum& sum) const {
  Expr whole = syntax::number(0);
  for (const auto& [monomial, coefficient] : sum) {
    Expr term = to_expression(coefficient);
    for (const auto& [number, exponent] : monomial) {
      Expr factor = spelled_out(atom(number));
      if (std::abs(exponent) > 1)
        factor = syntax::power(factor, syntax::number(std::abs(exponent)));
      term = exponent > 0 ? term * factor : term / factor;
    }
    whole = whole + term;
  }
  return whole;
}

/// An atom named "±1" is a sign that is never 0.
Sum Canonical::sign(const Sum& x, bool isolated_zeros) {
  return with_parity({.op = Op::sign, .name = isolated_zeros ? "±1" : "", .args = {x}}, true);
}

/// He_k(x) for scale 1, and H_k(x) = Σ 2^((k+j)/2) [x^j]He_k x^j for scale 2.
Sum Canonical::hermite(int k, const Sum& x, int scale) {
  const auto coefficients = numeric::hermite_coefficients(k);
  Sum sum;
  Sum monomial = constant(1);
  for (int j = 0; j <= k; ++j, monomial = product(monomial, x))
    sum = std::move(sum) +
          Rational(coefficients[j] * numeric::pow(Rational(scale), (k + j) / 2)) * monomial;
  return sum;
}

Sum Canonical::intern(Atom atom) {
  for (const auto& arg : atom.args) {
    atom.uses_index |= any_atom(arg, [](const Atom& part) { return part.uses_index; });
    atom.uses_radius |= any_atom(arg, [](const Atom& part) { return part.uses_radius; });
  }
  const auto number = static_cast<int>(std::ranges::find(atoms_, atom) - atoms_.begin());
  if (number == std::ssize(atoms_)) atoms_.push_back(std::move(atom));
  return {{Monomial{{number, 1}}, 1}};
}

Sum Canonical::with_parity(Atom atom, bool odd) {
  Sum& x = atom.args[0];
  if (x.empty() && (odd || atom.op == Op::abs)) return {};
  const auto is_unit = [&](const auto& factor) { return atoms_[factor.first].name == "±1"; };
  if (atom.op == Op::abs && x.size() == 1 && std::ranges::all_of(x.begin()->first, is_unit))
    return constant(abs(x.begin()->second));
  const bool flip = !x.empty() && x.rbegin()->second < 0;
  if (flip) x = Sum() - x;
  return Rational(flip && odd ? -1 : 1) * intern(std::move(atom));
}

Sum Canonical::product(const Sum& a, const Sum& b) {
  work_ += a.size() * b.size();
  if (work_ > most_term_products) throw TooLarge();
  Sum sum;
  for (const auto& [left, left_coefficient] : a) {
    for (const auto& [right, right_coefficient] : b) {
      Monomial monomial = left;
      for (const auto& [number, exponent] : right) {
        int& total = monomial[number];
        total += exponent;
        if (std::abs(total) > 100'000'000) throw TooLarge();
        if (atom(number).name == "±1") total = std::abs(total) % 2;
        if (total == 0) monomial.erase(number);
      }
      const Rational coefficient = left_coefficient * right_coefficient;
      if (mpz_size(coefficient.get_num_mpz_t()) + mpz_size(coefficient.get_den_mpz_t()) >
          most_coefficient_limbs)
        throw TooLarge();
      add_term(sum, monomial, coefficient);
    }
  }
  return sum;
}

Sum Canonical::power(const Sum& base, int exponent) {
  if (exponent == 0) return constant(1);
  if (exponent == 1) return base;
  // A sum stays whole in a denominator, or where its expansion would be long.
  if (base.size() > 1 && (exponent < 0 || exponent * base.size() > 200))
    return power(with_parity({.op = Op::add, .args = {base}}, true), exponent);
  if (exponent < 0) {
    if (base.empty()) throw TooLarge();
    auto [monomial, coefficient] = std::pair<Monomial, Rational>(*base.begin());
    for (auto& factor : monomial) factor.second = -factor.second;
    return power({{monomial, 1 / coefficient}}, -exponent);
  }
  const Sum root = power(base, exponent / 2);
  return exponent % 2 == 0 ? product(root, root) : product(product(root, root), base);
}

}  // namespace gegen::calculus
