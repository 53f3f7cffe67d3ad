#include "verify/misfit.hpp"

#include <algorithm>
#include <cmath>

#include "core/control.hpp"

namespace gegen::verify {
namespace {

/// A fit takes about this many values.
constexpr double values_of_a_fit = 20;
constexpr double least_fit_trials = 8;
/// The theory's change from the anchor is taken to be right to this share, and its correction for
/// finite size at a far anchor to a half.
constexpr double doubt_of_a_change = 0.1;

/// Twice the log-likelihood ratio of two normal samples with one variance, for equal means. It is
/// near t², but a value far off cannot outweigh all the others.
double ratio_of(const Moments& file, const Moments& claimed, double more_variance) {
  const double freedom = file.count + claimed.count - 2;
  const double variance =
      (file.squares + claimed.squares) / freedom * (1 / file.count + 1 / claimed.count) +
      more_variance + std::pow(relative_resolution * claimed.mean, 2);
  const double gap = file.mean - claimed.mean;
  return gap == 0 ? 0 : (freedom + 0.5) * std::log1p(gap * gap / variance / freedom);
}

}  // namespace

Misfit::Misfit(const Sample& sample, const Family& family, const Comparison& at_start,
               const Outlay& outlay)
    : sample_(&sample), family_(&family), random_(outlay.random), anchor_(at_start) {
  const Claim claim = family.at(family.start);
  trials_ =
      share_trials(sample, claim, {outlay.seconds / values_of_a_fit, outlay.most_trials, random_},
                   least_fit_trials);
  if (2 * std::ranges::count(trials_, 0) > std::ssize(trials_) && has_prediction(claim))
    if (auto theory = by_theory(claim); !std::ranges::all_of(theory, &std::vector<double>::empty)) {
      outcomes_[0] = std::move(theory);
      trials_.clear();
    }
  for (std::size_t i = 0; i < sample.cells.size(); ++i)
    if (at_start.cells[i].is_tested &&
        (trials_.empty() ? !outcomes_[0][i].empty() : trials_[i] > 0))
      cells_.push_back(i);
}

Misfit::Outcomes Misfit::by_theory(const Claim& claim) const {
  std::map<double, std::vector<double>> ms;
  for (const Cell& cell : sample_->cells) ms[cell.d].push_back(cell.m);
  Outcomes means;
  for (const auto& [d, list] : ms)
    for (const Quantity& value : predict(claim, d, list, 3).values)
      means.emplace_back(value.ball().is_finite() ? 1 : 0, value.ball().to_double());
  return means;
}

const Misfit::Outcomes& Misfit::outcomes_at(double u) {
  if (outcomes_.contains(u)) return outcomes_.at(u);
  Outcomes found(sample_->cells.size());
  try {
    const Claim claim = family_->at(family_->start * std::exp(u));
    if (trials_.empty()) return outcomes_[u] = by_theory(claim);
    const auto pairings = pair_up(*sample_, simulate_cells(*sample_, claim, trials_, random_));
    std::ranges::transform(pairings, found.begin(), &Pairing::simulated);
  } catch (const NotReached&) {
    checkpoint();
  } catch (const InputError&) {
    // The value lies outside the model's range.
  }
  return outcomes_[u] = std::move(found);
}

double Misfit::of_cell(std::size_t i, const std::vector<double>& values) const {
  const CellComparison& cell = anchor_.cells[i];
  if (values.empty()) return HUGE_VAL;
  if (!trials_.empty() && !anchored_at_) return ratio_of(cell.file, Moments(values), 0);
  const std::vector<double>& base = outcomes_.at(anchored_at_.value_or(0))[i];
  std::vector<double> changes(values.size());
  std::ranges::transform(values, base, changes.begin(), std::minus<>());
  const Moments change(changes);
  Moments claimed = cell.simulated;
  claimed.mean += change.mean;
  const double doubt = !trials_.empty() ? std::sqrt(change.variance() / change.count)
                       : anchored_at_   ? doubt_of_a_change * change.mean
                                        : (cell.simulated.mean - base[0]) / 2;
  return ratio_of(cell.file, claimed, doubt * doubt + cell.allowance * cell.allowance);
}

double Misfit::at(double u) {
  const Outcomes& outcomes = outcomes_at(u);
  double sum = 0;
  for (const std::size_t i : cells_) sum += of_cell(i, outcomes[i]);
  return known_[u] = std::isnan(sum) ? HUGE_VAL : sum;
}

void Misfit::anchor(double u, const Comparison& comparison) {
  std::erase_if(cells_, [&](std::size_t i) { return !comparison.cells[i].is_tested; });
  anchor_ = comparison;
  anchored_at_ = u;
  for (const auto& [place, outcomes] : outcomes_) at(place);
}

}  // namespace gegen::verify
