#pragma once

#include <type_traits>

#include "expectation/joint/formula.hpp"

/// The operations of the language with their derivatives, in double and in Interval.
namespace gegen::expectation {

template <class Number>
[[nodiscard]] Number whole_power(const Number& x, long exponent) {
  using std::abs;
  const auto raise = [&](double base) {
    return exponent == 0 ? 1 : calculus::Operations<double>::power(base, exponent);
  };
  return rising(raise, exponent % 2 == 0 ? abs(x) : x);
}

/// A switch on a known side. It serves balls too.
template <class Number>
[[nodiscard]] Number on_side(syntax::Op op, double side, const Number& a, const Number& b) {
  using syntax::Op;
  switch (op) {
    case Op::greater: return side > 0 ? 1.0 : 0.0;
    case Op::greater_equal: return side >= 0 ? 1.0 : 0.0;
    case Op::equal: return side == 0 ? 1.0 : 0.0;
    case Op::min: return side > 0 ? b : a;
    case Op::max: return side > 0 ? a : b;
    case Op::abs: return side < 0 ? -a : a;
    default: return side;
  }
}

[[nodiscard]] inline bool is_continuous_switch(syntax::Op op) {
  return op == syntax::Op::min || op == syntax::Op::max || op == syntax::Op::abs;
}

/// A step that is no switch. A denominator has the sign `side`, unless that is 0.
template <class Number>
[[nodiscard]] Jet<Number> smooth_jet(const calculus::Program::Step& step, double side,
                                     const Jet<Number>& a, const Jet<Number>& b) {
  using std::cos, std::sin, syntax::Op;
  const Number& x = a.value;
  const auto image = [](Op op, const Number& argument) {
    return rising([&](double t) { return calculus::Operations<double>::apply(op, t, t); },
                  argument);
  };
  const auto chain = [&](const Number& value, const Number& slope) {
    return Jet<Number>{value, slope * a.slope};
  };
  constexpr double inverse_root_pi = std::numbers::inv_sqrtpi;
  const auto summed = [&]() -> Number {
    if constexpr (std::is_same_v<Number, double>) return apply_step(step, x, b.value);
    return step.op == Op::add ? x + b.value : x - b.value;
  };
  switch (step.op) {
    case Op::add: return {summed(), a.slope + b.slope};
    case Op::subtract: return {summed(), a.slope - b.slope};
    case Op::multiply: return {x * b.value, a.slope * b.value + x * b.slope};
    case Op::divide: {
      const Number below = side == 0 ? b.value : side * at_least(side * b.value, 0);
      const Number ratio = x / below;
      return {ratio, (a.slope - ratio * b.slope) / below};
    }
    case calculus::Program::whole_power:
      return chain(whole_power(x, step.order),
                   static_cast<double>(step.order) * whole_power(x, step.order - 1));
    case Op::power: {
      const Number logarithm = image(Op::log, at_least(x, 0));
      const Number value = image(Op::exp, b.value * logarithm);
      const Number lower = image(Op::exp, (b.value - 1.0) * logarithm);
      return {value, b.value * lower * a.slope + value * logarithm * b.slope};
    }
    case Op::exp: {
      const Number value = image(step.op, x);
      return chain(value, value);
    }
    case Op::log: return chain(image(step.op, at_least(x, 0)), 1.0 / at_least(x, 0));
    case Op::log1p: return chain(image(step.op, at_least(x, -1)), 1.0 / (1.0 + at_least(x, -1)));
    case Op::sqrt: {
      const Number value = image(step.op, at_least(x, 0));
      return chain(value, 0.5 / value);
    }
    case Op::sin: return chain(sin(x), cos(x));
    case Op::cos: return chain(cos(x), -sin(x));
    case Op::tanh: {
      const Number value = image(step.op, x);
      return chain(value, 1.0 - whole_power(value, 2));
    }
    case Op::sigmoid: {
      const Number value = image(step.op, x);
      return chain(value, 0.25 - whole_power(value - 0.5, 2));
    }
    case Op::atan: return chain(image(step.op, x), 1.0 / (1.0 + whole_power(x, 2)));
    case Op::softplus: return chain(image(step.op, x), image(Op::sigmoid, x));
    case Op::erf:
      return chain(image(step.op, x), 2 * inverse_root_pi * image(Op::exp, -whole_power(x, 2)));
    default:
      return chain(image(Op::normal_cdf, x), inverse_root_pi / std::numbers::sqrt2 *
                                                 image(Op::exp, -0.5 * whole_power(x, 2)));
  }
}

}  // namespace gegen::expectation
