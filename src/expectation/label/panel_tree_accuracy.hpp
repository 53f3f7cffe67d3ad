#pragma once

#include <algorithm>
#include <cmath>

#include "expectation/label/panel_tree.hpp"
#include "expectation/problem/tuning.hpp"

/// The members of PanelTree that judge how accurate a panel is. Only panel_tree.cpp includes them,
/// so that it can instantiate the whole class.
namespace gegen::expectation {

template <class Real>
Real PanelTree<Real>::allowed_error(const Node& node, const Real& size) const {
  double allowed = pass_->accuracy.allowed_on(static_cast<double>(size));
  // The density of an inner label leaves out negligible parts, and so has steps of that size.
  if (stretch_.view().is_of_inner_label())
    allowed = std::max(allowed, tuning::tolerance_floor * pass_->accuracy.negligible() /
                                    static_cast<double>(size));
  return std::max<Real>(
      std::min(allowed * stretch_.view().leniency, tuning::loosest_relative_error),
      tuning::noise_margin * node.noise);
}

template <class Real>
Real PanelTree<Real>::allowed_kernel_error(const Node& node) const {
  // The height of a kernel of unit width: 1/√(2π) for the normal law.
  constexpr double typical_peak = 0.4;
  // Many narrow panels must each be accurate, unless they shrink towards a singular end.
  const Real share = (node.panel.high - node.panel.low) / stretch_.view().unit;
  const Real peak = has_width() ? typical_peak / node.spread.narrowest : Real(1);
  return peak * allowed_error(
                    node, node.panel.touches_edge() || share > 1 ? node.size : node.size / share);
}

template <class Real>
bool PanelTree<Real>::integrates_well(const Node& node, std::span<const Real> factor,
                                      const Real& error, bool in_part) const {
  using std::sqrt;
  std::vector<Real> terms(factor.size());
  const auto is_within = [&](const std::vector<Real>& weights, const Real& scale) {
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = weights[i] * factor[i];
    return (in_part ? pass_->inner.partial_error(terms) : pass_->inner.error(terms)) <=
           error * scale;
  };
  return is_within(node.plain, node.mass) && is_within(node.top, sqrt(node.mass) * sqrt(node.size));
}

/// Whether the nodes show the weights, and the range of the location and the scale, reliably.
template <class Real>
bool PanelTree<Real>::has_plain_shape(const Node& node) const {
  // A panel without a width is tested again with its kernel, and a hopeless one gives only its
  // size. Both need fewer digits here.
  constexpr double loosest_shape_error = 1e-4;
  constexpr double shape_leniency = 1e4;
  // One width stands for the panel's in the tests of its kernel, so they may differ only so far.
  constexpr int most_width_ratio = 4;
  // A range that grows by more when the ends are added has a part that the nodes miss.
  constexpr int most_range_ratio = 2;
  // The location need only be resolved well enough for its range to be trusted.
  constexpr double location_error = 1e-6;
  std::vector<Real> factor(node.plain.size(), Real(1));
  if (!has_width() || node.noise > hopeless_noise) {
    return integrates_well(
        node, factor,
        std::min<Real>(loosest_shape_error, allowed_error(node, node.size) * shape_leniency) +
            tuning::noise_margin * node.noise);
  }
  const auto& [lowest, highest, narrowest, widest] = node.spread;
  if (kind_ != Segment::Kind::counts && !(widest <= most_width_ratio * narrowest)) return false;
  if (!integrates_well(node, factor, allowed_error(node, node.size))) return false;
  const auto [least, most] = std::ranges::minmax(node.values.location);
  if (highest - lowest > most_range_ratio * (most - least) + narrowest) return false;
  for (std::size_t i = 0; i < factor.size(); ++i)
    factor[i] = (node.values.location[i] - least) / (most - least + narrowest);
  return integrates_well(node, factor, location_error + tuning::noise_margin * node.noise);
}

template <class Real>
bool PanelTree<Real>::resolves_kernel(const Node& node) const {
  // The test of far labels splits many panels, so the first pair of passes does without.
  constexpr int passes_before_far_labels = 2;
  // Any part of the panel may be all that gives a label.
  if (shape_.is_flat)
    return integrates_well(node, heights(node).row(0), allowed_kernel_error(node));
  const auto& [lowest, highest, narrowest, widest] = node.spread;
  if (has_width() && highest - lowest > tuning::widest_sweep * narrowest * pass_->inner.size())
    return false;
  const auto probes = stretch_.kernel().probes(node.spread);
  const Matrix<Real> kernel = stretch_.kernel().at(probes, node.values);
  pass_->budget.spend(static_cast<double>(kernel.all().size()) * 60 *
                      numeric::operation_cost<Real>());
  const Real error = allowed_kernel_error(node);
  for (std::size_t i = 0; i < probes.size(); ++i)
    if (!integrates_well(node, kernel.row(i), error)) return false;
  // Passes that have not agreed may be ruled by labels far out in the tail of the noise.
  return !has_width() || !pass_->accuracy.is_uniform ||
         pass_->accuracy.refinement < passes_before_far_labels || resolves_far_labels(node);
}

/// Whether the kernel keeps its relative accuracy at the last labels that the panel can produce.
template <class Real>
bool PanelTree<Real>::resolves_far_labels(const Node& node) const {
  using std::round;
  // The last labels are negligible themselves, and stand for nearer ones that are easier.
  constexpr int far_leniency = 1000;
  std::vector<Real> far{node.labels.first, node.labels.second};
  if (kind_ == Segment::Kind::counts) far = {round(std::max<Real>(far[0], 0)), round(far[1])};
  const Matrix<Real> kernel = stretch_.kernel().at(far, node.values);
  for (std::size_t i = 0; i < far.size(); ++i)
    if (!integrates_well(
            node, kernel.row(i),
            far_leniency * allowed_error(node, node.size) * std::ranges::max(kernel.row(i))))
      return false;
  return true;
}

/// Where the location sweeps over many noise widths, errors in it that change from node to node
/// cancel among the labels, and smooth ones merely move the level sets. They keep their full effect
/// on the layer at an extremum, whose share of the mass is 1/√sweep.
template <class Real>
Real PanelTree<Real>::lasting_noise(const Node& node) const {
  using std::abs;
  // Over fewer noise widths, nothing is taken to cancel.
  constexpr int least_cancelling_sweep = 4;
  // The cancelling is a model and no bound, so it is trusted only up to this factor.
  constexpr double most_cancellation = 16.0;
  if (!has_width()) return node.noise;
  const auto& [lowest, highest, narrowest, widest] = node.spread;
  const auto sweep = static_cast<double>((highest - lowest) / widest);
  if (node.values.residue.empty())
    return node.noise /
           std::clamp(std::pow(sweep / least_cancelling_sweep, 0.25), 1.0, most_cancellation);
  // With residues only the labels are rounded, which shows in that layer alone.
  return node.noise + numeric::epsilon<Real>() * std::max(abs(lowest), abs(highest)) / narrowest /
                          std::sqrt(1 + sweep);
}

template <class Real>
std::pair<Real, Real> PanelTree<Real>::mass_and_rounding(const Real& low, const Real& high) const {
  std::pair<Real, Real> sums{0, 0};
  for (const Node& root : roots_) {
    const Real least = root.spread.lowest - root.spread.widest;
    const Real most = root.spread.highest + root.spread.widest;
    const Real share = (std::min(most, high) - std::max(least, low)) / (most - least);
    if (!(share > 0)) continue;
    sums.first += share * root.mass;
    sums.second += share * root.mass * root.noise;
  }
  return sums;
}

template <class Real>
bool PanelTree<Real>::needs_residues(const Node& node) const {
  // Residues cost an evaluation in Triple at each node, and are kept for noise this narrow.
  constexpr int least_sweep = 100;
  // They are kept once rounding would take a fifth of the error that is allowed.
  constexpr double spare_digits = 0.7;
  // The errors of many short stretches add up.
  const Real crowding =
      std::max<Real>(1, stretch_.view().unit / (stretch_.high().at - stretch_.low().at));
  return numeric::is_double<Real> && kind_ == Segment::Kind::density && !shape_.is_flat &&
         node.values.residue.empty() &&
         node.spread.highest - node.spread.lowest > least_sweep * node.spread.widest &&
         crowding * node.size * lasting_noise(node) >
             std::pow(10.0, -pass_->accuracy.aim() - spare_digits);
}

/// Whether the kernel keeps its relative accuracy at these two labels.
template <class Real>
bool PanelTree<Real>::serves_far_labels(const Node& node, const Real& low, const Real& high) const {
  const std::vector<Real> far{low, high};
  const Matrix<Real> kernel = stretch_.kernel().at(far, node.values);
  for (std::size_t i = 0; i < far.size(); ++i)
    if (!integrates_well(node, kernel.row(i),
                         allowed_error(node, node.size) * std::ranges::max(kernel.row(i))))
      return false;
  return true;
}

}  // namespace gegen::expectation
