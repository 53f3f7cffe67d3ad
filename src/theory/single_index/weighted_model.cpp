#include "theory/single_index/weighted_model.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/conditional_mean.hpp"
#include "analysis/label_range.hpp"
#include "analysis/validate.hpp"
#include "calculus/algebra.hpp"
#include "calculus/pieces.hpp"
#include "calculus/signs.hpp"
#include "channel/channel.hpp"
#include "expectation/radial/radial_law.hpp"

namespace gegen::theory {
namespace {

using calculus::Decision;
using calculus::Supremum;
using calculus::with_index;
using numeric::Ball;
using namespace syntax;
using Input = model::InputLaw::Kind;

constexpr long decision_bits = 256;

void set_radius(WeightedModel& weighted, const Expr& r) {
  weighted.weights = substitute(weighted.weights, "r", r);
  weighted.model =
      mapped(weighted.model, [&](const Expr& part) { return substitute(part, "r", r); });
}

Expr is_positive(const Expr& x) {
  if (!uses_index(x))
    return number(calculus::constant_value(x, {decision_bits}).is_positive() ? 1 : 0);
  return make(Op::greater, {x, number(0)});
}

/// Throws InputError if the weights are not finite at a label of positive probability.
void require_finite_at_atoms(const WeightedModel& weighted) {
  if (weighted.uses_radius()) return;
  const auto require_at = [&](const Expr& label) {
    if (!calculus::constant_value(with_index(weighted.weights, label), {decision_bits}).is_finite())
      throw InputError("the transform is not finite at y = " + to_string(label));
  };
  Budget budget = Budget::to_try(work::glance);
  for (const auto& component : weighted.model.components) {
    const channel::Channel& channel = channel::of(component);
    if (channel.support() == channel::Support::counts) require_at(number(0));
    try {
      // Noise that is not bounded reaches every flat piece of an outer function.
      if (component.outer && !channel.shape().is_flat &&
          !calculus::is_zero(component.weight * component.scale))
        for (const auto& piece :
             calculus::split_into_pieces({component.outer}, {decision_bits}, -8, 8, budget))
          if (!uses_index(piece.formulas[0])) require_at(piece.formulas[0]);
      // Every input law reaches |g| = 1, but for a typed one.
      for (const auto& outcome : channel.outcomes(component.location))
        for (const auto& piece :
             calculus::split_into_pieces({outcome.label, component.weight * outcome.probability},
                                         {decision_bits}, -1, 1, budget))
          if (!uses_index(piece.formulas[0]) && !calculus::is_zero(piece.formulas[1]) &&
              weighted.model.input.kind != Input::radius)
            require_at(piece.formulas[0]);
    } catch (const OverBudget&) {
      // This is only for the message: the quadrature checks every label that it meets.
    }
  }
}

/// The weights T of a label h(u) are the weights T∘h of the label u.
void absorb_outer_function(WeightedModel& weighted) {
  if (weighted.model.components.size() > 1) return;
  model::Component& only = weighted.model.components[0];
  weighted.weights = only.through_outer(weighted.weights);
  weighted.has_absorbed_outer = only.outer != nullptr;
  only.outer = nullptr;
}

/// The larger of two.
void raise(Supremum& all, const Supremum& part) {
  if (all.is_bounded == Decision::no || part.is_bounded == Decision::no) {
    all.is_bounded = Decision::no;
  } else if (part.is_bounded == Decision::unknown) {
    all.is_bounded = Decision::unknown;
  } else if (all.is_bounded == Decision::yes) {
    all.most = max(all.most, part.most).upper();
  }
  if (part.least.is_finite()) all.least = max(all.least, part.least).lower();
}

/// The supremum of f over the labels of a law whose noise is bounded.
Supremum largest_between_edges(const model::Component& component, const Expr& f,
                               const std::optional<Ball>& reach, Budget& budget) {
  const auto range = analysis::range_of_flat_law(component, reach, budget);
  Supremum found{Decision::unknown, Ball::whole_line(), 0};
  for (const auto& [low, high] : range.sure) {
    Supremum part = calculus::supremum(f, low, high, budget);
    if (part.is_bounded == Decision::no) return part;
    if (part.least.is_finite() && !(found.least > part.least)) found.least = part.least;
  }
  try {
    if (const Supremum above = calculus::supremum(f, range.hull.low, range.hull.high, budget);
        above.is_bounded == Decision::yes)
      return {Decision::yes, found.least, above.most};
  } catch (const InputError&) {
    // The weights need not be defined for labels that cannot occur.
  }
  return found;
}

/// Of max(f, 0), for a model that is free of r. A label that cannot occur counts as the weight 0.
Supremum largest_at_one_radius(const model::Model& model, const Expr& of_label,
                               const std::optional<Ball>& reach, Budget& budget) {
  const auto low = reach ? std::optional(-*reach) : std::nullopt;
  Supremum all{Decision::yes, 0, 0};
  const auto over_g = [&](const Expr& h) { return calculus::supremum(h, low, reach, budget); };
  for (const auto& component : model.components) {
    const channel::Channel& channel = channel::of(component);
    const Expr& location = component.location;
    const Expr f = component.through_outer(of_label);
    const Expr occurs = is_positive(component.weight);
    for (const auto& [label, probability] : channel.outcomes(location))
      raise(all, over_g(occurs * is_positive(probability) * with_index(f, label)));
    const bool counts = channel.support() == channel::Support::counts;
    if (!counts && channel.support() != channel::Support::line) continue;
    const Expr is_random = is_positive(counts ? location : make(Op::abs, {component.scale}));
    if (over_g(occurs * is_random).least.is_positive())
      raise(all, counts                    ? calculus::supremum_at_counts(f, budget)
                 : channel.shape().is_flat ? largest_between_edges(component, f, reach, budget)
                                           : calculus::supremum(f, {}, {}, budget));
    if (!is_literal(is_random, "1"))
      raise(all, over_g(occurs * (number(1) - is_random) * with_index(f, location)));
  }
  return all;
}

/// A bound from above on f, which is free of r, at any label that this law can give.
Supremum largest_for_component(const model::Component& component, const Expr& f, Budget& budget) {
  const channel::Channel& channel = channel::of(component);
  const auto outcomes = channel.outcomes(component.location);
  Supremum of_outcomes{outcomes.empty() ? Decision::unknown : Decision::yes, 0, 0};
  for (const auto& outcome : outcomes) {
    const double high =
        WeightedModel::bounds_of(with_index(component.through_outer(f), outcome.label)).high;
    raise(of_outcomes, {std::isfinite(high) ? Decision::yes : Decision::unknown, 0, high});
  }
  if (channel.support() == channel::Support::two_values) return of_outcomes;
  const bool has_density = channel.support() == channel::Support::line && !component.outer &&
                           !calculus::signs_of(component.scale).zero;
  const Supremum anywhere =
      (has_density ? calculus::supremum : calculus::bound_with_points)(f, {}, {}, budget);
  const bool is_better =
      anywhere.is_bounded == Decision::yes &&
      !(of_outcomes.is_bounded == Decision::yes && of_outcomes.most < anywhere.most);
  return is_better ? anywhere : of_outcomes;
}

/// A bound from above on max(f, 0), which looks at no more of the model than its set of labels.
Supremum largest_at_any_label(const model::Model& model, const Expr& f, Budget& budget) {
  const double outer = WeightedModel::bounds_of(f).high;
  Supremum plain{std::isfinite(outer) ? Decision::yes : Decision::unknown, 0, std::max(outer, 0.0)};
  if (uses_symbol(f, "r")) return plain;
  Supremum all{Decision::yes, 0, 0};
  try {
    for (const auto& component : model.components)
      raise(all, largest_for_component(component, f, budget));
  } catch (const InputError&) {
    // The weights need not be defined for labels that cannot occur.
    return plain;
  }
  return all.is_bounded == Decision::yes ? all : plain;
}

}  // namespace

WeightedModel::WeightedModel(const model::Model& typed, Dimension dimension, const Expr& formula)
    : model(typed), d(dimension), weights(substitute(formula, "y", index())) {
  if (analysis::has_limit(typed) && !uses_symbol(formula, "r") && !uses_symbol(formula, "d")) {
    d.reset();
    require_finite_at_atoms(*this);
    absorb_outer_function(*this);
    return;
  }
  if (!d) throw InputError("this transform or model needs a dimension: give -d");
  model = analysis::at_dimension(typed, *d);
  weights = substitute(weights, "d", number(*d));
  const Expr length = make(Op::sqrt, {number(*d)});
  if (!typed.norm_seen) weights = substitute(weights, "r", length);
  if (model.input.kind == Input::sphere) set_radius(*this, length);
  // The mean of typed weights is the same whether or not the learner sees the norm.
  model.norm_seen = uses_radius();
  require_finite_at_atoms(*this);
  absorb_outer_function(*this);
}

WeightedModel::WeightedModel(const Expr& of_index)
    : model{"g", {{number(1), model::Law::noise_free, index(), number(0)}}, 1, {}},
      weights(of_index) {}

bool WeightedModel::uses_radius() const {
  return model.uses_symbol("r") || uses_symbol(weights, "r");
}

std::optional<Ball> WeightedModel::reach(Budget& budget) const {
  if (!d) return std::nullopt;
  if (model.input.kind != Input::radius)
    return expectation::largest_radius(model.input, *d, decision_bits);
  return expectation::end_of_typed_law(model.input, *d, decision_bits, budget);
}

std::optional<Ball> WeightedModel::typical_reach(Budget& budget) const {
  if (!uses_radius()) return reach(budget);
  return Ball(expectation::radii_within(model.input, *d, 0.1, budget).typical * (1 - 0x1p-40));
}

WeightedModel WeightedModel::at_typical_radius(Budget& budget) const {
  WeightedModel fixed = *this;
  if (uses_radius())
    set_radius(fixed, calculus::to_expression(
                          Ball(expectation::radii_within(model.input, *d, 0.1, budget).typical)));
  return fixed;
}

std::optional<Expr> WeightedModel::conditional_mean(int power) const {
  const Expr f = syntax::power(weights, number(power));
  Expr mean = number(0);
  for (const auto& component : model.components) {
    const Expr own = analysis::mean_given_input(component, f);
    if (!own) return std::nullopt;
    mean = mean + component.weight * own;
  }
  return mean;
}

WeightedModel WeightedModel::seen_through(const Expr& of_index) const {
  WeightedModel plain(of_index);
  plain.d = d;
  plain.model.input = model.input;
  plain.model.norm_seen = plain.uses_radius();
  return plain;
}

calculus::Interval WeightedModel::bounds_of(const Expr& f) {
  return calculus::outer_bounds(f, [](const Expression& leaf) {
    return calculus::Interval{leaf.op == Op::index ? -HUGE_VAL : 0, HUGE_VAL};
  });
}

Supremum largest_weight(const WeightedModel& weighted, int power, Budget& budget) {
  const WeightedModel fixed = weighted.at_typical_radius(budget);
  const auto raised = [&](const Expr& f) { return syntax::power(f, number(power)); };
  const auto reach = weighted.typical_reach(budget);
  Supremum found = where_defined(
      [&] { return largest_at_one_radius(fixed.model, raised(fixed.weights), reach, budget); });
  if (found.is_bounded == Decision::no) return found;
  const bool is_sharp = found.is_bounded == Decision::yes && found.least.is_finite() &&
                        !(found.most - found.least > ldexp(abs(found.most), -40));
  if (!weighted.uses_radius() && is_sharp) return found;
  // One radius gives a bound from below. From above, any label may go with any g and r.
  const Supremum above = largest_at_any_label(weighted.model, raised(weighted.weights), budget);
  if (!weighted.uses_radius() && found.is_bounded == Decision::yes &&
      !(above.is_bounded == Decision::yes && above.most < found.most))
    return found;
  return {above.is_bounded, found.least, above.most};
}

}  // namespace gegen::theory
