#include "theory/bayes/learning_path.hpp"

#include <algorithm>
#include <cmath>

namespace gegen::theory {

Quantity quantity_of(const Rough& number) {
  if (!std::isfinite(number.value + number.error)) return {};
  if (number.value >= FixedPoints::too_large)
    return Quantity::missing("it is finite, but lies where F is too small to be computed");
  return Estimated{numeric::Ball(number.value).widen(number.error)};
}

LearningPath::LearningPath(const FixedPoints& points, Learner learner)
    : points_(points), legs_{{0, {0}}} {
  while (const auto next = learner == Learner::amp ? next_of_amp() : next_of_bayes())
    legs_.push_back(*next);
}

/// When its branch ends, AMP climbs to the first that goes further.
auto LearningPath::next_of_amp() const -> std::optional<Leg> {
  const auto& branches = points_.branches();
  const Rough& end = branches[legs_.back().branch].last.alpha;
  for (std::size_t i = legs_.back().branch + 1; i < branches.size(); ++i)
    if (branches[i].last.alpha.value > end.value) return Leg{i, end};
  return std::nullopt;
}

auto LearningPath::next_of_bayes() const -> std::optional<Leg> {
  const auto& branches = points_.branches();
  const auto& [own, from] = legs_.back();
  std::optional<Leg> next;
  for (std::size_t i = own + 1; i < branches.size(); ++i) {
    if (i == own + 1 && branches[i].first.x == branches[own].last.x) continue;
    const auto alpha = points_.overtaking(branches[own], branches[i], from.value);
    if (alpha && (!next || alpha->value <= next->from.value)) next = {i, *alpha};
  }
  if (next) return next;
  next = next_of_amp();
  // The potentials of a very narrow hard phase differ by less than their errors.
  if (next && branches[next->branch].first.x != branches[own].last.x) {
    const Rough& spinodal = branches[next->branch].first.alpha;
    const double half = (next->from.value - spinodal.value) / 2;
    next->from = {spinodal.value + half, std::abs(half) + spinodal.error + next->from.error};
  }
  return next;
}

Rough LearningPath::arrival(std::size_t branch) const {
  const auto leg = std::ranges::lower_bound(legs_, branch, {}, &Leg::branch);
  return leg == legs_.end() ? Rough{INFINITY} : leg->from;
}

bool LearningPath::jumps_near(double alpha) const {
  return std::ranges::any_of(
      legs_, [&](const Leg& leg) { return std::abs(alpha - leg.from.value) <= leg.from.error; });
}

StateRange LearningPath::state(double alpha) const {
  const auto end = [&](int side) {
    const auto leg = std::find_if(legs_.rbegin(), legs_.rend() - 1, [&](const Leg& one) {
      // F may be unresolved without being small, and then the barrier may be low.
      if (side > 0 && one.from.value >= FixedPoints::too_large)
        return alpha > points_.least_end(points_.branches()[(&one - 1)->branch]);
      return alpha > one.from.value - side * one.from.error;
    });
    return points_.overlap(points_.solve(points_.branches()[leg->branch], alpha, side));
  };
  return {end(-1), end(1)};
}

Rough LearningPath::alpha_for(double q) const {
  const double x = points_.position_of(q);
  for (std::size_t i = 0; i < legs_.size(); ++i) {
    const FixedPoints::Branch& branch = points_.branches()[legs_[i].branch];
    if (points_.solve(branch, legs_[i].from.value) >= x) return legs_[i].from;
    if (branch.last.x < x) continue;
    Rough alpha = points_.alpha(x);
    alpha.value = std::min(alpha.value, FixedPoints::too_large);
    if (branch.is_open) return {alpha.value, alpha.value};
    if (i + 1 == legs_.size() || alpha.value < legs_[i + 1].from.value) return alpha;
  }
  return {INFINITY};
}

std::vector<HardPhase> hard_phases(const FixedPoints& points, const LearningPath& amp,
                                   const LearningPath& best) {
  std::vector<HardPhase> phases;
  const auto& legs = best.legs();
  const auto is_exact_from = [&](const Rough& alpha) {
    const auto& [branch, from] = legs.back();
    return points.branches()[branch].is_exact() &&
           from.value - from.error <= alpha.value + alpha.error;
  };
  for (std::size_t i = 1; i < legs.size(); ++i) {
    const FixedPoints::Branch& branch = points.branches()[legs[i].branch];
    if (branch.first.x == points.branches()[legs[i - 1].branch].last.x) continue;
    phases.push_back({branch.is_open
                          ? Quantity::missing("the better state lies where F was not followed")
                          : quantity_of(branch.first.alpha),
                      quantity_of(legs[i].from), quantity_of(amp.arrival(legs[i].branch)),
                      is_exact_from(legs[i].from)});
  }
  return phases;
}

}  // namespace gegen::theory
