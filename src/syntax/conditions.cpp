#include "syntax/conditions.hpp"

#include <algorithm>

#include "syntax/whole.hpp"

namespace gegen::syntax {
namespace {

/// 2 if its form shows that it is positive, 1 if that it is not negative, and else 0.
int positivity(const Expr& x) {
  const auto of = [&](std::size_t i) { return positivity(x->args[i]); };
  switch (x->op) {
    case Op::number: return x->text.find_first_of("123456789") < x->text.find('e') ? 2 : 1;
    case Op::symbol:
      return x->text == "pi" || x->text == "e" || x->text == "d" || x->text == "r" ? 2 : 0;
    case Op::exp:
    case Op::sigmoid:
    case Op::softplus:
    case Op::normal_cdf: return 2;
    case Op::abs: return 1;
    case Op::sqrt: return std::max(of(0), 1);
    case Op::max: return std::max(of(0), of(1));
    case Op::min:
    case Op::multiply:
    case Op::divide: return std::min(of(0), of(1));
    case Op::add: {
      const int first = of(0);
      const int second = of(1);
      return std::min(first, second) == 0 ? 0 : std::max(first, second);
    }
    case Op::power: return std::max(of(0), whole_value(x->args[1]).value_or(1) % 2 == 0 ? 1 : 0);
    default: return 0;
  }
}

bool varies(const Expr& x) {
  return nullptr != find(x, [](const Expression& leaf) {
           return leaf.op == Op::index || leaf.op == Op::call ||
                  (leaf.op == Op::symbol && leaf.text != "pi" && leaf.text != "e");
         });
}

/// The branch, in which every logarithm, root and division gets a harmless argument where the
/// condition fails. No later step then has to know that a factor 0 hides what is undefined.
Expr guarded(const Expr& branch, const Expr& condition) {
  return rewrite(branch, [&](const Expr& part) -> Expr {
    const Op op = part->op;
    const auto exponent = op == Op::power ? whole_value(part->args[1]) : std::nullopt;
    const bool is_restricted = op == Op::log || op == Op::log1p || op == Op::sqrt ||
                               op == Op::divide || (op == Op::power && exponent.value_or(-1) < 0);
    if (!is_restricted) return nullptr;
    std::vector<Expr> args = part->args;
    Expr& argument = args[op == Op::divide ? 1 : 0];
    const bool takes_zero =
        op == Op::sqrt || op == Op::log1p || (op == Op::power && positivity(part->args[1]) > 0);
    // A constant that is undefined is an error in any branch, but for undefined_value().
    const bool stays =
        varies(condition) && !varies(argument) && !(op == Op::sqrt && whole_value(argument) == -1);
    if (stays || positivity(argument) >= (takes_zero ? 1 : 2)) return nullptr;
    argument = takes_zero ? condition * argument : condition * argument + opposite_of(condition);
    return make(op, std::move(args), part->column);
  });
}

}  // namespace

bool is_condition(const Expr& expression) {
  const auto& args = expression->args;
  switch (expression->op) {
    case Op::greater:
    case Op::greater_equal:
    case Op::equal: return true;
    case Op::subtract: return is_literal(args[0], "1") && is_condition(args[1]);
    case Op::multiply:
    case Op::min:
    case Op::max: return is_condition(args[0]) && is_condition(args[1]);
    default: return is_literal(expression, "0") || is_literal(expression, "1");
  }
}

Expr truth_of(const Expr& expression, int column) {
  if (const auto whole = whole_value(expression)) return number(*whole != 0 ? 1 : 0);
  return is_condition(expression) ? expression
                                  : opposite_of(make(Op::equal, {expression, number(0)}, column));
}

Expr opposite_of(const Expr& condition) {
  if (is_literal(condition, "1")) return number(0);
  return condition->op == Op::subtract ? condition->args[1] : number(1) - condition;
}

Expr chosen_by(const Expr& condition, const Expr& a, const Expr& b) {
  if (condition->op == Op::number) return is_literal(condition, "0") ? b : a;
  const Expr otherwise = opposite_of(condition);
  return condition * guarded(a, condition) + otherwise * guarded(b, otherwise);
}

Expr undefined_value(int column) { return make(Op::sqrt, {number(-1)}, column); }

}  // namespace gegen::syntax
