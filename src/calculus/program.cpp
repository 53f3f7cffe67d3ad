#include "calculus/program.hpp"

#include <map>
#include <tuple>

#include "calculus/pieces.hpp"
#include "core/limits.hpp"

namespace gegen::calculus {
namespace {

using numeric::Rational;
using Step = Program::Step;

bool is_polynomial(Op op) { return op >= Op::hermite; }

/// Writes the steps. Equal steps are written once.
class Compiler {
 public:
  Compiler(std::vector<Step>& steps, const Scope& scope, bool fold)
      : steps_(steps), scope_(scope), fold_(fold) {}

  std::size_t compile(const Expr& part) {
    if (const auto known = compiled_.find(part); known != compiled_.end()) return known->second;
    return compiled_[part] = compile_new(part);
  }

 private:
  [[nodiscard]] bool is_constant(const Expr& part) const {
    return !uses_index(part) && (scope_.r || !uses_symbol(part, "r"));
  }

  std::size_t compile_new(const Expr& part) {
    if (is_constant(part)) {
      if (const auto exact = rational_value(part)) return constant(Ball(*exact, scope_.precision));
      if (part->op == Op::symbol) return constant(symbol_value(part->text));
      if (fold_) return constant(constant_value(part, scope_));
    }
    if (part->op == Op::index) return step(Op::index, 0, 0, part->order);
    if (part->op == Op::symbol) return step(Op::index, 0, 0, -1);
    if (is_jump(*part)) {
      const std::size_t a = compile_under_jump(part->args[0]);
      return step(part->op, a, part->args.size() == 1 ? a : compile_under_jump(part->args[1]));
    }
    const std::size_t a = compile(part->args[0]);
    if (is_polynomial(part->op)) return polynomial(part, a);
    if (part->op == Op::negate) return step(Op::multiply, constant(Ball(-1)), a);
    if (part->args.size() == 1) return step(part->op, a, a);
    if (part->op == Op::power) {
      const auto exponent = rational_value(part->args[1]);
      if (exponent && exponent->get_den() == 1 && exponent->get_num().fits_slong_p())
        return whole_power(a, exponent->get_num().get_si());
    }
    const std::size_t b = compile(part->args[1]);
    return part->op == Op::multiply && a == b ? whole_power(a, 2) : step(part->op, a, b);
  }

  std::size_t compile_under_jump(const Expr& part) {
    const bool is_sum = part->op == Op::add || part->op == Op::subtract;
    const bool scales =
        (part->op == Op::multiply && is_constant(part->args[0])) ||
        ((part->op == Op::multiply || part->op == Op::divide) && is_constant(part->args[1]));
    if (is_constant(part) || (!is_sum && !scales)) return compile(part);
    const std::size_t a = compile_under_jump(part->args[0]);
    return step(part->op, a, compile_under_jump(part->args[1]), is_sum ? Program::under_jump : 0);
  }

  [[nodiscard]] Ball symbol_value(const std::string& name) const {
    if (name == "pi") return Ball::pi(scope_.precision);
    if (name == "e") return exp(Ball(1, scope_.precision));
    if (name != "r") throw std::logic_error("the symbol " + name + " has no value");
    return {*scope_.r, scope_.precision};
  }

  std::size_t whole_power(std::size_t base, long exponent) {
    if (exponent == 0) return constant(Ball(1));
    const std::size_t power = step(Program::whole_power, base, base, std::abs(exponent));
    return exponent > 0 ? power : step(Op::divide, constant(Ball(1)), power);
  }

  /// By the family's recurrence, p_(k+1) = a_k x p_k − c_k p_(k−1).
  std::size_t polynomial(const Expr& part, std::size_t x) {
    const Ball d = part->op == Op::gegenbauer ? constant_value(part->args[1], scope_) : Ball();
    const auto b = [&](int k) {
      const Ball next(k + 1, scope_.precision);
      if (part->op == Op::hermite_normalised) return sqrt(next);
      return k == 0 ? 1 / sqrt(d) : sqrt(next * (d + (k - 2)) / ((d + 2 * k) * (d + (2 * k - 2))));
    };
    std::size_t previous = 0;
    std::size_t current = constant(Ball(1));
    for (int k = 0; k < part->order; ++k) {
      Ball a = part->op == Op::hermite_physicists ? 2 : 1;
      Ball c = a * k;
      if (part->op == Op::hermite_normalised || part->op == Op::gegenbauer) {
        a = 1 / b(k);
        if (k > 0) c = b(k - 1) * a;
      }
      std::size_t next = step(Op::multiply, constant(a), step(Op::multiply, x, current));
      if (k > 0) next = step(Op::subtract, next, step(Op::multiply, constant(c), previous));
      previous = std::exchange(current, next);
    }
    return current;
  }

  std::size_t constant(const Ball& value) {
    steps_.push_back({.op = Op::number, .constant = Ball(value, scope_.precision)});
    return steps_.size() - 1;
  }

  std::size_t step(Op op, std::size_t left, std::size_t right, long order = 0) {
    const auto [place, fresh] = written_.try_emplace({op, left, right, order}, steps_.size());
    if (fresh) steps_.push_back({op, left, right, order});
    return place->second;
  }

  std::vector<Step>& steps_;
  const Scope& scope_;
  bool fold_;
  std::map<Expr, std::size_t> compiled_;
  std::map<std::tuple<Op, std::size_t, std::size_t, long>, std::size_t> written_;
};

std::size_t size_in_bits(const Rational& number) {
  return mpz_sizeinbase(number.get_num_mpz_t(), 2) + mpz_sizeinbase(number.get_den_mpz_t(), 2);
}

constexpr std::size_t largest_rational_bits = 10 * limits::decimal_exponent;

std::optional<Rational> rational_power(const Rational& base, const Rational& exponent) {
  if (exponent.get_den() == 2) {
    const auto root = numeric::exact_sqrt(base);
    return root ? rational_power(*root, 2 * exponent) : std::nullopt;
  }
  if (exponent.get_den() != 1 || abs(exponent) * size_in_bits(base) > largest_rational_bits ||
      (base == 0 && exponent < 0))
    return std::nullopt;
  return numeric::pow(base, exponent.get_num().get_si());
}

Rational rounded_whole(Op op, const Rational& x) {
  const Rational shifted = op == Op::round ? x + Rational(1, 2) : x;
  numeric::Integer whole;
  mpz_fdiv_q(whole.get_mpz_t(), shifted.get_num_mpz_t(), shifted.get_den_mpz_t());
  if (op == Op::round && shifted.get_den() == 1 && whole % 2 != 0) --whole;
  return whole;
}

/// A constant at one precision, step by step.
Ball unfolded_value(const Expr& expression, const Scope& scope) {
  std::vector<Step> steps;
  const std::size_t output = Compiler(steps, scope, false).compile(expression);
  for (auto& step : steps)
    if (step.op != Op::number)
      step.constant = apply_step(step, steps[step.left].constant, steps[step.right].constant);
  return steps[output].constant;
}

}  // namespace

Program::Program(const std::vector<Expr>& outputs, const Scope& scope) {
  Compiler compiler(steps_, scope, true);
  for (const auto& output : outputs) outputs_.push_back(compiler.compile(output));
  for (const auto& step : steps_)
    cost_ += step.op >= Op::exp && step.op != whole_power ? 16 : step.op == Op::power ? 32 : 1;
}

std::optional<Rational> rational_step(Op op, const Rational& a, const Rational& b) {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return b == 0 ? std::nullopt : std::optional<Rational>(a / b);
    case Op::power: return rational_power(a, b);
    case Op::sqrt: return numeric::exact_sqrt(a);
    case Op::negate: return -a;
    case Op::greater: return a > b ? 1 : 0;
    case Op::greater_equal: return a >= b ? 1 : 0;
    case Op::equal: return a == b ? 1 : 0;
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::abs: return abs(a);
    case Op::floor:
    case Op::round: return rounded_whole(op, a);
    case Op::sign: return sgn(a);
    case Op::exp:
    case Op::cos: return a == 0 ? std::optional<Rational>(1) : std::nullopt;
    case Op::sin:
    case Op::tanh:
    case Op::atan:
    case Op::erf:
    case Op::log1p: return a == 0 ? std::optional<Rational>(0) : std::nullopt;
    case Op::log: return a == 1 ? std::optional<Rational>(0) : std::nullopt;
    default: return std::nullopt;
  }
}

std::optional<Rational> rational_value(const Expr& expression) {
  if (expression->op == Op::number) return numeric::from_decimal(expression->text);
  if (expression->args.empty()) return std::nullopt;
  const auto a = rational_value(expression->args[0]);
  const auto b = a && expression->args.size() > 1 ? rational_value(expression->args[1]) : a;
  if (!a || !b) return std::nullopt;
  auto value = rational_step(expression->op, *a, *b);
  return value && size_in_bits(*value) <= largest_rational_bits ? value : std::nullopt;
}

Ball constant_value(const Expr& expression, const Scope& scope) {
  // Terms may cancel. A value that is zero, or rests on an inexact r, stays wide however we try.
  Ball value;
  for (const long extra : {32, 256, 4096}) {
    value = unfolded_value(expression, {scope.precision + extra, scope.r});
    if (value.accurate_bits() >= scope.precision ||
        (extra > 32 && scope.r && uses_symbol(expression, "r")))
      break;
  }
  return {value, scope.precision};
}

Expr to_expression(const Rational& number) {
  const Expr size = syntax::number(numeric::Integer(abs(number.get_num())).get_str()) /
                    syntax::number(number.get_den().get_str());
  return number < 0 ? -size : size;
}

Rational to_rational(const Ball& ball) {
  fmpq_t exact;
  fmpq_init(exact);
  arf_get_fmpq(exact, arb_midref(ball.get()));
  Rational number;
  fmpq_get_mpq(number.get_mpq_t(), exact);
  fmpq_clear(exact);
  return number;
}

Expr to_expression(const Ball& ball) { return to_expression(to_rational(ball)); }

Expr with_index(const Expr& expression, const Expr& replacement) {
  return rewrite(expression,
                 [&](const Expr& part) { return part->op == Op::index ? replacement : nullptr; });
}

}  // namespace gegen::calculus
