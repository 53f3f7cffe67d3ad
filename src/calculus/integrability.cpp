#include "calculus/integrability.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "calculus/expand.hpp"
#include "calculus/pieces.hpp"
#include "calculus/turns.hpp"

namespace gegen::calculus {
namespace {

Decision is_integrable_at(const Expr& f, const Place& place, Budget& budget) {
  const auto decide = [&](const Behaviour& behaviour) {
    const auto& [factor, scale] = behaviour.term;
    if (factor.is_zero()) return Decision::yes;
    if (has_finite_integral(scale, place))
      return behaviour.is_known() ? Decision::yes : Decision::unknown;
    return factor.sign() ? Decision::no : Decision::unknown;
  };
  const Behaviour behaviour = behaviour_of(f, place, {}, budget);
  const Decision decision = decide(behaviour);
  // A monotone function whose integral diverges has one that diverges over a share of each turn.
  if (decision == Decision::unknown && behaviour.oscillates)
    for (const auto& in_phase : behaviour_by_phase(f, place, budget))
      if (decide(in_phase) == Decision::no) return Decision::no;
  return decision;
}

/// Whether f is defined and bounded on the range by interval arithmetic alone.
bool is_plainly_bounded(const Expr& f, const Range& g) {
  bool may_be_undefined = false;
  std::ignore = rewrite(f, [&](const Expr& part) {
    if (const Expr argument = restricted_argument(part))
      may_be_undefined |= is_below(range_over(argument, g).low(), 0);
    return nullptr;
  });
  return !may_be_undefined && range_over(f, g).is_finite();
}

bool may_be_singular(const Expr& f) {
  const Expr critical = is_switch(f->op) ? nullptr : critical_argument(f);
  return (critical && uses_index(critical)) || std::ranges::any_of(f->args, may_be_singular);
}

class IntegrabilityTest {
 public:
  IntegrabilityTest(const Expr& f, const std::optional<Ball>& low, const std::optional<Ball>& high,
                    Budget& budget, const std::string& variable)
      : f_(f), low_(low), high_(high), budget_(budget), variable_(variable) {}

  Finding run() {
    for (const int side : {1, -1})
      if (!end(side)) check_limit({side});
    const Ball start = first_start(low_, high_);
    check_between(low_.value_or(-start), high_.value_or(start));
    for (const int side : {1, -1})
      if (!end(side)) check_far_points(side, start);
    return finding_;
  }

 private:
  [[nodiscard]] const std::optional<Ball>& end(int side) const { return side < 0 ? low_ : high_; }
  [[nodiscard]] bool is_settled() const { return finding_.decision == Decision::no; }

  void doubt(const std::string& reason) {
    if (finding_.decision == Decision::yes) finding_ = {Decision::unknown, reason};
  }

  [[nodiscard]] std::string where(const Place& place) const {
    return place.point ? fmt::format("at {} = {:.4g}", variable_, place.point->ball.to_double())
                       : fmt::format("as {} → {}∞", variable_, place.side > 0 ? "+" : "−");
  }

  void check_limit(const Place& place) {
    if (is_settled()) return;
    Decision decision = Decision::unknown;
    try_within(budget_, work::attempt,
               [&](Budget& own) { decision = is_integrable_at(f_, place, own); });
    if (decision == Decision::no)
      finding_ = {decision, (place.point ? "it has a pole " : "it grows too fast ") + where(place)};
    if (decision == Decision::unknown) doubt("no bound is known " + where(place));
  }

  /// A germ with finite factors leaves no room for a singular point on its half line.
  bool is_locally_bounded(const Place& place, const Ball& start) {
    bool known = false;
    if (!(start < HalfLine::first_start))
      try_within(budget_, work::attempt, [&](Budget& own) {
        known = behaviour_of(f_, place, HalfLine(start), own).is_known();
      });
    return known;
  }

  void check_fence(const Ball& fence) {
    const Ball around = Ball(fence).widen(ldexp(1 + abs(fence), -Range::precision / 2));
    if (is_settled() || range_over(f_, Range(around)).is_finite()) return;
    const Point point = locate(f_, fence);
    const auto places = sides_within(point, low_, high_);
    if (!places) return doubt("no bound is known " + where({1, point}));
    for (const auto& place : *places) {
      check_limit(place);
      if (finding_.decision == Decision::yes && !fence.radius().is_zero() &&
          !is_locally_bounded(place, start_to_cover(point, fence)))
        doubt("no bound is known " + where(place));
    }
  }

  bool check_between(const Ball& a, const Ball& b) {
    if (is_settled() || is_plainly_bounded(f_, {a, b})) return true;
    std::vector<Piece> pieces;
    // Once there is a doubt, only a pole could still decide.
    const bool split = try_within(
        budget_, finding_.decision == Decision::yes ? work::side : work::glance,
        [&](Budget& own) { pieces = split_into_pieces({f_}, {Range::precision}, a, b, own); });
    if (!split) doubt("its singular points could not all be found");
    for (std::size_t i = 0; i < pieces.size(); ++i)
      check_fence(i == 0 ? pieces[i].low.at : fence_between(pieces[i - 1], pieces[i]));
    if (split) check_fence(pieces.back().high.at);
    return split;
  }

  void check_far_points(int side, Ball start) {
    if (!may_be_singular(f_)) return;
    for (; !is_settled() && !is_locally_bounded({side}, start); start = next_start(start)) {
      const Range stretch = Range(start, next_start(start)) * side;
      if (is_last_start(start) || !check_between(stretch.low(), stretch.high()) ||
          finding_.decision == Decision::unknown)
        return doubt("no bound is known " + where({side}));
    }
  }

  const Expr& f_;
  const std::optional<Ball>& low_;
  const std::optional<Ball>& high_;
  Budget& budget_;
  const std::string& variable_;
  Finding finding_{Decision::yes, {}};
};

}  // namespace

Finding is_integrable(const Expr& f, const std::optional<Ball>& low,
                      const std::optional<Ball>& high, Budget& budget,
                      const std::string& variable) {
  // Each period adds at most a constant times the largest |h| in it. As h has a bound that is
  // monotone from some point on, these have a finite sum if that bound has a finite integral.
  if (!low || !high) {
    const auto h = without_periodic_poles(
        f, [](const Expr&, const Ball&) { return syntax::number(1); }, budget);
    if (h && !may_be_singular(*h) &&
        IntegrabilityTest(*h, low, high, budget, variable).run().decision == Decision::yes)
      return {Decision::yes, {}};
  }
  return IntegrabilityTest(f, low, high, budget, variable).run();
}

std::optional<Expr> without_periodic_poles(
    const Expr& f, const std::function<Expr(const Expr&, const Ball&)>& size, Budget& budget) {
  const auto is_wave = [](const syntax::Expression& part) {
    return part.op == Op::sin || part.op == Op::cos;
  };
  if (!find(f, is_wave) || !may_be_singular(f) || range_over(f, Range::whole_line()).is_finite())
    return std::nullopt;
  if (const auto period = period_of(f)) {
    bool is_finite = false;
    // It may be undefined where another factor is switched off.
    try {
      is_finite = is_integrable(f, 0, (2 * *period).upper(), budget).decision == Decision::yes;
    } catch (const InputError&) {
      return std::nullopt;
    }
    return is_finite ? std::optional(size(f, *period)) : std::nullopt;
  }
  if (f->op == Op::negate) return without_periodic_poles(f->args[0], size, budget);
  if (f->op < Op::add || f->op > Op::divide) return std::nullopt;
  const auto a = without_periodic_poles(f->args[0], size, budget);
  const auto b =
      f->op == Op::divide ? std::nullopt : without_periodic_poles(f->args[1], size, budget);
  // A product of two may not be integrable.
  if ((!a && !b) || (a && b && f->op == Op::multiply)) return std::nullopt;
  return syntax::make(f->op == Op::subtract ? Op::add : f->op,
                      {a.value_or(syntax::make(Op::abs, {f->args[0]})),
                       b.value_or(syntax::make(Op::abs, {f->args[1]}))});
}

}  // namespace gegen::calculus
