#include "verify/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "sim/run/permutation.hpp"

namespace gegen::verify {
namespace {

struct Aspect {
  const char* name;
  double share;  ///< Of the false-alarm rate.
};
constexpr std::array<Aspect, 3> aspects{{{"mean", 0.5}, {"spread", 0.3}, {"ranks", 0.2}}};
constexpr std::size_t of_mean = 0;
constexpr std::size_t of_spread = 1;
constexpr std::size_t of_ranks = 2;
/// The shares of the kinds of group. A wrong claim mostly moves many points the same way.
constexpr double share_of_all = 0.4;
constexpr double share_of_dimensions = 0.08;
constexpr double share_of_ranges = 0.1;
constexpr double share_of_cells = 0.22;
constexpr double share_of_pattern = 0.2;
/// A larger file has power enough without that test, whose work is the runs times its draws.
constexpr double most_runs_for_pattern = 10'000;
/// A stray lies this many deviations out.
constexpr double stray_deviations = 6;

/// The tests of one cell. One that the reference cannot support is missing.
struct CellTests {
  std::array<std::optional<sim::Shuffle>, aspects.size()> shuffles = {};
  bool may_be_narrower = false;
};

/// The normal quantiles of the ranks, by Tukey's approximation. Values that tie share theirs.
std::vector<double> rank_scores(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<double> scores;
  for (const double value : values) {
    const auto [low, high] = std::equal_range(sorted.begin(), sorted.end(), value);
    const double p = (static_cast<double>((low - sorted.begin()) + (high - sorted.begin())) + 1) /
                     (2 * static_cast<double>(sorted.size() + 1));
    scores.push_back(4.91 * (std::pow(p, 0.14) - std::pow(1 - p, 0.14)));
  }
  return scores;
}

/// The values less their mean, over their deviation. What is within the resolution of their median
/// is taken for the median.
std::vector<double> standardised(std::vector<double> values, double resolution) {
  std::vector<double> copy = values;
  const auto middle = copy.begin() + std::ssize(copy) / 2;
  std::ranges::nth_element(copy, middle);
  for (double& value : values)
    value -= std::clamp(value, *middle - resolution, *middle + resolution);
  const Moments all(values);
  for (double& value : values)
    value = all.squares > 0 ? (value - all.mean) / std::sqrt(all.variance()) : 0;
  return values;
}

/// What the file as a whole allows.
struct FileKind {
  bool has_runs;
  bool has_spread;
};

CellTests tests_of(const std::vector<double>& runs, const Pairing& pairing,
                   const CellReference& reference, const FileKind& kind) {
  std::vector<double> scores = runs;
  scores.insert(scores.end(), pairing.simulated.begin(), pairing.simulated.end());
  for (double& score : scores) score = std::clamp(score, reference.floor, reference.ceiling);
  scores = standardised(std::move(scores), pairing.resolution);
  const auto shuffle = [&](std::span<const double> all) {
    return sim::Shuffle(all.first(runs.size()), all.subspan(runs.size()));
  };
  CellTests tests{.may_be_narrower = reference.from_d > 0};
  tests.shuffles[of_mean] = shuffle(scores);
  if (kind.has_runs && kind.has_spread && reference.from_d == 0)
    tests.shuffles[of_ranks] = shuffle(rank_scores(scores));
  for (double& score : scores) score *= score;
  if (kind.has_spread && reference.bounds_spread) tests.shuffles[of_spread] = shuffle(scores);
  return tests;
}

CellComparison describe(const std::vector<double>& runs, const Pairing& pairing,
                        const CellReference& reference) {
  CellComparison cell{true, Moments(runs), pairing.claimed};
  const Moments simulated(pairing.simulated);
  const double deviation = std::max(std::sqrt(simulated.variance()), pairing.resolution);
  cell.standard_error = deviation * std::sqrt(1 / cell.file.count + 1 / simulated.count);
  const double low =
      std::min(std::ranges::min(pairing.simulated), simulated.mean - stray_deviations * deviation);
  const double high =
      std::max(std::ranges::max(pairing.simulated), simulated.mean + stray_deviations * deviation);
  const auto seen = [&](double value) {
    return std::clamp(value, reference.floor, reference.ceiling);
  };
  for (const double value : runs)
    cell.strays += seen(value) < seen(low) || seen(value) > seen(high) ? 1 : 0;
  return cell;
}

struct Group {
  std::string subject;
  std::vector<std::size_t> cells;
  double share;
  std::size_t shown_aspects = 0;  ///< The first so many are listed even if they pass.
};

/// All cells, those of each d, and the halves, quarters and eighths of the range of m/d.
std::vector<Group> groups_of(const Sample& sample, std::vector<std::size_t> tested) {
  std::vector<Group> groups{{"all points", tested, share_of_all, aspects.size()}};
  std::map<double, std::vector<std::size_t>> by_dimension;
  for (const std::size_t i : tested) by_dimension[sample.cells[i].d].push_back(i);
  if (by_dimension.size() > 1)
    for (const auto& [d, cells] : by_dimension)
      groups.push_back({fmt::format("d = {}", d), cells,
                        share_of_dimensions / static_cast<double>(by_dimension.size()), 1});
  const auto alpha = [&](std::size_t i) { return sample.cells[i].m / sample.cells[i].d; };
  std::ranges::stable_sort(tested, {}, alpha);
  const auto count = std::ssize(tested);
  for (const std::ptrdiff_t parts : {2, 4, 8})
    for (std::ptrdiff_t k = 0; k < parts && 2 * parts <= count; ++k) {
      const std::vector cells(tested.begin() + k * count / parts,
                              tested.begin() + (k + 1) * count / parts);
      groups.push_back(
          {fmt::format("m/d from {:.3g} to {:.3g}", alpha(cells.front()), alpha(cells.back())),
           cells, share_of_ranges / static_cast<double>(3 * parts)});
    }
  return groups;
}

std::optional<PooledTest> test_group(const Sample& sample, const std::vector<CellTests>& tests,
                                     const Group& group, std::size_t aspect,
                                     const Comparison& comparison) {
  const auto shuffles_of = [&](bool for_narrowness) {
    std::vector<const sim::Shuffle*> shuffles;
    for (const std::size_t i : group.cells)
      if (const auto& shuffle = tests[i].shuffles.at(aspect);
          shuffle && !(for_narrowness && tests[i].may_be_narrower))
        shuffles.push_back(&*shuffle);
    return shuffles;
  };
  auto shuffles = shuffles_of(false);
  if (aspect == of_spread && deviate_of(shuffles) < 0) shuffles = shuffles_of(true);
  if (shuffles.empty()) return std::nullopt;
  const double most = comparison.inflation(sample, group.cells);
  const double z = deviate_of(shuffles) / std::sqrt(most);
  // Below this deviate the bound is far from failing. To leave it at 1 is safe, and saves the work.
  constexpr double least_deviate = 2;
  const double surprise = std::abs(z) < least_deviate ? 0 : surprise_of(shuffles) / most;
  return PooledTest{
      group.subject, aspects.at(aspect).name, z,
      std::min(1.0, 2 * std::exp(-surprise) / (group.share * aspects.at(aspect).share))};
}

void pool(const Sample& sample, const std::vector<CellTests>& tests,
          const std::vector<std::size_t>& tested, Comparison& comparison) {
  std::optional<PooledTest> worst;
  for (const Group& group : groups_of(sample, tested))
    for (std::size_t aspect = 0; aspect < aspects.size(); ++aspect) {
      const auto test = test_group(sample, tests, group, aspect, comparison);
      if (!test) continue;
      if (aspect < group.shown_aspects)
        comparison.pooled.push_back(*test);
      else if (!worst || test->chance < worst->chance)
        worst = test;
      comparison.chance = std::min(comparison.chance, test->chance);
    }
  if (worst && worst->chance <= runs_false_alarm_rate) comparison.pooled.push_back(*worst);
}

/// Curves that cross move some means up and others down, which no sum shows.
void test_pattern(const std::vector<CellTests>& tests, const std::vector<std::size_t>& tested,
                  Comparison& comparison) {
  if (comparison.fails() || comparison.dependence > 0 || comparison.runs > most_runs_for_pattern)
    return;
  std::vector<const sim::Shuffle*> shuffles;
  for (const std::size_t i : tested) shuffles.push_back(&tests[i].shuffles[of_mean].value());
  const double chance = std::min(1.0, chance_of_pattern(shuffles) / share_of_pattern);
  comparison.pooled.push_back({"all points", "pattern", NAN, chance});
  comparison.chance = std::min(comparison.chance, chance);
}

}  // namespace

// K terms with the correlation ρ have 1 + (K − 1)ρ times the variance. At ρ = 1, Hölder's
// inequality shows that 1/K of Chernoff's exponent is left under any dependence.
double Comparison::inflation(const Sample& sample, const std::vector<std::size_t>& among) const {
  std::map<double, double> terms;
  double most = 1;
  for (const std::size_t i : among) most = std::max(most, ++terms[sample.cells[i].d]);
  return 1 + (most - 1) * dependence;
}

Comparison compare(const Sample& sample, const Reference& reference, bool is_online) {
  const auto pairings = pair_up(sample, reference);
  Comparison comparison{.dependence = sample.shares_data
                                          ? (*sample.shares_data ? 1.0 : 0.0)
                                          : dependence_of(sample, reference, pairings, is_online)};
  const FileKind kind{!sample.holds_means(),
                      sample.measured != Measured::mse && !sample.lacks_deviations()};
  std::vector<CellTests> tests(pairings.size());
  std::vector<std::size_t> tested;
  comparison.cells.resize(pairings.size());
  for (std::size_t i = 0; i < pairings.size(); ++i) {
    const Pairing& pairing = pairings[i];
    if (pairing.simulated.empty()) continue;
    const auto runs =
        comparison.dependence > 0 ? pairing.points[pairing.points.size() / 2] : pairing.all_runs();
    tests[i] = tests_of(runs, pairing, reference.cells[i], kind);
    comparison.cells[i] = describe(runs, pairing, reference.cells[i]);
    comparison.runs += comparison.cells[i].file.count;
    comparison.strays += comparison.cells[i].strays;
    tested.push_back(i);
  }
  for (const std::size_t i : tested) {
    CellComparison& cell = comparison.cells[i];
    const Group alone{"", {i}, share_of_cells / static_cast<double>(tested.size())};
    for (std::size_t aspect = 0; aspect < aspects.size(); ++aspect)
      if (const auto test = test_group(sample, tests, alone, aspect, comparison))
        cell.chance = std::min(cell.chance, test->chance);
    const double level = runs_false_alarm_rate * alone.share * aspects[of_mean].share / 2;
    cell.allowance = reference.cells[i].allowance;
    cell.band = cell.allowance + cell.standard_error * std::sqrt(-2 * std::log(level));
    comparison.chance = std::min(comparison.chance, cell.chance);
  }
  if (tested.empty()) return comparison;
  pool(sample, tests, tested, comparison);
  test_pattern(tests, tested, comparison);
  return comparison;
}

}  // namespace gegen::verify
