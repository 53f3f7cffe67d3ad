#include "calculus/derivative.hpp"

#include <stdexcept>

namespace gegen::calculus {
namespace {

using namespace syntax;

Expr of(Op op, const Expr& x) { return make(op, {x}); }

/// The derivative of a function of one variable, at its argument.
Expr outer_derivative(const Expr& f) {
  const Expr& u = f->args[0];
  const Expr one = number(1);
  const Expr two = number(2);
  const Expr k = number(f->order);
  const auto lower = [&](std::vector<Expr> args) {
    return f->order == 0 ? number(0) : make(f->op, std::move(args), 0, f->order - 1);
  };
  switch (f->op) {
    case Op::negate: return -one;
    case Op::abs: return of(Op::sign, u);
    case Op::floor:
    case Op::round:
    case Op::sign: return number(0);
    case Op::exp: return f;
    case Op::log: return one / u;
    case Op::log1p: return one / (one + u);
    case Op::sqrt: return one / (two * f);
    case Op::sin: return of(Op::cos, u);
    case Op::cos: return -of(Op::sin, u);
    // These two stay accurate where 1 − tanh² and σ(1 − σ) cancel.
    case Op::tanh: return number(4) * of(Op::sigmoid, two * u) * of(Op::sigmoid, -(two * u));
    case Op::sigmoid: return f * of(Op::sigmoid, -u);
    case Op::atan: return one / (one + power(u, two));
    case Op::erf: return two / of(Op::sqrt, symbol("pi")) * of(Op::exp, -power(u, two));
    case Op::softplus: return of(Op::sigmoid, u);
    case Op::normal_cdf:
      return of(Op::exp, -(power(u, two) / two)) / of(Op::sqrt, two * symbol("pi"));
    case Op::hermite: return k * lower({u});
    case Op::hermite_normalised: return of(Op::sqrt, k) * lower({u});
    case Op::hermite_physicists: return two * k * lower({u});
    case Op::gegenbauer: {
      const Expr& d = f->args[1];
      return of(Op::sqrt, k * (k + d - two) * d / (d - one)) * lower({u, d + two});
    }
    default: throw std::logic_error("an operation has no derivative");
  }
}

}  // namespace

Expr derivative(const Expr& expression, int order) {
  if (expression->op == Op::index) return number(expression->order == order ? 1 : 0);
  if (!uses_index(expression)) return number(0);
  const Expr& a = expression->args[0];
  const Expr da = derivative(a, order);
  if (expression->args.size() == 1 || expression->op == Op::gegenbauer)
    return da * outer_derivative(expression);
  const Expr& b = expression->args[1];
  const Expr db = derivative(b, order);
  switch (expression->op) {
    case Op::add: return da + db;
    case Op::subtract: return da - db;
    case Op::multiply:
      // An exponential stays a factor, so that the search for zeros can leave it out.
      if (b->op == Op::exp) return (da + a * derivative(b->args[0], order)) * b;
      if (a->op == Op::exp) return a * (derivative(a->args[0], order) * b + db);
      return da * b + a * db;
    case Op::divide: return is_literal(db, "0") ? da / b : (da * b - a * db) / power(b, number(2));
    case Op::power:
      if (is_literal(db, "0")) return da * b * power(a, b - number(1));
      return expression * (db * of(Op::log, a) + da * b / a);
    case Op::min: return da + make(Op::greater, {a, b}) * (db - da);
    case Op::max: return db + make(Op::greater, {a, b}) * (da - db);
    default: return number(0);
  }
}

}  // namespace gegen::calculus
