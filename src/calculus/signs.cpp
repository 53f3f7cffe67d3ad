#include "calculus/signs.hpp"

#include <algorithm>

#include "calculus/algebra.hpp"
#include "calculus/program.hpp"
#include "calculus/supremum.hpp"

namespace gegen::calculus {
namespace {

using syntax::Expr;
using syntax::Op;

constexpr Signs only_positive{false, false, true};

Signs opposite_signs(const Signs& a) { return {a.positive, a.zero, a.negative}; }
Signs signs_of_size(const Signs& a) { return {false, a.zero, a.negative || a.positive}; }

Signs signs_of_sum(const Signs& a, const Signs& b) {
  const bool may_cancel = (a.negative && b.positive) || (a.positive && b.negative);
  return {a.negative || b.negative, may_cancel || (a.zero && b.zero), a.positive || b.positive};
}

Signs signs_of_product(const Signs& a, const Signs& b) {
  return {(a.negative && b.positive) || (a.positive && b.negative), a.zero || b.zero,
          (a.positive && b.positive) || (a.negative && b.negative)};
}

Signs signs_of_greater(const Signs& a, const Signs& b) {
  return {a.negative && b.negative, (a.zero && (b.zero || b.negative)) || (b.zero && a.negative),
          a.positive || b.positive};
}

Signs signs_of_power(const Signs& base, const Expr& exponent) {
  const auto value = rational_value(exponent);
  const bool is_whole = value && value->get_den() == 1;
  if (is_whole && value->get_num() % 2 != 0) return base;
  return {base.negative && !is_whole, base.zero, true};
}

/// Without a look at any value.
Signs signs_by_form(const Expr& f) {
  if (const auto value = f->op == Op::number ? rational_value(f) : std::nullopt)
    return {*value<0, *value == 0, *value> 0};
  const auto of = [&](std::size_t i) { return signs_of(f->args[i]); };
  switch (f->op) {
    case Op::index: return {true, false, true};
    case Op::symbol:
      return f->text == "pi" || f->text == "e" || f->text == "r" || f->text == "d" ? only_positive
                                                                                   : Signs();

    case Op::sign:
    case Op::sqrt:
    case Op::log1p:
    case Op::tanh:
    case Op::atan:
    case Op::erf: return of(0);
    case Op::greater:
    case Op::greater_equal:
    case Op::equal: return {false, true, true};
    case Op::negate: return opposite_signs(of(0));
    case Op::abs: return signs_of_size(of(0));
    case Op::add: return signs_of_sum(of(0), of(1));
    case Op::subtract: return signs_of_sum(of(0), opposite_signs(of(1)));
    case Op::multiply:
    case Op::divide:
      return same(f->args[0], f->args[1]) ? signs_of_size(of(0)) : signs_of_product(of(0), of(1));
    case Op::max: return signs_of_greater(of(0), of(1));
    case Op::min:
      return opposite_signs(signs_of_greater(opposite_signs(of(0)), opposite_signs(of(1))));
    case Op::power: return signs_of_power(of(0), f->args[1]);
    default: return is_always_positive(f->op) ? only_positive : Signs();
  }
}

}  // namespace

Signs signs_of(const Expr& f) {
  Signs signs = signs_by_form(f);
  // Only the factors and arguments that are short are worth an evaluation.
  constexpr std::size_t longest_evaluated = 40;
  if (!signs.negative || !signs.positive || f->size > longest_evaluated) return signs;
  if (signs.zero) signs.zero = !has_isolated_zeros(f);
  // A bounded function may stay on one side of a constant, as tanh does of 1.
  const auto is_constant = [](const Expr& term) { return rational_value(term).has_value(); };
  if ((f->op == Op::add || f->op == Op::subtract) && std::ranges::any_of(f->args, is_constant)) {
    const auto [low, high] = bounds_anywhere(f);
    signs.negative = !(low >= 0);
    signs.positive = !(high <= 0);
  }
  return signs;
}

}  // namespace gegen::calculus
