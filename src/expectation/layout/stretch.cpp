#include "expectation/layout/stretch.hpp"

#include <fmt/format.h>

#include "core/limits.hpp"
#include "expectation/layout/running_error.hpp"
#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {

using numeric::epsilon;
using numeric::to_real;
using std::abs;

template <class Real>
Stretch<Real>::Stretch(const Segment& segment, const View<Real>& view, Pass<Real>& pass,
                       const Cut<Real>& low, const Cut<Real>& high)
    : segment_(&segment), view_(&view), pass_(&pass), low_(low), high_(high), evaluate_(segment) {}

template <class Real>
calculus::Evaluator<Ball>& Stretch<Real>::enclosure() {
  if (enclose_.program().steps().empty()) enclose_ = calculus::Evaluator<Ball>(segment_->program);
  return enclose_;
}

template <class Real>
calculus::Evaluator<double>& Stretch<Real>::in_double() {
  if (roughly_.program().steps().empty()) roughly_ = calculus::Evaluator<double>(segment_->program);
  return roughly_;
}

template <class Real>
std::vector<numeric::Panel<Real>> Stretch<Real>::panels(std::vector<Cut<Real>> cuts) const {
  // Of the panels beside a nearly singular end. A larger factor gives fewer, each harder to
  // integrate.
  constexpr int growth = 8;
  // A cut that has been through the outer function and back is off by up to this many roundings.
  constexpr int return_roundings = 4096;
  std::vector<Real> features{low_.at, high_.at};
  for (const Cut<Real>& own : view_->cuts) {
    if (!(own.at > low_.at && own.at < high_.at)) continue;
    const Real margin = return_roundings * epsilon<Real>() * abs(own.at);
    Cut<Real> merged = own;
    std::erase_if(cuts, [&](const Cut<Real>& cut) {
      const bool is_same = abs(cut.at - own.at) <= margin;
      if (is_same) merged.kind = std::max(merged.kind, cut.kind);
      return is_same;
    });
    cuts.push_back(merged);
    features.push_back(own.at);
  }
  for (const auto& cut : segment_->cuts)
    cuts.push_back({features.emplace_back(to_real<Real>(cut))});
  if (view_->centre != End::smooth) cuts.push_back({0, view_->centre});
  const Real step = tuning::panel_units * view_->unit;
  // An end just short of the root at ±r is nearly singular, far more than a rule's estimate says.
  if (view_->end == End::root && pass_->problem.d.value_or(1) % 2 == 0)
    for (const Real& end : {low_.at, high_.at})
      for (Real gap = growth * (view_->reach - abs(end)); gap > 0 && gap < step / 2; gap *= growth)
        cuts.push_back({end > 0 ? view_->reach - gap : gap - view_->reach});
  for (Real g = 0; g < view_->reach; g += std::max<Real>(step, g / 2)) {
    for (const Real& at : {g, Real(-g)})
      if (std::ranges::none_of(features,
                               [&](const Real& other) { return abs(other - at) < step / 2; }))
        cuts.push_back({at});
  }
  return numeric::panels_between(low_, high_, std::move(cuts));
}

template <class Real>
Values<Real> Stretch<Real>::values(std::span<const Real> g) {
  using limits::range_slack;
  using std::isfinite;
  pass_->budget.spend(static_cast<double>(g.size()) * (10 + 3 * segment_->program.cost()) *
                      evaluate_.operation_cost());
  Values<Real> all;
  for (auto* row : {&all.location, &all.scale, &all.weight, &all.slope}) row->reserve(g.size());
  const bool bounded = segment_->kind == Segment::Kind::binary;
  const bool positive = bounded || segment_->kind == Segment::Kind::counts;
  for (const Real& x : g) {
    Real location = evaluate_(x);
    const Real weight = evaluate_.output(Segment::weight);
    const Real scale = evaluate_.output(Segment::scale);
    const Real slope = evaluate_.output(Segment::slope);
    if (!isfinite(location + weight + scale + slope))
      throw OutOfRange(
          fmt::format("the model is undefined or too large at g = {:.4g}", static_cast<double>(x)));
    if (weight < 0 || (positive && location < 0) || (bounded && location > 1)) {
      const Ball exact = enclosure()(numeric::to_ball(x, segment_->piece.low.at.precision()));
      if (enclose_.output(Segment::weight) < -range_slack || (positive && exact < -range_slack) ||
          (bounded && exact > 1 + range_slack))
        throw InputError(fmt::format("a probability or rate is out of its range at g = {:.4g}",
                                     static_cast<double>(x)));
      if (positive)
        location = location < 0 ? Real(0) : bounded && location > 1 ? Real(1) : location;
    }
    all.location.push_back(location);
    all.scale.push_back(abs(scale));
    all.weight.push_back(std::max<Real>(weight, 0));
    all.slope.push_back(slope);
  }
  return all;
}

template <class Real>
Values<Real> Stretch<Real>::values_on(const numeric::Panel<Real>& panel, std::span<const Real> g) {
  Values<Real> all = values(g);
  if constexpr (numeric::is_double<Real>) {
    if (!keeps_residues_on(panel)) return all;
    pass_->budget.spend(static_cast<double>(g.size()) * segment_->program.cost() *
                        numeric::operation_cost<numeric::Triple>());
    const auto offsets = pass_->inner.place({0, panel.high - panel.low}).x;
    for (std::size_t i = 0; i < g.size(); ++i) {
      const auto exact = evaluate_.in_triple(numeric::Triple(panel.low) + offsets[i]);
      if (!isfinite(exact)) throw OutOfRange("the model is too large for some g");
      all.residue.push_back(static_cast<double>(exact - all.location[i]));
    }
  }
  return all;
}

template <class Real>
std::pair<Real, Real> Stretch<Real>::at(const Real& g) {
  const Real location = evaluate_(g);
  return {location, abs(evaluate_.output(Segment::scale))};
}

template <class Real>
std::array<Real, 3> Stretch<Real>::rounding_errors(const Real& g) {
  // In the range of double, tiny values are lost whole.
  constexpr double underflow_error = 1e-290;
  if constexpr (numeric::is_double<Real>) {
    pass_->budget.spend(100 + 10 * segment_->program.cost());
    if (!evaluate_.borrows())
      if (const auto errors = running_errors(in_double(), g)) return *errors;
  }
  const long precision = segment_->piece.low.at.precision();
  pass_->budget.spend(1000 + segment_->program.cost() * numeric::operation_cost(precision));
  const auto bounds = rounding_bounds(enclosure(), numeric::to_ball(g, precision),
                                      numeric::bits_of<Real>(), evaluate_.borrows());
  std::array<Real, 3> errors;
  for (std::size_t k = 0; k < errors.size(); ++k) {
    const Ball& value = enclose_.output(k);
    errors.at(k) = value.is_finite() ? to_real<Real>(bounds.at(k))
                                     : Real(std::numeric_limits<double>::infinity());
    if (!numeric::is_wide<Real> && !value.is_zero()) errors.at(k) += underflow_error;
  }
  return errors;
}

template <class Real>
double Stretch<Real>::root_in_double(double y, double g) {
  // Newton's method doubles its digits at each step, so one that needs more is not converging.
  constexpr int most_steps = 12;
  // After a relative step this small, the next would be below rounding.
  constexpr double last_step = 1e-12;
  for (int steps = 0; steps < most_steps; ++steps) {
    const double miss = in_double()(g) - y;
    const double step = miss / roughly_.output(Segment::slope);
    g -= step;
    if (!(abs(step) > last_step * abs(g))) break;
  }
  return g;
}

template <class Real>
Real Stretch<Real>::invert(const Real& y, Real below, Real above, Real guess) {
  using std::sqrt;
  // A bracket whose ends differ by more than this factor is halved in scale.
  constexpr int widest_ratio = 16;
  // Bisection takes one step for each bit, and Newton's failed steps come between.
  constexpr int steps_per_bit = 4;
  // A step or a miss within this many roundings is noise.
  constexpr int settled_roundings = 2;
  // Newton's steps must shrink by this factor, to be faster than bisection.
  constexpr double least_shrinking = 2.5;
  // Above least_shrinking, so that after a bisection any step inside the bracket is taken.
  constexpr int fresh_start = 4;
  // Steps that shrink this fast are taken to converge quadratically.
  constexpr double quadratic_ratio = 1e-3;
  // The foretold step must be this many times smaller than a rounding.
  constexpr int forecast_margin = 64;
  const auto is_inside = [&](const Real& g) {
    return (g > below && g < above) || (g < below && g > above);
  };
  // Towards an end at or near 0 the root may be of any size, so the bracket is halved in scale.
  const auto middle = [&]() -> Real {
    const auto [small, large] = std::minmax<Real>({abs(below), abs(above)});
    if (below * above < 0 || large < widest_ratio * small) return (below + above) / 2;
    const Real size = sqrt(large) * sqrt(std::max<Real>(small, large * epsilon<Real>()));
    return below + above > 0 ? size : -size;
  };
  if (!numeric::is_double<Real> || evaluate_.borrows()) {
    const Real rough = root_in_double(static_cast<double>(y), static_cast<double>(guess));
    if (is_inside(rough)) guess = rough;
  }
  Real g = is_inside(guess) ? std::move(guess) : middle();
  Real last_step = abs(above - below);
  bool last_was_newton = false;
  long steps = 0;
  for (; steps < steps_per_bit * numeric::bits_of<Real>(); ++steps) {
    const Real miss = evaluate_(g) - y;
    if (miss == 0) break;
    (miss < 0 ? below : above) = g;
    Real next = g - miss / evaluate_.output(Segment::slope);
    if (abs(next - g) <= settled_roundings * epsilon<Real>() * abs(g)) break;
    if (!is_inside(next) || least_shrinking * abs(next - g) > last_step) {
      if (abs(miss) <= settled_roundings * epsilon<Real>() * abs(y)) break;
      next = middle();
      if (!is_inside(next)) break;
      last_step = fresh_start * abs(above - below);
      last_was_newton = false;
      g = next;
      continue;
    }
    // Newton's errors are squared, so two steps foretell the third.
    const Real step = abs(next - g);
    const Real ratio = step / last_step;
    g = next;
    if (last_was_newton && ratio < quadratic_ratio &&
        forecast_margin * step * ratio * ratio < epsilon<Real>() * abs(g) &&
        step * step < epsilon<Real>() * g * g)
      break;
    last_step = step;
    last_was_newton = true;
  }
  pass_->budget.spend(static_cast<double>(steps + 1) * (15 + segment_->program.cost()) *
                      evaluate_.operation_cost());
  return g;
}

template <class Real>
std::pair<std::vector<Real>, std::vector<Real>> Stretch<Real>::masses(
    const Matrix<Real>& weights) const {
  const std::size_t count = pass_->problem.degrees.size();
  // They are only sizes, so double will do wherever it has the range.
  using Size = std::conditional_t<numeric::is_wide<Real>, Real, double>;
  std::vector<Size> plain(weights.columns());
  std::vector<Size> squared(weights.columns());
  for (std::size_t radius = 0; radius < view_->radii.mass.size(); ++radius) {
    const auto mass = static_cast<Size>(view_->radii.mass[radius]);
    for (std::size_t i = 0; i < weights.columns(); ++i) {
      const auto first = static_cast<Size>(weights(radius * count, i));
      const auto last = static_cast<Size>(weights(radius * count + count - 1, i));
      if (!(first > 0)) continue;
      plain[i] += mass * first;
      squared[i] += mass * last * (last / first);
    }
  }
  return {{plain.begin(), plain.end()}, {squared.begin(), squared.end()}};
}

template <class Real>
Real Stretch<Real>::size_beside(const Real& end, const Real& width) {
  const auto [plain, squared] = masses(view_->weights({&end, 1}, {&width, 1}));
  return plain[0] + squared[0];
}

template <class Real>
Real Stretch<Real>::size_in_fences() {
  Real size = 0;
  for (const auto& [fence, end] :
       {std::pair(&segment_->piece.low, low_.at), {&segment_->piece.high, high_.at}}) {
    if (view_->ends_at(end) || (!fence->singular && fence->at.radius().is_zero())) continue;
    const Real width = 2 * to_real<Real>(fence->at.radius()) +
                       (fence->singular ? abs(end - to_real<Real>(fence->at)) : Real(0));
    size += size_beside(end, width);
  }
  return size;
}

template <class Real>
Real Stretch<Real>::size_in_ties() {
  // Labels within this many bits of their rounding are taken as one.
  const double merged_bits = std::log2(tuning::same_point_roundings) + 2;
  Real size = 0;
  for (const NearTie& tie : segment_->ties) {
    const Real& end = (tie.side == 0 ? low_ : high_).at;
    if (view_->ends_at(end) ||
        tie.bits + merged_bits < static_cast<double>(numeric::bits_of<Real>()))
      continue;
    size += size_beside(end, to_real<Real>(tie.width));
  }
  return size;
}

template <class Real>
std::vector<Stretch<Real>> clip(const std::vector<Segment>& layout, const Real& layout_reach,
                                const View<Real>& view, Pass<Real>& pass) {
  // The layout ends tuning::inward_roundings inside its reach, and that end is rounded again.
  constexpr int reach_roundings = 8;
  // A singular end is cut off by a sliver this many times thinner than a negligible share.
  constexpr int sliver_divisor = 1000;
  const auto end_at = [&](const calculus::Fence& fence, int inwards) -> Cut<Real> {
    const Real at = to_real<Real>(fence.at);
    if (abs(at) >=
        std::min<Real>(view.reach, layout_reach * (1 - reach_roundings * epsilon<Real>())))
      return {at > 0 ? view.reach : -view.reach, view.end};
    if (!fence.singular) return {at, at == 0 ? view.centre : End::smooth};
    const Real margin = std::max<Real>(
        tuning::inward_roundings * epsilon<Real>() * abs(at) + to_real<Real>(fence.at.radius()),
        pass.accuracy.negligible() * view.unit / sliver_divisor);
    return {at + inwards * margin, End::root};
  };
  pass.budget.spend(150 * static_cast<double>(layout.size()));
  std::vector<Stretch<Real>> stretches;
  for (const auto& segment : layout) {
    const auto low = end_at(segment.piece.low, 1);
    const auto high = end_at(segment.piece.high, -1);
    if (high.at - low.at > tuning::same_point_roundings * epsilon<Real>() * abs(high.at))
      stretches.emplace_back(segment, view, pass, low, high);
  }
  return stretches;
}

template class Stretch<double>;
template class Stretch<numeric::Triple>;
template class Stretch<numeric::Wide>;
template std::vector<Stretch<double>> clip(const std::vector<Segment>&, const double&,
                                           const View<double>&, Pass<double>&);
template std::vector<Stretch<numeric::Triple>> clip(const std::vector<Segment>&,
                                                    const numeric::Triple&,
                                                    const View<numeric::Triple>&,
                                                    Pass<numeric::Triple>&);
template std::vector<Stretch<numeric::Wide>> clip(const std::vector<Segment>&, const numeric::Wide&,
                                                  const View<numeric::Wide>&, Pass<numeric::Wide>&);

}  // namespace gegen::expectation
