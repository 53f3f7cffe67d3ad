#pragma once

#include <optional>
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
    using Do = Operations<Number>;
    const auto& steps = program_.steps();
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const auto& step = steps[i];
      const Number& a = registers_[step.left];
      const Number& b = registers_[step.right];
      switch (step.op) {
        case Op::number: break;
        case Op::index: registers_[i] = input(step.order); break;
        case Op::add: registers_[i] = a + b; break;
        case Op::subtract: registers_[i] = a - b; break;
        case Op::multiply: registers_[i] = a * b; break;
        case Op::divide: registers_[i] = a / b; break;
        case Program::whole_power: registers_[i] = Do::power(a, step.order); break;
        default: registers_[i] = Do::apply(step.op, a, b);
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

/// The value of a constant that rational arithmetic gives, if it is of moderate size.
[[nodiscard]] std::optional<numeric::Rational> rational_value(const Expr& expression);

/// An expression that is free of the indices, and of r unless the scope has it.
[[nodiscard]] Ball constant_value(const Expr& expression, const Scope& scope);

[[nodiscard]] Expr to_expression(const numeric::Rational& number);
/// The expression with `replacement` for every index.
[[nodiscard]] Expr with_index(const Expr& expression, const Expr& replacement);

}  // namespace gegen::calculus
