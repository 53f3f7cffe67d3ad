#include "calculus/closed_form.hpp"

#include <algorithm>

#include "calculus/exact_value.hpp"
#include "calculus/program.hpp"
#include "core/control.hpp"
#include "core/limits.hpp"

namespace gegen::calculus {
namespace {

using numeric::Rational;
using Coefficients = std::vector<Exact>;

struct NoClosedForm {};

// Calcium slows down steeply with the number of irrational constants in play.
constexpr std::size_t most_terms = 24;
constexpr std::size_t most_breakpoints = 12;
constexpr int most_algebraic_degree = 6;
constexpr long comparison_bits = 256;

template <class T>
T or_give_up(std::optional<T> value) {
  if (!value) throw NoClosedForm();
  return std::move(*value);
}

void add_term(ExponentialSum& sum, const ExponentialTerm& term) {
  auto like = std::ranges::find_if(sum, [&](const ExponentialTerm& other) {
    return (other.quadratic - term.quadratic).is_zero() && (other.linear - term.linear).is_zero();
  });
  if (like == sum.end()) like = sum.insert(like, {{}, term.quadratic, term.linear});
  Coefficients& total = like->polynomial;
  total.resize(std::max(total.size(), term.polynomial.size()));
  for (std::size_t j = 0; j < term.polynomial.size(); ++j) total[j] = total[j] + term.polynomial[j];
  while (!total.empty() && total.back().is_zero()) total.pop_back();
  if (total.empty()) sum.erase(like);
  if (sum.size() > most_terms) throw NoClosedForm();
}

ExponentialSum sum_of(const ExponentialTerm& term) {
  ExponentialSum sum;
  add_term(sum, term);
  return sum;
}

ExponentialSum operator+(ExponentialSum a, const ExponentialSum& b) {
  for (const auto& term : b) add_term(a, term);
  return a;
}

ExponentialSum operator*(const ExponentialSum& a, const ExponentialSum& b) {
  ExponentialSum sum;
  for (const auto& [p, p_quadratic, p_linear] : a) {
    for (const auto& [q, q_quadratic, q_linear] : b) {
      checkpoint();
      if (p.size() + q.size() > limits::polynomial_degree + 2) throw NoClosedForm();
      Coefficients product(p.size() + q.size() - 1);
      for (std::size_t i = 0; i < p.size(); ++i)
        for (std::size_t j = 0; j < q.size() && !p[i].is_plain_zero(); ++j)
          if (!q[j].is_plain_zero()) product[i + j] = product[i + j] + p[i] * q[j];
      add_term(sum, {product, p_quadratic + q_quadratic, p_linear + q_linear});
    }
  }
  return sum;
}

ClosedForm constant_form(const Exact& value) { return {{}, {sum_of({{value}})}}; }

int compare(const Exact& a, const Exact& b) {
  const Ball gap = a.real(comparison_bits) - b.real(comparison_bits);
  if (!gap.contains_zero()) return gap.is_positive() ? 1 : -1;
  return or_give_up((a - b).sign());
}

template <class Combine>
ClosedForm merged(const ClosedForm& a, const ClosedForm& b, Combine combine) {
  ClosedForm result;
  for (std::size_t i = 0, j = 0;;) {
    result.pieces.push_back(combine(a.pieces[i], b.pieces[j]));
    const bool a_ends = i == a.breakpoints.size();
    const bool b_ends = j == b.breakpoints.size();
    if (a_ends && b_ends) return result;
    const int order = a_ends ? 1 : b_ends ? -1 : compare(a.breakpoints[i], b.breakpoints[j]);
    result.breakpoints.push_back(order <= 0 ? a.breakpoints[i] : b.breakpoints[j]);
    if (order <= 0) ++i;
    if (order >= 0) ++j;
    if (result.breakpoints.size() > most_breakpoints) throw NoClosedForm();
  }
}

ClosedForm operator+(const ClosedForm& a, const ClosedForm& b) {
  return merged(a, b, [](const auto& x, const auto& y) { return x + y; });
}
ClosedForm operator*(const ClosedForm& a, const ClosedForm& b) {
  return merged(a, b, [](const auto& x, const auto& y) { return x * y; });
}
ClosedForm operator*(const Exact& a, const ClosedForm& b) { return constant_form(a) * b; }
ClosedForm operator-(const ClosedForm& a, const ClosedForm& b) { return a + Exact(-1) * b; }

template <class Function>
ClosedForm mapped(ClosedForm f, Function function) {
  for (auto& piece : f.pieces) piece = function(piece);
  return f;
}

Exact value_of(const ExponentialSum& sum) {
  const Coefficients polynomial = or_give_up(as_polynomial(sum));
  if (polynomial.size() > 1) throw NoClosedForm();
  return polynomial.empty() ? 0 : polynomial[0];
}

ClosedForm exponential(const ClosedForm& u) {
  return mapped(u, [](const ExponentialSum& piece) {
    Coefficients c = or_give_up(as_polynomial(piece));
    if (c.size() > 3) throw NoClosedForm();
    c.resize(3);
    return sum_of({{exp(c[0])}, c[2], c[1]});
  });
}

ClosedForm inverse(const ClosedForm& u) {
  return mapped(u, [](const ExponentialSum& piece) {
    if (piece.size() != 1 || piece[0].polynomial.size() != 1) throw NoClosedForm();
    return sum_of({{1 / piece[0].polynomial[0]}, -piece[0].quadratic, -piece[0].linear});
  });
}

ClosedForm whole_power(const ClosedForm& base, long exponent) {
  if (exponent < 0) return whole_power(inverse(base), -exponent);
  if (exponent <= 1) return exponent == 0 ? constant_form(1) : base;
  const ClosedForm root = whole_power(base, exponent / 2);
  return exponent % 2 == 0 ? root * root : root * root * base;
}

/// The real zeros of a polynomial, in no order and possibly repeated.
Coefficients real_zeros(Coefficients p) {
  Coefficients zeros;
  for (; p.size() > 1 && p[0].is_zero(); p.erase(p.begin())) zeros = {0};
  std::vector<Rational> monic;
  for (const auto& coefficient : p)
    if (const auto ratio = (coefficient / p.back()).rational()) monic.push_back(*ratio);
  if (monic.size() == p.size()) {
    if (p.size() > 2 * most_breakpoints) throw NoClosedForm();
    for (const auto& [factor, multiplicity] : numeric::Polynomial(monic).factors()) {
      if (factor.degree() > most_algebraic_degree) throw NoClosedForm();
      for (const auto& root : Exact::real_roots(factor)) zeros.push_back(root);
    }
  } else if (p.size() == 2) {
    zeros.push_back(-p[0] / p[1]);
  } else if (p.size() == 3) {
    const Exact centre = -p[1] / (2 * p[2]);
    const Exact spread = centre * centre - p[0] / p[2];
    if (or_give_up(spread.sign()) >= 0)
      zeros.insert(zeros.end(), {centre - sqrt(spread), centre + sqrt(spread)});
  } else {
    throw NoClosedForm();
  }
  return zeros;
}

/// The sign, on the whole line, of a real polynomial times a real exponential.
ClosedForm sign_of(const ExponentialSum& sum) {
  if (sum.empty()) return constant_form(0);
  if (sum.size() > 1 || !sum[0].quadratic.sign() || !sum[0].linear.sign()) throw NoClosedForm();
  ClosedForm sign = constant_form(0);
  for (const auto& zero : real_zeros(sum[0].polynomial)) sign = sign + ClosedForm{{zero}, {{}, {}}};
  const auto end = [&](std::size_t i) { return sign.breakpoints[i].real(comparison_bits); };
  const std::size_t count = sign.breakpoints.size();
  for (std::size_t i = 0; i <= count; ++i) {
    const Ball g = count == 0   ? Ball(0)
                   : i == 0     ? end(0) - 1
                   : i == count ? end(i - 1) + 1
                                : (end(i - 1) + end(i)) / 2;
    Ball value;
    for (auto c = sum[0].polynomial.rbegin(); c != sum[0].polynomial.rend(); ++c)
      value = value * g + c->real(comparison_bits);
    if (value.contains_zero()) throw NoClosedForm();
    sign.pieces[i] = sum_of({{value.is_positive() ? 1 : -1}});
  }
  return sign;
}

ClosedForm sign_of(const ClosedForm& f) {
  ClosedForm sign = constant_form(0);
  for (std::size_t i = 0; i < f.pieces.size(); ++i) {
    ClosedForm window{f.breakpoints, std::vector<ExponentialSum>(f.pieces.size())};
    window.pieces[i] = sum_of({{1}});
    sign = sign + window * sign_of(f.pieces[i]);
  }
  return sign;
}

ClosedForm form_of(const Expr& expression);

ClosedForm sign_of(const Expr& u) {
  if (u->op == Op::multiply) return sign_of(u->args[0]) * sign_of(u->args[1]);
  if (u->op == Op::tanh || u->op == Op::atan || u->op == Op::erf) return sign_of(u->args[0]);
  return sign_of(form_of(u));
}

/// He_k(x), or H_k(x) for scale 2, by Horner's rule.
ClosedForm hermite(int k, const ClosedForm& x, int scale) {
  const auto coefficients = numeric::hermite_coefficients(k);
  ClosedForm sum = constant_form(0);
  for (int j = k; j >= 0; --j)
    sum = sum * x +
          constant_form(Rational(coefficients[j] * numeric::pow(Rational(scale), (k + j) / 2)));
  return sum;
}

ClosedForm power_of(const ClosedForm& base, const Expr& exponent) {
  const auto whole = rational_value(exponent);
  if (whole && abs(*whole) > limits::polynomial_degree) throw NoClosedForm();
  if (whole && whole->get_den() == 1) return whole_power(base, whole->get_num().get_si());
  return exponential(form_of(exponent) * mapped(base, [](const ExponentialSum& piece) {
                       if (value_of(piece).sign() != 1) throw NoClosedForm();
                       return sum_of({{log(value_of(piece))}});
                     }));
}

ClosedForm form_of(const Expr& expression) {
  if (const auto value = rational_value(expression)) return constant_form(*value);
  const Op op = expression->op;
  const auto& args = expression->args;
  const Exact half = Rational(1, 2);
  if (op == Op::index) return {{}, {sum_of({{0, 1}})}};
  if (op == Op::symbol) {
    if (expression->text != "pi" && expression->text != "e") throw NoClosedForm();
    return constant_form(expression->text == "pi" ? Exact::pi() : exp(Exact(1)));
  }
  if (op == Op::sign) return sign_of(args[0]);
  if (op >= Op::greater && op <= Op::equal) {
    const ClosedForm s = sign_of(args[0] - args[1]);
    if (op == Op::equal) return constant_form(1) - s * s;
    return op == Op::greater ? half * (s + s * s) : constant_form(1) + half * (s - s * s);
  }
  const ClosedForm a = form_of(args[0]);
  const int k = expression->order;
  switch (op) {
    case Op::add: return a + form_of(args[1]);
    case Op::subtract: return a - form_of(args[1]);
    case Op::multiply: return a * form_of(args[1]);
    case Op::divide: return a * inverse(form_of(args[1]));
    case Op::negate: return Exact(-1) * a;
    case Op::power: return power_of(a, args[1]);
    case Op::abs: return a * sign_of(a);
    case Op::min:
    case Op::max: {
      const ClosedForm gap = form_of(args[1]) - a;
      return a + half * gap * (constant_form(1) + Exact(op == Op::max ? 1 : -1) * sign_of(gap));
    }
    case Op::exp: return exponential(a);
    case Op::cos: return half * (exponential(Exact::i() * a) + exponential(-Exact::i() * a));
    case Op::sin:
      return half / Exact::i() * (exponential(Exact::i() * a) - exponential(-Exact::i() * a));
    case Op::hermite: return hermite(k, a, 1);
    case Op::hermite_physicists: return hermite(k, a, 2);
    case Op::hermite_normalised: {
      Exact norm = 1;
      for (int j = 2; j <= k; ++j) norm = norm * j;
      return 1 / sqrt(norm) * hermite(k, a, 1);
    }
    default:
      return mapped(a, [&](const ExponentialSum& piece) {
        if (op == Op::gegenbauer) throw NoClosedForm();
        const Exact value = apply_exactly(*expression, value_of(piece), 0);
        if (!value.real(64).is_finite()) throw NoClosedForm();
        return sum_of({{value}});
      });
  }
}

}  // namespace

std::optional<ClosedForm> closed_form(const Expr& expression) {
  try {
    return form_of(expression);
  } catch (const NoClosedForm&) {
    return std::nullopt;
  }
}

std::optional<Coefficients> as_polynomial(const ExponentialSum& sum) {
  if (sum.empty()) return Coefficients();
  if (sum.size() > 1 || !sum[0].quadratic.is_zero() || !sum[0].linear.is_zero())
    return std::nullopt;
  return sum[0].polynomial;
}

}  // namespace gegen::calculus
