#include "verify/pairing.hpp"

#include <algorithm>
#include <cmath>

#include "core/control.hpp"

namespace gegen::verify {
namespace {

double slope_in_m(const CellReference& cell) {
  const Moments ms(cell.ms);
  double products = 0;
  for (std::size_t i = 0; i < cell.ms.size(); ++i)
    products += (cell.ms[i] - ms.mean) * cell.values[i];
  return cell.ms.front() != cell.ms.back() ? products / ms.squares : 0;
}

Pairing pair_cell(const Sample& sample, const Cell& cell, const CellReference& reference) {
  Pairing pairing;
  const double slope = slope_in_m(reference);
  const auto trend = [&](double m) { return slope * (m - cell.m); };
  std::vector<double> level;
  for (std::size_t i = 0; i < reference.values.size(); ++i)
    level.push_back(reference.values[i] - trend(reference.ms[i]));
  pairing.claimed = Moments(level);
  pairing.resolution = relative_resolution * std::abs(pairing.claimed.mean);
  std::ranges::sort(level);
  bool holds_means = false;
  for (const SamplePoint& point : sample.points_of(cell)) {
    holds_means |= point.runs > point.rows.size();
    for (double& value : pairing.points.emplace_back(sample.values_at(point, level)))
      value -= trend(point.m);
  }
  const double doubt = std::clamp(Moments(pairing.all_runs()).mean - pairing.claimed.mean,
                                  -reference.allowance, reference.allowance);
  for (std::size_t i = 0; i < reference.values.size(); ++i) {
    const double value = reference.values[i] + doubt;
    pairing.simulated.push_back((holds_means ? value : sample.as_if_written(value)) -
                                trend(reference.ms[i]));
  }
  return pairing;
}

/// The spread of an error is partly that of the user's test set, whose size is not known. The
/// simulated errors are given as much as the file's have.
void match_spreads(std::vector<Pairing>& pairings) {
  double ratios = 0;
  double freedom = 0;
  for (const Pairing& pairing : pairings) {
    if (pairing.claimed.variance() == 0) continue;
    const Moments file(pairing.all_runs());
    ratios += file.squares / pairing.claimed.variance();
    freedom += file.count - 1;
  }
  if (ratios <= freedom) return;
  for (Pairing& pairing : pairings) {
    const double mean = Moments(pairing.simulated).mean;
    for (double& value : pairing.simulated)
      value = mean + (value - mean) * std::sqrt(ratios / freedom);
  }
}

double correlation_of(const std::vector<double>& a, const std::vector<double>& b) {
  const Moments first(a);
  const Moments second(b);
  double products = 0;
  for (std::size_t i = 0; i < a.size(); ++i) products += (a[i] - first.mean) * (b[i] - second.mean);
  return products / std::sqrt(first.squares * second.squares);
}

/// A mean, and how many terms it has.
struct Tally {
  double sum = 0;
  double count = 0;

  void add(double term, double weight) {
    if (std::isfinite(term)) sum += weight * term, count += weight;
  }
  [[nodiscard]] double mean() const { return sum / count; }
};

}  // namespace

std::vector<double> Pairing::all_runs() const {
  std::vector<double> all;
  for (const auto& values : points) all.insert(all.end(), values.begin(), values.end());
  return all;
}

std::vector<Pairing> pair_up(const Sample& sample, const Reference& reference) {
  std::vector<Pairing> pairings;
  for (std::size_t i = 0; i < sample.cells.size(); ++i) {
    checkpoint();
    const CellReference& cell = reference.cells[i];
    pairings.push_back(cell.values.empty() ? Pairing() : pair_cell(sample, sample.cells[i], cell));
  }
  if (sample.measured == Measured::mse) match_spreads(pairings);
  return pairings;
}

// With three runs or more at each point, their correlation shows it. So do the standardised means,
// in any order of the rows: half the square of a step between them is 1 − ρ on average, or more if
// the claim is wrong.
double dependence_of(const Sample& sample, const Reference& reference,
                     const std::vector<Pairing>& pairings, bool is_online) {
  Tally correlations;
  Tally steps;
  const std::vector<double>* previous = nullptr;
  double previous_mean = 0;
  bool has_neighbours = false;
  for (std::size_t i = 0; i < pairings.size(); ++i) {
    const Cell& cell = sample.cells[i];
    if (i > 0 && cell.d != sample.cells[i - 1].d) previous = nullptr;
    const Moments simulated(pairings[i].simulated);
    const bool has_scale = reference.cells[i].from_d == 0 &&
                           simulated.variance() > std::pow(pairings[i].resolution, 2);
    for (std::size_t k = 0; k < pairings[i].points.size(); ++k) {
      const auto& values = pairings[i].points[k];
      const auto n = static_cast<double>(values.size());
      const double mean =
          has_scale ? (Moments(values).mean - simulated.mean) * std::sqrt(n / simulated.variance())
                    : NAN;
      has_neighbours |= previous != nullptr;
      if (previous != nullptr && n >= 3 && previous->size() == values.size() &&
          sample.points[cell.first + k].rows.size() == values.size())
        correlations.add(correlation_of(*previous, values), n - 1);
      if (previous != nullptr) steps.add(std::pow(mean - previous_mean, 2) / 2, 1);
      previous = &values;
      previous_mean = mean;
    }
  }
  if (correlations.count + steps.count == 0) return is_online && has_neighbours ? 1 : 0;
  // Independent runs pass this once in a hundred. A weaker dependence than the floor does no harm.
  constexpr double deviations = 2.33;
  constexpr double floor = 0.1;
  const auto is_shown = [&](double sign, double deviation, double for_paths) {
    return sign > std::clamp(deviations * deviation, floor, is_online ? for_paths : HUGE_VAL);
  };
  double most = 0;
  if (const double deviation = 1 / std::sqrt(correlations.count);
      is_shown(correlations.mean(), deviation, 0.3))
    most = std::min(1.0, correlations.mean() + deviation);
  // Where the runs are paired for certain, the steps have nothing to add.
  if (sample.has_series && correlations.count > 0) return most;
  // The logarithm of such a mean has a long lower tail, which widens its deviation.
  if (const double deviation = std::sqrt(3 / steps.count) + 1 / steps.count;
      is_shown(-std::log(steps.mean()), deviation, correlations.count > 0 ? 1.2 : 0.6))
    most = std::max(most, 1 - steps.mean() * std::exp(-deviation));
  return most;
}

}  // namespace gegen::verify
