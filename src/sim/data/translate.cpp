#include "sim/data/translate.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "core/c_locale.hpp"
#include "sim/kernels/polynomials.hpp"
#include "syntax/conditions.hpp"

namespace gegen::sim {
namespace {

using Syntax = syntax::Op;

Term named(const std::string& name, const Bindings& bindings) {
  if (name == "pi") return std::numbers::pi;
  if (name == "e") return std::numbers::e;
  return bindings.symbols.at(name);
}

double root_factorial(int k) {
  double root = 1;
  for (int j = 2; j <= k; ++j) root *= std::sqrt(j);
  return root;
}

/// The sum, or 0 where it is within the rounding of its terms, as for calculus::tie_roundings.
Term settled_sum(const Term& a, const Term& b) {
  constexpr double roundings = 4 * std::numeric_limits<double>::epsilon();
  const Term sum = a + b;
  const auto size = [](const Term& x) { return Term::apply(Op::abs, x); };
  return sum * (1 - Term::apply(Op::less, size(sum), roundings * size(a)));
}

Term combine(Syntax op, int order, const Term& a, const Term& b) {
  const auto direct = [&](Op own) { return Term::apply(own, a, b); };
  const auto decay = [&] { return exp(-direct(Op::abs)); };
  switch (op) {
    case Syntax::add: return a + b;
    case Syntax::subtract: return a - b;
    case Syntax::multiply: return a * b;
    case Syntax::divide: return a / b;
    case Syntax::power: return pow(a, b);
    case Syntax::negate: return -a;
    case Syntax::greater: return Term::apply(Op::less, b, a);
    case Syntax::greater_equal: return Term::apply(Op::less_equal, b, a);
    case Syntax::equal: return direct(Op::less_equal) - direct(Op::less);
    case Syntax::min: return direct(Op::min);
    case Syntax::max: return direct(Op::max);
    case Syntax::abs: return direct(Op::abs);
    case Syntax::floor: return direct(Op::floor);
    case Syntax::round: return direct(Op::round);
    case Syntax::exp: return exp(a);
    case Syntax::log: return direct(Op::log);
    case Syntax::log1p: return direct(Op::log1p);
    case Syntax::sqrt: return sqrt(a);
    case Syntax::sin: return direct(Op::sin);
    case Syntax::cos: return direct(Op::cos);
    case Syntax::tanh: return direct(Op::tanh);
    case Syntax::atan: return direct(Op::atan);
    case Syntax::erf: return direct(Op::erf);
    case Syntax::sigmoid: return exp(Term::apply(Op::min, a, 0.0)) / (1 + decay());
    case Syntax::softplus: return Term::apply(Op::max, a, 0.0) + Term::apply(Op::log1p, decay());
    case Syntax::normal_cdf: return 0.5 * Term::apply(Op::erfc, a * -std::sqrt(0.5));
    case Syntax::hermite: return root_factorial(order) * hermite_terms(order, a).back();
    case Syntax::hermite_normalised: return hermite_terms(order, a).back();
    case Syntax::hermite_physicists:
      return root_factorial(order) * std::pow(2, order / 2.0) *
             hermite_terms(order, std::numbers::sqrt2 * a).back();
    case Syntax::gegenbauer: return gegenbauer_terms(order, b.number(), a).back();
    default: throw std::logic_error("the simulator cannot evaluate this operation");
  }
}

/// Zero has the log_size `nothing`, which unlike -infinity can be subtracted from itself.
SignedLog in_logs(const Term& value) {
  constexpr double nothing = -1e300;
  return {sign(value),
          Term::apply(Op::max, Term::apply(Op::log, Term::apply(Op::abs, value)), nothing)};
}

bool is_zero_literal(const syntax::Expr& x) { return x->op == Syntax::number && x->text == "0"; }

/// What a jump is applied to. Rounding must not decide 0.1 floor(g) − 0.3 > 0 on a whole step.
Term under_jump(const syntax::Expr& x, const Bindings& bindings) {
  const auto part = [&](std::size_t i) { return under_jump(x->args[i], bindings); };
  switch (x->op) {
    case Syntax::add: return settled_sum(part(0), part(1));
    case Syntax::subtract: return settled_sum(part(0), -part(1));
    case Syntax::multiply:
    case Syntax::divide:
      if (std::ranges::none_of(x->args, syntax::is_condition))
        return combine(x->op, 0, part(0), part(1));
      [[fallthrough]];
    default: return to_term(x, bindings);
  }
}

/// x, or the nearest multiple of `step` if it is within rounding of that.
Term settled_on_steps(const Term& x, double step) {
  const Term nearest = step * Term::apply(Op::round, x / step);
  const Term is_tied = 1 - Term::apply(Op::abs, sign(settled_sum(x, -nearest)));
  return Term::apply(Op::gate, is_tied, nearest) + Term::apply(Op::gate, 1 - is_tied, x);
}

/// The sign of an expression, from those of its parts where they decide it: exp(−1e5) underflows.
Term sign_of(const syntax::Expr& expression, const Bindings& bindings) {
  const auto& args = expression->args;
  const auto part = [&](std::size_t i) { return sign_of(args[i], bindings); };
  switch (expression->op) {
    case Syntax::exp:
    case Syntax::sigmoid:
    case Syntax::softplus:
    case Syntax::normal_cdf:
      // 1, unless the argument is undefined.
      return Term::apply(Op::less, -2.0, part(0));
    case Syntax::tanh:
    case Syntax::atan:
    case Syntax::erf: return part(0);
    case Syntax::negate:
    case Syntax::abs:
    case Syntax::sqrt: return combine(expression->op, 0, part(0), {});
    case Syntax::multiply:
    case Syntax::divide:
    case Syntax::min:
    case Syntax::max: return combine(expression->op, 0, part(0), part(1));
    case Syntax::power: return pow(part(0), to_term(args[1], bindings));
    default: return sign(under_jump(expression, bindings));
  }
}

}  // namespace

Term to_term(const syntax::Expr& expression, const Bindings& bindings) {
  const auto& args = expression->args;
  if (expression->op == Syntax::number) return nearest_double(expression->text);
  if (expression->op == Syntax::symbol) return named(expression->text, bindings);
  if (expression->op == Syntax::index) return bindings.indices.at(expression->order);
  if (expression->op == Syntax::power && args[0]->op == Syntax::symbol && args[0]->text == "e") {
    return exp(to_term(args[1], bindings));
  }
  if (expression->op == Syntax::sign) return sign_of(args[0], bindings);
  // The branch that a condition switches off may overflow.
  if (expression->op == Syntax::multiply && std::ranges::any_of(args, syntax::is_condition))
    return Term::apply(Op::gate, to_term(args[0], bindings), to_term(args[1], bindings));
  const bool is_comparison = expression->op == Syntax::greater ||
                             expression->op == Syntax::greater_equal ||
                             expression->op == Syntax::equal;
  if (is_rounding(expression->op))
    return combine(
        expression->op, 0,
        settled_on_steps(under_jump(args[0], bindings), expression->op == Syntax::floor ? 1 : 0.5),
        {});
  if (is_comparison && std::ranges::none_of(args, is_zero_literal))
    return combine(expression->op, 0,
                   settled_sum(under_jump(args[0], bindings), -under_jump(args[1], bindings)), 0.0);
  const auto operand = is_comparison ? sign_of : to_term;
  const Term first = operand(args.at(0), bindings);
  return combine(expression->op, expression->order, first,
                 args.size() > 1 ? operand(args[1], bindings) : Term());
}

SignedLog to_signed_log(const syntax::Expr& expression, const Bindings& bindings) {
  const Syntax op = expression->op;
  const auto part = [&](std::size_t i) { return to_signed_log(expression->args[i], bindings); };
  if (op == Syntax::exp) return {1.0, to_term(expression->args[0], bindings)};
  if (op == Syntax::power) {
    const SignedLog base = part(0);
    const Term exponent = to_term(expression->args[1], bindings);
    return {pow(base.sign, exponent), Term::apply(Op::gate, exponent, base.log_size)};
  }
  if (op == Syntax::multiply || op == Syntax::divide) {
    // A factor 0, such as (r < 1), cuts off a part that is undefined there.
    const SignedLog a = part(0);
    const SignedLog b = part(1);
    return {Term::apply(Op::gate, a.sign, b.sign),
            op == Syntax::divide ? a.log_size - b.log_size : a.log_size + b.log_size};
  }
  if (op == Syntax::add || op == Syntax::subtract) {
    const SignedLog a = part(0);
    const SignedLog b = part(1);
    const Term top = Term::apply(Op::max, a.log_size, b.log_size);
    const SignedLog sum = in_logs(a.sign * exp(a.log_size - top) +
                                  (op == Syntax::add ? 1 : -1) * b.sign * exp(b.log_size - top));
    return {sum.sign, top + sum.log_size};
  }
  return in_logs(to_term(expression, bindings));
}

}  // namespace gegen::sim
