#include "expectation/radial/radial_law.hpp"

#include <algorithm>

#include "calculus/pieces.hpp"

namespace gegen::expectation {
namespace {

using namespace syntax;
using Input = model::InputLaw::Kind;
using Density = std::function<Ball(const Ball&)>;

/// Typed laws are searched for their mass within e^±this.
constexpr int searched_log_radius = 60;

/// The rule only normalises the density, which a range of radii does not need.
constexpr int range_only_nodes = 4;

/// The mode of log r for a named law.
Expr named_mode(const model::InputLaw& input, std::int64_t d) {
  const Expr& nu = input.parameter;
  return make(Op::sqrt,
              {input.kind == Input::student ? number(d) * (nu - number(2)) / nu
                                            : number(input.kind == Input::ball ? d + 2 : d)});
}

/// The kinks and features of functions of r, as cuts in log r.
std::vector<Cut<Ball>> landmarks(const Expr& function, bool is_density, long precision,
                                 Budget& budget) {
  const calculus::Scope scope{precision};
  const Ball far = exp(Ball(searched_log_radius, precision)).midpoint();
  std::vector<Cut<Ball>> cuts;
  for (auto piece :
       calculus::split_into_pieces({function}, scope, (1 / far).midpoint(), far, budget)) {
    piece.low.at = log(piece.low.at);
    piece.high.at = log(piece.high.at);
    if (!cuts.empty() || piece.low.at > 1 - searched_log_radius)
      cuts.push_back({piece.low.at.midpoint(), End::root});
    const Expr& formula = piece.formulas[0];
    const Expr in_log = calculus::with_index(is_density ? logarithm_of(formula) : formula,
                                             make(Op::exp, {index()}));
    if (!uses_index(formula)) continue;
    for (auto& cut : feature_cuts(piece, calculus::Program({in_log}, scope), budget))
      cuts.push_back({std::move(cut)});
  }
  return cuts;
}

/// The local maxima of a density, from a grid that takes in its landmarks.
std::vector<Ball> find_modes(const Density& density, const std::vector<Cut<Ball>>& cuts,
                             long precision) {
  // Of log r. Narrower modes are found through the landmarks.
  constexpr int points_per_unit = 4;
  // Keeps the grid off round radii such as 1, where a typed density may be singular.
  constexpr double grid_offset = 0.013;
  // A landmark may be a jump, so the density is taken 2^−this to either side.
  constexpr int nudge_bits = 90;
  // Places a mode to more bits than a peak of width 1/d needs, for any d that fits an integer.
  constexpr int halvings = 70;
  std::vector<Ball> grid;
  for (int i = -points_per_unit * searched_log_radius; i <= points_per_unit * searched_log_radius;
       ++i)
    grid.emplace_back(i / static_cast<double>(points_per_unit) + grid_offset, precision);
  const Ball nudge = ldexp(Ball(1), -nudge_bits);
  for (const auto& cut : cuts) grid.insert(grid.end(), {cut.at - nudge, cut.at + nudge});
  std::ranges::sort(grid, [](const Ball& a, const Ball& b) { return a.midpoint() < b.midpoint(); });
  std::vector<Ball> heights;
  for (const auto& t : grid) heights.push_back(density(t));
  std::vector<Ball> modes;
  for (std::size_t i = 0; i < grid.size(); ++i) {
    if (!heights[i].is_positive() || (i > 0 && !(heights[i] > heights[i - 1])) ||
        (i + 1 < grid.size() && heights[i + 1] > heights[i]))
      continue;
    Ball best = grid[i];
    Ball step =
        max(grid[std::min(i + 1, grid.size() - 1)] - best, best - grid[i - (i > 0 ? 1 : 0)]);
    for (int halving = 0; halving < halvings; ++halving) {
      step = ldexp(step, -1).midpoint();
      for (const Ball& t : {best - step, best + step})
        if (density(t) > density(best)) best = t.midpoint();
    }
    modes.push_back(best);
  }
  return modes;
}

/// Cuts from a mode outwards, in steps over which the density falls by a bounded factor, until the
/// mass of a step is under `floor`.
void march(const Density& density, Ball t, int side, const Ball& floor,
           std::vector<Cut<Ball>>& cuts, Budget& budget) {
  // In log r, about a doubling of the radius.
  constexpr double first_step = 0.75;
  // The bits by which the density may fall in the first step. More gives fewer panels, but steeper
  // ones.
  constexpr int first_fall = 14;
  // A fall that this many halvings do not tame is a jump.
  constexpr int most_halvings = 80;
  // The march gives up at this many times the searched range, where r still fits a double.
  constexpr int reach_factor = 10;
  // Steps may lengthen for each bit that the density has fallen, as light panels need fewer digits.
  constexpr double step_per_bit = 0.1;
  const Ball peak = density(t);
  const auto fall = [&](const Ball& height) { return -(height / peak).log2_magnitude(); };
  Ball step(first_step * side, t.precision());
  for (int halvings = 0;;) {
    budget.spend(2e4);
    const Ball next = density(t + step);
    if (!(fall(next) < first_fall + 2 * std::max(0.0, fall(density(t)))) &&
        halvings < most_halvings) {
      step = ldexp(step, -1);
      ++halvings;
      continue;
    }
    if (halvings == most_halvings && next.is_zero()) return cuts.push_back({t});
    t = (t + step).midpoint();
    cuts.push_back({t});
    if (next < floor) return;
    if (abs(t) > reach_factor * searched_log_radius)
      throw InputError(
          "the density of r has no finite mass, or its tail is too heavy to integrate");
    const double longest = first_step + step_per_bit * std::max(0.0, fall(next));
    step = min(abs(step) * 2, longest).midpoint() * side;
    halvings = std::max(0, halvings - 1);
  }
}

}  // namespace

Expr radial_density(const model::InputLaw& input, std::int64_t d) {
  const Expr r = index();
  const Expr two = number(2);
  const Expr area = power(r, number(d - 1));
  const Expr& nu = input.parameter;
  switch (input.kind) {
    case Input::gaussian: return area * make(Op::exp, {-(power(r, two) / two)});
    case Input::ball: return area * make(Op::greater, {named_mode(input, d), r});
    case Input::student:
      return area * make(Op::exp, {-((number(d) + nu) / two) *
                                   make(Op::log1p, {power(r, two) / (nu - two)})});
    default: return substitute(input.parameter, "r", r);
  }
}

Expr logarithm_of(const Expr& density) {
  const auto& args = density->args;
  switch (density->op) {
    case Op::index: return make(Op::log, {density});
    case Op::exp: return args[0];
    case Op::multiply: return logarithm_of(args[0]) + logarithm_of(args[1]);
    case Op::divide: return logarithm_of(args[0]) - logarithm_of(args[1]);
    case Op::power: return args[1] * logarithm_of(args[0]);
    default: return make(Op::log, {make(Op::abs, {density})});
  }
}

std::optional<Ball> largest_radius(const model::InputLaw& input, std::int64_t d, long precision) {
  if (input.kind != Input::sphere && input.kind != Input::ball) return std::nullopt;
  return calculus::constant_value(named_mode(input, d), {precision});
}

template <class Real>
RadialLaw<Real>::RadialLaw(const model::InputLaw& input, std::int64_t d,
                           const std::vector<Expr>& watched, double negligible,
                           const numeric::PanelRule<Real>& rule, Budget& budget) {
  // r^d multiplies an error in r by d, and the mode of the ball lies within 1/d of its edge. Each
  // takes up to 63 bits.
  constexpr int spare_bits = 140;
  // The ball's mode is its edge, so the march starts 2^−this inside: far less than 1/d.
  constexpr int inside_bits = 100;
  // Within 2^−this a point is at an edge: less than 1/d, and more than the searches leave.
  constexpr int edge_bits = 66;
  const long precision = numeric::bits_of<Real>() + spare_bits;
  const Expr formula = radial_density(input, d);
  density_ = calculus::Evaluator<Ball>(calculus::Program({formula}, {precision}));
  const Density in_log = [&](const Ball& t) {
    const Ball r = exp(t).midpoint();
    const Ball value = density_(r) * r;
    if (value.is_negative() || !value.is_finite())
      throw InputError("the density of r is negative or undefined at r = " +
                       to_value(r, Grade::estimated, 4).decimal());
    return value.contains_zero() ? Ball(0) : value;
  };
  std::vector<Cut<Ball>> cuts;
  std::vector<Ball> modes;
  if (input.kind == Input::radius) {
    cuts = landmarks(formula, true, precision, budget);
    modes = find_modes(in_log, cuts, precision);
    if (modes.empty()) throw InputError("the density of r has no mass");
  } else {
    const Ball mode = log(calculus::constant_value(named_mode(input, d), {precision})).midpoint();
    if (input.kind == Input::ball) cuts.push_back({mode, End::edge});
    modes.push_back(mode - ldexp(Ball(1), -inside_bits));
  }
  for (const auto& function : watched)
    for (auto& cut : landmarks(substitute(function, "r", index()), false, precision, budget))
      cuts.push_back(std::move(cut));

  Ball centre = *std::ranges::max_element(
      modes, [&](const Ball& a, const Ball& b) { return in_log(a) < in_log(b); });
  const Ball floor = in_log(centre) * negligible;
  std::vector<Cut<Ball>> steps;
  for (const auto& mode : modes) {
    if (in_log(mode) < floor) continue;
    for (const int side : {-1, 1}) march(in_log, mode, side, floor, steps, budget);
    steps.push_back({mode});
  }
  // A step that has crept up to an edge of the support gives way to the edge.
  const auto is_at = [](const Ball& t, const Cut<Ball>& cut) {
    return cut.kind != End::smooth && abs(t - cut.at) < ldexp(Ball(1), -edge_bits);
  };
  for (const auto& cut : cuts) {
    if (is_at(centre, cut)) centre = cut.at;
    for (auto& step : steps)
      if (is_at(step.at, cut)) step = cut;
  }
  reference_ = exp(centre);
  const auto relative = [&](const std::vector<Cut<Ball>>& all) {
    std::vector<Cut<Real>> converted;
    for (const auto& cut : all)
      converted.push_back({numeric::to_real<Real>(cut.at - centre), cut.kind});
    return converted;
  };
  cuts_ = relative(steps);
  const auto [first, last] = std::ranges::minmax(cuts_, {}, &Cut<Real>::at);
  for (const auto& cut : relative(cuts))
    if (cut.at > first.at && cut.at < last.at) cuts_.push_back(cut);
  std::ranges::sort(cuts_, {}, &Cut<Real>::at);

  total_ = floor / negligible;
  Real sum = 0;
  for (const auto& panel : panels()) {
    const auto nodes = rule.place(panel);
    budget.spend(1e4 * static_cast<double>(rule.size()));
    for (std::size_t i = 0; i < rule.size(); ++i) sum += nodes.weight[i] * density(nodes.x[i]);
  }
  total_ *= numeric::to_ball(sum, precision);
  // The evaluator's second input, which is named r, takes the logarithm of the first.
  const Expr logarithm = rewrite(logarithm_of(formula), [](const Expr& part) {
    return part->op == Op::log && part->args[0]->op == Op::index ? symbol("r") : nullptr;
  });
  log_density_ = calculus::Evaluator<Real>(calculus::Program({logarithm}, {precision}));
  log_offset_ = -numeric::to_real<Real>(log(total_));
}

template <class Real>
std::vector<numeric::Panel<Real>> RadialLaw<Real>::panels(std::vector<Cut<Real>> more) const {
  more.insert(more.end(), cuts_.begin(), cuts_.end());
  return numeric::panels_between(cuts_.front(), cuts_.back(), std::move(more));
}

template <class Real>
Real RadialLaw<Real>::radius(const Real& t) const {
  using std::exp;
  return numeric::to_real<Real>(reference_) * exp(t);
}

template <class Real>
Real RadialLaw<Real>::density(const Real& t) {
  const Ball r = reference_ * exp(numeric::to_ball(t, reference_.precision()));
  const Ball value = density_(r) * r / total_;
  return value.is_positive() ? numeric::to_real<Real>(value) : Real(0);
}

std::optional<Ball> end_of_typed_law(const model::InputLaw& input, std::int64_t d, long precision,
                                     Budget& budget) {
  const Ball far = exp(Ball(searched_log_radius, precision)).midpoint();
  auto pieces = calculus::split_into_pieces({radial_density(input, d)}, {precision},
                                            (1 / far).midpoint(), far, budget);
  std::optional<Ball> end;
  for (; !pieces.empty() && is_literal(pieces.back().formulas[0], "0"); pieces.pop_back())
    end = pieces.back().low.at;
  return end;
}

RadiusRange radii_within(const model::InputLaw& input, std::int64_t d, double negligible,
                         Budget& budget) {
  if (input.kind == Input::sphere) return {std::sqrt(d), std::sqrt(d), std::sqrt(d)};
  const RadialLaw<double> law(input, d, {}, negligible,
                              numeric::PanelRule<double>::of(range_only_nodes), budget);
  return {law.radius(law.cuts().front().at), law.radius(0), law.radius(law.cuts().back().at)};
}

template class RadialLaw<double>;
template class RadialLaw<numeric::Triple>;
template class RadialLaw<numeric::Wide>;

}  // namespace gegen::expectation
