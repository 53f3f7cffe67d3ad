#include "verify/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "verify/slope.hpp"

namespace gegen::verify {
namespace {

/// With fewer runs at a point, their own spread says too little.
constexpr std::size_t least_runs = 5;

using algorithms::Settings;

sim::Estimate mean_overlap2(const ComparedPoint& point, bool concentrated) {
  return sim::mean_of(point.values,
                      sim::overlap_terms(point.values, point.d, point.m, concentrated));
}

void predict_points(std::span<ComparedPoint> points, const model::Model& model,
                    const Settings& settings, Comparison& comparison) {
  std::vector<double> alphas;
  for (const auto& point : points) alphas.push_back(point.m / point.d);
  const auto expected = settings.algorithm().expect(model, std::llround(points[0].d), settings,
                                                    alphas, comparison.notes);
  for (std::size_t i = 0; i < points.size(); ++i) {
    ComparedPoint& point = points[i];
    const auto& [overlap2, leeway] = expected[i];
    if (!overlap2.ball().is_finite()) continue;
    point.predicted = overlap2;
    if (!leeway) continue;
    point.overlap2 = mean_overlap2(point, leeway->concentrates);
    Check check{fmt::format("d = {}, m = {}", point.d, point.m), "overlap²", overlap2,
                point.overlap2, leeway->allowance};
    if (point.runs >= least_runs) {
      check.trials = static_cast<double>(point.runs);
    } else {
      check.simulated = {point.overlap2.value, leeway->spread / std::sqrt(point.runs)};
    }
    point.check = check;
  }
}

/// Where the mean overlap² last rises through the level, by a straight line in log m.
std::optional<sim::Estimate> crossing(std::span<const ComparedPoint> points, double level) {
  for (std::size_t i = points.size() - 1; i > 0; --i) {
    const auto& low = points[i - 1];
    const auto& high = points[i];
    if (!(low.overlap2.value < level && level <= high.overlap2.value)) continue;
    const double rise = high.overlap2.value - low.overlap2.value;
    const double share = (level - low.overlap2.value) / rise;
    const double span = std::log(high.m / low.m);
    const auto in_m = [&](double at_low, double at_high) {
      return std::hypot((1 - share) * at_low, share * at_high) / rise;
    };
    const auto spread = [](const ComparedPoint& point) {
      return point.runs >= least_runs
                 ? point.overlap2
                 : sim::Estimate{0, 1 / std::cbrt(point.d) / std::sqrt(point.runs)};
    };
    const double m = low.m * std::exp(share * span);
    // This stands for the bend of the curve between the two points.
    const double bend = share * (1 - share);
    return sim::Estimate{m,
                         m * span *
                             (in_m(spread(low).standard_error, spread(high).standard_error) +
                              bend / sim::error_deviations),
                         m * span * (in_m(spread(low).error, spread(high).error) + bend)};
  }
  return std::nullopt;
}

void fit_exponent(const std::vector<std::span<ComparedPoint>>& groups, const model::Model& model,
                  const Settings& settings, Comparison& comparison) {
  std::vector<double> dimensions;
  std::vector<sim::Estimate> samples;
  for (const double level : {0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.9}) {
    std::vector<double> crossed;
    std::vector<sim::Estimate> at;
    for (const auto& group : groups)
      if (const auto m = crossing(group, level)) crossed.push_back(group[0].d), at.push_back(*m);
    if (crossed.size() > dimensions.size())
      dimensions = crossed, samples = at, comparison.level = level;
  }
  if (dimensions.size() < 2) {
    comparison.notes.emplace_back(
        "No exponent in d was fitted: that needs two dimensions whose runs cross a common "
        "overlap.");
    return;
  }
  comparison.exponent = slope_check(model, settings, dimensions, samples);
}

}  // namespace

Comparison compare_runs(const std::vector<Run>& runs, const model::Model& model,
                        const Settings& settings) {
  std::map<std::pair<double, double>, std::vector<double>> by_point;
  for (const auto& [d, m, overlap2] : runs) by_point[{d, m}].push_back(overlap2);
  Comparison comparison;
  auto& points = comparison.points;
  for (const auto& [key, values] : by_point) {
    points.push_back({key.first, key.second, values.size(), values});
    points.back().overlap2 = mean_overlap2(points.back(), false);
  }
  std::vector<std::span<ComparedPoint>> groups;
  for (auto first = points.begin(); first != points.end(); first += std::ssize(groups.back()))
    groups.emplace_back(first, std::find_if(first, points.end(), [&](const auto& point) {
                          return point.d != first->d;
                        }));

  if (has_curve(settings)) {
    for (const auto& group : groups) predict_points(group, model, settings, comparison);
  } else {
    comparison.notes.emplace_back(
        "This algorithm has no sharp curve, so only its exponent in d is tested.");
  }
  if (std::ranges::any_of(points,
                          [](const auto& point) { return point.check && point.runs < least_runs; }))
    comparison.notes.emplace_back(
        "Where a point has fewer than 5 runs, its error comes from a bound on their spread.");
  comparison.informative = std::ranges::any_of(points, [](const ComparedPoint& point) {
    const double overlap2 =
        point.check ? point.predicted->ball().to_double() : point.overlap2.value;
    const double margin = std::max(0.02, point.check ? point.check->allowance : 0);
    return overlap2 > margin && overlap2 < 1 - margin;
  });
  if (!comparison.informative)
    comparison.notes.emplace_back(
        "Warning: every run is too far from the transition to test anything; the overlap is near 0 "
        "or near 1.");
  if (comparison.informative && has_curve(settings) &&
      std::ranges::none_of(points,
                           [](const ComparedPoint& point) { return point.check.has_value(); })) {
    comparison.informative = false;
    comparison.notes.emplace_back(
        "No point was judged against the curve, and an exponent alone does not confirm it.");
  }
  fit_exponent(groups, model, settings, comparison);
  return comparison;
}

}  // namespace gegen::verify
