#include "verify/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/validate.hpp"
#include "theory/single_index/exponents.hpp"
#include "theory/single_index/spectrum.hpp"

namespace gegen::verify {
namespace {

/// With fewer runs at a point, their own spread says too little.
constexpr std::size_t least_runs = 5;

struct Leeway {
  double allowance;  ///< For the mean at finite d.
  double spread;     ///< A bound on the deviation of one run.
};

/// Near a threshold both are of order d^(−1/3). At a relative distance x from it, the mean is off
/// by order 1/(d x²) and a run by order 1/√(d x).
Leeway spectral_leeway(double d, double alpha, double threshold) {
  const double x = threshold > 0 ? 1 - std::min(alpha / threshold, threshold / alpha) : 1;
  return {std::min(1.5 / std::cbrt(d), (2 + 4 / (x * x)) / d),
          std::min(1 / std::cbrt(d), 1 / std::sqrt(d * x))};
}

void predict_points(std::span<ComparedPoint> points, const model::Model& model,
                    const Algorithm& algorithm, Comparison& comparison) {
  const auto d = static_cast<std::int64_t>(points[0].d);
  const bool online = algorithm.name == "sgd";
  theory::CurveQuestion question{.alphas = {}, .digits = 5};
  // The drift is a mean: the runs of SGD lead or lag it, here by up to a third.
  for (const auto& point : points)
    for (const double factor : {1.0, online ? 0.75 : 1.0, online ? 1.33 : 1.0})
      question.alphas.push_back(factor * point.m / point.d);
  theory::Curve curve;
  if (online) {
    if (!algorithm.rate)
      throw InputError(
          "give the --rate of the runs, and their --start, --activation and --transform");
    const auto setting = sgd_setting(model, d, algorithm);
    question.overlap2 = (1 + setting.start) / 2;
    curve = theory::sgd_curve(model, setting, question).curve;
    // The diffusion over an e-fold of the overlap is small against it only if a² d is large.
    if (setting.start * setting.start * static_cast<double>(d) < 9) {
      comparison.notes.push_back(
          fmt::format("At d = {} the start is below 3/√d, where chance rules the escape: the "
                      "points are not judged.",
                      d));
      for (std::size_t i = 0; i < points.size(); ++i) points[i].predicted = curve.overlap2[3 * i];
      return;
    }
  } else {
    curve = theory::spectral_curve(model, d, algorithm.degree.value_or(2), algorithm.transform,
                                   question);
    if (!curve.why_not.empty())
      comparison.notes.push_back(fmt::format("At d = {}, {}.", d, curve.why_not));
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    ComparedPoint& point = points[i];
    if (!curve.overlap2[3 * i].ball().is_finite()) continue;
    point.predicted = curve.overlap2[3 * i];
    Leeway leeway = spectral_leeway(
        point.d, point.m / point.d,
        curve.threshold.ball().is_finite() ? curve.threshold.ball().to_double() : 0);
    if (const auto lag = curve.overlap2[3 * i + 2].ball() - curve.overlap2[3 * i + 1].ball();
        online && lag.is_finite()) {
      leeway.allowance += std::abs(lag.to_double()) / 2;
      leeway.spread += std::abs(lag.to_double());
    }
    Check check{fmt::format("d = {}, m = {}", point.d, point.m), "overlap²",
                point.predicted->ball().to_double(), point.overlap2, leeway.allowance};
    if (point.runs >= least_runs) {
      check.trials = static_cast<double>(point.runs);
    } else {
      check.simulated.standard_error = leeway.spread / std::sqrt(point.runs);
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
    const auto error = [](const ComparedPoint& point) {
      return point.runs >= least_runs ? point.overlap2.standard_error
                                      : 1 / std::cbrt(point.d) / std::sqrt(point.runs);
    };
    const double m = low.m * std::exp(share * span);
    // The second term stands for the bend of the curve between the two points.
    return sim::Estimate{m, m * span *
                                (std::hypot((1 - share) * error(low), share * error(high)) / rise +
                                 share * (1 - share) / 4)};
  }
  return std::nullopt;
}

void fit_exponent(const std::vector<std::span<ComparedPoint>>& groups, const model::Model& model,
                  const Algorithm& algorithm, Comparison& comparison) {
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
  comparison.exponent = slope_check(model, algorithm, dimensions, samples);
}

double signal_at(const model::Model& model, double d, int degree) {
  Budget budget = Budget::of(work::answer);
  const auto signal = theory::spectrum(model, std::llround(d), {degree}, 4, budget)[0].ball();
  if (!signal.is_positive())
    throw InputError(fmt::format("the model has no signal at degree {}", degree));
  return signal.to_double();
}

}  // namespace

theory::SgdSetting sgd_setting(const model::Model& model, std::int64_t d,
                               const Algorithm& algorithm) {
  std::optional<int> degree = algorithm.degree;
  if (!degree && !(algorithm.activation && algorithm.transform.formula))
    degree = completed(model, d, {"smoothing"}).degree;
  if (algorithm.activation &&
      (uses_symbol(algorithm.activation, "r") || uses_symbol(algorithm.activation, "d")))
    throw InputError("the drift of SGD is for an activation free of r and d");
  return {d,
          algorithm.activation
              ? algorithm.activation
              : make(syntax::Op::hermite_normalised, {syntax::index()}, 0, *degree),
          algorithm.transform,
          degree.value_or(1),
          algorithm.rate,
          algorithm.start.value_or(1 / std::sqrt(d))};
}

Check slope_check(const model::Model& model, const Algorithm& algorithm,
                  const std::vector<double>& dimensions,
                  const std::vector<sim::Estimate>& samples) {
  Algorithm plain{algorithm.name, algorithm.degree};
  if (algorithm.name == "sgd" && !plain.degree && algorithm.transform.formula &&
      analysis::has_limit(model)) {
    Budget budget = Budget::of(work::answer);
    plain.degree = theory::Exponents(model, budget).information(budget).value;
  }
  const int order = *completed(model, std::llround(dimensions.back()), plain).degree;
  const bool traced = algorithm.name == "partial-trace" || algorithm.name == "smoothing";
  const int degree = traced ? 2 - order % 2 : order;
  const double power = algorithm.name == "sgd" ? degree - 1 : degree / 2.0;
  const auto slope = [&](double low, double high) {
    const double own =
        power + std::log(signal_at(model, low, degree) / signal_at(model, high, degree)) /
                    std::log(high / low);
    // Without boosting, the weighted mean needs d/‖ξ‖² samples to recover.
    return std::max(1.0, degree == 1 && !traced && !algorithm.boost ? own + 1 - power : own);
  };
  Check check{
      .subject = algorithm.name + ", " + model.text + (model.norm_seen ? "" : ", norm hidden"),
      .quantity = "exponent in d"};
  check.predicted = std::round(2 * slope(1e5, 1e6)) / 2;
  check.simulated = sim::power_law_exponent(dimensions, samples);
  check.allowance = 0.25 + std::abs(slope(dimensions.front(), dimensions.back()) - check.predicted);
  check.rival = check.predicted + (check.simulated.value > check.predicted ? 1 : -1);
  return check;
}

Comparison compare_runs(const std::vector<Run>& runs, const model::Model& model,
                        const Algorithm& algorithm) {
  std::map<std::pair<double, double>, std::vector<double>> by_point;
  for (const auto& [d, m, overlap2] : runs) by_point[{d, m}].push_back(overlap2);
  Comparison comparison;
  auto& points = comparison.points;
  for (const auto& [key, values] : by_point)
    points.push_back({key.first, key.second, values.size(), sim::mean_of(values)});
  std::vector<std::span<ComparedPoint>> groups;
  for (auto first = points.begin(); first != points.end(); first += std::ssize(groups.back()))
    groups.emplace_back(first, std::find_if(first, points.end(), [&](const auto& point) {
                          return point.d != first->d;
                        }));

  if ((algorithm.name == "spectral" || algorithm.name == "sgd") && !algorithm.boost) {
    for (const auto& group : groups) predict_points(group, model, algorithm, comparison);
  } else {
    comparison.notes.emplace_back(
        "This algorithm has no sharp curve, so only its exponent in d is tested.");
  }
  if (std::ranges::any_of(points,
                          [](const auto& point) { return point.check && point.runs < least_runs; }))
    comparison.notes.emplace_back(
        "Where a point has fewer than 5 runs, its error comes from a bound on their spread.");
  comparison.informative = std::ranges::any_of(points, [](const ComparedPoint& point) {
    const double overlap2 = point.check ? point.check->predicted : point.overlap2.value;
    const double margin = std::max(0.02, point.check ? point.check->allowance : 0);
    return overlap2 > margin && overlap2 < 1 - margin;
  });
  if (!comparison.informative)
    comparison.notes.emplace_back(
        "Warning: every run is too far from the transition to test anything; the overlap is near 0 "
        "or near 1.");
  fit_exponent(groups, model, algorithm, comparison);
  return comparison;
}

}  // namespace gegen::verify
