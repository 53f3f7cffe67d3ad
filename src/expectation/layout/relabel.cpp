#include "expectation/layout/relabel.hpp"

#include <algorithm>
#include <array>

#include "analysis/inner_noise.hpp"
#include "analysis/symmetry.hpp"
#include "calculus/algebra.hpp"
#include "calculus/derivative.hpp"
#include "calculus/pieces.hpp"
#include "calculus/shell.hpp"
#include "channel/channel.hpp"

namespace gegen::expectation {
namespace {

using model::Component;
using model::Law;
using numeric::Ball;
using syntax::Expr;
using syntax::Op;

/// Under input with tails no heavier than the Gaussian's, no quadrature looks beyond this |g|.
constexpr int light_tail_reach = 64;
/// Enough bits to tell turns apart. Where they are too few, the label stays as it is.
const calculus::Scope relabel_scope{128};

bool uses_only_index(const Expr& x) { return !uses_symbol(x, "r") && !uses_symbol(x, "d"); }

/// A quick test on a few points, which spares most links the proof.
bool looks_monotone_in(const Expr& f, const Expr& part) {
  // A grid over |g| < 6 that avoids round numbers, where links have kinks and poles.
  constexpr int points_per_side = 20;
  constexpr double spacing = 0.29;
  constexpr double shift = 0.011;
  calculus::Evaluator<double> evaluate(calculus::Program({part, f}, relabel_scope));
  std::vector<std::pair<double, double>> points;
  for (int i = -points_per_side; i <= points_per_side; ++i) {
    const double inner = evaluate(spacing * i + shift);
    if (!std::isfinite(inner + evaluate.output(1))) return false;
    points.emplace_back(inner, evaluate.output(1));
  }
  std::ranges::sort(points);
  const auto value = &std::pair<double, double>::second;
  return std::ranges::is_sorted(points, std::less(), value) ||
         std::ranges::is_sorted(points, std::greater(), value);
}

/// The least and the greatest value of a function, rounded outwards.
std::optional<std::pair<Ball, Ball>> range_of(const Expr& f, Budget& budget) {
  std::optional<std::pair<Ball, Ball>> range;
  for (const auto& piece : calculus::split_into_pieces({f}, relabel_scope, -light_tail_reach,
                                                       light_tail_reach, budget)) {
    const Expr& formula = piece.formulas[0];
    calculus::Evaluator<Ball> evaluate(calculus::Program({formula}, relabel_scope));
    std::vector<Ball> extrema;
    if (uses_index(formula))
      extrema = calculus::zeros(calculus::derivative(formula), relabel_scope, piece.low.at.lower(),
                                piece.high.at.upper(), budget);
    extrema.insert(extrema.end(), {piece.low.at, piece.high.at});
    for (const Ball& g : extrema) {
      const Ball value = evaluate(g);
      if (!value.is_finite()) return std::nullopt;
      if (!range) range.emplace(value.lower(), value.upper());
      range = {min(range->first, value).lower(), max(range->second, value).upper()};
    }
  }
  return range;
}

/// Whether a function is proved to be analytic, with no turn strictly between the two points.
bool is_strictly_monotone(const Expr& f, const Ball& low, const Ball& high, Budget& budget) {
  const auto pieces = calculus::split_into_pieces({f}, relabel_scope, low, high, budget);
  if (pieces.size() != 1 || !uses_index(pieces[0].formulas[0])) return false;
  const auto turns = calculus::zeros(calculus::derivative(pieces[0].formulas[0]), relabel_scope,
                                     low, high, budget);
  return std::ranges::all_of(turns, [&](const Ball& turn) { return (turn - low).is_zero(); });
}

/// A part u of f, or |u|, of which f is a monotone function on the values that it takes.
Expr monotone_part(const Expr& f) {
  Budget budget = Budget::to_try(work::glance);
  const auto inside = [](const Expr& x) {
    return *std::ranges::find_if(x->args, syntax::uses_index);
  };
  if (!uses_index(f) || f->op == Op::index || f->op == Op::abs) return nullptr;
  for (Expr part = inside(f); part->op != Op::index; part = inside(part)) {
    const Expr outer =
        rewrite(f, [&](const Expr& x) { return same(x, part) ? syntax::symbol("r") : nullptr; });
    if (uses_index(outer)) continue;
    const Expr function = substitute(outer, "r", syntax::index());
    const bool is_even = has_parity(function, calculus::Parity::even);
    Expr inner = is_even ? make(Op::abs, {part}) : part;
    if (!looks_monotone_in(f, inner)) continue;
    try {
      const auto range = range_of(part, budget);
      if (!range) continue;
      const auto& [low, high] = *range;
      if (is_even ? is_strictly_monotone(function, 0, max(abs(low), abs(high)).upper(), budget)
                  : low < high && is_strictly_monotone(function, low, high, budget))
        return low.is_positive() ? part : inner;
    } catch (const OverBudget&) {
      return nullptr;
    } catch (const InputError&) {
      // The link may be undefined beyond the values of g that occur, or of the part.
      return nullptr;
    }
  }
  return nullptr;
}

bool has_location(const Component& c) { return channel::of(c).is_additive(); }

/// A number to which the typical labels of all laws with a location are relatively close.
Expr common_offset(const model::Model& model) {
  // Values of g of both signs. Any offset is valid, so a few will do.
  constexpr std::array<double, 4> typical{0.29, -1.09, 1.37, -0.17};
  // An offset is worth removing if it is this many times the labels' spread, and so costs three
  // digits.
  constexpr int least_ratio = 1000;
  // The offset is rounded to double, so it must lie well within that range.
  constexpr int largest_exponent = 500;
  const bool has_counts = !std::ranges::all_of(model.components, has_location);
  std::optional<Ball> offset;
  for (const auto& c : model.components) {
    if (!has_location(c)) continue;
    if (!uses_only_index(c.location) || !uses_only_index(c.scale)) return nullptr;
    // A label of positive probability might be one of the counts, before the shift or after it.
    if (has_counts && (uses_index(c.scale) || calculus::is_zero(c.scale))) return nullptr;
    const calculus::Program program({c.location, c.scale}, relabel_scope);
    // Double already shows that most labels are not far from 0.
    calculus::Evaluator<double> roughly(program);
    if (const double size = std::abs(roughly(typical[0]));
        size < std::abs(roughly.output(1)) * least_ratio / 2)
      return nullptr;
    calculus::Evaluator<Ball> evaluate(program);
    for (const double g : typical) {
      const Ball location = evaluate(Ball(g, relabel_scope.precision));
      if (!offset) offset = location.midpoint();
      if (!(least_ratio * (abs(location - *offset) + abs(evaluate.output(1))) < abs(*offset)) ||
          std::abs(offset->log2_magnitude()) > largest_exponent)
        return nullptr;
    }
  }
  return offset ? calculus::to_expression(Ball(offset->to_double())) : nullptr;
}

}  // namespace

model::Model relabelled(model::Model model) {
  using Input = model::InputLaw::Kind;
  if (model.components.size() == 1 && model.components[0].law == Law::noise_free) {
    const bool has_light_tails =
        model.input.kind != Input::student && model.input.kind != Input::radius;
    for (Expr& link = model.components[0].location;;) {
      link = calculus::without_shell(link);
      Expr part = has_light_tails && uses_only_index(link) ? monotone_part(link) : nullptr;
      if (!part) return model;
      link = std::move(part);
    }
  }
  if (const auto plain = analysis::without_outer(model)) {
    if (plain->components.size() == model.components.size() || !analysis::is_even(model)) {
      model = *plain;
    } else {
      // A random sign on the inner label would hide that the law is even.
      for (auto& component : model.components) component.outer = make(Op::abs, {syntax::index()});
    }
  }
  if (model.has_outer()) {
    if (model.components.size() == 1)
      model.components[0].outer = calculus::without_shell(model.components[0].outer);
    return model;
  }
  if (const Expr offset = common_offset(model))
    for (auto& component : model.components)
      if (has_location(component)) component.location = component.location - offset;
  return model;
}

}  // namespace gegen::expectation
