#pragma once

#include "calculus/derivative.hpp"
#include "expectation/radial/radial_law.hpp"
#include "numeric/complex_ball.hpp"

namespace gegen::enclosure {

using numeric::Ball;

/// The law of t = log r, whose log-density is concave for every named input law.
class LogRadius {
 public:
  LogRadius(const model::InputLaw& input, std::int64_t d, long precision, const Ball& negligible) {
    using namespace syntax;
    const auto top = expectation::largest_radius(input, d, precision);
    const Expr in_r = top ? power(index(), number(d - 1)) : expectation::radial_density(input, d);
    const Expr formula =
        calculus::with_index(expectation::logarithm_of(in_r), make(Op::exp, {index()})) + index();
    const calculus::Program program({formula, calculus::derivative(formula)}, {precision});
    real_ = calculus::Evaluator<Ball>(program);
    complex_ = calculus::Evaluator<numeric::ComplexBall>(program);
    centre_ = log(top.value_or(sqrt(Ball(d, precision)))).midpoint();
    offset_ = real_(centre_).midpoint();
    unit_ = top ? 1 / Ball(d) : 1 / sqrt(Ball(d));
    offset_ += log(unit_).midpoint();
    const auto end = [&](int side) {
      for (Ball step = unit_;; step *= 1.2) {
        Ball t = (centre_ + step * side).midpoint();
        const Ball height = density(t);
        const Ball tail = height / (real_.output(1) * -side);
        if (!tail.is_positive() || !(tail < negligible)) continue;
        tails += tail;
        return t;
      }
    };
    low = end(-1);
    high = top ? log(*top).lower() : end(1);
    if (top) tails += density(log(*top)) * 4 * (log(*top) - high).upper();
  }

  /// Not normalised, but with a mass near 1 or above.
  [[nodiscard]] Ball density(const Ball& t) { return exp(real_(t) - offset_); }
  /// By the mean value theorem, as the terms of the logarithm cancel.
  [[nodiscard]] Ball bound(const numeric::ComplexBall& t) {
    const Ball middle = t.real().midpoint();
    complex_(t);
    return exp(real_(middle) - offset_ + (complex_.output(1) * (t - middle)).real().upper());
  }

  Ball low;
  Ball high;
  Ball tails;  ///< A bound on the mass outside.

 private:
  calculus::Evaluator<Ball> real_;
  calculus::Evaluator<numeric::ComplexBall> complex_;
  Ball centre_;
  Ball offset_;
  Ball unit_;
};

}  // namespace gegen::enclosure
