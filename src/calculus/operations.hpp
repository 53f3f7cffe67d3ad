#pragma once

#include "numeric/ball.hpp"
#include "syntax/expression.hpp"

namespace gegen::calculus {

using numeric::Ball;
using syntax::Op;

/// The operations of the language in one number type: double, Wide, Ball, Series, ComplexBall or
/// Tail. What is undefined comes out as not finite. So does, in Series and ComplexBall, what is
/// not analytic throughout the argument.
template <class Number>
struct Operations {
  [[nodiscard]] static Number constant(const Ball& value);
  /// The exponent is positive.
  [[nodiscard]] static Number power(const Number& base, long exponent);
  /// A function of one argument ignores b.
  [[nodiscard]] static Number apply(Op op, const Number& a, const Number& b);
};

}  // namespace gegen::calculus
