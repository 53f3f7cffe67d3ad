#include "calculus/features.hpp"

#include <cmath>

#include "calculus/roots.hpp"
#include "numeric/real.hpp"

namespace gegen::calculus {
namespace {

/// A narrow feature needs some function's argument to sweep quickly through the zone in which that
/// function bends. So the argument's range must be short, or short beside its distance from there.
bool is_tame(const Program::Step& step, const Evaluator<Ball>& values, bool at_singular_end) {
  const Ball& argument = values.at(step.op == Op::divide ? step.right : step.left);
  const Ball range = step.op == Op::log1p ? argument + 1 : argument;
  const double width = 2 * range.radius().to_double();
  const double distance = std::max(0.0, std::abs(range.to_double()) - width / 2);
  const bool known = range.is_finite();
  const auto is_tame_exponent = [](const Ball& u) {
    const double top = u.upper().to_double();
    return u.is_finite() && (top < -1000 || 2 * u.radius().to_double() <= 16 + 4 * std::abs(top));
  };
  switch (step.op) {
    case Op::power:
      if (!at_singular_end && !range.contains_zero() &&
          !is_tame_exponent(values.at(step.right) * log(range)))
        return false;
      [[fallthrough]];
    case Op::divide:
    case Op::log:
    case Op::log1p:
    case Op::sqrt:
      return at_singular_end || (known && range.radius() < 8 * abs(range).lower()) ||
             (known && range.radius().is_zero());
    case Op::exp: return is_tame_exponent(range);
    case Op::sin:
    case Op::cos: return known && width <= 16;
    case Op::tanh:
    case Op::atan:
    case Op::erf:
    case Op::sigmoid:
    case Op::softplus:
    case Op::normal_cdf: return known && width <= 8 + 8 * distance;
    case Program::whole_power: {
      const double top = distance + width;
      const auto n = static_cast<double>(step.order);
      return n <= 16 || !known || n * std::log(top) < -200 || width * std::sqrt(n) <= 8 * top;
    }
    default: return true;
  }
}

bool is_tame_between(const Piece& piece, Evaluator<Ball>& values, const Ball& a, const Ball& b) {
  values(hull(a, b));
  const bool at_singular_end = (piece.low.singular && !(a > piece.low.at.upper())) ||
                               (piece.high.singular && !(b < piece.high.at.lower()));
  return std::ranges::all_of(values.program().steps(), [&](const Program::Step& step) {
    return is_tame(step, values, at_singular_end);
  });
}

}  // namespace

std::vector<Ball> feature_cuts(const Piece& piece, const Program& program, Budget& budget) {
  const Ball low = piece.low.at.upper();
  const Ball high = piece.high.at.lower();
  const long precision = low.precision();
  Evaluator<Ball> values(program);
  std::vector<Ball> cuts;
  const auto scan = [&](const auto& self, const Ball& a, const Ball& b, long depth) -> void {
    budget.spend(2000 + 2 * program.cost() * numeric::operation_cost(precision));
    const Ball whole = hull(a, b);
    if (is_too_short_to_halve(whole, depth, precision) || whole.accurate_bits() > precision - 24)
      return;
    if (is_tame_between(piece, values, a, b)) return;
    const Ball middle = whole.midpoint();
    self(self, a, middle, depth + 1);
    cuts.push_back(middle);
    self(self, middle, b, depth + 1);
  };
  scan(scan, low, high, 0);
  return cuts;
}

std::vector<Ball> needed_feature_cuts(const Piece& piece, const Program& program, Budget& budget) {
  std::vector<Ball> all = feature_cuts(piece, program, budget);
  // Beside a singular end the test is more lenient, and would let one panel take the whole piece.
  if (all.empty() || piece.low.singular || piece.high.singular) return all;
  const Ball low = piece.low.at.upper();
  Evaluator<Ball> values(program);
  std::vector<Ball> needed;
  for (std::size_t i = 0; i < all.size(); ++i) {
    budget.spend(2000 + 2 * program.cost() * numeric::operation_cost(low.precision()));
    if (!is_tame_between(piece, values, needed.empty() ? low : needed.back(),
                         i + 1 < all.size() ? all[i + 1] : piece.high.at.lower()))
      needed.push_back(all[i]);
  }
  return needed;
}

}  // namespace gegen::calculus
