#include "calculus/supremum.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "calculus/algebra.hpp"
#include "calculus/bracket.hpp"
#include "calculus/expand.hpp"
#include "calculus/pieces.hpp"
#include "calculus/turns.hpp"

namespace gegen::calculus {
namespace {

constexpr double nanoseconds_a_piece = 1e4;  ///< For each operation of f.

class SupremumSearch {
 public:
  SupremumSearch(const Expr& f, const std::optional<Ball>& low, const std::optional<Ball>& high,
                 Budget& budget)
      : f_(f), low_(low), high_(high), budget_(budget), bracket_(f, budget) {}

  /// Values up to `level` are of no interest: the result is that of the greater of f and it.
  Supremum run(const std::optional<Ball>& level = {}) {
    if (level) bracket_.attain(Range(*level));
    const Range outer =
        range_over(f_, {low_.value_or(-Range::infinity()), high_.value_or(Range::infinity())});
    std::vector<std::pair<int, Ball>> tails;
    for (const int side : {1, -1})
      if (!(side < 0 ? low_ : high_)) tails.emplace_back(side, bracket_.take_limit({side}));
    if (bracket_.settles(outer)) return bracket_.result(outer);
    const Ball start = first_start(low_, high_);
    if (const auto period = tails.empty() ? std::nullopt : period_of(f_)) {
      const Ball width = (2 * *period).upper();
      const Range turns = Range(start, start + width) * tails[0].first;
      if (cover(turns.low(), turns.high())) return bracket_.result(outer);
    }
    const Range core(low_.value_or(-start), high_.value_or(start));
    if (!cover(low_.value_or(-start), high_.value_or(start))) allow_in_parts(f_, core);
    for (const auto& [side, limit] : tails)
      bracket_.approach({side}, start, limit, [&, side = side](const Ball& from, const Ball& to) {
        const Range stretch = Range(from, to) * side;
        // Where turns were missed, it would only be harder further out.
        return !(missed_turns_ && bracket_.has_ceiling()) && cover(stretch.low(), stretch.high());
      });
    return bracket_.result(outer);
  }

 private:
  /// The side of a singular point on which a piece lies, and how far from it the search begins.
  struct SingularEnd {
    Place place;
    Ball limit;
    Ball start;
  };

  /// Says whether the stretch could be split into pieces; if not, nothing is allowed for.
  bool cover(const Ball& a, const Ball& b) {
    if (bracket_.settles(range_over(f_, {a, b}))) return true;
    std::vector<Piece> pieces;
    if (!try_within(budget_, work::attempt, [&](Budget& own) {
          pieces = split_into_pieces({f_}, {Range::precision}, a, b, own);
          own.spend(nanoseconds_a_piece * static_cast<double>(pieces.size() * f_->size));
        }))
      return false;
    for (const auto& piece : pieces)
      bracket_.attain(range_over(piece.formulas[0], Range(piece.inner_point())));
    std::vector<Ball> fences{pieces[0].low.at};
    for (std::size_t i = 1; i < pieces.size(); ++i)
      fences.push_back(fence_between(pieces[i - 1], pieces[i]));
    fences.push_back(pieces.back().high.at);
    for (std::size_t i = 0; i < pieces.size(); ++i)
      cover_piece(pieces[i], fences[i], fences[i + 1]);
    for (const auto& fence : fences) cover_fence(fence);
    return true;
  }

  void cover_fence(const Ball& fence) {
    const Range values = range_over(f_, Range(fence));
    if (fence.radius().is_zero() || bracket_.settles(values)) return;
    const auto may_lie_in_it = [&](const std::optional<Ball>& end) {
      return end && !end->radius().is_zero() && end->overlaps(fence);
    };
    if (values.high().is_finite() && (may_lie_in_it(low_) || may_lie_in_it(high_)))
      return bracket_.allow(values);
    const Point point = locate(f_, fence);
    const auto places = sides_within(point, low_, high_);
    if (!places) return bracket_.allow(values);
    for (const auto& place : *places) {
      bracket_.take_limit(place);
      bracket_.allow(intersection(values, bracket_.beyond(place, start_to_cover(point, fence))));
    }
  }

  /// Whether the points at 1/start from the singular one lie clear of its fence.
  static bool is_resolved(const Place& place, const Ball& start, const Ball& fence) {
    return start *
               (hull(place.point->ball, fence).radius() + ldexp(abs(fence), -Range::precision)) <
           1.0 / 256;
  }

  static Ball position(const Place& place, const Ball& start, int rounding) {
    const Ball g = Ball(place.point->ball, Range::precision) + place.side / start;
    return rounding * place.side > 0 ? g.upper() : g.lower();
  }

  void cover_piece(const Piece& piece, const Ball& low_fence, const Ball& high_fence) {
    const Expr& formula = piece.formulas[0];
    const Range whole(low_fence, high_fence);
    if (bracket_.settles(range_over(formula, whole))) return;
    Ball low = low_fence.upper();
    Ball high = high_fence.lower();
    const Ball length = high - low;
    std::vector<SingularEnd> ends;
    for (const int side : {1, -1}) {
      const Ball& fence = side > 0 ? low_fence : high_fence;
      if (!(side > 0 ? piece.low : piece.high).singular) continue;
      const Place place{side, locate(f_, fence)};
      const auto places = sides_within(*place.point, low_, high_);
      Ball start(HalfLine::first_start, Range::precision);
      while (!(start * length > 4) && !is_last_start(start)) start = next_start(start);
      if (!places || !(start * length > 4) || !is_resolved(place, start, fence))
        return bracket_.allow(range_over(formula, whole));
      ends.push_back({place, bracket_.take_limit(place), start});
      (side > 0 ? low : high) = position(place, start, -1);
    }
    if (!search(formula, low, high)) allow_in_parts(formula, {low, high});
    for (const auto& end : ends) {
      bracket_.approach(end.place, end.start, end.limit, [&](const Ball& from, const Ball& to) {
        if (!is_resolved(end.place, to, end.place.side > 0 ? low_fence : high_fence)) return false;
        const Ball near = position(end.place, to, -1);
        const Ball far = position(end.place, from, 1);
        return search(formula, lesser(near, far), greater(near, far));
      });
    }
  }

  /// An analytic function is greatest at an end or at a turn. Says whether all were found.
  bool search(const Expr& formula, const Ball& low, const Ball& high) {
    const auto take = [&](const Range& g) {
      const Range values = range_over(formula, g);
      bracket_.attain(values);
      bracket_.allow(values);
    };
    if (bracket_.is_unbounded() || !is_below(low, high)) return true;
    take(Range(low));
    take(Range(high));
    const auto is_settled = [&](const Ball& g) {
      return bracket_.settles(range_over(formula, intersection(Range(g), {low, high})));
    };
    if (bracket_.settles(range_over(formula, {low, high}))) return true;
    const auto take_turns = [&](Budget& own) {
      const Expr turning = turning_function(formula, {low, high}, own);
      if (!uses_index(turning)) return;
      for (const auto& turn : zeros(turning, {Range::precision}, low, high, own, is_settled))
        if (!(turn < low) && !(turn > high)) take(intersection(Range(turn), {low, high}));
    };
    if (!has_scouted_) {
      if (try_within(budget_, work::glance, take_turns)) return true;
      scout();
    }
    const bool found =
        try_within(budget_, missed_turns_ ? work::glance : work::attempt, take_turns);
    missed_turns_ |= !found;
    return found;
  }

  /// Looks for high values anywhere, beside which the turns of low stretches need not be found. It
  /// bisects, on a logarithmic scale, the stretch whose bound is highest.
  void scout() {
    constexpr int steps = 200;
    constexpr double farthest = 1e300;
    has_scouted_ = true;
    std::multimap<std::pair<double, double>, std::pair<double, double>, std::greater<>> open;
    const auto add = [&](double a, double b) {
      if (!(a < b)) return;
      const Range values = range_over(f_, {a, b});
      bracket_.attain(values);
      open.emplace(std::pair(values.high().to_double(), std::asinh(b) - std::asinh(a)),
                   std::pair(a, b));
    };
    // One step inwards keeps the rounded ends within the domain.
    add(low_ ? std::nextafter(low_->upper().to_double(), farthest) : -farthest,
        high_ ? std::nextafter(high_->lower().to_double(), -farthest) : farthest);
    for (int step = 0; step < steps && !open.empty(); ++step) {
      checkpoint();
      const auto [a, b] = open.extract(open.begin()).mapped();
      const double middle = std::sinh((std::asinh(a) + std::asinh(b)) / 2);
      if (!(a < middle && middle < b)) continue;
      add(a, middle);
      add(middle, b);
    }
  }

  /// What is left where the turns are not known.
  void allow_in_parts(const Expr& f, const Range& g) {
    constexpr int parts = 64;
    const auto cut = [&](int k) { return g.low() + (g.high() - g.low()) * k / parts; };
    for (int k = 0; k < parts; ++k) {
      checkpoint();
      const Range values = range_over(f, {cut(k), cut(k + 1)});
      if (k > 0 && k + 1 < parts) bracket_.attain(values);
      bracket_.allow(values);
    }
  }

  const Expr& f_;
  const std::optional<Ball>& low_;
  const std::optional<Ball>& high_;
  Budget& budget_;
  Bracket bracket_;
  bool missed_turns_ = false;
  bool has_scouted_ = false;
};

/// Bisects the counts from low to high, and drops those whose values lie below what was found.
void search_counts(const Expr& f, const numeric::Integer& low, const numeric::Integer& high,
                   Bracket& bracket, Budget& budget) {
  if (low > high) return;
  budget.spend(4e3 * static_cast<double>(f->size));
  if (bracket.settles(range_over(f, {Ball(low, Range::precision), Ball(high, Range::precision)})))
    return;
  const numeric::Integer middle = (low + high) / 2;
  const Range value = evaluate(f, [&](const syntax::Expression&) {
                        return Coefficient(numeric::Rational(middle));
                      }).range();
  bracket.attain(value);
  bracket.allow(value);
  search_counts(f, low, middle - 1, bracket, budget);
  search_counts(f, middle + 1, high, bracket, budget);
}

}  // namespace

Supremum supremum(const Expr& f, const std::optional<Ball>& low, const std::optional<Ball>& high,
                  Budget& budget) {
  return SupremumSearch(f, low, high, budget).run();
}

Supremum bound_with_points(const Expr& f, const std::optional<Ball>& low,
                           const std::optional<Ball>& high, Budget& budget) {
  Supremum found = supremum(f, low, high, budget);
  if (found.is_bounded != Decision::yes) return found;
  const Range whole(low.value_or(-Range::infinity()), high.value_or(Range::infinity()));
  // Only at a jump can f lie above all its neighbours. Where a line places it, it is one point.
  static_cast<void>(rewrite(f, [&](const Expr& part) -> Expr {
    if (!is_jump(*part)) return nullptr;
    const auto line =
        is_rounding(part->op) ? std::nullopt : rational_polynomial(critical_argument(part));
    std::optional<Range> at_root;
    if (line && line->degree() == 1) {
      const numeric::Rational root = -(*line)[0] / (*line)[1];
      const Ball at(root, Range::precision);
      if (is_below(at.upper(), whole.low()) || is_below(whole.high(), at.lower())) return nullptr;
      at_root = evaluate(f, [&](const syntax::Expression&) { return Coefficient(root); }).range();
    }
    const Range values = at_root ? *at_root : range_over(f, whole);
    if (values.high().is_finite())
      found.most = greater(found.most, values.high());
    else
      found.is_bounded = Decision::unknown;
    return nullptr;
  }));
  return found;
}

bool stays_below(const Expr& f, const Ball& level, const std::optional<Ball>& low,
                 const std::optional<Ball>& high, Budget& budget) {
  // What is settled may lie a rounding above what was attained, so the search starts from less.
  const Supremum top = SupremumSearch(f, low, high, budget).run(level - ldexp(abs(level), -10));
  return top.is_bounded == Decision::yes && top.most < level;
}

Supremum supremum_at_counts(const Expr& f, Budget& budget) {
  Bracket bracket(f, budget);
  const auto search = [&](const Ball& from, const Ball& to) {
    const auto whole = [](const Ball& point) -> numeric::Integer {
      return to_rational(point).get_num();
    };
    if (try_within(budget, work::attempt,
                   [&](Budget& own) { search_counts(f, whole(from), whole(to), bracket, own); }))
      return true;
    if (bracket.has_ceiling()) return false;
    bracket.allow(range_over(f, {from, to}));
    return true;
  };
  // The counts may miss a phase.
  const Ball limit = bracket.take_limit({1}, false);
  const Ball start = first_start({}, {});
  search(0, start);
  bracket.approach({1}, start, limit, search);
  return bracket.result(range_over(f, {0, Range::infinity()}));
}

Interval outer_bounds(const Expr& f,
                      const std::function<Interval(const syntax::Expression& leaf)>& variable) {
  const Range range = evaluate(f, [&](const syntax::Expression& leaf) {
                        const auto [low, high] = variable(leaf);
                        return Coefficient(Range(low, high));
                      }).range();
  return {arf_get_d(arb_midref(range.low().get()), ARF_RND_FLOOR),
          arf_get_d(arb_midref(range.high().get()), ARF_RND_CEIL)};
}

Interval bounds_anywhere(const Expr& f) {
  return outer_bounds(f, [](const syntax::Expression& /*leaf*/) {
    return Interval{-INFINITY, INFINITY};
  });
}

}  // namespace gegen::calculus
