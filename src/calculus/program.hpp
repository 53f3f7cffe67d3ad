#pragma once

#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "calculus/operations.hpp"
#include "numeric/rational.hpp"
#include "syntax/expression.hpp"

namespace gegen::calculus {

using syntax::Expr;

/// What an expression is evaluated with. The symbol d must have been substituted.
struct Scope {
  long precision = 64;
  std::optional<Ball> r = {};  ///< Without it, r is an input.
};

/// Expressions as a list of steps, with constants folded and polynomials spelled out.
/// Register i holds the result of step i.
class Program {
 public:
  struct Step {
    /// Op::index is an input, and Op::number a constant. Op::hermite stands for a whole power.
    Op op;
    std::size_t left = 0;
    std::size_t right = 0;
    long order = 0;  ///< Of an input (−1 for r), or the exponent of a whole power.
    Ball constant = {};
  };
  static constexpr Op whole_power = Op::hermite;
  /// The order of a sum or a difference that a jump is applied to: see tie_roundings.
  static constexpr long under_jump = 1;

  Program() = default;
  Program(const std::vector<Expr>& outputs, const Scope& scope);

  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  [[nodiscard]] std::size_t output(std::size_t k) const { return outputs_[k]; }
  /// The time of one evaluation, in arithmetic operations.
  [[nodiscard]] double cost() const { return cost_; }

 private:
  std::vector<Step> steps_;
  std::vector<std::size_t> outputs_;
  double cost_ = 2;
};

/// The result of a step that is neither an input nor a constant.
template <class Number>
[[nodiscard]] [[gnu::always_inline]] inline Number apply_step(const Program::Step& step,
                                                              const Number& a, const Number& b) {
  if constexpr (std::is_constructible_v<double, Number>)
    if (step.order == Program::under_jump && step.op != Program::whole_power)
      return Operations<Number>::apply(step.op, a, b);
  switch (step.op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Program::whole_power: return Operations<Number>::power(a, step.order);
    default: return Operations<Number>::apply(step.op, a, b);
  }
}

/// The registers of a program in one number type. It holds its own copy of the steps.
template <class Number>
class Evaluator {
 public:
  Evaluator() = default;
  explicit Evaluator(Program program) : program_(std::move(program)) {
    for (const auto& step : program_.steps())
      registers_.push_back(step.op == Op::number ? Operations<Number>::constant(step.constant)
                                                 : Number());
  }

  /// Runs the program with input(k) for index k and input(−1) for r. Returns the first output.
  template <class Input>
  const Number& run(const Input& input) {
    const auto& steps = program_.steps();
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const auto& step = steps[i];
      if (step.op == Op::index) {
        registers_[i] = input(step.order);
      } else if (step.op != Op::number) {
        registers_[i] = apply_step(step, registers_[step.left], registers_[step.right]);
      }
    }
    return output(0);
  }
  const Number& operator()(const Number& g) {
    return run([&](long /*order*/) -> const Number& { return g; });
  }
  const Number& operator()(const Number& g, const Number& r) {
    return run([&](long order) -> const Number& { return order < 0 ? r : g; });
  }

  [[nodiscard]] const Number& output(std::size_t k) const { return registers_[program_.output(k)]; }
  [[nodiscard]] const Number& at(std::size_t step) const { return registers_[step]; }
  [[nodiscard]] const Program& program() const { return program_; }

 private:
  Program program_;
  std::vector<Number> registers_;
};

/// One operation, if its result is plainly rational. A function of one argument ignores b.
[[nodiscard]] std::optional<numeric::Rational> rational_step(Op op, const numeric::Rational& a,
                                                             const numeric::Rational& b);

/// The value of a constant that rational arithmetic gives, if it is of moderate size.
[[nodiscard]] std::optional<numeric::Rational> rational_value(const Expr& expression);

/// An expression that is free of the indices, and of r unless the scope has it.
[[nodiscard]] Ball constant_value(const Expr& expression, const Scope& scope);

[[nodiscard]] Expr to_expression(const numeric::Rational& number);
/// These two give the midpoint, exactly.
[[nodiscard]] numeric::Rational to_rational(const Ball& ball);
[[nodiscard]] Expr to_expression(const Ball& ball);
/// The expression with `replacement` for every index.
[[nodiscard]] Expr with_index(const Expr& expression, const Expr& replacement);

}  // namespace gegen::calculus
