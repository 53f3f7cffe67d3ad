#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "expectation/layout/stretch.hpp"
#include "numeric/batch.hpp"

/// The random label laws: p(y | g), where it matters, and how an error in the model affects it.
namespace gegen::expectation {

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
/// Triple has digits to spare, and slow logarithms.
template <class Real>
void log_poisson(const Real& y, std::span<const Real> rate, std::span<const Real> log_rate,
                 std::span<Real> out) {
  using std::lgamma, std::log1p;
  if (y < (std::is_same_v<Real, numeric::Triple> ? 400 : 40)) {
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

/// The peak of the density of a normal or a Laplace law of scale 1.
template <class Real>
[[nodiscard]] Real kernel_peak(Segment::Kind kind) {
  if (kind == Segment::Kind::laplace) return 0.5;
  const auto compute = [] {
    const long precision = std::max(numeric::bits_of<Real>(), numeric::Triple::bits) + 16;
    return numeric::to_real<Real>(1 / sqrt(2 * Ball::pi(precision)));
  };
  if constexpr (numeric::is_wide<Real>) return compute();
  static const Real peak = compute();
  return peak;
}

/// As numeric::normal_kernel.
template <class Real>
void laplace_kernel(std::span<const Real> y, std::span<const Real> centre,
                    std::span<const Real> sharpness, std::span<const Real> height,
                    Matrix<Real>& out) {
  using std::abs;
  for (std::size_t i = 0; i < y.size(); ++i)
    for (std::size_t j = 0; j < centre.size(); ++j)
      out(i, j) = -abs(y[i] - centre[j]) * sharpness[j];
  numeric::exponentiate(out.all());
  for (std::size_t i = 0; i < y.size(); ++i)
    for (std::size_t j = 0; j < centre.size(); ++j) out(i, j) *= height[j];
}

/// p(y | g), with a row for each y. For an atom or a binary law, y is the label's position.
template <class Real>
[[nodiscard]] Matrix<Real> label_kernel(Segment::Kind kind, std::span<const Real> y,
                                        const Values<Real>& values) {
  using Kind = Segment::Kind;
  using std::log;
  const auto& [location, scale, weight, slope, residue] = values;
  auto kernel = Matrix<Real>::unset(y.size(), location.size());
  if (kind == Kind::normal || kind == Kind::laplace) {
    std::vector<Real> sharpness(scale.size());
    std::vector<Real> height(scale.size());
    const Real peak = kernel_peak<Real>(kind);
    for (std::size_t j = 0; j < scale.size(); ++j) {
      const bool repeats = j > 0 && scale[j] == scale[j - 1];
      sharpness[j] = repeats ? sharpness[j - 1] : 1 / scale[j];
      height[j] = repeats ? height[j - 1] : peak * sharpness[j];
    }
    const auto fill = kind == Kind::normal ? numeric::normal_kernel<Real> : laplace_kernel<Real>;
    if (residue.empty()) {
      fill(y, location, sharpness, height, kernel);
    } else {
      // Differences from one of the locations are exact, and small enough to hold the residues.
      std::vector<Real> labels(y.begin(), y.end());
      for (Real& label : labels) label -= location[0];
      std::vector<Real> centres = residue;
      for (std::size_t j = 0; j < centres.size(); ++j) centres[j] += location[j] - location[0];
      fill(labels, centres, sharpness, height, kernel);
    }
  } else if (kind == Kind::poisson) {
    std::vector<Real> log_rate;
    log_rate.reserve(location.size());
    for (const Real& rate : location) log_rate.push_back(log(rate));
    for (std::size_t i = 0; i < y.size(); ++i)
      log_poisson<Real>(y[i], location, log_rate, kernel.row(i));
    numeric::exponentiate(kernel.all());
  } else {
    for (std::size_t i = 0; i < y.size(); ++i)
      for (std::size_t j = 0; j < location.size(); ++j)
        kernel(i, j) = kind == Kind::atom ? Real(1) : y[i] == 0 ? 1 - location[j] : location[j];
  }
  return kernel;
}

/// The labels outside which the kernel is under e^−exponent of its peak.
template <class Real>
[[nodiscard]] std::pair<Real, Real> label_range(Segment::Kind kind, const Spread<Real>& spread,
                                                double exponent) {
  using Kind = Segment::Kind;
  if (kind == Kind::atom || kind == Kind::binary) return {-1, 2};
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

/// What is left of that sensitivity with residues: the Laplace law's kink is still misplaced.
template <class Real>
[[nodiscard]] Real residual_sensitivity(Segment::Kind kind, const Real& sensitivity) {
  return sensitivity * (kind == Segment::Kind::laplace ? sensitivity / 4 : Real(1e-12));
}

}  // namespace gegen::expectation
