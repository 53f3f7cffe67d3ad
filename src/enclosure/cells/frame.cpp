#include "enclosure/cells/frame.hpp"

namespace gegen::enclosure::cells {

Frame::Frame(const IndexLaw& law, Span label_range, bool has_density,
             const std::optional<Span>& log_radii, const std::optional<Ball>& one_radius,
             std::optional<Tilt> slope)
    : index(law),
      labels(std::move(label_range)),
      has_axis{has_density, log_radii.has_value()},
      tilt(std::move(slope)) {
  if (log_radii) {
    // In half widths of the box. The third ellipse reaches 2.1 beyond an end.
    constexpr double clearance = 2.5;
    radii = {exp(log_radii->low).lower(), exp(log_radii->high).upper()};
    clear = (radii.low * exp(-log_radii->width() * (clearance / 2))).lower();
  } else if (one_radius) {
    const long precision = labels.low.precision();
    radii = {Ball(one_radius->lower(), precision), Ball(one_radius->upper(), precision)};
    clear = radii.low;
  }
  const auto add_tilt = [&](Radii& at, const ComplexBall& t) {
    if (!tilt) return;
    at.shift = t - log(tilt->radius);
    const Ball exponent = -tilt->power * at.shift.real();
    at.untilt = {least(exp(exponent.lower())), most(exp(exponent.upper()))};
  };
  real_radii = {radii.ball(), hull(1 / radii.low, 1 / radii.high)};
  if (log_radii) add_tilt(real_radii, log_radii->ball());
  for (std::size_t k = 0; k < ellipses.size(); ++k) {
    if (has_density && labels.is_bounded()) complex_labels[k] = labels.ellipse(ellipses[k]);
    if (!log_radii) continue;
    const ComplexBall t = log_radii->ellipse(ellipses[k]);
    complex_radii[k] = {t.apply(acb_exp), (ComplexBall() - t).apply(acb_exp)};
    add_tilt(complex_radii[k], t);
  }
}

// Over all radii together a Gaussian g is normal, which in its tails says more than the worst
// radius.
Ball Frame::probability(const Span& g) const {
  const Ball at_each = index.probability(g, radii);
  return gaussian_mass ? better(at_each, normal_probability(g) / *gaussian_mass) : at_each;
}

Ball Frame::density_bound(const ComplexBall& g, const Radii& at) const {
  Ball plain = index.density_bound(g, at.inverse);
  if (!tilt || !plain.is_finite()) return plain;
  const Ball inverse = 1 / tilt->radius;
  const Ball change = index.log_change(g, inverse, at.inverse, at.shift, tilt->power);
  return better(plain * at.untilt.high, index.density_bound(g, inverse) * exp(change.upper()));
}

Ball Frame::least_density(const Span& g) const {
  Ball plain = index.least_density(g, radii);
  if (!tilt || !plain.is_positive()) return plain;
  const Ball change = index.log_change(g.ball(), 1 / tilt->radius, real_radii.inverse,
                                       real_radii.shift, tilt->power);
  const Ball central = index.least_density(g, {tilt->radius, tilt->radius});
  return std::max(least(plain * real_radii.untilt.low),
                  change.is_finite() ? least(central * exp(change.lower())) : Ball());
}

}  // namespace gegen::enclosure::cells
