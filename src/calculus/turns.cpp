#include "calculus/turns.hpp"

#include <algorithm>

#include "calculus/algebra.hpp"
#include "calculus/cancel.hpp"
#include "calculus/coefficient.hpp"
#include "calculus/derivative.hpp"
#include "calculus/roots.hpp"
#include "gegen/errors.hpp"

namespace gegen::calculus {
namespace {

struct Quotient {
  Expr above;
  Expr below = syntax::number(1);
};

Quotient as_quotient(const Expr& f) {
  const bool is_arithmetic = f->op >= Op::add && f->op <= Op::negate;
  if (!is_arithmetic || !uses_index(f)) return {f};
  const auto [a, b] = as_quotient(f->args[0]);
  if (f->op == Op::negate) return {-a, b};
  if (f->op == Op::power) {
    const auto n = rational_value(f->args[1]);
    if (!n || n->get_den() != 1) return {f};
    const auto raised = [size = to_expression(numeric::Rational(abs(*n)))](const Expr& base) {
      return is_literal(base, "1") ? base : power(base, size);
    };
    return *n < 0 ? Quotient{raised(b), raised(a)} : Quotient{raised(a), raised(b)};
  }
  const auto [c, d] = as_quotient(f->args[1]);
  if (f->op == Op::multiply) return {a * c, b * d};
  if (f->op == Op::divide) return {a * d, b * c};
  if (same(b, d)) return {f->op == Op::add ? a + c : a - c, b};
  return {f->op == Op::add ? a * d + c * b : a * d - c * b, b * d};
}

/// Adds the rates of the waves in f, and says whether g enters only through them.
bool collect_rates(const Expr& f, std::vector<Expr>& rates) {
  if ((f->op == Op::sin || f->op == Op::cos) && uses_index(f)) {
    const Expr rate = derivative(f->args[0]);
    if (has_isolated_zeros(f->args[0]) && !uses_index(rate)) {
      rates.push_back(rate);
      return true;
    }
  }
  return f->op != Op::index &&
         std::ranges::all_of(f->args, [&](const Expr& arg) { return collect_rates(arg, rates); });
}

}  // namespace

Expr turning_function(const Expr& f, const Range& g, Budget& budget) {
  try {
    const Expr numerator = as_quotient(derivative(f)).above;
    if (is_zero(numerator)) return syntax::number(0);
    std::vector<Expr> factors;
    collect_factors(numerator, factors);
    std::vector<Expr> parts;
    for (const auto& factor : factors) {
      const bool is_sum = factor->op == Op::add || factor->op == Op::subtract;
      const Expr plain = is_sum && !rational_polynomial(factor)
                             ? without_cancelling_terms(factor, budget)
                             : factor;
      if (is_literal(plain, "0")) return plain;
      collect_factors(plain, parts);
    }
    Expr product = syntax::number(1);
    for (const auto& part : parts)
      if (range_over(part, g).sign().value_or(0) == 0) product = product * part;
    return product;
  } catch (const InputError& error) {
    throw NotReached(error.what());
  }
}

std::optional<Ball> period_of(const Expr& f) {
  std::vector<Expr> rates;
  if (!collect_rates(f, rates) || rates.empty()) return std::nullopt;
  numeric::Integer turns = 1;
  for (const auto& rate : rates) {
    const auto ratio = rational_polynomial(rate / rates[0]);
    if (!ratio) return std::nullopt;
    turns = lcm(turns, (*ratio)[0].get_den());
  }
  const Ball period = 2 * Ball::pi(64) * Ball(turns, 64) / abs(constant_value(rates[0], {}));
  return period.is_finite() ? std::optional(period) : std::nullopt;
}

}  // namespace gegen::calculus
