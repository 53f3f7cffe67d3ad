#pragma once

#include "enclosure/cells/cell_rule.hpp"
#include "enclosure/cells/index_law.hpp"

namespace gegen::enclosure::cells {

/// N_ℓ²/N_0 is homogeneous, so a box may divide the moments by (r/r₀)^κ if it multiplies the norm's
/// density by that. A rare g is far likelier at a large r, and the right κ takes that slope out.
struct Tilt {
  Ball power;   ///< κ
  Ball radius;  ///< r₀, a point among the box's radii.
};

/// A rectangle of values of log r.
struct Radii {
  ComplexBall r;
  ComplexBall inverse;
  ComplexBall shift = {};  ///< log(r/r₀), with a tilt.
  Span untilt = {1, 1};    ///< The least and the largest |(r/r₀)^−κ|.
};

/// A box of labels and radii, with the rectangles around its sides.
struct Frame {
  /// There is an integral over the radii if their logarithms are given. Otherwise there is at most
  /// one radius.
  Frame(const IndexLaw& law, Span label_range, bool has_density,
        const std::optional<Span>& log_radii, const std::optional<Ball>& one_radius,
        std::optional<Tilt> slope);

  /// A bound on the probability of these g, per unit of the norm's.
  [[nodiscard]] Ball probability(const Span& g) const;
  /// As those of IndexLaw, after the tilt.
  [[nodiscard]] Ball density_bound(const ComplexBall& g, const Radii& at) const;
  [[nodiscard]] Ball least_density(const Span& g) const;

  const IndexLaw& index;
  Span labels;          ///< Its ends are equal for one count, and mean nothing for an atom.
  Span radii = {1, 1};  ///< Around the one radius, if there is no integral over it.
  ByAxis<bool> has_axis;
  std::optional<Tilt> tilt;
  /// A g of at most this size stays clear of the poles ±r, in the smaller ellipses too.
  Ball clear = 1;
  Radii real_radii;
  ByEllipse<ComplexBall> complex_labels;
  ByEllipse<Radii> complex_radii;
  /// For Gaussian input, the bound on the norm's probability that a load is multiplied by.
  std::optional<Ball> gaussian_mass;
};

}  // namespace gegen::enclosure::cells
