#include "expectation/radial/bulk.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "calculus/integrability.hpp"
#include "calculus/supremum.hpp"
#include "core/limits.hpp"

namespace gegen::expectation {
namespace {

using namespace syntax;
using Input = model::InputLaw::Kind;
using Density = std::function<Ball(const Ball&)>;

constexpr int searched_log_radius = limits::log_radius;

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
/// mass of a step is under `floor`. Says whether it got there within the range of double.
bool march(const Density& density, Ball t, int side, const Ball& floor,
           std::vector<Cut<Ball>>& cuts, Budget& budget) {
  // In log r, about a doubling of the radius.
  constexpr double first_step = 0.75;
  // The bits by which the density may fall in the first step. More gives fewer panels, but steeper
  // ones.
  constexpr int first_fall = 14;
  // A fall that this many halvings do not tame is a jump.
  constexpr int most_halvings = 80;
  // Of log r, where r still fits a double.
  constexpr int farthest = 690;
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
    if (halvings == most_halvings && next.is_zero()) {
      cuts.push_back({t});
      return true;
    }
    t = (t + step).midpoint();
    if (abs(t) > farthest) return false;
    cuts.push_back({t});
    if (next < floor) return true;
    const double longest = first_step + step_per_bit * std::max(0.0, fall(next));
    step = min(abs(step) * 2, longest).midpoint() * side;
    halvings = std::max(0, halvings - 1);
  }
}

/// The sum over the steps, each at its lower end.
Ball least_mass(const Bulk& bulk, const Density& density) {
  std::vector<Ball> t;
  for (const auto& step : bulk.steps) t.push_back(step.at.midpoint());
  std::ranges::sort(t, [](const Ball& a, const Ball& b) { return a < b; });
  Ball mass;
  for (std::size_t i = 1; i < t.size(); ++i)
    mass += (t[i] - t[i - 1]) * min(density(t[i - 1]), density(t[i]));
  return mass;
}

Bulk bulk_around(const Density& density, const std::vector<Ball>& modes,
                 std::vector<Cut<Ball>> landmarks, const Ball& negligible, Budget& budget) {
  const Ball centre = *std::ranges::max_element(
      modes, [&](const Ball& a, const Ball& b) { return density(a) < density(b); });
  Bulk bulk{std::move(landmarks), {}, centre, density(centre) * negligible};
  for (const auto& mode : modes) {
    if (density(mode) < bulk.floor) continue;
    bulk.is_open_below |= !march(density, mode, -1, bulk.floor, bulk.steps, budget);
    if (!march(density, mode, 1, bulk.floor, bulk.steps, budget)) throw_too_slow("∞");
    bulk.steps.push_back({mode});
  }
  return bulk;
}

/// Whether the mass on one side of the bulk is proved to be small. The bound is on the density of
/// log r times (1 + s/L)², at the distance s from the bulk, so the mass is at most L times that.
bool is_empty_beyond(const Expr& density, const Bulk& bulk, int side, Budget& budget) {
  // A march ends under the floor, but in a tail that may still be almost flat.
  constexpr int floors_allowed = 2;
  // The end may be an edge of the support, rounded inwards.
  constexpr int outside_bits = 64;
  const Ball start = (bulk.end(side) + ldexp(Ball(side), -outside_bits)).midpoint();
  const Ball outwards = (start * side).midpoint();
  const Expr length = calculus::to_expression(max(outwards, searched_log_radius).midpoint());
  const auto height = [&](const Expr& r, const Expr& distance) {
    return calculus::with_index(density, r) * r *
           power(number(1) + (distance - calculus::to_expression(outwards)) / length, number(2));
  };
  const Ball level = bulk.floor * floors_allowed;
  // A tail that goes on this far is like a power of r, and is searched in log r.
  if (outwards > searched_log_radius)
    return calculus::stays_below(height(make(Op::exp, {number(side) * index()}), index()), level,
                                 outwards, std::nullopt, budget);
  const Ball radius = exp(start).midpoint();
  const Expr in_r = height(index(), number(side) * make(Op::log, {index()}));
  return side > 0 ? calculus::stays_below(in_r, level, radius, std::nullopt, budget)
                  : calculus::stays_below(in_r, level, Ball(0), radius, budget);
}

/// The rules take a pole like 1/√|r − r₀|. A stronger one has mass nearer to it than they can go.
void require_mild_poles(const Expr& density, Span span, Budget& budget) {
  const Expr higher_power = power(make(Op::abs, {density}), number("1.99"));
  const auto [decision, reason] = calculus::is_integrable(higher_power, Ball(std::exp(span.low)),
                                                          Ball(std::exp(span.high)), budget, "r");
  if (decision == calculus::Decision::no)
    throw NotReached("the density of r is too singular to integrate: " + reason +
                     " that is stronger than that of an inverse square root");
}

/// A grid finds the broad modes, and the features within their bulk give the narrow ones. Features
/// are sought everywhere only if that leaves mass unaccounted for, as far out there may be very
/// many.
Bulk bulk_of_typed_law(const Expr& formula, const Density& density, double negligible,
                       long precision, Budget& budget) {
  constexpr Span everywhere{-searched_log_radius, searched_log_radius};
  for (Span searched{0, 0};;) {
    const bool is_last = searched.low <= everywhere.low && searched.high >= everywhere.high;
    auto cuts = landmarks(formula, true, searched, precision, budget);
    const auto modes = find_modes(density, cuts, precision);
    if (modes.empty() && is_last) throw InputError("the density of r has no mass");
    if (modes.empty()) {
      searched = everywhere;
      continue;
    }
    Bulk bulk = bulk_around(density, modes, cuts, negligible, budget);
    // A very narrow peak, or a pole, may be far higher than what holds the mass.
    constexpr int most_height_over_mass = 100;
    if (const Ball ratio = least_mass(bulk, density) / density(bulk.centre);
        ratio.is_positive() && ratio * most_height_over_mass < 1)
      bulk = bulk_around(density, modes, std::move(cuts), (ratio * negligible).midpoint(), budget);
    const Span span = bulk.span();
    if (!is_last && (span.low < searched.low || span.high > searched.high)) {
      // The margin lets the next march end a little further out.
      constexpr double margin = 0.25;
      searched = {std::min(searched.low, span.low - margin),
                  std::max(searched.high, span.high + margin)};
      continue;
    }
    if (std::ranges::count(bulk.landmarks, End::root, &Cut<Ball>::kind) > 0)
      require_mild_poles(formula, span, budget);
    if ((bulk.is_open_below || is_empty_beyond(formula, bulk, -1, budget)) &&
        is_empty_beyond(formula, bulk, 1, budget))
      return bulk;
    if (is_last)
      throw NotReached(fmt::format(
          "the density of r is not shown to be negligible outside {:.4g} < r < {:.4g}; peaks are "
          "sought only within exp(±{})",
          std::exp(span.low), std::exp(span.high), searched_log_radius));
    searched = everywhere;
  }
}

}  // namespace

const Ball& Bulk::end(int side) const {
  const auto is_nearer = [&](const Cut<Ball>& a, const Cut<Ball>& b) {
    return (a.at - b.at).midpoint() * side < 0;
  };
  return std::ranges::max_element(steps, is_nearer)->at;
}

Span Bulk::span() const {
  constexpr double margin = 1e-12;
  return {end(-1).to_double() - margin, end(1).to_double() + margin};
}

Bulk bulk_of(const model::InputLaw& input, std::int64_t d, double negligible, long precision,
             Budget& budget) {
  // The ball's mode is its edge, so the march starts 2^−this inside: far less than 1/d.
  constexpr int inside_bits = 100;
  const Expr formula = radial_density(input, d);
  calculus::Evaluator<Ball> density(calculus::Program({formula}, {precision}));
  const Density in_log = [&](const Ball& t) {
    const Ball r = exp(t).midpoint();
    const Ball value = density(r) * r;
    if (value.is_negative() || !value.is_finite())
      throw InputError("the density of r is negative or undefined at r = " +
                       to_value(r, Grade::estimated, 4).decimal());
    return value.contains_zero() ? Ball(0) : value;
  };
  if (input.kind == Input::radius)
    return bulk_of_typed_law(formula, in_log, negligible, precision, budget);
  const Ball mode = log(calculus::constant_value(named_mode(input, d), {precision})).midpoint();
  std::vector<Cut<Ball>> edges;
  if (input.kind == Input::ball) edges.push_back({mode, End::edge});
  return bulk_around(in_log, {mode - ldexp(Ball(1), -inside_bits)}, edges, negligible, budget);
}

std::vector<Cut<Ball>> landmarks(const Expr& function, bool is_density, Span span, long precision,
                                 Budget& budget) {
  const calculus::Scope scope{precision};
  std::vector<Cut<Ball>> cuts;
  // A staircase has too many steps to be split everywhere.
  const bool has_steps =
      !is_density && find(function, [](const Expression& part) { return is_rounding(part.op); });
  const Span searched{std::max<double>(span.low, -searched_log_radius),
                      std::min<double>(span.high, searched_log_radius)};
  const auto radius = [&](double t) { return exp(Ball(t, precision)).midpoint(); };
  bool is_first = true;
  for (auto piece : has_steps ? calculus::split_into_pieces({function}, scope, radius(searched.low),
                                                            radius(searched.high), budget)
                              : pieces_in_r(function, precision, budget)) {
    piece.low.at = log(piece.low.at);
    piece.high.at = log(piece.high.at);
    if (has_steps ? !std::exchange(is_first, false)
                  : !cuts.empty() || piece.low.at > 1 - searched_log_radius)
      cuts.push_back({piece.low.at.midpoint(), End::root});
    if (piece.low.at.to_double() < span.low) piece.low = {Ball(span.low, precision)};
    if (piece.high.at.to_double() > span.high) piece.high = {Ball(span.high, precision)};
    const Expr& formula = piece.formulas[0];
    if (!uses_index(formula) || !(piece.low.at < piece.high.at)) continue;
    const Expr in_log = calculus::with_index(is_density ? logarithm_of(formula) : formula,
                                             make(Op::exp, {index()}));
    for (auto& cut : feature_cuts(piece, calculus::Program({in_log}, scope), budget))
      cuts.push_back({std::move(cut)});
  }
  return cuts;
}

void throw_too_slow(const std::string& limit) {
  throw NotReached("the mass of the law of r falls too slowly as r → " + limit +
                   " to be followed within the range of double");
}

RadiusRange radii_within(const model::InputLaw& input, std::int64_t d, double negligible,
                         Budget& budget) {
  if (input.kind == Input::sphere) return {std::sqrt(d), std::sqrt(d), std::sqrt(d)};
  const Bulk bulk =
      bulk_of(input, d, negligible, numeric::bits_of<double>() + radial_spare_bits, budget);
  return {bulk.is_open_below ? 0 : exp(bulk.end(-1)).to_double(), exp(bulk.centre).to_double(),
          exp(bulk.end(1)).to_double()};
}

}  // namespace gegen::expectation
