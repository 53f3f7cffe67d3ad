#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "expectation/label/panel_tree.hpp"
#include "expectation/problem/tuning.hpp"

/// The members of PanelTree that measure a panel: its weights, its labels and its rounding. Only
/// panel_tree.cpp includes them, so that it can instantiate the whole class.
namespace gegen::expectation {

template <class Real>
auto PanelTree<Real>::bare_node(const numeric::Panel<Real>& panel) -> Node {
  auto [g, factor] = pass_->inner.place(panel);
  Node node{.panel = panel, .values = stretch_.values_on(panel, g)};
  for (std::size_t i = 0; i < g.size(); ++i) factor[i] *= node.values.weight[i];
  node.weights = stretch_.view().weights(g, factor);
  return node;
}

template <class Real>
Spread<Real> PanelTree<Real>::spread_of(const numeric::Panel<Real>& panel,
                                        const Values<Real>& values) {
  using std::abs;
  using std::isfinite;
  // Between the nodes a location that is not known to be monotone may go a little further.
  constexpr int overshoot_divisor = 32;
  // Well above the ratio of widths at which a panel is split.
  constexpr int pole_ratio = 16;
  auto [lowest, highest] = std::ranges::minmax(values.location);
  auto [narrowest, widest] = std::ranges::minmax(values.scale);
  const Real margin = shape_.has_kink ? Real(0) : (highest - lowest) / overshoot_divisor;
  for (const Real& end : {panel.low, panel.high}) {
    const auto [value, scale] = stretch_.at(end);
    if (isfinite(value)) {
      lowest = std::min(lowest, value);
      highest = std::max(highest, value);
    }
    // A weak pole of the scale shows at no node.
    if (const Real most = pole_ratio * narrowest; abs(scale) > most)
      widest = std::max(widest, most);
  }
  return {lowest - margin, highest + margin, stretch_.kernel().width(lowest - margin, narrowest),
          stretch_.kernel().width(highest + margin, widest)};
}

/// The labels that a panel of this size can produce.
template <class Real>
void PanelTree<Real>::set_labels(Node& node) {
  using std::log;
  if (shape_.is_flat) return set_edges(node);
  // The density is only an estimate, so the kernel is followed for a further factor e².
  constexpr int spare_exponent = 2;
  const Real density =
      node.size * std::max<Real>(1, stretch_.view().unit / (node.panel.high - node.panel.low));
  const auto exponent = static_cast<double>(log(density / pass_->accuracy.negligible() + 1));
  const double dilution = shape_.has_power_tails
                              ? 0
                              : pass_->problem.dilution_exponent(static_cast<double>(
                                    stretch_.view().reach / stretch_.view().unit));
  node.labels = stretch_.kernel().range(node.spread, exponent + spare_exponent + dilution);
  if (!shape_.has_power_tails || numeric::is_wide<Real>) return;
  // At the last labels the kernel is their mass over their distance.
  const Real widths = (node.labels.second - node.spread.highest) / node.spread.widest;
  if (node.spread.widest > 0 &&
      !(widths *
            std::exp(std::max(exponent + spare_exponent, std::log(static_cast<double>(widths)))) <
        1 / tuning::least_kernel))
    throw OutOfRange("the tails of the noise are too long");
}

/// A part of a panel whose shape is known. While it is far too long for the kernel, it only has to
/// tell which labels it can produce, and a few values do for that.
template <class Real>
auto PanelTree<Real>::child_node(const Node& parent, const numeric::Panel<Real>& panel) -> Node {
  // Shallow panels are few, and are measured so that the sizes that rough ones inherit are sound.
  constexpr int deepest_always_measured = 3;
  const Real width = panel.high - panel.low;
  if (has_width() && !shape_.is_flat && !shape_.has_power_tails &&
      panel.depth > deepest_always_measured && !panel.touches_edge()) {
    const std::vector<Real> g{panel.low + width / 4, panel.low + width / 2, panel.high - width / 4};
    Node node{.panel = panel, .spread = spread_of(panel, stretch_.values(g)), .size = parent.size};
    if (node.spread.highest - node.spread.lowest >
        tuning::widest_sweep * node.spread.widest * pass_->inner.size()) {
      node.size *= width / (parent.panel.high - parent.panel.low);
      set_labels(node);
      node.is_rough = true;
      return node;
    }
  }
  return measured_node(panel);
}

template <class Real>
auto PanelTree<Real>::measured_node(const numeric::Panel<Real>& panel) -> Node {
  using std::abs;
  // Past this relative error, even a tiny panel sweeps over too many noise widths.
  constexpr double hopeless_with_residues = 2e-2;
  const auto total = [](const std::vector<Real>& terms) {
    return std::accumulate(terms.begin(), terms.end(), Real(0));
  };
  Node node = bare_node(panel);
  const auto& [location, scale, weight, slope, residue] = node.values;
  const auto& mass = stretch_.view().radii.mass;
  const std::size_t count = pass_->problem.degrees.size();
  const auto [plain, squared] = stretch_.masses(node.weights);
  node.mass = total(plain);
  node.size = node.mass + total(squared);
  // Those masses may have been rounded to double, and the tests of the panel need all digits.
  node.plain.resize(location.size());
  node.top.resize(location.size());
  // A density that is singular at g = 0 is most so at the lowest degree.
  const bool also_lowest = stretch_.view().centre != End::smooth && count > 2;
  for (std::size_t radius = 0; radius < mass.size(); ++radius) {
    for (std::size_t i = 0; i < location.size(); ++i) {
      const Real& last = node.weights(radius * count + count - 1, i);
      node.plain[i] += mass[radius] * std::max<Real>(node.weights(radius * count, i), 0);
      node.top[i] +=
          mass[radius] * (also_lowest ? last + node.weights(radius * count + 1, i) : last);
    }
  }
  node.spread = spread_of(panel, node.values);
  set_labels(node);

  const Real width = panel.high - panel.low;
  const auto locations = std::ranges::minmax(location);
  const Real centre = panel.low + width * tuning::off_centre;
  const auto [location_error, scale_error, weight_error] = stretch_.rounding_errors(centre);
  const auto [here, spread_here] = stretch_.at(centre);
  const Real largest_weight = std::ranges::max(weight);
  const Real x = std::min<Real>(abs(centre) / stretch_.view().unit, tuning::farthest_units);
  node.noise = stretch_.kernel().sensitivity(std::clamp(here, locations.min, locations.max),
                                             spread_here, location_error, scale_error);
  if (!residue.empty() && node.noise < hopeless_with_residues)
    node.noise = stretch_.with_residues(node.noise) + scale_error / spread_here;
  node.noise += numeric::epsilon<Real>() *
                (tuning::weight_roundings + (pass_->problem.degrees.back() + x * x) / 2);
  // The density of g is a power (d − 3)/2 of the distance from ±r, whose rounding only a panel that
  // ends there cancels.
  if (const auto& view = stretch_.view(); pass_->problem.d && view.end == End::root &&
                                          !view.ends_at(panel.low) && !view.ends_at(panel.high))
    node.noise += numeric::epsilon<Real>() * std::abs(static_cast<double>(*pass_->problem.d - 3)) *
                  abs(centre) / (2 * (view.reach - abs(centre)));
  if (stretch_.view().rounding) node.noise += stretch_.view().rounding(panel.low, panel.high);
  if (weight_error > 0) node.noise += weight_error / (largest_weight + weight_error);
  if (!(node.noise < 1)) node.noise = 1;
  // A weight that has been rounded to zero still has its mass.
  if (largest_weight == 0 && weight_error > 0) loss_->add(weight_error, 1);
  return node;
}

}  // namespace gegen::expectation
