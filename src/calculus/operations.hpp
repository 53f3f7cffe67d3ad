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

/// In floating point a jump takes two numbers for equal if they are within so many roundings, and
/// so do the sums that it is applied to. Else rounding would decide 0.1 floor(g) > 0.3 on a whole
/// step.
inline constexpr int tie_roundings = 4;

// Declared, so that a unit that holds the general definitions does not use them for a ball.
template <>
Ball Operations<Ball>::constant(const Ball& value);
template <>
Ball Operations<Ball>::power(const Ball& base, long exponent);
template <>
Ball Operations<Ball>::apply(Op op, const Ball& a, const Ball& b);

}  // namespace gegen::calculus
