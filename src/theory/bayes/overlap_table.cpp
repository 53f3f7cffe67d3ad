#include "theory/bayes/overlap_table.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gegen::theory {
namespace {

using expectation::Legendre;

constexpr double middle_blur = std::numbers::sqrt2 / 2;
constexpr double least_table_q = 1e-6;
/// The last panel has settled if its relative error is below this. A function that is not of its
/// shape, such as log t, stays far above it.
constexpr double settled_error = 1e-6;
/// An error of this size in Z′/√Z is rounding.
constexpr double root_rounding = 1e-14;

}  // namespace

double OverlapTable::Panel::point(double x) const {
  if (low == 0) return high * (1 + x) / 2;
  return at_odds(odds(low) + (odds(high) - odds(low)) * (1 + x) / 2);
}

double OverlapTable::Panel::odds(double point) const {
  const double share = is_in_q ? point : point * point;
  return std::log(share / (1 - share));
}

double OverlapTable::Panel::at_odds(double odds) const {
  const double share = 1 / (1 + std::exp(-odds));
  return is_in_q ? share : std::sqrt(share);
}

double OverlapTable::Panel::position(double point) const {
  return 2 * (low == 0 ? point / high : (odds(point) - odds(low)) / (odds(high) - odds(low))) - 1;
}

Overlap OverlapTable::Panel::overlap(double point) const {
  return is_in_q ? Overlap{point, 1 - point} : Overlap{1 - point * point, point * point};
}

/// A panel at 0 that is far from converging has its structure far below its length.
std::vector<double> OverlapTable::Panel::cuts(double tolerance) const {
  if (low > 0) return {point(0), high};
  const double share = error / std::abs(series[0]);
  const double ratio = !is_in_q && high < 0.05 ? 8 : !is_in_q ? 3.3 : high < 0.01 ? 30 : 7;
  const int count = share > 1e-3 || (!is_in_q && Legendre::sum(series, -1) < 1e-3 * series[0]) ? 3
                    : share > 1e4 * tolerance                                                  ? 2
                                                                                               : 1;
  std::vector<double> cuts;
  for (int i = count; i >= 0; --i) cuts.push_back(high / std::pow(ratio, i));
  return cuts;
}

bool OverlapTable::Panel::hides_features(const Shape& shape) const {
  return low == 0 && !is_in_q && high > 30 * shape.finest;
}

bool OverlapTable::Panel::is_final(double parent_error, const Shape& shape) const {
  // A small error that a split does not lower is the noise of the function.
  const bool has_stalled = error > parent_error / 30;
  if (low > 0) return high < 1.3 * low || (has_stalled && error < 1e-6);
  const double share = error / std::abs(series[0]);
  if (hides_features(shape)) return false;
  if (has_stalled && share < 1e-8) return true;
  // What is left is close to a known limit, and too near overlap 1 to show.
  if (!is_in_q && shape.limit && high < 1e-4 && share < 1e-3) return true;
  // A logarithm never settles, and adds little. A power is followed further.
  return is_in_q
             ? high < least_table_q
             : high < shape.least_blur || (high < 1e-6 && share < 0.05 &&
                                           error > parent_error / 2 && error < 2 * parent_error);
}

OverlapTable::OverlapTable(const Function& function, const Shape& shape,
                           const expectation::SmoothedPass& pass, const OverlapTable* earlier)
    : shape_(shape) {
  // The next pass costs more, and the rest of the answer needs some work too.
  const double work = pass.budget.seconds_left();
  std::vector<Panel> waiting{{false, 0, middle_blur}, {true, 0, 0.5}};
  if (earlier != nullptr) waiting.assign(earlier->panels_.rbegin(), earlier->panels_.rend());
  while (!waiting.empty()) {
    Panel panel = std::move(waiting.back());
    waiting.pop_back();
    const bool was_given_up = !panel.series.empty() && !panel.has_converged;
    const double parent_error = panel.series.empty() && panel.error > 0 ? panel.error : INFINITY;
    fill(panel, function, pass);
    const bool is_last = panel.is_final(parent_error, shape) ||
                         is_negligible(panel, pass.tolerance) ||
                         (panel.low == 0 && !panel.is_in_q &&
                          pass.budget.seconds_left() < work * (panel.high < 1e-3 ? 0.88 : 0.7));
    if (panel.has_converged || is_last || was_given_up) {
      if (!panel.has_converged) panel.error *= panel.low > 0 ? 3 : 10;
      panels_.push_back(std::move(panel));
      continue;
    }
    std::vector<Panel> parts;
    double from = panel.low;
    const std::vector<double> cuts = panel.cuts(pass.tolerance);
    for (const double cut : cuts)
      parts.push_back({panel.is_in_q,
                       std::exchange(from, cut),
                       cut,
                       {},
                       panel.low > 0 || cut == cuts.front() ? panel.error : 0});
    if (panel.is_in_q) std::ranges::reverse(parts);
    waiting.insert(waiting.end(), parts.begin(), parts.end());
  }
  for (const Panel& panel : panels_)
    integrals_.push_back(integral_on(panel, panel.low, panel.high));
}

bool OverlapTable::is_negligible(const Panel& panel, double tolerance) const {
  if (!shape_.integrated_from || panel.is_in_q || panel.hides_features(shape_)) return false;
  double least = shape_.beside;
  for (const Panel& done : panels_)
    if (!done.is_in_q && done.low < *shape_.integrated_from)
      least += integral_on(done, done.low, std::min(done.high, *shape_.integrated_from)).value;
  return 100 * integral_on(panel, panel.low, panel.high).error < tolerance * least;
}

void OverlapTable::fill(Panel& panel, const Function& function,
                        const expectation::SmoothedPass& pass) const {
  const Legendre& legendre = pass.legendre;
  std::vector<Overlap> overlaps;
  for (const double x : legendre.nodes()) overlaps.push_back(panel.overlap(panel.point(x)));
  const auto readings = function(overlaps);
  std::vector<double> values;
  double noise = 0;
  double least_noise = INFINITY;
  for (std::size_t j = 0; j < readings.size(); ++j) {
    if (!std::isfinite(readings[j].value))
      throw expectation::OutOfRange("the label leaves the range of double");
    const double value = std::max(readings[j].value, 1e-200);
    const double error =
        readings[j].shortfall + root_rounding * (std::sqrt(value) + value) + pass.least_square;
    const double unit = panel.low > 0 ? value : factor(panel, panel.point(legendre.nodes()[j]));
    values.push_back(panel.low > 0 ? std::log(value) : value / unit);
    noise = std::max(noise, error / unit);
    least_noise = std::min(least_noise, error / unit);
  }
  panel.series.resize(values.size());
  const double last = legendre.expand(values, panel.series);
  // What lies beyond the series is smaller than its end, by its rate of decay over two terms.
  const std::size_t half = values.size() / 2;
  const double middle = std::abs(panel.series[half - 1]) + std::abs(panel.series[half - 2]);
  const double decay = last < middle ? std::pow(last / middle, 2.0 / static_cast<double>(half)) : 1;
  panel.error = last * std::min(1.0, 3 * decay) + noise;
  if (panel.low == 0 && !panel.is_in_q && shape_.limit)
    panel.error =
        std::max(panel.error, std::abs(Legendre::sum(panel.series, -1) - *shape_.limit) / 3);
  const bool is_relative = panel.is_in_q ? shape_.is_relative_in_q : shape_.is_relative_in_t;
  const auto [least, most] = std::ranges::minmax(values);
  const double size = panel.low > 0 ? 1
                      : is_relative ? std::min(least, std::abs(Legendre::sum(panel.series, -1)))
                                    : most;
  // A logarithm that is noisy only at one end is split off.
  if (panel.low > 0 && least_noise < 0.1) noise = std::min(noise, 30 * least_noise);
  panel.has_converged =
      panel.error <= pass.tolerance * size + 4 * noise && !panel.hides_features(shape_);
}

void OverlapTable::compare_with(const OverlapTable& other) {
  constexpr int points = 9;
  for (std::size_t i = 0; i < panels_.size(); ++i) {
    Panel& panel = panels_[i];
    for (int j = 0; j <= points; ++j) {
      const double x = 0.9999 * std::cos(std::numbers::pi * j / points);
      const double point = panel.point(x);
      const double own = on(panel, point).value;
      const double unit = panel.low > 0 ? own : factor(panel, point);
      panel.error =
          std::max(panel.error, 2 * std::abs(own - other.at(panel.overlap(point)).value) / unit);
    }
    integrals_[i] = integral_on(panel, panel.low, panel.high);
  }
}

double OverlapTable::factor(const Panel& panel, double point) const {
  return std::pow(point, panel.is_in_q ? shape_.order : -shape_.pole);
}

Rough OverlapTable::on(const Panel& panel, double point) const {
  const double sum = Legendre::sum(panel.series, panel.position(point));
  const double unit = panel.low > 0 ? std::exp(sum) : factor(panel, point);
  const Rough own{panel.low > 0 ? unit : sum * unit, panel.error * unit};
  if (!start_ || panel.low > 0 || !panel.is_in_q) return own;
  const auto [rise, error] = rise_on(panel, point);
  return start_->error + error > own.error ? own
                                           : Rough{start_->value + rise, start_->error + error};
}

// By the mean of the series' slope. By Markov's inequality, the slope of its error is at most 2n²
// times the size of that, over the length.
Rough OverlapTable::rise_on(const Panel& panel, double q) {
  const double share = q / panel.high;
  return {2 * share * Legendre::mean_slope(panel.series, 2 * share - 1),
          2 * std::pow(panel.series.size(), 2) * panel.error * share};
}

bool OverlapTable::rises_to(double q) const {
  const Panel& first = panels_.front();
  if (!start_ || q > first.high) return false;
  const auto [rise, error] = rise_on(first, q);
  return rise > 2 * error;
}

Rough OverlapTable::at(Overlap overlap) const {
  const bool is_in_q = overlap.q <= 0.5;
  const double point = is_in_q ? overlap.q : std::min(std::sqrt(overlap.v), middle_blur);
  return on(*std::ranges::find_if(panels_,
                                  [&](const Panel& panel) {
                                    return panel.is_in_q == is_in_q && panel.low <= point &&
                                           point <= panel.high;
                                  }),
            point);
}

Rough OverlapTable::integral_on(const Panel& panel, double low, double high) const {
  const Legendre& legendre = Legendre::of(panel.series.size());
  const double length = panel.low > 0 ? panel.odds(high) - panel.odds(low) : high - low;
  Rough sum;
  for (std::size_t j = 0; j < legendre.size(); ++j) {
    const double step = length * (1 + legendre.nodes()[j]) / 2;
    const double point = panel.low > 0 ? panel.at_odds(panel.odds(low) + step) : low + step;
    const auto [q, v] = panel.overlap(point);
    const double weight = legendre.weights()[j] * length / 2 *
                          (panel.low > 0   ? q * v
                           : panel.is_in_q ? 1
                                           : 2 * point);
    const auto [value, error] = on(panel, point);
    sum = {sum.value + weight * value, sum.error + weight * error};
  }
  return sum;
}

Rough OverlapTable::integral(Overlap low, Overlap high) const {
  Rough sum;
  for (std::size_t i = 0; i < panels_.size(); ++i) {
    const Panel& panel = panels_[i];
    const double from = std::max(panel.low, panel.is_in_q ? low.q : std::sqrt(high.v));
    const double to = std::min(panel.high, panel.is_in_q ? high.q : std::sqrt(low.v));
    if (!(from < to)) continue;
    const auto [value, error] =
        from == panel.low && to == panel.high ? integrals_[i] : integral_on(panel, from, to);
    sum = {sum.value + value, sum.error + error};
  }
  return sum;
}

Rough OverlapTable::limit() const {
  return {Legendre::sum(panels_.back().series, -1), panels_.back().error};
}

double OverlapTable::open_below() const {
  const Panel& last = panels_.back();
  if (last.hides_features(shape_)) return last.high;
  const auto [value, error] = limit();
  if (error < value * (last.has_converged || shape_.limit ? 0.05 : settled_error)) return 0;
  // A series that fits its nodes serves as far down as they go, even if its limit is too small.
  double blur = last.high;
  while (error < settled_error * last.series[0] && blur > last.high / 50 &&
         Legendre::sum(last.series, last.position(blur / 2)) > 1e3 * error)
    blur /= 2;
  return blur;
}

}  // namespace gegen::theory
