#include "verify/sample.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace gegen::verify {
namespace {

/// A file has about this many cells at most, but each d may have the second number.
constexpr std::size_t usual_cells = 96;
constexpr std::size_t least_cells_of_a_dimension = 16;
/// A row of means stands for at most this many runs, and all rows together for the second number.
/// Taking it for fewer runs than it has only costs power.
constexpr double most_runs_of_a_row = 4096;
constexpr double most_runs_of_means = 1e6;

/// Raises the sum of squares of centred, rising values by moving as few as the room allows: the
/// lowest if it is negative. One rare run can give a row any deviation, so a row proves no more.
void add_outliers(std::vector<double>& values, double more_squares, double room) {
  const auto n = std::ssize(values);
  // k values at the distance r from the mean, and the rest together, give r² k n/(n − k).
  const double needed = more_squares / (room * room + more_squares / static_cast<double>(n));
  const auto k = std::clamp<std::ptrdiff_t>(std::llround(needed), 1, n / 2);
  const auto moved = std::span(values).subspan(room < 0 ? 0 : n - k, k);
  const double share = static_cast<double>(k) / static_cast<double>(n);
  const double a = static_cast<double>(k) * (1 - share);
  const double b = std::abs(std::accumulate(moved.begin(), moved.end(), 0.0));
  const double step = std::copysign((std::sqrt(b * b + a * more_squares) - b) / a, room);
  for (double& value : moved) value += step;
  for (double& value : values) value -= share * step;
}

/// On the scale of the file. What the row leaves open is settled in favour of the simulation: its
/// rounding, and whether its variance was divided by n or by n − 1.
std::vector<double> runs_like(const Sample& sample, const Run& row,
                              std::span<const double> simulated) {
  const auto n = static_cast<std::size_t>(std::min(
      {row.count, most_runs_of_a_row, std::max(2.0, most_runs_of_means / sample.points.size())}));
  std::vector<double> values;
  for (std::size_t i = 0; i < n; ++i) {
    const double value = simulated[(2 * i + 1) * simulated.size() / (2 * n)];
    values.push_back(sample.is_overlap ? std::sqrt(std::max(value, 0.0)) : value);
  }
  const Moments like(values);
  for (double& value : values) value -= like.mean;
  const double rounding = sample.unit_of(row.value) / 2;
  const double mean = std::clamp(like.mean, row.value - rounding, row.value + rounding);
  if (!std::isnan(row.deviation)) {
    const double least = (like.count - 1) * std::pow(std::max(row.deviation - rounding, 0.0), 2);
    const double most = like.count * std::pow(row.deviation + rounding, 2);
    if (like.squares > most)
      for (double& value : values) value *= std::sqrt(most / like.squares);
    if (like.squares < least)
      add_outliers(values, least - like.squares,
                   sample.measured != Measured::overlap2 ? HUGE_VAL
                   : mean > 0.5                          ? -mean
                                                         : 1 - mean);
  }
  for (double& value : values) value += mean;
  return values;
}

}  // namespace

Moments::Moments(std::span<const double> values) : count(static_cast<double>(values.size())) {
  if (values.empty()) return;
  mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  for (const double value : values) squares += (value - mean) * (value - mean);
}

Sample::Sample(const RunFile& file, Measured quantity)
    : measured(quantity),
      is_overlap(file.is_overlap),
      decimals(file.decimals),
      digits(file.digits),
      has_series(file.runs.at(0).series > 0) {
  std::vector<Run> rows = file.runs;
  std::ranges::stable_sort(rows, {},
                           [](const Run& row) { return std::tuple(row.d, row.m, row.series); });
  std::map<double, std::size_t> sizes;
  for (const Run& row : rows) {
    if (points.empty() || points.back().d != row.d || points.back().m != row.m) {
      points.push_back({row.d, row.m});
      ++sizes[row.d];
    }
    points.back().runs += row.count;
    points.back().rows.push_back(row);
  }
  const std::size_t most = std::max(usual_cells / sizes.size(), least_cells_of_a_dimension);
  std::size_t first = 0;
  for (const auto& [d, size] : sizes) {
    // Few wide cells leave more simulated runs for each.
    const std::size_t count = size <= most ? size : most / 2;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t width = (i + 1) * size / count - i * size / count;
      Cell& cell = cells.emplace_back(Cell{first, width, d, points[first + width / 2].m, 0});
      for (const SamplePoint& point : points_of(cell)) cell.runs += point.runs;
      first += width;
    }
  }
}

bool Sample::holds_means() const {
  return std::ranges::any_of(points,
                             [](const SamplePoint& at) { return at.runs > at.rows.size(); });
}

bool Sample::lacks_deviations() const {
  return std::ranges::any_of(points, [](const SamplePoint& at) {
    return std::ranges::any_of(
        at.rows, [](const Run& row) { return row.count > 1 && std::isnan(row.deviation); });
  });
}

// A file has either a number of decimals or a number of digits, and the other then never binds.
// Whole numbers alone are successes and failures, and exact.
double Sample::unit_of(double written) const {
  if (decimals <= 0) return 0;
  return std::pow(10.0, std::max<double>(-decimals, std::floor(std::log10(std::abs(written))) + 1 -
                                                        std::max(digits, 1)));
}

double Sample::as_if_written(double value) const {
  const double written = is_overlap ? std::sqrt(value) : value;
  const double unit = unit_of(written);
  return compared(unit > 0 ? std::round(written / unit) * unit : written);
}

sim::Estimate Sample::mean_at(const SamplePoint& point) const {
  std::vector<double> values;
  double sum = 0;
  double variance = 0;
  for (const Run& row : point.rows) {
    const double deviation = row.count > 1 ? row.deviation : 0;
    // E x² = mean² + variance, and x² varies by 2 mean × deviation.
    const double more =
        is_overlap && deviation > 0 ? deviation * deviation * (1 - 1 / row.count) : 0;
    values.push_back(compared(row.value) + more);
    sum += row.count * values.back();
    variance += row.count * std::pow(is_overlap ? 2 * row.value * deviation : deviation, 2);
  }
  if (point.runs == values.size()) return sim::mean_of(values, terms());
  return sim::mean_of_summary(point.runs, sum / point.runs,
                              std::isnan(variance) ? HUGE_VAL : std::sqrt(variance) / point.runs,
                              terms());
}

std::vector<double> Sample::values_at(const SamplePoint& point,
                                      std::span<const double> simulated) const {
  std::vector<double> values;
  for (const Run& row : point.rows) {
    if (row.count == 1) {
      values.push_back(compared(row.value));
      continue;
    }
    for (const double value : runs_like(*this, row, simulated)) values.push_back(compared(value));
  }
  return values;
}

}  // namespace gegen::verify
