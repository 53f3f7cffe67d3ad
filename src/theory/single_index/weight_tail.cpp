#include "theory/single_index/weight_tail.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "channel/kernel.hpp"
#include "expectation/radial/radial_law.hpp"

namespace gegen::theory {
namespace {

using calculus::Evaluator;
using numeric::Ball;

/// Under Gaussian input the cells go on to |g| = 300. Beyond that the finiteness of E T² answers.
constexpr double deepest_gaussian_cell = 2e4;
constexpr int singular_halvings = 8;
constexpr long cell_bits = 64;
/// Keeps the last point of a cell within a bounded range of g.
constexpr double outer_inset = 1e-9;

/// A cell's bound pairs its commonest event with its largest weight, so weights that grow almost as
/// fast as the density falls need the narrower cells.
constexpr std::array cell_ratios{1.25, 1.05};
/// Cells are narrow enough once the deepest hold less than this share.
constexpr double share_of_the_deepest = 1e-70;

/// The edges of the cells, each deeper than the last by the ratio.
std::vector<double> cell_depths(double last, double ratio) {
  std::vector<double> depths{0};
  while (depths.back() < last) depths.push_back(std::floor(depths.back() * ratio) + 1);
  return depths;
}

/// The values of one output on an interval, less the parts where it is singular or undefined.
std::optional<Ball> finite_hull(Evaluator<Ball>& evaluate, std::size_t output, const Ball& low,
                                const Ball& high, const Ball& r, Budget& budget,
                                int halvings = singular_halvings) {
  budget.spend(evaluate.program().cost() * numeric::operation_cost(cell_bits));
  evaluate(hull(low, high), r);
  if (evaluate.output(output).is_finite()) return evaluate.output(output);
  std::optional<Ball> all;
  const auto add = [&](const std::optional<Ball>& part) {
    if (part && part->is_finite()) all = all ? hull(*all, *part) : *part;
  };
  for (const Ball& end : {low, high}) {
    evaluate(end, r);
    add(evaluate.output(output));
  }
  if (halvings == 0 || !all) return all;
  const Ball middle = ldexp(low + high, -1).midpoint();
  add(finite_hull(evaluate, output, low, middle, r, budget, halvings - 1));
  add(finite_hull(evaluate, output, middle, high, r, budget, halvings - 1));
  return all;
}

Ball by_intervals(const syntax::Expr& f, const Ball& g, const Ball& r) {
  const auto [low, high] = calculus::outer_bounds(f, [&](const syntax::Expression& leaf) {
    const Ball range = Ball(leaf.op == syntax::Op::index ? g : r) * Ball(1).widen(0x1p-50);
    return calculus::Interval{range.lower().to_double(), range.upper().to_double()};
  });
  return std::isfinite(high - low) ? hull(Ball(low), Ball(high)) : Ball::whole_line();
}

/// f at a point, in as many bits as its steps cancel: a label may lie very near a pole of the
/// weights, as tanh g does for 1/(1 − y). Not finite if those run out.
Ball at_point(const syntax::Expr& f, const Ball& g, const Ball& r, Budget& budget) {
  constexpr long most_bits = 4096;
  constexpr long wanted_bits = 8;
  Ball value;
  for (long bits = cell_bits; bits <= most_bits; bits *= 4) {
    Evaluator<Ball> evaluate(calculus::Program({f}, {bits}));
    budget.spend(evaluate.program().cost() * numeric::operation_cost(bits));
    value = evaluate(Ball(g, bits), Ball(r.midpoint(), bits));
    if (value.is_finite() && (value.accurate_bits() >= wanted_bits || value.contains_zero())) break;
  }
  return value;
}

}  // namespace

WeightTail::WeightTail(const WeightedModel& weighted, Budget& budget) {
  const auto largest = largest_weight(weighted, 2, budget);
  for (const double ratio : cell_ratios) {
    add_cells(weighted, largest, ratio, budget);
    if (!(beyond(deepest) > share_of_the_deepest * beyond(0))) return;
  }
}

void WeightTail::add_cells(const WeightedModel& weighted, const calculus::Supremum& largest,
                           double ratio, Budget& budget) {
  beyond_.assign(static_cast<std::size_t>(deepest) + 1, 0);
  const model::Model& model = weighted.model;
  const bool is_gaussian = model.input.kind == model::InputLaw::Kind::gaussian;
  const bool is_student = model.input.kind == model::InputLaw::Kind::student;
  const bool needs_radii = !(is_gaussian || is_student) || weighted.uses_radius();
  const auto depths =
      cell_depths(needs_radii || is_student ? deepest : deepest_gaussian_cell, ratio);
  const bool is_bounded = largest.is_bounded == calculus::Decision::yes;
  const auto add = [&](double from, double to, Ball square) {
    if (is_bounded) square = min(square.upper(), largest.most);
    beyond_[static_cast<std::size_t>(std::min(to, deepest))] +=
        square.upper() * exp(Ball(-std::numbers::ln10 * from));
  };
  const syntax::Expr squared = power(weighted.weights, syntax::number(2));
  std::vector<Evaluator<Ball>> weights;
  for (const auto& component : model.components)
    weights.emplace_back(calculus::Program({component.through_outer(squared)}, {cell_bits}));
  Evaluator<Ball> parts(calculus::Program(model.expressions(), {cell_bits}));

  double inner = 0;
  for (std::size_t i = 0; i + 1 < depths.size(); ++i) {
    double outer = std::sqrt(2 * std::numbers::ln10 * depths[i + 1]);
    if (is_student) {
      // P(|g| > x) ≤ (1 + x²/(ν − 2))^(−ν/2)
      const double nu = calculus::constant_value(model.input.parameter, {}).to_double();
      outer = std::sqrt((nu - 2) *
                        std::expm1(2 * std::numbers::ln10 * std::min(depths[i + 1], deepest) / nu));
    }
    Ball r = 1;
    if (needs_radii) {
      const auto radii = expectation::radii_within(
          model.input, *weighted.d, std::pow(10.0, -std::min(depths[i + 1], deepest)), budget);
      r = hull(Ball(radii.low), radii.high);
      outer = is_gaussian || is_student ? std::min(outer, radii.high) : radii.high;
    }
    // A cell of r is not a cell of g, so with r the cells of g are nested.
    const double from = weighted.uses_radius() ? 0 : std::min(inner, outer);
    for (const int side : {-1, 1}) {
      const Ball low = side > 0 ? from : -outer;
      const Ball high = side > 0 ? outer : -from;
      for (std::size_t c = 0; c < model.components.size(); ++c) {
        const channel::Channel& channel = channel::of(model.components[c]);
        const auto at_far_end = [&](const syntax::Expr& f) {
          return at_point(f, side * outer * (1 - outer_inset), r, budget);
        };
        const auto values_of = [&](std::size_t output, const syntax::Expr& f) {
          auto values = finite_hull(parts, output, low, high, r, budget);
          // A ball around a square reaches below 0, and so exp(−c g²) may seem huge.
          if (const Ball plain = by_intervals(f, hull(low, high), r); values && plain.is_finite())
            values = intersection(*values, plain);
          const Ball last = at_far_end(f);
          return !last.is_finite() ? values : values ? hull(*values, last) : last;
        };
        const auto add_without_labels = [&] {
          if (is_bounded) return add(depths[i], depths[i + 1], largest.most);
          if (depths[i] < deepest)
            throw NotReached(
                "the weights of rare labels could not be bounded, as their terms cancel or "
                "overflow");
        };
        const auto add_labels = [&](double rare, double rarer, const Ball& least,
                                    const Ball& most) {
          if (const auto square = finite_hull(weights[c], 0, least, most, r, budget))
            add(depths[i] + rare, depths[i + 1] + rarer, *square);
        };
        if (channel.support() == channel::Support::two_values) {
          for (const auto& outcome : channel.outcomes(model.components[c].location)) {
            const Ball label = calculus::constant_value(outcome.label, {cell_bits});
            add_labels(0, 0, label, label);
          }
          continue;
        }
        const auto location = values_of(3 * c + 1, model.components[c].location);
        const auto scale = values_of(3 * c + 2, model.components[c].scale);
        if (!location || !scale) {
          add_without_labels();
          continue;
        }
        if (channel.support() == channel::Support::location) {
          add_labels(0, 0, location->lower(), location->upper());
          const Ball last = at_far_end(calculus::with_index(squared, model.components[c].location));
          last.is_finite() ? add(depths[i], depths[i + 1], last) : add_without_labels();
        } else {
          const numeric::WidePrecision precision(cell_bits);
          using numeric::Wide, numeric::to_real;
          const auto& kernel = channel::kernel_of<Wide>(channel);
          const Wide width =
              kernel.width(to_real<Wide>(location->upper()), to_real<Wide>(abs(*scale).upper()));
          const channel::Spread<Wide> spread{to_real<Wide>(location->lower()),
                                             to_real<Wide>(location->upper()), width, width};
          for (std::size_t j = 0; j + 1 < depths.size(); ++j) {
            auto [least, most] = kernel.range(spread, std::numbers::ln10 * depths[j + 1]);
            if (channel.support() == channel::Support::counts) least = std::max<Wide>(least, 0);
            add_labels(depths[j], depths[j + 1], numeric::to_ball(least, cell_bits),
                       numeric::to_ball(most, cell_bits));
          }
        }
      }
    }
    inner = outer;
  }
  for (std::size_t depth = beyond_.size() - 1; depth-- > 0;) beyond_[depth] += beyond_[depth + 1];
}

Ball WeightTail::beyond(double depth) const {
  return beyond_[static_cast<std::size_t>(std::clamp(depth, 0.0, deepest))].upper();
}

double WeightTail::depth_for(const Ball& allowed) const {
  double depth = 0;
  while (depth < deepest && !(beyond(depth) < allowed) && !beyond(depth).is_zero()) ++depth;
  return depth;
}

}  // namespace gegen::theory
