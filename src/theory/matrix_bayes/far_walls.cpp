#include "theory/matrix_bayes/far_walls.hpp"

#include <cmath>

#include "analysis/conditional_mean.hpp"
#include "calculus/supremum.hpp"
#include "channel/channel.hpp"

namespace gegen::theory::matrix_bayes {
namespace {

/// In deviations, how far the samples go, and the rules of a quadrature.
constexpr double reach_of_samples = 4;
constexpr double reach_of_rules = 5.5;
/// Nearly all that lies beyond a far wall is within this of it.
constexpr double depth_past_wall = 2;

/// A bound on the mean square of y about any of its means, while no index is larger than `reach`.
double largest_square(const model::Model& model, double reach) {
  const auto bounds = [&](const syntax::Expr& f) {
    if (!f) return calculus::Interval{-HUGE_VAL, HUGE_VAL};
    return calculus::outer_bounds(f, [&](const auto&) {
      return calculus::Interval{-reach, reach};
    });
  };
  calculus::Interval means{HUGE_VAL, -HUGE_VAL};
  double variance = 0;
  for (const auto& component : model.components) {
    const syntax::Expr y = syntax::index();
    const auto [low, high] = bounds(analysis::mean_given_input(component, y));
    means = {std::min(means.low, low), std::max(means.high, high)};
    const channel::Channel& law = channel::of(component);
    variance += bounds(law.is_additive() && !component.outer
                           ? law.moment(2, syntax::number(0), component.scale)
                           : analysis::mean_given_input(component, y * y))
                    .high;
  }
  return std::pow(means.high - means.low, 2) + variance;
}

}  // namespace

void allow_for_far_walls(const Link& link, double alpha, StateValues& state) {
  for (const Wall& wall : link.walls.value_or(std::vector<Wall>())) {
    const double distance = std::abs(wall.offset);
    const double chance = std::erfc(distance / M_SQRT2) / 2;
    const auto is_unseen_by = [&](const Quantity& value) {
      return is_finite(value) && !value.is_proved_zero() && chance > 0 &&
             distance >= (value.grade() == Grade::sampled ? reach_of_samples : reach_of_rules);
    };
    const auto allow = [&](Quantity& value, double error) {
      if (is_unseen_by(value)) value = value.as_estimate(error);
    };
    // No label tells more than the indices themselves, and the overlap is at most α times that.
    const double told = std::min(
        alpha * chance * (std::pow(distance + 1, 2) + static_cast<double>(link.size())), 1.0);
    allow(state.overlap2, told);
    for (Quantity& overlap : state.overlaps) allow(overlap, told);
    allow(state.misclassification, chance);
    if (is_unseen_by(state.mse))
      allow(state.mse, chance * largest_square(link.model, distance + depth_past_wall));
  }
}

}  // namespace gegen::theory::matrix_bayes
