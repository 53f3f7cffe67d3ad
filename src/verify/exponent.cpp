#include "verify/exponent.hpp"

#include <cmath>
#include <map>

#include "core/control.hpp"
#include "verify/slope.hpp"

namespace gegen::verify {
namespace {

/// With fewer runs at a point, their own spread says too little.
constexpr double least_runs_for_spread = 5;

struct MeanAt {
  double m;
  sim::Estimate mean;
};

MeanAt mean_for_crossing(const Sample& sample, const SamplePoint& point) {
  const sim::Estimate mean = sample.mean_at(point);
  if (point.runs >= least_runs_for_spread && std::isfinite(mean.standard_error))
    return {point.m, mean};
  return {point.m, {mean.value, 1 / std::cbrt(point.d) / std::sqrt(point.runs)}};
}

/// Where the mean overlap² last rises through the level, by a straight line in log m.
std::optional<sim::Estimate> crossing(const std::vector<MeanAt>& points, double level) {
  for (std::size_t i = points.size() - 1; i > 0; --i) {
    const auto& low = points[i - 1];
    const auto& high = points[i];
    if (!(low.mean.value < level && level <= high.mean.value)) continue;
    const double rise = high.mean.value - low.mean.value;
    const double share = (level - low.mean.value) / rise;
    const double span = std::log(high.m / low.m);
    const auto in_m = [&](double at_low, double at_high) {
      return std::hypot((1 - share) * at_low, share * at_high) / rise;
    };
    const double m = low.m * std::exp(share * span);
    // This stands for the bend of the curve between the two points.
    const double bend = share * (1 - share);
    return sim::Estimate{m,
                         m * span *
                             (in_m(low.mean.standard_error, high.mean.standard_error) +
                              bend / sim::error_deviations),
                         m * span * (in_m(low.mean.error, high.mean.error) + bend)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<FileExponent> exponent_of(const Sample& sample, const Claim& claim) {
  const auto& algorithm = claim.settings.algorithm();
  if (algorithm.sample_law == nullptr || !is_predicted(claim.model, algorithm) ||
      sample.points.front().d == sample.points.back().d)
    return std::nullopt;
  std::map<double, std::vector<MeanAt>> lines;
  for (const SamplePoint& point : sample.points)
    lines[point.d].push_back(mean_for_crossing(sample, point));
  std::vector<double> dimensions;
  std::vector<sim::Estimate> samples;
  double best = 0;
  for (const double level : {0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.9}) {
    std::vector<double> crossed;
    std::vector<sim::Estimate> at;
    for (const auto& [d, line] : lines)
      if (const auto m = crossing(line, level)) crossed.push_back(d), at.push_back(*m);
    if (crossed.size() > dimensions.size()) dimensions = crossed, samples = at, best = level;
  }
  if (dimensions.size() < 2) return std::nullopt;
  try {
    return FileExponent{slope_check(claim.model, claim.settings, dimensions, samples), best};
  } catch (const NotReached&) {
    checkpoint();
  } catch (const InputError&) {
    // A model without signal at that degree has runs, but no order.
  }
  return std::nullopt;
}

}  // namespace gegen::verify
