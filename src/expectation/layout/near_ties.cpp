#include "expectation/layout/near_ties.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "numeric/real.hpp"

namespace gegen::expectation {
namespace {

/// Double tells labels apart that differ within so many bits.
constexpr int plain_gap_bits = 44;
/// Enough for a turn of the fourth order, whose label is off by that power of its fence.
constexpr int tie_precision_factor = 4;

/// One end of a branch, by its label or by its level.
struct BranchEnd {
  Segment* segment;
  const Segment* measured;  ///< The segment, or its level.
  std::size_t side;
  Ball value;
  Ball scale;  ///< Floating point of b bits errs by this over 2^b.

  [[nodiscard]] const Ball& fence() const {
    return (side == 0 ? segment->piece.low : segment->piece.high).at;
  }
};

class TieSearch {
 public:
  TieSearch(const calculus::Scope& scope, Budget& budget)
      : scope_{tie_precision_factor * scope.precision, scope.r}, budget_(budget) {}

  void add_ends(Segment& segment, const Segment& measured) {
    calculus::Evaluator<Ball> enclose(measured.program);
    budget_.spend(2 * measured.program.cost() * numeric::operation_cost(scope_.precision));
    for (const std::size_t side : {0, 1}) {
      BranchEnd end{&segment, &measured, side, {}, {}};
      const Ball rounding =
          ldexp(rounding_bounds(enclose, end.fence().midpoint(), plain_gap_bits, false, 1)[0],
                plain_gap_bits);
      end.value = enclose(end.fence().midpoint());
      end.scale = abs(end.value) + rounding;
      if (end.scale.is_finite()) ends_.push_back(std::move(end));
    }
  }

  void run() {
    std::ranges::sort(ends_, [](const BranchEnd& a, const BranchEnd& b) {
      return a.value.midpoint() < b.value.midpoint();
    });
    for (auto first = ends_.begin(); first != ends_.end();) {
      auto last = std::adjacent_find(first, ends_.end(), [](const auto& a, const auto& b) {
        return b.value - a.value > ldexp(max(a.scale, b.scale), -plain_gap_bits);
      });
      if (last != ends_.end()) ++last;
      const auto is_elsewhere = [&](const BranchEnd& end) {
        return !end.fence().overlaps(first->fence()) ||
               end.segment->component != first->segment->component;
      };
      if (std::any_of(first, last, is_elsewhere)) mark({first, last});
      first = last;
    }
  }

 private:
  Ball value_at(const BranchEnd& end, const Ball& g) {
    const syntax::Expr& formula = end.measured->piece.formulas[Segment::location];
    auto known = evaluators_.find(formula);
    if (known == evaluators_.end())
      known = evaluators_.emplace(formula, calculus::Program({formula}, scope_)).first;
    budget_.spend(known->second.program().cost() * numeric::operation_cost(scope_.precision));
    return known->second(Ball(g, scope_.precision));
  }

  /// The true end lies in the fence, and near it the values change like a power of the distance.
  Ball sharp_value(const BranchEnd& end) {
    Ball value = value_at(end, end.fence().midpoint());
    if (end.fence().radius().is_zero()) return value;
    const Ball inwards = end.side == 0 ? end.fence().upper() : end.fence().lower();
    const Ball outwards = end.side == 0 ? end.fence().lower() : end.fence().upper();
    const Ball beyond = value_at(end, outwards) - value;
    return value.widen(
        2 * (abs(value_at(end, inwards) - value) + (beyond.is_finite() ? abs(beyond) : 0)));
  }

  /// Within a factor of two above the distance in g over which the values move by the gap.
  Ball width_of_layer(const BranchEnd& end, const Ball& gap) {
    const calculus::Piece& piece = end.segment->piece;
    const Ball length = (piece.high.at - piece.low.at).midpoint() * (end.side == 0 ? 1 : -1);
    const Ball start(end.fence().midpoint(), scope_.precision);
    long wide = 0;
    for (long narrow = scope_.precision; narrow - wide > 1;) {
      const long halvings = (wide + narrow) / 2;
      (abs(value_at(end, start + ldexp(length, -halvings)) - end.value) > gap ? wide : narrow) =
          halvings;
    }
    return abs(ldexp(length, -wide));
  }

  void mark(std::span<BranchEnd> group) {
    for (BranchEnd& end : group) end.value = sharp_value(end);
    budget_.spend(100 * static_cast<double>(group.size() * group.size()));
    for (const BranchEnd& end : group) {
      double least = HUGE_VAL;  // The binary logarithms of the gaps.
      double most = -HUGE_VAL;
      for (const BranchEnd& other : group) {
        const bool is_left_to_levels = end.measured->level && other.measured->level &&
                                       end.segment->component == other.segment->component;
        if (is_left_to_levels || other.value.overlaps(end.value)) continue;
        const double gap = (other.value - end.value).log2_magnitude();
        least = std::min(least, gap);
        most = std::max(most, gap);
      }
      if (least > most) continue;
      end.segment->ties.push_back(
          {end.side, end.scale.log2_magnitude() - least,
           width_of_layer(end, ldexp(Ball(1), std::lround(std::ceil(most))))});
    }
  }

  calculus::Scope scope_;
  Budget& budget_;
  std::vector<BranchEnd> ends_;
  std::map<syntax::Expr, calculus::Evaluator<Ball>> evaluators_;
};

}  // namespace

void mark_near_ties(std::vector<Segment>& segments, const calculus::Scope& scope, Budget& budget) {
  const auto is_branch = [](const Segment& one) { return one.kind == Segment::Kind::branch; };
  if (std::ranges::count_if(segments, is_branch) < 2) return;
  TieSearch of_labels(scope, budget);
  std::map<int, TieSearch> of_levels;
  for (Segment& segment : segments) {
    if (!is_branch(segment)) continue;
    of_labels.add_ends(segment, segment);
    if (segment.level)
      of_levels.try_emplace(segment.component, scope, budget)
          .first->second.add_ends(segment, *segment.level);
  }
  of_labels.run();
  for (auto& entry : of_levels) entry.second.run();
}

}  // namespace gegen::expectation
