#include "theory/deepsets/analytic.hpp"

#include <algorithm>
#include <cmath>

#include "calculus/algebra.hpp"
#include "calculus/program.hpp"
#include "numeric/complex_ball.hpp"
#include "numeric/series.hpp"
#include "theory/groups/orthogonal/polynomial_link.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;
using numeric::ComplexBall;

/// Covers a disc with squares on which a function is finite. Giving up proves nothing.
struct DiscCover {
  static constexpr double finest = 0x1p-20;  ///< Of a square's half side, over the radius.

  calculus::Evaluator<ComplexBall> f;
  double radius;
  int squares_left = 20'000;
  Ball largest = 0;

  bool covers(double x, double y, double half) {
    if (std::hypot(x, y) > radius + 1.5 * half) return true;
    if (--squares_left < 0 || half < finest * radius) return false;
    const ComplexBall& value = f(ComplexBall(Ball(x).widen(half), Ball(y).widen(half)));
    if (value.is_finite()) {
      largest = max(largest, value.modulus().upper());
      return true;
    }
    for (const double right : {-0.5, 0.5})
      for (const double up : {-0.5, 0.5})
        if (!covers(x + right * half, y + up * half, half / 2)) return false;
    return true;
  }
};

}  // namespace

std::vector<int> Taylor::degrees() const {
  std::vector<int> found;
  for (int k = 1; k < std::ssize(coefficients); ++k)
    if (!coefficients[k].contains_zero()) found.push_back(k);
  return found;
}

bool Taylor::zeros_proved_below(int degree) const {
  return std::all_of(coefficients.begin() + 1, coefficients.begin() + degree,
                     [](const Ball& c) { return c.is_zero() || !c.contains_zero(); });
}

Taylor taylor_at_zero(const syntax::Expr& f, int last, long precision, const std::string& what) {
  Budget budget = Budget::of(work::side_asked_for);
  Taylor taylor{std::vector<Ball>(last + 1)};
  if (const auto polynomial = to_multivariate(f, {}, budget)) {
    taylor.is_polynomial = polynomial->empty() || polynomial->rbegin()->first[0] <= last;
    for (const auto& [powers, coefficient] : *polynomial)
      if (powers[0] <= last && !coefficient.is_zero())
        taylor.coefficients[powers[0]] = coefficient.real(precision);
  } else {
    const auto has_kink = [](const syntax::Expression& part) {
      return part.op >= syntax::Op::greater && part.op <= syntax::Op::sign &&
             std::ranges::any_of(part.args, syntax::uses_index);
    };
    if (find(f, has_kink))
      throw InputError("the " + what + " must be analytic, without kinks or jumps");
    calculus::Evaluator<numeric::Series> evaluate(calculus::Program({f}, {precision}));
    const numeric::Series series = evaluate(numeric::Series(Ball(0, precision), last + 1));
    for (int k = 0; k <= last; ++k) taylor.coefficients[k] = series[k];
    // Rounding would hide the zeros of tanh, or of a sigmoid.
    for (const int first : {0, 1})
      if (const auto degree = calculus::degree_of_part(f, calculus::parity_of(first)))
        for (int k = first; k <= last; k += 2)
          if (k > *degree && taylor.coefficients[k].is_finite())
            taylor.coefficients[k] = Ball(0, precision);
  }
  if (!std::ranges::all_of(taylor.coefficients, &Ball::is_finite))
    throw InputError("the " + what + " must be analytic at 0");
  if (taylor.degrees().empty())
    throw InputError("the " + what + " has no term of degree 1 to " + std::to_string(last));
  return taylor;
}

bool is_polynomial_up_to(const syntax::Expr& f, int degree) {
  Budget budget = Budget::of(work::side_asked_for);
  const auto polynomial = to_multivariate(f, {}, budget);
  return polynomial && (polynomial->empty() || polynomial->rbegin()->first[0] <= degree);
}

Ball bound_on_disc(const syntax::Expr& f, double radius) {
  checkpoint();
  DiscCover cover{calculus::Evaluator<ComplexBall>(calculus::Program({f}, {})), radius};
  return cover.covers(0, 0, radius) ? cover.largest : Ball::whole_line();
}

}  // namespace gegen::theory
