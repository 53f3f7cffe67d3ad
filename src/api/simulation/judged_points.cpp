#include "api/simulation/judged_points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "api/simulation/judged_check.hpp"
#include "core/control.hpp"

namespace gegen::api {
namespace {

using JudgedPoint = VerifyRunsResult::Point;

constexpr std::size_t most_predicted_dimensions = 64;
/// The points beside the middles of the ranges get this share of the theory's limit on work.
constexpr double effort_for_ranges = 0.25;
constexpr std::size_t most_predicted_points = 20'000;

verify::Prediction fill_predictions(const verify::Sample& sample, const verify::Claim& claim,
                                    const std::vector<std::size_t>& places,
                                    VerifyRunsResult& result) {
  std::vector<double> ms;
  for (const std::size_t i : places) ms.push_back(sample.points[i].m);
  auto prediction = predict(claim, sample.points[places[0]].d, ms, 5);
  for (std::size_t k = 0; k < places.size(); ++k)
    if (prediction.values[k].ball().is_finite())
      result.points[places[k]].predicted = prediction.values[k].value(5);
  return prediction;
}

void add_predictions(const verify::Sample& sample, const verify::Claim& claim,
                     VerifyRunsResult& result) {
  if (!has_prediction(claim)) {
    result.notes.emplace_back("The theory has no sharp curve for this algorithm and model.");
    return;
  }
  std::map<double, std::vector<std::size_t>> middles;
  std::map<double, std::vector<std::size_t>> others;
  for (const verify::Cell& cell : sample.cells)
    if (middles.contains(cell.d) || middles.size() < most_predicted_dimensions)
      for (std::size_t k = 0; k < cell.count; ++k)
        (k == cell.count / 2 ? middles : others)[cell.d].push_back(cell.first + k);
  for (const auto& [d, places] : middles) {
    const auto prediction = fill_predictions(sample, claim, places, result);
    if (others.contains(d) && prediction.why_not.empty()) {
      const Call limited({.effort = effort_for_ranges});
      if (sample.points.size() > most_predicted_points ||
          !fill_predictions(sample, claim, others[d], result).why_not.empty())
        result.notes.push_back(
            fmt::format("At d = {} the theory is given at the middle of each range only.", d));
    }
    if (!prediction.why_not.empty())
      result.notes.push_back(fmt::format("Of the theory at d = {}: {}.", d, prediction.why_not));
    if (!prediction.is_guide)
      result.notes.push_back(
          fmt::format("At d = {} the steps have heavy tails, so the theory is a poor guide.", d));
  }
}

std::optional<Value> value_of_mean(const verify::Sample& sample, const verify::Moments& moments,
                                   double allowance) {
  if (moments.count < 2) return std::nullopt;
  sim::Estimate mean = sim::mean_of_summary(
      moments.count, moments.mean, std::sqrt(moments.variance() / moments.count), sample.terms());
  mean.error += allowance;
  return sampled_value(mean);
}

/// `point` is the cell's middle one.
JudgedPoint judged_cell(const verify::Sample& sample, const verify::Hearing& hearing, std::size_t i,
                        JudgedPoint point, const std::string& quantity, bool has_deviations) {
  const verify::Cell& cell = sample.cells[i];
  const verify::CellComparison& found = hearing.comparison.cells[i];
  const verify::CellReference& reference = hearing.reference.cells[i];
  point.range = {std::llround(sample.points_of(cell).front().m),
                 std::llround(sample.points_of(cell).back().m)};
  point.runs = std::llround(cell.runs);
  if (!found.is_tested) return point;
  if (cell.count > 1 && found.file.count > 1) point.overlap2 = value_of_mean(sample, found.file, 0);
  point.simulated = value_of_mean(sample, found.simulated, reference.allowance);
  point.simulated_runs = std::ssize(reference.values);
  if (reference.from_d > 0) point.corrected_from = std::llround(reference.from_d);
  if (found.file.count > 1 && found.simulated.squares > 0 && has_deviations)
    point.spread = std::sqrt(found.file.variance() / found.simulated.variance());
  const double gap = found.file.mean - found.simulated.mean;
  const bool is_unproved = std::abs(gap) > found.band && found.strays > 0;
  point.check = JudgedCheck{fmt::format("d = {}, m = {}", point.d, point.m),
                            quantity,
                            point.simulated,
                            point.overlap2,
                            gap == 0 ? 0 : gap / found.standard_error,
                            reference.allowance,
                            found.band,
                            found.chance <= verify::runs_false_alarm_rate ? Verdict::fail
                            : is_unproved                                 ? Verdict::inconclusive
                                                                          : Verdict::pass};
  return point;
}

}  // namespace

void add_judged_points(const verify::Sample& sample, const verify::Hearing& hearing,
                       VerifyRunsResult& result) {
  for (const verify::SamplePoint& point : sample.points) {
    result.points.push_back({std::llround(point.d), std::llround(point.m), std::llround(point.runs),
                             std::nullopt, sampled_value(sample.mean_at(point))});
    result.runs += result.points.back().runs;
  }
  add_predictions(sample, hearing.claim, result);
  const bool has_deviations = !sample.lacks_deviations();
  for (std::size_t i = 0; i < sample.cells.size(); ++i) {
    const verify::Cell& cell = sample.cells[i];
    const auto points = std::span(result.points).subspan(cell.first, cell.count);
    JudgedPoint judged =
        judged_cell(sample, hearing, i, points[cell.count / 2],
                    result.quantity == "overlap2" ? "overlap²" : result.quantity, has_deviations);
    count_verdict(judged.check ? judged.check->verdict : Verdict::inconclusive, result);
    if (sample.cells.size() < sample.points.size()) result.ranges.push_back(judged);
    judged.range.reset();
    for (JudgedPoint& point : points) point.check = judged.check;
    if (cell.count == 1) points[0] = std::move(judged);
  }
  for (const auto& [subject, aspect, z, chance] : hearing.comparison.pooled) {
    const Verdict verdict = chance <= verify::runs_false_alarm_rate ? Verdict::fail : Verdict::pass;
    result.pooled.push_back({subject, aspect, z, chance, verdict});
    count_verdict(verdict, result);
  }
}

}  // namespace gegen::api
