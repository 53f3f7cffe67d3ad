#include "theory/deepsets/analytic.hpp"

#include <algorithm>
#include <cmath>

#include "calculus/program.hpp"
#include "numeric/complex_ball.hpp"
#include "numeric/series.hpp"
#include "theory/groups/orthogonal/polynomial_link.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;
using numeric::ComplexBall;

bool covers(calculus::Evaluator<ComplexBall>& f, double x, double y, double half, int& boxes_left) {
  if (std::hypot(x, y) > 1 + 1.5 * half) return true;
  if (--boxes_left < 0 || half < 1e-6) return false;
  if (f(ComplexBall(Ball(x).widen(half), Ball(y).widen(half))).is_finite()) return true;
  for (const double right : {-0.5, 0.5})
    for (const double up : {-0.5, 0.5})
      if (!covers(f, x + right * half, y + up * half, half / 2, boxes_left)) return false;
  return true;
}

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
  }
  if (!std::ranges::all_of(taylor.coefficients, &Ball::is_finite))
    throw InputError("the " + what + " must be analytic at 0");
  if (taylor.degrees().empty())
    throw InputError("the " + what + " has no term of degree 1 to " + std::to_string(last));
  return taylor;
}

bool is_analytic_on_disc(const syntax::Expr& f) {
  calculus::Evaluator<ComplexBall> evaluate(calculus::Program({f}, {}));
  int boxes_left = 20'000;
  return covers(evaluate, 0, 0, 1, boxes_left);
}

}  // namespace gegen::theory
