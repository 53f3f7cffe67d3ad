#include "calculus/pieces.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "calculus/algebra.hpp"
#include "calculus/cancel.hpp"
#include "calculus/closed_form.hpp"
#include "calculus/coefficient.hpp"
#include "calculus/derivative.hpp"
#include "calculus/exact_value.hpp"
#include "calculus/signs.hpp"

namespace gegen::calculus {
namespace {

using namespace syntax;

/// The innermost operation that may not be analytic and is not among `settled`.
Expr next_unsettled(const Expr& expression, const std::vector<Expr>& settled) {
  if (!uses_index(expression)) return nullptr;
  for (const auto& arg : expression->args)
    if (Expr inner = next_unsettled(arg, settled)) return inner;
  const Expr critical = critical_argument(expression);
  const auto is_this = [&](const Expr& other) { return same(other, expression); };
  const bool open = critical && uses_index(critical) && std::ranges::none_of(settled, is_this);
  return open ? expression : nullptr;
}

void replace(Piece& piece, const Expr& old_part, const Expr& new_part) {
  for (auto& formula : piece.formulas)
    formula = rewrite(formula, [&](const Expr& part) -> Expr {
      return same(part, old_part) ? new_part : without_idle_terms(part);
    });
}

/// The formula with its constant switches taken, and 0 for each factor that is exactly 0. Without
/// that, (r > 2)·g would pass for a function of g at a radius where it is none.
Expr with_constants_settled(const Expr& formula, const Scope& scope) {
  const auto is_constant = [&](const Expr& x) {
    return !uses_index(x) && (scope.r || !uses_symbol(x, "r"));
  };
  const auto is_nothing = [&](const Expr& x) {
    if (x->op == Op::number || !is_constant(x)) return is_literal(x, "0");
    if (const auto value = rational_value(x)) return *value == 0;
    const Ball value = constant_value(x, scope);
    if (!value.contains_zero() || value.is_zero()) return value.is_zero();
    const auto exact = exact_value(x);
    return exact && exact->is_zero();
  };
  return rewrite(formula, [&](const Expr& part) -> Expr {
    if (part->op == Op::multiply)
      return uses_index(part) && std::ranges::any_of(part->args, is_nothing) ? number(0) : nullptr;
    if (!is_switch(part->op) || !is_constant(part)) return nullptr;
    if (is_rounding(part->op)) {
      const Ball value = constant_value(part, scope);
      const bool is_short = value.radius().is_zero() && value.log2_magnitude() < scope.precision;
      return is_short ? to_expression(value) : nullptr;
    }
    const Ball side = constant_value(critical_argument(part), scope);
    return side.contains_zero() ? nullptr : branch(part, side.is_positive() ? 1 : -1);
  });
}

/// A formula that is constant on the piece, without its index.
Expr frozen(const Expr& formula, const Piece& piece) {
  return with_index(formula, to_expression(piece.inner_point()));
}

int sign_inside(const Expr& f, const Piece& piece, const Scope& scope) {
  for (const long precision : {scope.precision, 4 * scope.precision + 256}) {
    const Ball value =
        Evaluator<Ball>(Program({f}, {precision, scope.r}))(Ball(piece.inner_point(), precision));
    if (!value.contains_zero()) return value.is_positive() ? 1 : -1;
  }
  // Far out a positive factor may be too small for a ball.
  if (is_always_positive(f->op)) return 1;
  if (f->op == Op::negate) return -sign_inside(f->args[0], piece, scope);
  if (f->op == Op::multiply || f->op == Op::divide)
    return sign_inside(f->args[0], piece, scope) * sign_inside(f->args[1], piece, scope);
  throw NotReached(fmt::format("the sign of {} near g = {:.4g} could not be decided", to_string(f),
                               piece.inner_point().to_double()));
}

/// Whether an analytic formula is constant, be it only by an identity, as sin² + cos² is. Throws
/// NotReached if its slope cannot be told from 0, as a label would then carry all or nothing.
bool is_constant_on(const Piece& piece, const Expr& formula, const Scope& scope, Budget& budget) {
  if (is_free_of_index(formula)) return true;
  if (!scope.r && uses_symbol(formula, "r")) return false;
  // Near 0 a link has not yet saturated.
  const Ball inner = piece.inner_point();
  const Ball nearest = max(piece.low.at.upper(), min(piece.high.at.lower(), 0)).midpoint();
  const Ball near = (nearest + (inner - nearest) / (3 + abs(inner - nearest))).midpoint();
  const auto at_both = [&](const Expr& f, long precision) {
    Evaluator<Ball> evaluate(Program({f}, {precision, scope.r}));
    const Ball first = evaluate(Ball(inner, precision));
    return std::pair(first, evaluate(Ball(near, precision)));
  };
  if (const auto [a, b] = at_both(formula, scope.precision); !a.overlaps(b)) return false;
  const Expr slope = derivative(formula);
  const auto [a, b] = at_both(slope, 4 * scope.precision + 1024);
  if (!a.contains_zero() || !b.contains_zero() || !a.is_finite() || !b.is_finite()) return false;
  if (is_zero(slope) || is_literal(without_cancelling_terms(slope, budget), "0")) return true;
  if (const auto form = closed_form(slope);
      form && form->breakpoints.empty() && form->pieces[0].empty())
    return true;
  // A steep step or a spike is flat but for its own narrow range.
  Evaluator<Ball> slope_at(Program({slope}, {4 * scope.precision, scope.r}));
  for (const Ball& cut : feature_cuts(piece, Program({formula}, scope), budget))
    if (!slope_at(Ball(cut, 4 * scope.precision)).contains_zero()) return false;
  throw NotReached(fmt::format("{} could not be told from a constant near g = {:.4g}",
                               to_string(formula), near.to_double()));
}

/// The piece, cut at the steps of floor(u) or round(u), with its value put in on each part.
std::vector<Piece> split_at_steps(const Piece& piece, const Expr& rounding, const Scope& scope,
                                  Budget& budget) {
  const Range whole(piece.low.at, piece.high.at);
  const bool is_flat = single_step(rounding, whole) || is_free_of_index(rounding->args[0]);
  auto parts = is_flat ? std::vector{piece}
                       : split_at_zeros(piece, critical_argument(rounding), false, scope, budget);
  const long precision = 4 * scope.precision + 256;
  Evaluator<Ball> value(Program({rounding}, {precision, scope.r}));
  for (Piece& part : parts) {
    checkpoint();
    const Ball step = value(Ball(part.inner_point(), precision));
    if (!is_flat && !step.radius().is_zero())
      throw NotReached(fmt::format("the value of {} near g = {:.4g} could not be decided",
                                   to_string(rounding), part.inner_point().to_double()));
    const bool is_short = step.radius().is_zero() && step.log2_magnitude() < precision;
    replace(part, rounding, is_short ? to_expression(step) : frozen(rounding, part));
  }
  return parts;
}

}  // namespace

Ball Piece::inner_point() const {
  return (low.at.upper() + (high.at.lower() - low.at.upper()) * 0.4142).midpoint();
}

Ball fence_between(const Piece& left, const Piece& right) {
  return left.high.at.contains(right.low.at) ? left.high.at : hull(left.high.at, right.low.at);
}

bool is_jump(const syntax::Expression& part) {
  return is_switch(part.op) && part.op != Op::min && part.op != Op::max && part.op != Op::abs &&
         std::ranges::any_of(part.args, [](const Expr& arg) { return uses_index(arg); });
}

bool may_jump(const Expr& f) { return find(f, is_jump) != nullptr; }

bool has_switch(const Expr& f) {
  return (is_switch(f->op) && uses_index(f)) || std::ranges::any_of(f->args, has_switch);
}

Expr critical_argument(const Expr& operation) {
  const auto& args = operation->args;
  if (is_rounding(operation->op))
    return make(operation->op == Op::floor ? Op::sin : Op::cos, {symbol("pi") * args[0]});
  if (is_switch(operation->op)) return args.size() == 1 ? args[0] : args[0] - args[1];
  if (operation->op == Op::divide) return args[1];
  if (Expr restricted = restricted_argument(operation)) return restricted;
  return operation->op == Op::power && rational_value(args[1]) < 0 ? args[0] : nullptr;
}

Expr single_step(const Expr& rounding, const Range& g) {
  const Range values = range_over(rounding, g);
  const bool is_single = values.is_finite() && !is_below(values.low(), values.high()) &&
                         values.low().log2_magnitude() < Range::precision;
  return is_single ? to_expression(values.low()) : nullptr;
}

Expr branch(const Expr& operation, int sign) {
  const auto& args = operation->args;
  switch (operation->op) {
    case Op::greater: return number(sign > 0 ? 1 : 0);
    case Op::greater_equal: return number(sign >= 0 ? 1 : 0);
    case Op::equal: return number(sign == 0 ? 1 : 0);
    case Op::min: return args[sign > 0 ? 1 : 0];
    case Op::max: return args[sign > 0 ? 0 : 1];
    case Op::abs: return sign < 0 ? -args[0] : args[0];
    default: return number(sign);
  }
}

Expr restricted_argument(const Expr& operation) {
  switch (operation->op) {
    case Op::log:
    case Op::sqrt: return operation->args[0];
    case Op::log1p: return number(1) + operation->args[0];
    case Op::power: {
      const auto exponent = rational_value(operation->args[1]);
      return exponent && exponent->get_den() == 1 ? nullptr : operation->args[0];
    }
    default: return nullptr;
  }
}

std::vector<Piece> split_at_zeros(const Piece& piece, const Expr& f, bool singular,
                                  const Scope& scope, Budget& budget, const RangeTest& skips) {
  std::vector<Piece> parts{piece};
  const auto absorb = [&](Fence& fence, const Ball& zero) {
    fence = {fence.at.contains(zero) ? fence.at : hull(fence.at, zero), fence.singular || singular};
  };
  // The search takes in the fences, as a zero in one of them may make it singular.
  for (const Ball& zero :
       zeros(f, scope, piece.low.at.lower(), piece.high.at.upper(), budget, skips)) {
    checkpoint();
    Piece& last = parts.back();
    if (!(zero.lower() > last.low.at.upper())) {
      absorb(last.low, zero);
    } else if (!(zero.upper() < last.high.at.lower())) {
      absorb(last.high, zero);
    } else {
      Piece next{{zero, singular}, last.high, piece.formulas};
      last.high = next.low;
      parts.push_back(std::move(next));
    }
  }
  if (!(parts[0].low.at.upper() < parts[0].high.at.lower()))
    throw NotReached("the zeros of " + to_string(f) + " could not be told apart");
  return parts;
}

std::vector<Piece> split_into_pieces(const std::vector<Expr>& functions, const Scope& scope,
                                     const Ball& low, const Ball& high, Budget& budget) {
  struct Task {
    Piece piece;
    std::vector<Expr> settled;
  };
  std::vector<Piece> pieces;
  std::vector<Task> tasks{
      {{{Ball(low, scope.precision)}, {Ball(high, scope.precision)}, functions}, {}}};
  for (Expr& formula : tasks[0].piece.formulas) formula = with_constants_settled(formula, scope);
  while (!tasks.empty()) {
    auto [piece, settled] = std::move(tasks.back());
    tasks.pop_back();
    Expr operation;
    for (const auto& formula : piece.formulas) {
      budget.spend(2e3 * static_cast<double>(formula->size));
      if (!operation) operation = next_unsettled(formula, settled);
    }
    if (!operation) {
      for (auto& formula : piece.formulas) {
        if (!uses_index(formula) || !is_constant_on(piece, formula, scope, budget)) continue;
        formula = is_zero(formula) ? number(0) : frozen(formula, piece);
      }
      pieces.push_back(std::move(piece));
      continue;
    }
    if (is_rounding(operation->op)) {
      auto steps = split_at_steps(piece, operation, scope, budget);
      for (auto step = steps.rbegin(); step != steps.rend(); ++step)
        tasks.push_back({std::move(*step), settled});
      continue;
    }
    const Expr critical = critical_argument(operation);
    const bool switches = is_switch(operation->op);
    const bool vanishes = is_zero(critical);
    auto parts =
        vanishes ? std::vector{piece} : split_at_zeros(piece, critical, !switches, scope, budget);
    if (!switches) settled.push_back(operation);
    for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
      const int sign = vanishes ? 0 : sign_inside(critical, *part, scope);
      if (switches) {
        replace(*part, operation, branch(operation, sign));
      } else if (vanishes) {
        replace(*part, operation, frozen(operation, *part));
      } else if (sign < 0 && restricted_argument(operation)) {
        throw InputError(fmt::format("{} is undefined at g = {:.4g}", to_string(operation),
                                     part->inner_point().to_double()));
      }
      tasks.push_back({std::move(*part), settled});
    }
  }
  return pieces;
}

}  // namespace gegen::calculus
