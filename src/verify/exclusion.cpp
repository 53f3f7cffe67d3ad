#include "verify/exclusion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace gegen::verify {
namespace {

/// A normal variable passes 3.3 once in a thousand. The rest is for skew.
constexpr double pooled_deviations = 3.5;
/// An overlap² nearer than this to 0 or to 1 is what most claims would predict.
constexpr double saturation = 0.02;
constexpr double least_independent_runs = 3;

/// Runs that are dependent count once in each dimension.
double independent_runs(const Sample& sample, const Comparison& comparison) {
  if (comparison.dependence == 0) return comparison.runs;
  std::map<double, double> most;
  for (std::size_t i = 0; i < sample.cells.size(); ++i)
    most[sample.cells[i].d] = std::max(most[sample.cells[i].d], comparison.cells[i].file.count);
  double sum = 0;
  for (const auto& [d, count] : most) sum += count;
  return sum;
}

/// The most that a chance may be, of which k were seen in n. The Poisson mean that gives at most k
/// once in a thousand is (√(k + 1) + 1.63)², to 1%.
double most_share(double k, double n) {
  const double mean = std::pow(std::sqrt(k + 1) + 1.63, 2);
  return std::min(1.0, k / n - std::expm1(-(mean - k) / n));
}

/// Up to two significant digits.
double rounded_up(double bound) {
  if (bound <= 0) return 0;
  const double scale = std::pow(10.0, 1 - std::floor(std::log10(bound)));
  return std::ceil(bound * scale) / scale;
}

}  // namespace

VerifyRunsResult::Exclusion exclusion_of(const Sample& sample, const Comparison& comparison) {
  double shift = 0;
  double allowance = 0;
  double at_a_point = 0;
  double variance = 0;
  std::map<double, double> errors;
  for (std::size_t i = 0; i < sample.cells.size(); ++i) {
    const CellComparison& cell = comparison.cells[i];
    if (!cell.is_tested) continue;
    // The file's runs may spread more than the claim's.
    const double error =
        std::max(cell.standard_error, std::sqrt(cell.file.variance() / cell.file.count +
                                                cell.simulated.variance() / cell.simulated.count));
    const double gap = cell.file.mean - cell.simulated.mean;
    const double written = sample.is_overlap ? std::sqrt(std::abs(cell.file.mean)) : cell.file.mean;
    const double slack =
        cell.allowance + sample.unit_of(written) * (sample.is_overlap ? written : 0.5);
    const double weight = cell.file.count / comparison.runs;
    shift += weight * gap;
    allowance += weight * slack;
    variance += std::pow(weight * error, 2);
    errors[sample.cells[i].d] += weight * error;
    at_a_point = std::max(at_a_point, std::abs(gap) + slack + sim::error_deviations * error);
  }
  variance *= 1 - comparison.dependence;
  for (const auto& [d, error] : errors) variance += comparison.dependence * error * error;
  const double n = independent_runs(sample, comparison);
  return {rounded_up(std::abs(shift) + allowance + pooled_deviations * std::sqrt(variance)),
          rounded_up(at_a_point),
          rounded_up(most_share(comparison.strays * n / comparison.runs, n))};
}

std::string why_inconclusive(const Sample& sample, const Comparison& comparison,
                             const VerifyRunsResult::Exclusion& exclusion) {
  if (comparison.is_doubtful())
    return fmt::format(
        "{} of {} tested runs lie far outside all the simulated ones, but that is too few to rule "
        "out chance",
        comparison.strays, comparison.runs);
  const bool is_overlap = sample.measured == Measured::overlap2;
  double signal = 0;
  bool is_learning = !is_overlap;
  for (std::size_t i = 0; i < sample.cells.size(); ++i) {
    const CellComparison& cell = comparison.cells[i];
    const double gain = cell.simulated.mean - (is_overlap ? 1 / sample.cells[i].d : 0);
    signal += std::abs(gain) * cell.file.count / comparison.runs;
    is_learning |= gain > saturation && cell.simulated.mean < 1 - saturation;
  }
  if (!is_learning)
    return "every point is so far from the transition that the overlap is near that of chance or "
           "near 1, as under many other claims";
  if (independent_runs(sample, comparison) < least_independent_runs)
    return "there are fewer than 3 independent runs";
  if (exclusion.shift > 0.75 * signal)
    return fmt::format("a shift of {} is not excluded, against a signal of {:.2g}", exclusion.shift,
                       signal);
  return "";
}

}  // namespace gegen::verify
