#include "sim/kernels/term.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

namespace gegen::sim {
namespace {

bool equals(const Term& term, double number) { return term.is_number() && term.number() == number; }

std::optional<Term> simplified(Op op, const Term& a, const Term& b) {
  const bool product = op == Op::multiply || op == Op::gate;
  if ((product || op == Op::divide) && equals(a, 0)) return 0.0;
  if (product && equals(b, 0)) return 0.0;
  if ((product && equals(a, 1)) || (op == Op::add && equals(a, 0))) return b;
  if ((product || op == Op::divide) && equals(b, 1)) return a;
  if ((op == Op::add || op == Op::subtract) && equals(b, 0)) return a;
  return std::nullopt;
}

/// The derivative of `value` = op(a, b), from those of a and b.
Term chain_rule(Op op, const Term& value, const Term& a, const Term& b, const Term& da,
                const Term& db) {
  const auto gate = [](const Term& x, const Term& y) { return Term::apply(Op::gate, x, y); };
  const auto choose = [&](const Term& first) { return gate(first, da) + gate(1 - first, db); };
  switch (op) {
    case Op::add: return da + db;
    case Op::subtract: return da - db;
    case Op::multiply: return da * b + a * db;
    case Op::gate: return gate(da, b) + gate(a, db);
    case Op::divide: return (da - value * db) / b;
    case Op::power: return gate(da, b * pow(a, b - 1)) + gate(db, value * Term::apply(Op::log, a));
    case Op::min: return choose(Term::apply(Op::less, a, b));
    case Op::max: return choose(Term::apply(Op::less, b, a));
    case Op::abs: return sign(a) * da;
    case Op::sqrt: return gate(da, 0.5 / value);
    case Op::exp: return value * da;
    case Op::log: return da / a;
    case Op::log1p: return da / (1 + a);
    case Op::sin: return Term::apply(Op::cos, a) * da;
    case Op::cos: return -Term::apply(Op::sin, a) * da;
    case Op::tanh: return (1 - value * value) * da;
    case Op::atan: return da / (1 + a * a);
    case Op::erf: return 2 * std::numbers::inv_sqrtpi * exp(-a * a) * da;
    case Op::erfc: return -2 * std::numbers::inv_sqrtpi * exp(-a * a) * da;
    default: return 0.0;
  }
}

}  // namespace

double apply_to_numbers(Op op, double a, double b) {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::gate: return a == 0 || b == 0 ? 0 : a * b;
    case Op::divide: return a / b;
    case Op::power: return std::pow(a, b);
    case Op::min: return std::isnan(b) ? b : std::min(a, b);
    case Op::max: return std::isnan(b) ? b : std::max(a, b);
    case Op::less: return std::isunordered(a, b) ? a + b : static_cast<double>(a < b);
    case Op::less_equal: return std::isunordered(a, b) ? a + b : static_cast<double>(a <= b);
    case Op::abs: return std::abs(a);
    case Op::sqrt: return std::sqrt(a);
    case Op::exp: return std::exp(a);
    case Op::log: return std::log(a);
    case Op::log1p: return std::log1p(a);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::tanh: return std::tanh(a);
    case Op::atan: return std::atan(a);
    case Op::erf: return std::erf(a);
    case Op::erfc: return std::erfc(a);
    case Op::floor: return std::floor(a);
    case Op::round: return std::nearbyint(a);
    default: return a;
  }
}

Term Term::at(const Tape& tape, std::size_t index) {
  if ((*tape)[index].op == Op::constant) return (*tape)[index].number;
  Term term;
  term.tape_ = tape;
  term.index_ = index;
  return term;
}

std::size_t Term::index_on(const Tape& tape) const {
  if (tape_) return index_;
  tape->push_back({.op = Op::constant, .number = number_});
  return tape->size() - 1;
}

std::vector<Term> Term::inputs(std::size_t count) {
  const auto tape = std::make_shared<std::vector<Step>>();
  std::vector<Term> terms;
  for (std::size_t i = 0; i < count; ++i) {
    tape->push_back({.op = Op::input, .left = i});
    terms.push_back(at(tape, i));
  }
  return terms;
}

Term Term::apply(Op op, const Term& left, const Term& right) {
  if (left.is_number() && right.is_number()) {
    return apply_to_numbers(op, left.number_, right.number_);
  }
  if (const auto shorter = simplified(op, left, right)) return *shorter;
  const Tape& tape = left.tape_ ? left.tape_ : right.tape_;
  const std::size_t first = left.index_on(tape);
  const std::size_t second = is_binary(op) ? right.index_on(tape) : first;
  tape->push_back({.op = op, .left = first, .right = second});
  return at(tape, tape->size() - 1);
}

Term Term::derivative(const Term& variable) const {
  if (is_number() || index_ < variable.index_) return 0.0;
  std::vector<Term> slopes(index_ + 1);
  slopes[variable.index_] = 1.0;
  for (std::size_t i = variable.index_ + 1; i <= index_; ++i) {
    const Step step = (*tape_)[i];
    if (step.op == Op::input || step.op == Op::constant) continue;
    const Term& da = slopes[step.left];
    const Term& db = slopes[step.right];
    if (equals(da, 0) && equals(db, 0)) continue;
    slopes[i] =
        chain_rule(step.op, at(tape_, i), at(tape_, step.left), at(tape_, step.right), da, db);
  }
  return slopes.back();
}

Term sqrt(const Term& x) { return Term::apply(Op::sqrt, x); }

Term exp(const Term& x) { return Term::apply(Op::exp, x); }

Term sign(const Term& x) { return Term::apply(Op::less, 0.0, x) - Term::apply(Op::less, x, 0.0); }

Term pow(const Term& base, const Term& exponent) {
  const double n = exponent.number();
  if (!exponent.is_number() || n != std::floor(n) || std::abs(n) > 64) {
    return Term::apply(Op::power, base, exponent);
  }
  if (n < 0) return 1 / pow(base, -n);
  if (n == 0) return 1.0;
  const Term half = pow(base, std::floor(n / 2));
  return half * half * (std::fmod(n, 2) == 1 ? base : Term(1));
}

}  // namespace gegen::sim
