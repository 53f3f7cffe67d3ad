#include "verify/fit.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "core/control.hpp"

namespace gegen::verify {
namespace {

/// A fit takes about this many values.
constexpr double values_of_a_fit = 24;
constexpr double least_fit_trials = 8;
/// A normal variable passes 2.6 once in a hundred. The rest is for a misfit that is not smooth.
constexpr double interval_deviations = 3;
constexpr double doubling = std::numbers::ln2;

/// Twice the log-likelihood ratio of two normal samples with one variance, for equal means. It is
/// near t², but a value far off cannot outweigh all the others.
double misfit_of(const Moments& file, const Moments& claimed, double floor) {
  const double freedom = file.count + claimed.count - 2;
  const double variance =
      (file.squares + claimed.squares) / freedom * (1 / file.count + 1 / claimed.count) +
      floor * floor;
  const double gap = file.mean - claimed.mean;
  return gap == 0 ? 0 : (freedom + 0.5) * std::log1p(gap * gap / variance / freedom);
}

/// The misfit of a family's claims, by a coordinate in which a doubling is one length.
class Profile {
 public:
  Profile(const Sample& sample, const Family& family, const Comparison& at_start,
          const Outlay& outlay)
      : sample_(&sample), family_(&family), at_start_(&at_start), random_(outlay.random) {
    const Claim claim = family.at(family.start);
    trials_ =
        share_trials(sample, claim, {outlay.seconds / values_of_a_fit, outlay.most_trials, random_},
                     least_fit_trials);
    if (2 * std::ranges::count(trials_, 0) > std::ssize(trials_) && has_prediction(claim)) {
      theory_at_start_ = theory_at(claim);
      if (std::ranges::any_of(theory_at_start_, [](double x) { return std::isfinite(x); }))
        trials_.clear();
    }
    for (std::size_t i = 0; i < sample.cells.size(); ++i)
      if (at_start.cells[i].is_tested &&
          (trials_.empty() ? std::isfinite(theory_at_start_[i]) : trials_[i] > 0))
        cells_.push_back(i);
  }

  [[nodiscard]] const std::vector<std::size_t>& cells() const { return cells_; }
  [[nodiscard]] const std::map<double, double>& known() const { return known_; }

  /// A parameter is as a factor, but passes through 0 three doublings below its start.
  [[nodiscard]] double value_at(double u) const {
    constexpr double above_zero = 3 * doubling;
    return family_->start *
           (family_->is_factor ? std::exp(u) : std::sinh(u + above_zero) / std::sinh(above_zero));
  }

  /// Infinite where there is no experiment.
  double at(double u) {
    if (known_.contains(u)) return known_.at(u);
    double misfit = HUGE_VAL;
    try {
      const Claim claim = family_->at(value_at(u));
      misfit = trials_.empty() ? by_theory(claim) : by_simulation(claim);
    } catch (const NotReached&) {
      checkpoint();
    } catch (const InputError&) {
      // The value lies outside the model's range.
    }
    return known_[u] = std::isnan(misfit) ? HUGE_VAL : misfit;
  }

 private:
  [[nodiscard]] std::vector<double> theory_at(const Claim& claim) const {
    std::map<double, std::vector<double>> ms;
    for (const Cell& cell : sample_->cells) ms[cell.d].push_back(cell.m);
    std::vector<double> means;
    for (const auto& [d, list] : ms)
      for (const Quantity& value : predict(claim, d, list, 3).values)
        means.push_back(value.ball().is_finite() ? value.ball().to_double() : NAN);
    return means;
  }

  /// The correction for finite size is that of the start, and is taken to be known to a half.
  [[nodiscard]] double by_theory(const Claim& claim) const {
    const auto means = theory_at(claim);
    double sum = 0;
    for (const std::size_t i : cells_) {
      const CellComparison& cell = at_start_->cells[i];
      Moments claimed = cell.simulated;
      claimed.mean += means[i] - theory_at_start_[i];
      sum += misfit_of(cell.file, claimed, (cell.simulated.mean - theory_at_start_[i]) / 2);
    }
    return sum;
  }

  [[nodiscard]] double by_simulation(const Claim& claim) const {
    const auto pairings = pair_up(*sample_, simulate_cells(*sample_, claim, trials_, random_));
    double sum = 0;
    for (const std::size_t i : cells_)
      sum += misfit_of(at_start_->cells[i].file, Moments(pairings[i].simulated),
                       pairings[i].resolution);
    return sum;
  }

  const Sample* sample_;
  const Family* family_;
  const Comparison* at_start_;
  sim::Trials random_;
  std::vector<std::int64_t> trials_;  ///< Empty if the theory serves.
  std::vector<double> theory_at_start_;
  std::vector<std::size_t> cells_;
  std::map<double, double> known_;
};

/// Of equal misfits, the one nearest to the start.
auto least_known(const Profile& profile) {
  return std::ranges::min_element(profile.known(), {}, [](const auto& entry) {
    return std::pair(entry.second, std::abs(entry.first));
  });
}

/// Scans by doublings, further while an end is best, and then narrows by parabolas and halving.
double least_place(Profile& profile, const Family& family) {
  const int first_steps = family.is_factor ? 1 : 3;
  for (int step = -first_steps; step <= first_steps; ++step) profile.at(step * doubling);
  constexpr int refinements = 7;
  for (int refined = 0; refined < refinements;) {
    const auto best = least_known(profile);
    const double u = best->first;
    const bool is_first = best == profile.known().begin();
    if (is_first || std::next(best) == profile.known().end()) {
      if (std::abs(u) > (family.doublings - 0.5) * doubling) break;
      profile.at(u + (is_first ? -doubling : doubling));
      continue;
    }
    const double left = u - std::prev(best)->first;
    const double right = std::next(best)->first - u;
    const double rise_left = std::prev(best)->second - best->second;
    const double rise_right = std::next(best)->second - best->second;
    // The runs cannot tell such neighbours apart.
    if (std::max(rise_left, rise_right) < 1) break;
    const double vertex = (rise_left * right * right - rise_right * left * left) /
                          (2 * (rise_left * right + rise_right * left));
    const double into_wider = left > right ? -0.382 * left : 0.382 * right;
    const bool is_useful = std::abs(vertex) > std::max(left, right) / 20 &&
                           std::max(left, right) < 4 * std::min(left, right);
    profile.at(u + (is_useful ? vertex : into_wider));
    ++refined;
  }
  return least_known(profile)->first;
}

/// Where the misfit last passes the limit, on one side. The root of its rise is nearly linear.
double end_of_interval(Profile& profile, const Family& family, double least, double limit,
                       double side) {
  constexpr int refinements = 2;
  for (int refined = 0;;) {
    double inner = -HUGE_VAL;
    double outer = HUGE_VAL;
    for (const auto& [u, misfit] : profile.known())
      if (misfit <= limit) inner = std::max(inner, side * u);
    for (const auto& [u, misfit] : profile.known())
      if (side * u > inner) outer = std::min(outer, side * u);
    if (std::isinf(outer)) {
      if (inner > (family.doublings - 0.5) * doubling) return side * HUGE_VAL;
      profile.at(side * (inner + doubling));
      continue;
    }
    if (refined++ == refinements) return side * outer;
    const auto root = [&](double misfit) { return std::sqrt(std::max(misfit - least, 0.0)); };
    const double at_inner = root(profile.at(side * inner));
    const double share = (root(limit) - at_inner) / (root(profile.at(side * outer)) - at_inner);
    // It aims a little past the limit, as the end is the nearest value that was seen to pass it.
    profile.at(side * std::lerp(inner, outer, share > 0 ? std::min(share + 0.08, 0.95) : 0.5));
  }
}

}  // namespace

std::optional<Fit> fit(const Sample& sample, const Family& family, const Comparison& at_start,
                       const Outlay& outlay) {
  Profile profile(sample, family, at_start, outlay);
  if (profile.cells().empty()) return std::nullopt;
  const double place = least_place(profile, family);
  const double least = profile.at(place);
  if (std::isinf(least)) return std::nullopt;
  std::map<double, double> sizes;
  double widening = 1;
  std::size_t points = 0;
  for (const std::size_t i : profile.cells()) {
    points += sample.cells[i].count;
    if (at_start.is_dependent) widening = std::max(widening, ++sizes[sample.cells[i].d]);
  }
  const auto count = static_cast<double>(profile.cells().size());
  // The misfit is then χ² with a degree of freedom for each cell, or less for dependent runs.
  const bool is_close = least < count + 6 * std::sqrt(2 * count * widening);
  Fit found{profile.value_at(place), -HUGE_VAL, HUGE_VAL, is_close, points};
  if (!is_close) return found;
  const double limit =
      least + interval_deviations * interval_deviations * std::max(widening, least / count);
  std::tie(found.low, found.high) =
      std::minmax({profile.value_at(end_of_interval(profile, family, least, limit, -1)),
                   profile.value_at(end_of_interval(profile, family, least, limit, 1))});
  return found;
}

}  // namespace gegen::verify
