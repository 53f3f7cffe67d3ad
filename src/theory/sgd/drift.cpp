#include "theory/sgd/drift.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/panel.hpp"
#include "theory/sharp/sign_changes.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

/// The rounding of a sum of many terms by Horner's rule, as a share of their sizes.
constexpr double sum_rounding = 0x1p-49;
constexpr int time_nodes = 24;
constexpr double time_tolerance = 1e-13;
/// The approach to a rest point is followed until this share of the way is left. Towards 0 nothing
/// cancels, and it goes on through the range of double.
constexpr double last_share = 1e-13;
constexpr double last_share_towards_zero = 1e-140;

double horner(const std::vector<double>& coefficients, double x) {
  double sum = 0;
  for (auto c = coefficients.rbegin(); c != coefficients.rend(); ++c) {
    // Subnormal numbers are slow.
    sum = (std::abs(sum) < 1e-280 ? 0 : sum * x) + *c;
  }
  return sum;
}

}  // namespace

void Band::add(std::size_t power, const Ball& coefficient) {
  value.resize(std::max(value.size(), power + 1));
  error.resize(value.size());
  value[power] += coefficient.to_double();
  error[power] +=
      coefficient.radius().to_double() + sum_rounding * std::abs(coefficient.to_double());
  if (!coefficient.is_finite() || !std::isfinite(value[power] + error[power]) ||
      (!coefficient.contains_zero() && !(abs(coefficient) > 1e-300) && power < 2))
    throw NotReached(
        "a coefficient of the drift was not reached, or is out of the range of double");
}

double Band::at(double a, double side) const {
  return horner(value, a) + (side == 0 ? 0 : side * horner(error, std::abs(a)));
}

Drift::Drift(const Band& pull, const Band& push, double rate, int side, Budget& budget)
    : right_(std::max(pull.value.size(), push.value.size())), left_(right_), budget_(budget) {
  for (const auto& [band, factor] : {std::pair(&pull, 1.0), {&push, -rate}}) {
    for (std::size_t k = 0; k < band->value.size(); ++k) {
      const double error = side * std::abs(factor) * band->error[k];
      right_[k] += factor * band->value[k] + error;
      left_[k] += (k % 2 == 0 ? factor : -factor) * band->value[k] + error;
    }
  }
}

double Drift::at(double a) const {
  budget_.spend(3 * static_cast<double>(right_.size()) + 50);
  return horner(terms(a), std::abs(a));
}

double Drift::size_at(double a) const {
  std::vector<double> sizes = terms(a);
  for (double& size : sizes) size = std::abs(size);
  return horner(sizes, std::abs(a));
}

// In x = log |a| the term of degree k has the second derivative k² times itself.
std::vector<double> Drift::zeros(double inner, double outer) const {
  const double sign = outer < 0 ? -1 : 1;
  std::vector<double> bends = terms(sign);
  for (std::size_t k = 0; k < bends.size(); ++k)
    bends[k] = std::abs(bends[k]) * static_cast<double>(k * k);
  const auto reading = [&](double x) {
    // The band is wider than the rounding, so every sign but 0 counts.
    return Reading{at(sign * std::exp(x)), 0};
  };
  const auto curvature = [&](double low, double high) {
    const double bound = horner(bends, std::exp(high));
    const double width = high - low;
    return bound * width * width < sum_rounding * size_at(sign * std::exp(low)) ? 0 : bound;
  };
  std::vector<double> all;
  for (const auto& change :
       sign_changes(reading, curvature, std::log(std::abs(inner)), std::log(std::abs(outer)))
           .changes)
    all.push_back(sign * std::exp(change.at));
  return all;
}

double Drift::innermost(int sign) const {
  double lowest = 0;
  double others = 0;
  for (const double c : terms(sign)) (lowest == 0 ? lowest : others) += std::abs(c);
  return sign * std::clamp(lowest / (lowest + others) / 2, 1e-300, 0.5);
}

bool Drift::is_positive_between(double low, double high) const {
  return at(low) > 0 && at(high) > 0 &&
         zeros(low > 0 ? low : std::min(innermost(1), high), high).empty();
}

double Drift::rest(double start) const {
  const double here = at(start);
  if (here == 0) return start;
  if (here > 0) {
    const auto ahead = zeros(start > 0 ? start : innermost(1), 1);
    return ahead.empty() ? 1 : ahead.front();
  }
  if (start > 0)
    if (const auto behind = zeros(std::min(innermost(1), start), start); !behind.empty())
      return behind.back();
  // Weights that correlate negatively drive the overlap through 0.
  if (right_[0] == 0) return 0;
  const auto beyond = zeros(innermost(-1), -1);
  return beyond.empty() ? -1 : beyond.front();
}

// The way is a = rest + (start − rest)/(1 + c (e^x − 1)) for x ≥ 0. The time is smooth in x, both
// in the slow escape from a small start and in the final approach.
Path::Path(const Drift& drift, double start, double rate)
    : drift_(drift),
      start_(start),
      rate_(rate),
      rest_(drift.rest(start)),
      slowness_(rest_ > start && start > 0 ? start / rest_ : 1),
      stretches_{{0, 0, 0, 0}} {
  if (rest_ == start_) return;
  const double end = -std::log(slowness_ * (rest_ == 0 ? last_share_towards_zero : last_share));
  for (int i = 0; 2 * i < end; ++i) {
    // Past the rounding of the drift its sign means nothing.
    if (const double a = overlap(2 * i + 2);
        std::abs(drift.at(a)) < sum_rounding * drift.size_at(a))
      break;
    add_stretch(2 * i, 2 * i + 2, 0);
  }
}

double Path::overlap(double x) const {
  const double growth = slowness_ * std::expm1(x);
  return (start_ + rest_ * growth) / (1 + growth);
}

std::pair<double, double> Path::steps(double low, double high) const {
  const auto rule = numeric::PanelRule<double>::of(time_nodes);
  auto [x, terms] = rule.place({low, high});
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double left = 1 / (1 + slowness_ * std::expm1(x[i]));
    sum += terms[i] *= (rest_ - start_) * (slowness_ * std::exp(x[i]) * left) * left /
                       drift_.at(overlap(x[i])) / rate_;
  }
  return {sum, rule.error(terms)};
}

void Path::add_stretch(double low, double high, int halvings) {
  const auto [sum, error] = steps(low, high);
  const double a = overlap(high);
  const double rounding = sum_rounding * drift_.size_at(a) / std::abs(drift_.at(a));
  if (error > (time_tolerance + rounding) * sum && halvings < 40) {
    add_stretch(low, (low + high) / 2, halvings + 1);
    add_stretch((low + high) / 2, high, halvings + 1);
    return;
  }
  const Stretch before = stretches_.back();
  stretches_.back().high = high;
  stretches_.push_back(
      {high, high, before.steps_before + sum, before.error_before + error + sum_rounding * sum});
}

Ball Path::steps_to(double a) const {
  const double x = std::log1p((a - start_) / (rest_ - a) / slowness_);
  const auto stretch = std::ranges::upper_bound(stretches_, x, {}, &Stretch::high);
  if (stretch == stretches_.end()) return Ball::whole_line();
  const auto [sum, error] = steps(stretch->low, x);
  // The overlap itself is rounded, and takes 1/drift steps for each unit.
  return Ball(stretch->steps_before + sum)
      .widen(stretch->error_before + error +
             sum_rounding * (sum + std::abs(a) / (rate_ * std::abs(drift_.at(a)))));
}

Ball Path::overlap_after(double m) const {
  const auto next = std::ranges::upper_bound(stretches_, m, {}, &Stretch::steps_before);
  if (next == stretches_.end()) return hull(Ball(overlap(stretches_.back().low)), rest_);
  const Stretch& stretch = *(next - 1);
  const auto late = [&](double x) {
    return x == stretch.high  ? next->steps_before - m
           : x == stretch.low ? stretch.steps_before - m
                              : stretch.steps_before + steps(stretch.low, x).first - m;
  };
  const double a = overlap(zero_between(late, stretch.low, stretch.high));
  return Ball(a).widen(std::abs(rate_ * drift_.at(a)) * (next->error_before + sum_rounding * m) +
                       sum_rounding * std::abs(a));
}

}  // namespace gegen::theory
