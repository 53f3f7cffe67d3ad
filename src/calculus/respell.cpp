#include "calculus/respell.hpp"

#include <algorithm>

#include "calculus/algebra.hpp"
#include "calculus/pieces.hpp"
#include "calculus/signs.hpp"
#include "gegen/errors.hpp"
#include "syntax/conditions.hpp"

namespace gegen::calculus {
namespace {

using numeric::Rational;
using namespace syntax;

/// The rules are for short written-out functions, and are tried at every operation.
constexpr std::size_t longest_respelled = 400;
constexpr int highest_respelled_power = 8;

/// coefficient × exp(exponent) × Π above / Π below.
struct Factored {
  Rational coefficient = 1;
  Expr exponent = number(0);
  std::vector<Expr> above = {};
  std::vector<Expr> below = {};

  [[nodiscard]] bool is_exponential() const { return above.empty() && below.empty(); }

  void take(const Expr& f, bool is_divisor = false) {
    const auto& args = f->args;
    const auto power = f->op == Op::power ? rational_value(args[1]) : std::nullopt;
    if (const auto value = rational_value(f); value && *value != 0) {
      coefficient *= is_divisor ? 1 / *value : *value;
    } else if (f->op == Op::negate) {
      coefficient = -coefficient;
      take(args[0], is_divisor);
    } else if (f->op == Op::multiply || f->op == Op::divide) {
      take(args[0], is_divisor);
      take(args[1], is_divisor != (f->op == Op::divide));
    } else if (f->op == Op::exp) {
      exponent = is_divisor ? exponent - args[0] : exponent + args[0];
    } else if (f->op == Op::power && !power && rational_value(args[0]) > 0) {
      take(make(Op::exp, {make(Op::log, {args[0]}) * args[1]}), is_divisor);
    } else if (power && power->get_den() == 1 && *power != 0 && args[0]->op != Op::power &&
               abs(*power) <= highest_respelled_power &&
               above.size() + below.size() < longest_respelled) {
      for (int k = 0; k < abs(*power); ++k) take(args[0], is_divisor != (*power < 0));
    } else {
      (is_divisor ? below : above).push_back(f);
    }
  }

  [[nodiscard]] Expr written() const {
    const auto product = [](const std::vector<Expr>& factors) {
      Expr all = number(1);
      for (auto first = factors.begin(); first != factors.end();) {
        const auto end =
            std::find_if_not(first, factors.end(), [&](const Expr& x) { return same(x, *first); });
        all = all * power(*first, number(end - first));
        first = end;
      }
      return all;
    };
    const Expr growth = is_literal(exponent, "0") ? number(1) : make(Op::exp, {exponent});
    return to_expression(coefficient) * product(above) * growth / product(below);
  }
};

Factored factored(const Expr& f) {
  Factored all;
  all.take(f);
  return all;
}

/// The terms of a sum, with its rational ones added up.
std::vector<Factored> summands_of(const Expr& f) {
  std::vector<Factored> terms;
  Rational constant = 0;
  const auto add = [&](const auto& self, const Expr& part, int sign) -> void {
    if (const auto value = rational_value(part)) {
      constant += sign * *value;
    } else if (part->op == Op::add || part->op == Op::subtract) {
      self(self, part->args[0], sign);
      self(self, part->args[1], part->op == Op::add ? sign : -sign);
    } else {
      terms.push_back(factored(part));
      terms.back().coefficient *= sign;
    }
  };
  add(add, f, 1);
  if (constant != 0) terms.push_back({constant});
  return terms;
}

/// p e^a + q e^b, where p and q have one sign.
struct TwoExponentials {
  Factored first;
  Factored second;

  /// The logarithm of the ratio of the first term to the second.
  [[nodiscard]] Expr gap() const {
    const Rational ratio = first.coefficient / second.coefficient;
    const Expr difference = first.exponent - second.exponent;
    return ratio == 1 ? difference : difference + make(Op::log, {to_expression(ratio)});
  }
};

std::optional<TwoExponentials> two_exponentials(const Expr& f) {
  if (f->op != Op::add && f->op != Op::subtract) return std::nullopt;
  const auto terms = summands_of(f);
  if (terms.size() != 2 || !std::ranges::all_of(terms, &Factored::is_exponential) ||
      sgn(terms[0].coefficient) != sgn(terms[1].coefficient))
    return std::nullopt;
  // The identities are proved by algebra that holds only almost everywhere for a sign.
  const auto jumps = [](const Expression& part) {
    return is_switch(part.op) && part.op != Op::abs && part.op != Op::min && part.op != Op::max;
  };
  if (find(f, jumps)) return std::nullopt;
  // A constant comes last.
  const bool swaps = is_literal(terms[0].exponent, "0");
  return TwoExponentials{terms[swaps ? 1 : 0], terms[swaps ? 0 : 1]};
}

/// Replaces one factor (p e^a − q e^b) above, if there is one, and the sum below it, by a tanh.
bool take_tanh(Factored& all, const TwoExponentials& sum) {
  for (auto factor = all.above.begin(); factor != all.above.end(); ++factor) {
    auto terms = summands_of(*factor);
    if (terms.size() != 2 || !std::ranges::all_of(terms, &Factored::is_exponential)) continue;
    if (!is_zero(terms[0].exponent - sum.first.exponent)) std::swap(terms[0], terms[1]);
    const Rational share = terms[0].coefficient / sum.first.coefficient;
    if (!is_zero(terms[0].exponent - sum.first.exponent) ||
        !is_zero(terms[1].exponent - sum.second.exponent) ||
        terms[1].coefficient != -share * sum.second.coefficient)
      continue;
    all.coefficient *= share;
    *factor = make(Op::tanh, {sum.gap() / number(2)});
    return true;
  }
  return false;
}

/// Replaces n equal sums below by σ(gap)^k σ(−gap)^(n−k), if that leaves no exponential.
bool take_sigmoids(Factored& all, const TwoExponentials& sum, long n) {
  for (long k = 0; k <= n; ++k) {
    if (!is_zero(all.exponent - number(k) * sum.first.exponent -
                 number(n - k) * sum.second.exponent))
      continue;
    all.exponent = number(0);
    for (long j = 0; j < n; ++j) {
      all.coefficient /= (j < k ? sum.first : sum.second).coefficient;
      all.above.push_back(make(Op::sigmoid, {j < k ? sum.gap() : -sum.gap()}));
    }
    return true;
  }
  return false;
}

Expr respelled_quotient(const Expr& f) {
  Factored all = factored(f);
  bool has_changed = false;
  for (const Expr& divisor : std::vector(all.below)) {
    const auto is_this = [&](const Expr& x) { return same(x, divisor); };
    const auto count = std::ranges::count_if(all.below, is_this);
    const auto sum = count > 0 ? two_exponentials(divisor) : std::nullopt;
    if (!sum) continue;
    if (take_tanh(all, *sum)) {
      all.below.erase(std::ranges::find_if(all.below, is_this));
    } else if (take_sigmoids(all, *sum, count)) {
      std::erase_if(all.below, is_this);
    } else {
      continue;
    }
    has_changed = true;
  }
  return has_changed ? all.written() : nullptr;
}

Expr respelled_logarithm(const Expr& argument) {
  if (argument->op == Op::sigmoid) return -make(Op::softplus, {-argument->args[0]});
  const auto sum = two_exponentials(argument);
  if (!sum || sum->first.coefficient < 0) return nullptr;
  const Rational& factor = sum->second.coefficient;
  return sum->second.exponent + (factor == 1 ? number(0) : make(Op::log, {to_expression(factor)})) +
         make(Op::softplus, {sum->gap()});
}

/// 1 + sign × Π factors, if they are a function that saturates at −sign, or the square of tanh.
Expr beyond_saturation(const std::vector<Expr>& factors, int sign) {
  const Expr& f = factors[0];
  if (f->args.size() != 1) return nullptr;
  const Expr u = sign > 0 ? f->args[0] : -f->args[0];
  const Expr two = number(2);
  if (factors.size() == 2 && f->op == Op::tanh && same(f, factors[1]) && sign < 0)
    return number(4) * make(Op::sigmoid, {two * u}) * make(Op::sigmoid, {two * -u});
  if (factors.size() > 1) return nullptr;
  if (f->op == Op::tanh) return two * make(Op::sigmoid, {two * u});
  if (f->op == Op::erf) return two * make(Op::normal_cdf, {make(Op::sqrt, {two}) * u});
  return sign < 0 && (f->op == Op::sigmoid || f->op == Op::normal_cdf) ? make(f->op, {u}) : nullptr;
}

Expr respelled_exponential(const Expr& argument) {
  const Factored all = factored(argument);
  const bool is_softplus = all.above.size() == 1 && all.above[0]->op == Op::softplus &&
                           all.below.empty() && is_literal(all.exponent, "0");
  return is_softplus && all.coefficient == -1 ? make(Op::sigmoid, {-all.above[0]->args[0]})
                                              : nullptr;
}

Expr respelled_root(const Expr& argument) {
  const Factored all = factored(argument);
  const bool is_square = all.coefficient == 1 && all.above.size() == 2 && all.below.empty() &&
                         is_literal(all.exponent, "0") && same(all.above[0], all.above[1]);
  return is_square ? make(Op::abs, {all.above[0]}) : nullptr;
}

/// c·a + (1 − c)·b, where a and b are one function in two spellings.
Expr common_branch(const Expr& f) {
  const Expr& first = f->args[0];
  const Expr& second = f->args[1];
  if (f->op != Op::add || first->op != Op::multiply || second->op != Op::multiply ||
      !is_condition(first->args[0]) || !same(opposite_of(first->args[0]), second->args[0]))
    return nullptr;
  // An identity with a switch in it may fail at a corner of the hypercube.
  const Expr gap = first->args[1] - second->args[1];
  return !has_switch(gap) && is_zero(gap) ? first->args[1] : nullptr;
}

/// A ± A·s(u), as A times a function that keeps its digits where s saturates.
Expr respelled_sum(const Expr& f) {
  if (Expr branch = common_branch(f)) return branch;
  for (const std::size_t i : {0, 1})
    if (f->op == Op::add && f->args[i]->op == Op::softplus && !has_switch(f) &&
        is_zero(f->args[1 - i] + f->args[i]->args[0]))
      return make(Op::softplus, {f->args[1 - i]});
  auto terms = summands_of(f);
  if (terms.size() != 2 || abs(terms[0].coefficient) != abs(terms[1].coefficient)) return nullptr;
  if (terms[0].above.size() > terms[1].above.size()) std::swap(terms[0], terms[1]);
  Factored& common = terms[0];
  const auto is_sigmoid = [](const Factored& x) {
    return x.above.size() == 1 && x.above[0]->op == Op::sigmoid && x.below.empty() &&
           is_literal(x.exponent, "0");
  };
  if (std::ranges::all_of(terms, is_sigmoid) && common.coefficient == -terms[1].coefficient) {
    const Expr& u = common.above[0]->args[0];
    if (!has_switch(f) && is_zero(u + terms[1].above[0]->args[0]))
      return to_expression(common.coefficient) * make(Op::tanh, {u / number(2)});
  }
  std::vector<Expr> rest = terms[1].above;
  for (const Expr& factor : common.above) {
    const auto twin = std::ranges::find_if(rest, [&](const Expr& x) { return same(x, factor); });
    if (twin == rest.end()) return nullptr;
    rest.erase(twin);
  }
  if (rest.empty() || !same(common.exponent, terms[1].exponent) ||
      !std::ranges::equal(common.below, terms[1].below, same))
    return nullptr;
  const Expr factor = beyond_saturation(rest, sgn(common.coefficient * terms[1].coefficient));
  if (!factor) return nullptr;
  common.take(factor);
  return common.written();
}

/// A wave whose phase is a multiple of π/2, as one without a phase, which shows its parity.
Expr without_quarter_turns(const Expr& wave) {
  const Expr& sum = wave->args[0];
  if (sum->op != Op::add && sum->op != Op::subtract) return nullptr;
  for (const std::size_t i : {1, 0}) {
    const Factored phase = factored(sum->args[i]);
    const bool is_subtracted = sum->op == Op::subtract;
    const Rational quarters = (is_subtracted && i == 1 ? -2 : 2) * phase.coefficient;
    if (phase.above.size() != 1 || !same(phase.above[0], symbol("pi")) || !phase.below.empty() ||
        !is_literal(phase.exponent, "0") || quarters.get_den() != 1)
      continue;
    const Expr rest = is_subtracted && i == 0 ? -sum->args[1] : sum->args[1 - i];
    const auto turns = (mpz_fdiv_ui(quarters.get_num_mpz_t(), 4) + (wave->op == Op::cos)) % 4;
    const Expr plain = make(turns % 2 == 0 ? Op::sin : Op::cos, {rest});
    return turns < 2 ? plain : -plain;
  }
  return nullptr;
}

/// |u|/u and u/|u|, among any other factors.
Expr quotient_as_sign(const Expr& f) {
  const auto is_size_of = [](const Expr& size, const Expr& u) {
    return size->op == Op::abs && same(size->args[0], u) && !signs_of(u).zero;
  };
  const auto as_sign = [&](const Expr& a, const Expr& b) {
    return is_size_of(a, b) || is_size_of(b, a) ? make(Op::sign, {is_size_of(a, b) ? b : a})
                                                : nullptr;
  };
  if (Expr whole = as_sign(f->args[0], f->args[1])) return whole;
  if (!find(f, [](const Expression& part) { return part.op == Op::abs; })) return nullptr;
  Factored all = factored(f);
  for (Expr& factor : all.above) {
    for (auto divisor = all.below.begin(); divisor != all.below.end(); ++divisor) {
      Expr sign = as_sign(factor, *divisor);
      if (!sign) continue;
      factor = std::move(sign);
      all.below.erase(divisor);
      return all.written();
    }
  }
  return nullptr;
}

/// The branch that a switch takes almost everywhere, if there is one.
Expr settled_switch(const Expr& f) {
  const Expr argument = critical_argument(f);
  if (f->op == Op::equal && has_isolated_zeros(argument)) return number(0);
  if (f->size > longest_respelled) return nullptr;
  const auto [negative, zero, positive] = signs_of(argument);
  if (f->op == Op::equal) return zero ? nullptr : number(0);
  if (negative && positive)
    return f->op == Op::abs && argument->op == Op::sign && !zero ? number(1) : nullptr;
  // At 0 the switch must agree with the side that is taken.
  const bool is_continuous = f->op == Op::abs || f->op == Op::min || f->op == Op::max;
  const bool agrees = is_continuous || f->op == (positive ? Op::greater_equal : Op::greater);
  if (!negative && !positive) return branch(f, 0);
  return !zero || agrees ? branch(f, positive ? 1 : -1) : nullptr;
}

}  // namespace

Expr respelled(const Expr& f) {
  const auto saturates = [](const Expression& part) {
    return part.op == Op::exp || part.op == Op::tanh || part.op == Op::erf ||
           part.op == Op::sigmoid || part.op == Op::softplus || part.op == Op::normal_cdf ||
           (part.op == Op::power && part.args[0]->op == Op::number);
  };
  const auto rule = [&](const Expr& part) -> Expr {
    if (part->size > longest_respelled) return nullptr;
    const bool is_root = part->op == Op::sqrt ||
                         (part->op == Op::power && rational_value(part->args[1]) == Rational(1, 2));
    if (is_root) return respelled_root(part->args[0]);
    if (part->op == Op::sin || part->op == Op::cos) return without_quarter_turns(part);
    if (!find(part, saturates)) return nullptr;
    switch (part->op) {
      case Op::add:
      case Op::subtract: return respelled_sum(part);
      case Op::exp: return respelled_exponential(part->args[0]);
      case Op::log: return respelled_logarithm(part->args[0]);
      case Op::log1p: return respelled_logarithm(part->args[0] + number(1));
      case Op::multiply:
      case Op::divide:
      case Op::power: return respelled_quotient(part);
      default: return nullptr;
    }
  };
  try {
    return rewrite(f, rule);
  } catch (const InputError&) {
    // The result exceeds the size of an expression.
    return f;
  }
}

Expr without_null_events(const Expr& f) {
  bool has_changed = false;
  const Expr settled = rewrite(f, [&](const Expr& part) {
    Expr plain = is_switch(part->op) && !is_rounding(part->op) ? settled_switch(part)
                 : part->op == Op::divide && part->size <= longest_respelled
                     ? quotient_as_sign(part)
                     : nullptr;
    has_changed |= plain != nullptr;
    return plain ? plain : without_idle_terms(part);
  });
  return has_changed ? settled : f;
}

}  // namespace gegen::calculus
