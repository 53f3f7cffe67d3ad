#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "numeric/batch.hpp"
#include "theory/single_index/stretch.hpp"

/// The random label laws: p(y | g), where it matters, and how an error in the model affects it.
namespace gegen::theory {

/// The ranges of the location and the scale on a panel.
template <class Real>
struct Spread {
  Real lowest;
  Real highest;
  Real narrowest;
  Real widest;
};

/// The logarithms of the Poisson probability of y at several rates. For a large count its terms
/// cancel, so it is taken relative to the rate y: y (log(1 + u) − u), where u = rate/y − 1.
template <class Real>
void log_poisson(const Real& y, std::span<const Real> rate, std::span<const Real> log_rate,
                 std::span<Real> out) {
  using std::lgamma, std::log1p;
  if (y < 40) {
    const Real log_factorial = lgamma(y + 1);
    for (std::size_t j = 0; j < out.size(); ++j)
      out[j] = (y == 0 ? Real(0) : y * log_rate[j] - log_factorial) - rate[j];
    return;
  }
  const Ball count = numeric::to_ball(y, 2 * numeric::bits_of<Real>());
  const Real peak = numeric::to_real<Real>(count * (log(count) - 1) - numeric::lgamma(count + 1));
  for (std::size_t j = 0; j < out.size(); ++j) {
    const Real u = (rate[j] - y) / y;
    out[j] = peak + y * (log1p(u) - u);
  }
}

/// p(y | g), with a row for each y. For an atom or a binary law, y is the label's position.
template <class Real>
[[nodiscard]] Matrix<Real> label_kernel(Segment::Kind kind, std::span<const Real> y,
                                        const Values<Real>& values) {
  using Kind = Segment::Kind;
  using std::abs, std::acos, std::log, std::sqrt;
  const auto& [location, scale, weight, slope] = values;
  Matrix<Real> kernel(y.size(), location.size());
  std::vector<Real> helper;
  helper.reserve(location.size());
  if (kind == Kind::normal) {
    const Real peak = 1 / sqrt(2 * acos(Real(-1)));
    for (const Real& s : scale) helper.push_back(1 / s);
    std::vector<Real> height = helper;
    for (Real& h : height) h *= peak;
    numeric::normal_kernel<Real>(y, location, helper, height, kernel);
    return kernel;
  }
  if (kind == Kind::poisson || kind == Kind::laplace)
    for (std::size_t j = 0; j < location.size(); ++j)
      helper.push_back(log(kind == Kind::poisson ? location[j] : 2 * scale[j]));
  for (std::size_t i = 0; i < y.size(); ++i) {
    const auto row = kernel.row(i);
    if (kind == Kind::poisson) {
      log_poisson<Real>(y[i], location, helper, row);
      continue;
    }
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (kind == Kind::laplace) {
        row[j] = -abs(y[i] - location[j]) / scale[j] - helper[j];
      } else {
        row[j] = kind == Kind::atom ? Real(1) : y[i] == 0 ? 1 - location[j] : location[j];
      }
    }
  }
  if (!helper.empty()) numeric::exponentiate(kernel.all());
  return kernel;
}

/// The labels outside which the kernel is under e^−exponent of its peak.
template <class Real>
[[nodiscard]] std::pair<Real, Real> label_range(Segment::Kind kind, const Spread<Real>& spread,
                                                double exponent) {
  using Kind = Segment::Kind;
  if (kind == Kind::atom || kind == Kind::binary) return {0, 1};
  const Real margin = spread.widest * (kind == Kind::laplace ? exponent : std::sqrt(2 * exponent));
  return {spread.lowest - margin, spread.highest + margin + (kind == Kind::poisson ? exponent : 0)};
}

/// Labels at which the kernel is as hard to integrate over the panel as it gets.
template <class Real>
[[nodiscard]] std::vector<Real> probe_labels(Segment::Kind kind, const Spread<Real>& spread) {
  using Kind = Segment::Kind;
  using std::round;
  const Real below = spread.lowest - 2 * spread.widest;
  const Real middle = (spread.lowest + spread.highest) / 2;
  const Real above = spread.highest + 2 * spread.widest;
  switch (kind) {
    case Kind::normal: return {below, middle, above};
    case Kind::laplace: return {spread.lowest, spread.highest};
    case Kind::poisson: return {round(std::max<Real>(below, 0)), round(middle), round(above)};
    default: return {0, 1};
  }
}

/// How far, in Hellinger distance, errors in the location and the scale move the label's law.
template <class Real>
[[nodiscard]] Real label_sensitivity(Segment::Kind kind, const Real& location, const Real& scale,
                                     const Real& location_error, const Real& scale_error) {
  using Kind = Segment::Kind;
  using std::abs, std::sqrt;
  const Real rounding = numeric::epsilon<Real>() * abs(location);
  if (kind == Kind::normal || kind == Kind::laplace)
    return (location_error + rounding + scale_error) / scale;
  if (kind == Kind::atom || location_error == 0) return 0;
  const Real variance = kind == Kind::binary ? location * (1 - location) : location;
  return location_error / sqrt(variance + location_error) +
         (kind == Kind::poisson ? 4 * rounding / sqrt(location + 1) : Real(0));
}

}  // namespace gegen::theory
