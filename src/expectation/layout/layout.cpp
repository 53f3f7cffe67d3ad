#include "expectation/layout/layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "calculus/algebra.hpp"
#include "calculus/derivative.hpp"
#include "calculus/features.hpp"
#include "calculus/shell.hpp"
#include "channel/kernel.hpp"
#include "expectation/layout/near_ties.hpp"
#include "expectation/layout/relabel.hpp"
#include "expectation/layout/running_error.hpp"
#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {
namespace {

using calculus::Piece;
using model::Law;
using syntax::Expr;
using syntax::number;
using Kind = Segment::Kind;

Label label_of(const Expr& constant, const calculus::Scope& scope) {
  // Labels that are not rational are compared as balls, to the 300 digits that Label states.
  constexpr long label_bits = 1024L;
  return {calculus::constant_value(constant, {std::max(scope.precision, label_bits), scope.r}),
          calculus::rational_value(constant)};
}

Kind kind_of(const channel::Channel& channel, const Piece& piece) {
  if (channel.support() == channel::Support::two_values) return Kind::binary;
  if (channel.support() == channel::Support::counts) return Kind::counts;
  if (!calculus::is_zero(piece.formulas[Segment::scale])) return Kind::density;
  return uses_index(piece.formulas[Segment::location]) ? Kind::branch : Kind::atom;
}

/// Whether the location sweeps over so many noise widths that the density of y has sharp features
/// at its extrema, which must then be known. A narrow feature shows only if its cuts are given.
bool is_sharp(const channel::Channel& channel, const Piece& piece, const calculus::Scope& scope,
              const std::vector<Ball>& cuts = {}) {
  calculus::Evaluator<double> values(calculus::Program(piece.formulas, scope));
  std::vector<double> ends{piece.low.at.to_double()};
  for (const Ball& cut : cuts) ends.push_back(cut.to_double());
  ends.push_back(piece.high.at.to_double());
  // A rough count will do. A prime is unlikely to keep step with a periodic link.
  constexpr std::size_t points = 37;
  double travel = 0;
  double previous = 0;
  for (std::size_t i = 0; i < points * (cuts.size() + 1) && travel < tuning::sharp_sweep; ++i) {
    const double share = (static_cast<double>(i % points) + 0.5) / points;
    const double location = values(std::lerp(ends[i / points], ends[i / points + 1], share));
    const double scale =
        channel::kernel_of<double>(channel).width(location, values.output(Segment::scale));
    if (i > 0) travel += std::abs((location - previous) / scale);
    previous = location;
  }
  return !(travel < tuning::sharp_sweep) || piece.low.singular || piece.high.singular;
}

/// A point at which the rounding is tried, and the length that it stands for.
struct RoundingProbe {
  double g;
  double length;
};

std::vector<RoundingProbe> rounding_probes(const Piece& piece) {
  // Spread over the range, and not round, as steps may be exact at round numbers.
  constexpr std::array<double, 3> shares{0.21, 0.52, 0.83};
  // Only the g within about this distance of 0 have enough mass to be worth Triple.
  constexpr int bulk = 3;
  const double low =
      std::max(piece.low.at.to_double(), std::min(piece.high.at.to_double(), 0.0) - bulk);
  const double high = std::min(piece.high.at.to_double(), std::max(low, 0.0) + bulk);
  std::vector<RoundingProbe> probes;
  probes.reserve(shares.size());
  for (const double share : shares) probes.push_back({low + (high - low) * share, 1});
  // A root magnifies what cancels in its argument, and most of all beside its zero. There every
  // pass would round the argument to 0 alike.
  for (const double share : {0.07, 7e-3, 7e-4}) {
    const double step = (high - low) * share;
    if (piece.low.singular && low == piece.low.at.to_double())
      probes.push_back({low + step, share});
    if (piece.high.singular && high == piece.high.at.to_double())
      probes.push_back({high - step, share});
  }
  return probes;
}

bool cancels_in_double(const Piece& piece, const calculus::Program& program) {
  // Steps may lose this factor more than the ends, under two digits, before Triple is paid for.
  constexpr int tolerated_loss = 50;
  constexpr long bits = std::numeric_limits<double>::digits;
  const long precision = piece.low.at.precision();
  const auto probes = rounding_probes(piece);
  // Most programs lose less than that beside the rounding of their results alone.
  calculus::Evaluator<double> plain(program);
  if (std::ranges::all_of(probes, [&](const RoundingProbe& probe) {
        const auto errors = running_errors(plain, probe.g);
        for (std::size_t k = 0; errors && k < errors->size(); ++k)
          if (errors->at(k) > tolerated_loss * std::ldexp(std::abs(plain.output(k)), -bits))
            return false;
        return errors.has_value();
      }))
    return false;
  calculus::Evaluator<Ball> enclose(program);
  std::array<Ball, 3> excess;
  for (const auto& [place, length] : probes) {
    const Ball g(place, precision);
    const auto by_steps = rounding_bounds(enclose, g, bits, false);
    const auto by_ends = rounding_bounds(enclose, g, bits, true);
    for (std::size_t k = 0; k < excess.size(); ++k)
      excess.at(k) += (by_steps.at(k) - tolerated_loss * by_ends.at(k)) * Ball(length);
  }
  return std::ranges::any_of(excess, &Ball::is_positive);
}

/// For a link of a mixture, the link less the one-to-one functions around it; 0 if there are none.
Expr level_of(const Expr& link, const Problem& problem) {
  const Expr bare = problem.model.components.size() > 1 ? calculus::without_shell(link) : link;
  return bare == link ? number(0) : bare;
}

class Planner {
 public:
  Planner(const calculus::Scope& scope, Budget& budget, bool invertible)
      : scope_(scope), budget_(budget), invertible_(invertible) {}

  /// The piece's formulas are the location, the scale, the weight and the level.
  void add(int component, const channel::Channel& law, Piece piece, bool is_inner = false) {
    const Expr level = piece.formulas.back();
    piece.formulas.pop_back();
    if (calculus::is_zero(piece.formulas[Segment::weight])) return;
    const Kind kind = kind_of(law, piece);
    const auto& channel =
        kind == Kind::atom || kind == Kind::branch ? channel::of(Law::noise_free) : law;
    Expr& location = piece.formulas[Segment::location];
    std::vector<Label> labels;
    if (kind == Kind::atom) labels = {label_of(location, scope_)};
    if (kind == Kind::binary) {
      const auto outcomes = channel.outcomes(location);
      labels = {label_of(outcomes[0].label, scope_), label_of(outcomes[1].label, scope_)};
      location = outcomes[1].probability;
    }
    const Expr scale = piece.formulas[Segment::scale];
    const bool inverted =
        kind == Kind::branch || channel.shape().has_kink || (kind == Kind::density && invertible_);
    const bool may_turn = uses_index(location) && kind != Kind::binary;
    const bool monotone = may_turn && (inverted || is_sharp(channel, piece, scope_));
    piece.formulas.push_back(inverted && monotone ? calculus::derivative(location) : number(0));
    const calculus::Program program(piece.formulas, scope_);
    const bool cancels = cancels_in_double(piece, program);
    const auto edges = channel.shape().is_flat ? edges_of(piece) : std::vector<Expr>();
    const auto add_segment = [&](const Piece& part, std::vector<Ball> cuts) {
      segments_.push_back(
          {kind, &channel, part, program, std::move(cuts), labels, scope_.r, cancels, component});
      Segment& added = segments_.back();
      added.is_inner = is_inner;
      if (kind == Kind::branch && uses_index(level)) added.level = twin_of(added, level);
      std::vector<std::shared_ptr<const Segment>> twins;
      for (const Expr& edge : edges) twins.push_back(twin_of(added, edge));
      added.edges = std::move(twins);
    };
    auto parts = split(piece, scale, true);
    for (const Expr& edge : edges) parts = split_at_turns(parts, edge, scale);
    for (const auto& part : parts) {
      if (!monotone) {
        auto cuts = needed_feature_cuts(part, program, budget_);
        if (!may_turn || cuts.empty() || !is_sharp(channel, part, scope_, cuts)) {
          add_segment(part, std::move(cuts));
          continue;
        }
      }
      const Expr slope = inverted ? piece.formulas[Segment::slope]
                                  : calculus::derivative(piece.formulas[Segment::location]);
      for (const auto& branch :
           split(part, slope, false, kind == Kind::branch ? nullptr : flatness(slope, scale)))
        add_segment(branch, needed_feature_cuts(branch, program, budget_));
    }
  }

  [[nodiscard]] std::vector<Segment> take() {
    mark_near_ties(segments_, scope_, budget_);
    return std::move(segments_);
  }

 private:
  /// The ends of a flat law's labels. One that is constant has no index.
  static std::vector<Expr> edges_of(const Piece& piece) {
    const Expr& location = piece.formulas[Segment::location];
    const Expr& scale = piece.formulas[Segment::scale];
    std::vector<Expr> edges{location - scale, location + scale};
    for (Expr& edge : edges) {
      if (!uses_index(edge) || !calculus::is_free_of_index(edge)) continue;
      edge = calculus::is_zero(edge)
                 ? number(0)
                 : calculus::with_index(edge, calculus::to_expression(piece.inner_point()));
    }
    return edges;
  }

  std::vector<Piece> split_at_turns(const std::vector<Piece>& pieces, const Expr& f,
                                    const Expr& scale) {
    if (!uses_index(f)) return pieces;
    const Expr slope = calculus::derivative(f);
    std::vector<Piece> parts;
    for (const Piece& piece : pieces)
      std::ranges::move(split(piece, slope, false, flatness(slope, scale)),
                        std::back_inserter(parts));
    return parts;
  }

  [[nodiscard]] std::shared_ptr<const Segment> twin_of(const Segment& segment,
                                                       const Expr& location) const {
    Segment twin = segment;
    twin.piece.formulas[Segment::location] = location;
    twin.piece.formulas[Segment::slope] = calculus::derivative(location);
    twin.program = calculus::Program(twin.piece.formulas, scope_);
    twin.cancels = cancels_in_double(twin.piece, twin.program);
    return std::make_shared<const Segment>(std::move(twin));
  }

  std::vector<Piece> split(const Piece& piece, const Expr& at_zeros_of, bool singular,
                           const calculus::RangeTest& skips = {}) {
    if (!at_zeros_of || !uses_index(at_zeros_of)) return {piece};
    return split_at_zeros(piece, at_zeros_of, singular, scope_, budget_, skips);
  }

  /// Where the location moves by far less than the rounding of the scale, its turns do not matter.
  /// In a tail that fades like e^−g⁶ they would take very long to rule out.
  [[nodiscard]] calculus::RangeTest flatness(const Expr& slope, const Expr& scale) const {
    if (!slope) return nullptr;
    return [=, this, values = std::optional<calculus::Evaluator<Ball>>()](const Ball& g) mutable {
      if (!values) values.emplace(calculus::Program({slope, scale}, scope_));
      budget_.spend(values->program().cost() * numeric::operation_cost(scope_.precision));
      const Ball speed = abs((*values)(g));
      return speed < ldexp(abs(values->output(1)), -2 * scope_.precision);
    };
  }

  const calculus::Scope& scope_;
  Budget& budget_;
  bool invertible_;
  std::vector<Segment> segments_;
};

}  // namespace

// Balls gather rounding errors as floating point does, scaled down by their extra bits. The point
// gets a full mantissa, or sums that floating point rounds would be exact.
std::vector<Ball> rounding_bounds(calculus::Evaluator<Ball>& enclose, const Ball& g, long bits,
                                  bool has_exact_steps, std::size_t outputs) {
  // The filling starts this far below the last of `bits`, so that it does not move the point.
  constexpr int filling_bits = 4;
  enclose(has_exact_steps ? Ball(g).widen(ldexp(g, -bits))
                          : g + ldexp(g / 3, -bits - filling_bits));
  std::vector<Ball> errors(outputs);
  for (std::size_t k = 0; k < errors.size(); ++k) {
    const Ball& value = enclose.output(k);
    errors.at(k) = has_exact_steps ? value.radius() + ldexp(abs(value.midpoint()), -bits)
                                   : ldexp(value.radius(), g.precision() - bits - 1);
  }
  return errors;
}

std::vector<Segment> lay_out(const Problem& problem, const calculus::Scope& scope,
                             const Ball& reach, Budget& budget, bool invertible) {
  Planner planner(scope, budget, invertible);
  const auto& components = problem.model.components;
  for (std::size_t i = 0; i < components.size(); ++i) {
    const model::Component& component = components[i];
    const Expr& scale = component.scale;
    Expr last = number(0);
    if (component.law == Law::noise_free) last = level_of(component.location, problem);
    // Where the noise vanishes, the label is the outer function of the location.
    if (component.outer && !calculus::is_nonzero_number(scale))
      last = make(syntax::Op::equal, {scale, number(0)}) * component.label_at(component.location);
    for (auto& piece :
         calculus::split_into_pieces({component.location, scale, component.weight, last}, scope,
                                     problem.folded ? Ball(0) : -reach, reach, budget)) {
      const bool is_inner = component.outer && !calculus::is_zero(piece.formulas[Segment::scale]);
      if (component.outer && !is_inner)
        piece.formulas[Segment::location] = std::exchange(piece.formulas.back(), number(0));
      planner.add(static_cast<int>(i), channel::of(component), std::move(piece), is_inner);
    }
  }
  return planner.take();
}

std::vector<Segment> lay_out_outer(const Problem& problem, int component,
                                   const calculus::Scope& scope, const Ball& low, const Ball& high,
                                   Budget& budget) {
  Planner planner(scope, budget, false);
  const Expr& outer = problem.model.components[component].outer;
  for (auto& piece : calculus::split_into_pieces(
           {outer, number(0), number(1), level_of(outer, problem)}, scope, low, high, budget))
    planner.add(component, channel::of(Law::noise_free), std::move(piece));
  return planner.take();
}

}  // namespace gegen::expectation
