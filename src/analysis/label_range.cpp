#include "analysis/label_range.hpp"

#include <algorithm>

#include "calculus/algebra.hpp"
#include "calculus/pieces.hpp"
#include "calculus/shell.hpp"
#include "calculus/supremum.hpp"

namespace gegen::analysis {
namespace {

using calculus::Decision;
using numeric::Ball;
using namespace syntax;

bool may_jump_or_diverge(const Expression& part) {
  if (std::ranges::none_of(part.args, uses_index)) return false;
  if (calculus::is_switch(part.op))
    return part.op != Op::min && part.op != Op::max && part.op != Op::abs;
  if (part.op == Op::divide) return uses_index(part.args[1]);
  if (part.op == Op::power) return !(calculus::rational_value(part.args[1]).value_or(-1) > 0);
  return part.op == Op::log || part.op == Op::log1p;
}

/// The suprema of minus the lower edge, and of the upper edge.
struct EdgeExtremes {
  calculus::Supremum down;
  calculus::Supremum up;

  EdgeExtremes(const Expr& location, const Expr& scale, const std::optional<Ball>& low,
               const std::optional<Ball>& high, Budget& budget)
      : down(calculus::supremum(make(Op::abs, {scale}) - location, low, high, budget)),
        up(calculus::supremum(make(Op::abs, {scale}) + location, low, high, budget)) {}

  [[nodiscard]] LabelInterval from_outside() const {
    return {down.is_bounded == Decision::yes ? std::optional(-down.most) : std::nullopt,
            up.is_bounded == Decision::yes ? std::optional(up.most) : std::nullopt};
  }

  /// The edges must be continuous, and meet only at isolated points: the labels then have no gap.
  void add_from_inside(std::vector<LabelInterval>& sure) const {
    LabelInterval inside;
    if (down.is_bounded != Decision::no) inside.low = -down.least;
    if (up.is_bounded != Decision::no) inside.high = up.least;
    const auto is_known = [](const auto& end) { return !end || end->is_finite(); };
    if (is_known(inside.low) && is_known(inside.high) &&
        (!inside.low || !inside.high || *inside.low < *inside.high))
      sure.push_back(inside);
  }
};

}  // namespace

LabelRange range_of_flat_law(const model::Component& component, const std::optional<Ball>& reach,
                             Budget& budget) {
  // Pieces are sought up to this |g|. Labels from beyond it are in the hull, and are not called
  // sure.
  constexpr int farthest_piece = 64;
  constexpr long bits = 256;
  const EdgeExtremes all(component.location, component.scale,
                         reach ? std::optional(-*reach) : std::nullopt, reach, budget);
  LabelRange range{all.from_outside(), {}};
  if (calculus::is_nonzero_number(component.weight) &&
      calculus::has_isolated_zeros(component.scale) &&
      !find(component.location, may_jump_or_diverge)) {
    all.add_from_inside(range.sure);
    return range;
  }
  const Ball end = reach ? min(*reach, farthest_piece).lower() : Ball(farthest_piece);
  for (const auto& piece : calculus::split_into_pieces(
           {component.location, component.scale, component.weight}, {bits}, -end, end, budget)) {
    calculus::Evaluator<Ball> evaluate(calculus::Program(piece.formulas, {bits}));
    evaluate(piece.inner_point());
    // They are analytic on the piece, so a value that is not 0 leaves them only isolated zeros.
    if ((evaluate.output(1) * evaluate.output(2)).contains_zero()) continue;
    EdgeExtremes(piece.formulas[0], piece.formulas[1], piece.low.at.upper(), piece.high.at.lower(),
                 budget)
        .add_from_inside(range.sure);
  }
  return range;
}

}  // namespace gegen::analysis
