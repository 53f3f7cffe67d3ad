// Whether typed weights have a moment, from the expressions.

#include <algorithm>
#include <cmath>

#include "analysis/label_range.hpp"
#include "calculus/algebra.hpp"
#include "calculus/asymptotic.hpp"
#include "calculus/pieces.hpp"
#include "channel/channel.hpp"
#include "expectation/radial/radial_law.hpp"
#include "theory/single_index/weighted_model.hpp"

namespace gegen::theory {
namespace {

using calculus::Decision;
using calculus::to_expression;
using calculus::with_index;
using numeric::Ball;
using namespace syntax;
using Input = model::InputLaw::Kind;

const calculus::Finding proved_finite{Decision::yes, ""};

/// |f| ≤ C (1 + |index| + r)^up (1 + 1/r)^down.
struct Degrees {
  double up;
  double down;
};

/// Bounds f, or 1/f, which are infinite if no bound is known.
Degrees degrees_of(const Expr& f, bool inverse = false) {
  constexpr Degrees none{HUGE_VAL, HUGE_VAL};
  const auto [low, high] = WeightedModel::bounds_of(f);
  if (inverse ? low > 0 || high < 0 : std::isfinite(low) && std::isfinite(high)) return {0, 0};
  if (f->op == Op::symbol) return inverse ? Degrees{0, 1} : Degrees{1, 0};
  if (f->op == Op::index) return inverse ? none : Degrees{1, 0};
  if (f->args.empty()) return none;
  const auto times = [](Degrees a, double n) { return Degrees{a.up * n, a.down * n}; };
  const Expr& x = f->args[0];
  switch (f->op) {
    case Op::negate:
    case Op::abs: return degrees_of(x, inverse);
    case Op::sqrt: return times(degrees_of(x, inverse), 0.5);
    case Op::multiply:
    case Op::divide: {
      const Degrees a = degrees_of(x, inverse);
      const Degrees b = degrees_of(f->args[1], inverse != (f->op == Op::divide));
      return {a.up + b.up, a.down + b.down};
    }
    case Op::power: {
      const auto exponent = calculus::rational_value(f->args[1]);
      if (!exponent || *exponent == 0) return none;
      return times(degrees_of(x, inverse != (*exponent < 0)), std::abs(exponent->get_d()));
    }
    default: break;
  }
  if (inverse) return none;
  const auto larger = [](Degrees a, Degrees b) {
    return Degrees{std::max(a.up, b.up), std::max(a.down, b.down)};
  };
  switch (f->op) {
    case Op::add:
    case Op::subtract:
    case Op::min:
    case Op::max: return larger(degrees_of(x), degrees_of(f->args[1]));
    case Op::floor:
    case Op::round:
    case Op::softplus: return degrees_of(x);
    case Op::log: return larger(degrees_of(x), degrees_of(x, true));
    case Op::log1p: return larger(degrees_of(x), degrees_of(number(1) + x, true));
    default: return f->op >= Op::hermite ? times(degrees_of(x), f->order) : none;
  }
}

/// The worse of two findings: one divergent part is enough.
calculus::Finding worse(const calculus::Finding& a, const calculus::Finding& b) {
  return a.decision == Decision::no || b.decision == Decision::yes ? a : b;
}

calculus::Finding as_unknown(calculus::Finding finding) {
  if (finding.decision == Decision::no) finding.decision = Decision::unknown;
  return finding;
}

class Finiteness {
 public:
  /// The weighted model is free of r, and f is a power of its weights that is not negative, as a
  /// function of the label before the component's outer function.
  Finiteness(const WeightedModel& weighted, Expr f, std::optional<Ball> reach, Budget& budget)
      : weighted_(weighted), f_(std::move(f)), reach_(std::move(reach)), budget_(budget) {}

  calculus::Finding decide(const model::Component& component) {
    label_name_ = component.outer || weighted_.has_absorbed_outer ? "the sum with noise" : "y";
    calculus::Finding all = proved_finite;
    const channel::Channel& channel = channel::of(component);
    const auto outcomes = channel.outcomes(component.location);
    for (const auto& [label, probability] : outcomes)
      all = worse(all, over_g(component.weight * probability * with_index(f_, label)));
    if (channel.support() != channel::Support::line)
      return outcomes.empty() ? in_the_tail(component, 1) : all;
    const Expr without_noise = with_index(f_, component.location);
    if (calculus::is_zero(component.scale)) return over_g(component.weight * without_noise);
    all = given_g(component);
    if (uses_index(component.scale))
      all = worse(all, over_g(component.weight * make(Op::equal, {component.scale, number(0)}) *
                              without_noise));
    analysis::LabelInterval hull;
    if (channel.shape().is_flat) {
      hull = analysis::range_of_flat_law(component, reach_, budget_).hull;
      all = worse(all, at_singular_points(hull));
    }
    if (!hull.low) all = worse(all, in_the_tail(component, -1));
    if (!hull.high) all = worse(all, in_the_tail(component, 1));
    return all;
  }

 private:
  /// Whether E|h(g)| is finite.
  calculus::Finding over_g(const Expr& h) {
    const model::InputLaw& input = weighted_.model.input;
    const Expr square = power(index(), number(2));
    if (input.kind == Input::gaussian && !reach_)
      return integrable(h * make(Op::exp, {-(square / number(2))}), {}, {});
    if (input.kind == Input::student && !reach_) {
      const Expr& nu = input.parameter;
      return integrable(h * power(number(1) + square, -((nu + number(1)) / number(2))), {}, {});
    }
    // Inside the range of g its density is bounded above and below. At an end it is in every L^p
    // with p < 2, and beyond 1 it is at most that of r.
    const Ball inner = reach_ ? (*reach_ * (1 - 0x1p-40)).lower() : Ball(1);
    calculus::Finding all = integrable(h, -inner, inner);
    for (const int side : {-1, 1}) {
      const Expr outer = with_index(h, number(side) * index());
      all = worse(
          all,
          as_unknown(reach_ ? integrable(power(outer, number(4)), inner, reach_)
                            : integrable(outer * expectation::radial_density(input, *weighted_.d),
                                         inner, {})));
    }
    return all;
  }

  calculus::Finding integrable(const Expr& h, const std::optional<Ball>& low,
                               const std::optional<Ball>& high) {
    return calculus::is_integrable(h, low, high, budget_);
  }

  calculus::Supremum largest(const Expr& h) {
    return calculus::supremum(h, reach_ ? std::optional(-*reach_) : std::nullopt, reach_, budget_);
  }

  /// Whether the singular points of the weights among these labels can be integrated.
  calculus::Finding at_singular_points(const analysis::LabelInterval& labels) {
    try {
      return as_unknown(calculus::is_integrable(f_ * make(Op::exp, {-power(index(), number(2))}),
                                                labels.low, labels.high, budget_, label_name_));
    } catch (const InputError&) {
      return {Decision::unknown, "it is undefined at labels that were not shown to be impossible"};
    }
  }

  calculus::Finding over_noise(const channel::Channel& channel, const Expr& location,
                               const Expr& scale) {
    if (!channel.shape().is_flat)
      return calculus::is_integrable(f_ * channel.noise_density((index() - location) / scale), {},
                                     {}, budget_, label_name_);
    const Ball centre = calculus::constant_value(location, {256});
    const Ball width = abs(calculus::constant_value(scale, {256}));
    return calculus::is_integrable(f_, centre - width, centre + width, budget_, label_name_);
  }

  /// The integral over the noise at one g. Unless the noise is bounded, it meets every singular
  /// point of the weights.
  calculus::Finding given_g(const model::Component& component) {
    const Ball range = reach_.value_or(64);
    for (const auto& piece :
         calculus::split_into_pieces({component.weight, component.scale, component.location}, {256},
                                     -range.lower(), range.lower(), budget_)) {
      if (calculus::is_zero(piece.formulas[0]) || calculus::is_zero(piece.formulas[1])) continue;
      const Ball near_centre = max(piece.low.at, min(piece.high.at, 0));
      const Expr g = to_expression(
          Ball((near_centre + (piece.inner_point() - near_centre) / range).to_double()));
      calculus::Finding finding =
          over_noise(channel::of(component), with_index(piece.formulas[2], g),
                     with_index(piece.formulas[1], g));
      // Where the scale nears 0 the label's density is unbounded, and may meet a singular point.
      if (finding.decision == Decision::yes && uses_index(component.scale) &&
          std::isinf(degrees_of(f_).up) &&
          largest(power(component.scale, number(-2))).is_bounded != Decision::yes &&
          calculus::is_integrable(power(f_, number(64)), Ball(-1e6), Ball(1e6), budget_).decision !=
              Decision::yes)
        return {Decision::unknown, "the noise vanishes somewhere, and the weights are singular"};
      return finding;
    }
    return proved_finite;
  }

  /// Envelopes W with f ≤ C·W, or with `from_below` f ≥ c·W, far out. Null if there is none.
  static std::optional<channel::Envelope> envelope_of(const calculus::Growth& growth,
                                                      bool from_below) {
    if (from_below ? growth.factor.contains_zero() || growth.beyond_quadratic < 0
                   : growth.beyond_quadratic > 0)
      return std::nullopt;
    // A lower-order term that points the wrong way is covered by this much of the next order.
    const auto bound = [&](const Ball& coefficient, int lower_order) {
      const Ball step =
          lower_order == (from_below ? -1 : 1) ? Ball(0x1p-20 * lower_order) : Ball(0);
      const Ball moved = coefficient + step;
      return to_expression(from_below ? moved.lower() : moved.upper());
    };
    const int logarithms = growth.logarithms.is_zero() ? 0
                           : from_below                ? (growth.logarithms.is_positive() ? 1 : -1)
                                                       : (growth.logarithms.is_negative() ? -1 : 1);
    const int below_linear = growth.is_below_powers ? 0 : growth.below_linear;
    if (growth.beyond_quadratic > 0) return {{number(0), number(0), number("1e100")}};
    return {{bound(growth.power,
                   logarithms != 0 || !growth.is_below_powers ? logarithms : growth.below_linear),
             bound(growth.linear, below_linear), bound(growth.quadratic, growth.below_quadratic)}};
  }

  /// Whether W is unbounded; if not, the tail does not matter.
  static bool grows(const channel::Envelope& envelope) {
    for (const Expr& coefficient : {envelope.quadratic, envelope.linear, envelope.power})
      if (!is_literal(coefficient, "0"))
        return calculus::constant_value(coefficient, {}).is_positive();
    return false;
  }

  /// Whether the mean of an envelope of the weights on this side is finite.
  calculus::Finding with_envelope(const model::Component& component, int side,
                                  const channel::Envelope& envelope) {
    if (!grows(envelope)) return proved_finite;
    calculus::Finding too_fast{Decision::no, "it grows too fast for the tail of the noise"};
    const auto [order, margin] = channel::of(component).envelope_mean(
        envelope, number(side) * component.location, make(Op::abs, {component.scale}));
    const Expr occurs = make(Op::greater, {component.weight, number(0)});
    if (!order) return too_fast;
    if (!is_literal(margin, "1")) {
      const auto lack = largest(-(occurs * margin) - (number(1) - occurs));
      if (lack.is_bounded == Decision::no || lack.least.is_positive()) return too_fast;
      if (lack.is_bounded != Decision::yes || !lack.most.is_negative()) return as_unknown(too_fast);
    }
    return over_g(component.weight * order);
  }

  /// Symmetric noise leaves half the labels beyond their location. So the mean of a power is
  /// infinite if that of the location's is.
  std::optional<calculus::Finding> by_location(const model::Component& component, int side,
                                               const calculus::Growth& growth) {
    const auto below = envelope_of(growth, true);
    if (!below || !grows(*below) || !is_literal(below->linear, "0") ||
        !is_literal(below->quadratic, "0"))
      return std::nullopt;
    const Expr size = make(Op::max, {number(side) * component.location, number(0)});
    calculus::Finding least = over_g(component.weight * power(size, below->power));
    return least.decision == Decision::no ? std::optional(std::move(least)) : std::nullopt;
  }

  calculus::Finding in_the_tail(const model::Component& component, int side) {
    const auto growth = calculus::growth_of(f_, side);
    calculus::Finding finding{Decision::unknown, "its growth for large labels is not known"};
    if (!growth) return finding;
    if (growth->factor.is_zero() || growth->beyond_quadratic < 0) return proved_finite;
    if (const auto above = envelope_of(*growth, false))
      finding = as_unknown(with_envelope(component, side, *above));
    // For these laws the order is known only from above.
    const channel::Shape shape = channel::of(component).shape();
    if (shape.is_flat || shape.has_power_tails)
      return finding.decision == Decision::yes
                 ? finding
                 : by_location(component, side, *growth).value_or(finding);
    // Between the counts the weights do not matter, but a bound from below holds there too.
    if (const auto below = envelope_of(*growth, true); below && finding.decision != Decision::yes)
      if (calculus::Finding least = with_envelope(component, side, *below);
          least.decision == Decision::no)
        return least;
    return finding;
  }

  const WeightedModel& weighted_;
  Expr f_;
  std::optional<Ball> reach_;
  Budget& budget_;
  std::string label_name_;  ///< What a reason calls the argument of f.
};

/// Whether E r^order is proved to be finite, under a typed law.
bool has_radial_moment(const WeightedModel& weighted, double order) {
  if (order == 0) return true;
  Budget budget = Budget::to_try(work::glance);
  try {
    return calculus::is_integrable(
               expectation::radial_density(weighted.model.input, weighted.d.value()) *
                   power(index(), number(std::lround(std::ceil(order)))),
               Ball(1), {}, budget)
               .decision == Decision::yes;
  } catch (const NotReached&) {
    checkpoint();
    return false;
  }
}

bool grows_polynomially(const WeightedModel& weighted, const model::Component& component,
                        int power) {
  const Degrees of_weights = degrees_of(component.through_outer(weighted.weights));
  if (of_weights.up == 0 && of_weights.down == 0) return true;
  // The weights have one degree for y and r together.
  Degrees of_label{uses_symbol(weighted.weights, "r") ? 1.0 : 0.0, 0};
  const channel::Channel& channel = channel::of(component);
  if (channel.support() != channel::Support::two_values) {
    if (!channel.has_moment(power * of_weights.up)) return false;
    for (const Expr& part : {component.location, component.scale}) {
      const Degrees degrees = degrees_of(part);
      of_label = {std::max(of_label.up, degrees.up), std::max(of_label.down, degrees.down)};
    }
  }
  const double up = power * of_weights.up * of_label.up;
  const double down = power * (of_weights.down + of_weights.up * of_label.down);
  const model::InputLaw& input = weighted.model.input;
  // Near 0 every named law has the density r^(d−1).
  return std::isfinite(up) &&
         (input.kind != Input::radius || (down == 0 && has_radial_moment(weighted, up))) &&
         (down == 0 || down < static_cast<double>(weighted.d.value_or(0))) &&
         (input.kind != Input::student || up < calculus::constant_value(input.parameter, {}));
}

}  // namespace

bool is_of_polynomial_growth(const WeightedModel& weighted, int power) {
  return std::ranges::all_of(weighted.model.components, [&](const model::Component& component) {
    return grows_polynomially(weighted, component, power);
  });
}

calculus::Finding has_moment(const WeightedModel& weighted, int power, Budget& budget) {
  if (is_of_polynomial_growth(weighted, power)) return proved_finite;
  const WeightedModel fixed = weighted.at_typical_radius(budget);
  calculus::Finding finding = where_defined([&] {
    const Expr f = syntax::power(fixed.weights, number(power));
    const auto reach = weighted.typical_reach(budget);
    calculus::Finding all = proved_finite;
    for (const auto& component : fixed.model.components)
      all = worse(all,
                  Finiteness(fixed, component.through_outer(f), reach, budget).decide(component));
    return all;
  });
  if (finding.decision == Decision::yes && !weighted.uses_radius()) return finding;
  if (largest_weight(weighted, power, budget).is_bounded == Decision::yes) return proved_finite;
  if (!weighted.uses_radius()) return finding;
  return {Decision::unknown,
          "with r, only weights that are bounded or grow like a polynomial are "
          "known to have one"};
}

calculus::Finding has_mean_square(const WeightedModel& weighted, const std::string& name,
                                  Budget& budget) {
  calculus::Finding finding = has_moment(weighted, 2, budget);
  if (finding.decision != Decision::yes)
    finding.reason = name +
                     (finding.decision == Decision::no ? " is infinite, as "
                                                       : " was not shown to be finite, as ") +
                     finding.reason;
  return finding;
}

}  // namespace gegen::theory
