#pragma once

#include <algorithm>
#include <cmath>

#include "expectation/label/panel_tree.hpp"

/// The members of PanelTree for a kernel with a kink. Only panel_tree.cpp includes them, so that it
/// can instantiate the whole class.
namespace gegen::expectation {

/// The density has a kink where the location passes y. A panel is cut there for the first
/// few labels; with exponential sides, more are worth one that can do without.
/// Returns false if its halves must take them.
template <class Real>
bool PanelTree<Real>::add_with_kinks(Node& node, const Labels& labels) {
  // A cut costs new nodes for each label, and doing without may cost shorter panels for all.
  constexpr int most_cut_labels = 4;
  const auto& panel = node.panel;
  const bool cuts = !shape_.is_exponential || (node.kinks += labels.y.size()) <= most_cut_labels ||
                    panel.is_tiny() || node.size < pass_->accuracy.negligible();
  if (!cuts && !node.interpolates) node.interpolates = interpolates_kernel(node);
  if (!cuts && !*node.interpolates) return false;
  const bool rising = node.values.location.back() > node.values.location.front();
  const auto [below, above] =
      rising ? std::pair(panel.low, panel.high) : std::pair(panel.high, panel.low);
  const auto& [lowest, highest, narrowest, widest] = node.spread;
  std::vector<Real> kinks;
  for (const Real& y : labels.y)
    kinks.push_back(stretch_.invert(y, below, above,
                                    below + (above - below) * (y - lowest) / (highest - lowest)));
  for (std::size_t i = 0; cuts && i < kinks.size(); ++i)
    add_by_cutting(node, labels.part(i, 1), kinks[i]);
  if (!cuts) add_by_shares(node, labels, kinks);
  return true;
}

/// The panel, cut at some points within it.
template <class Real>
std::vector<numeric::Panel<Real>> PanelTree<Real>::parts_of(const numeric::Panel<Real>& panel,
                                                            std::span<const Real> points) {
  using std::abs;
  // A larger factor gives fewer parts, each closer to the singular end for its length.
  constexpr int growth = 4;
  std::vector<Cut<Real>> cuts;
  for (const Real& point : points) {
    cuts.push_back({point});
    // A part that stops just short of a singular end is nearly singular, so parts grow from there.
    for (const auto& [end, kind] : {std::pair(panel.low, panel.left), {panel.high, panel.right}})
      for (Real step = growth * (point - end);
           kind != End::smooth && abs(step) < panel.high - panel.low; step *= growth)
        cuts.push_back({end + step});
  }
  return numeric::panels_between<Real>({panel.low, panel.left}, {panel.high, panel.right}, cuts);
}

template <class Real>
void PanelTree<Real>::add_by_cutting(const Node& node, const Labels& label, const Real& kink) {
  if (!(kink > node.panel.low && kink < node.panel.high)) return multiply(node, label);
  for (const auto& part : parts_of(node.panel, {&kink, 1})) multiply(bare_node(part), label);
}

/// Whether both halves of the kernel, continued past the kink, are polynomials to the nodes. They
/// grow there, and their rounding with them.
template <class Real>
bool PanelTree<Real>::interpolates_kernel(const Node& node) const {
  // In noise widths. The continued kernel grows by e^this, which costs about one digit.
  constexpr double widest_continuation = 2.5;
  const auto& [lowest, highest, narrowest, widest] = node.spread;
  const auto sweep = static_cast<double>((highest - lowest) / narrowest);
  if (node.panel.touches_edge() || sweep > widest_continuation) return false;
  const Matrix<Real> kernel =
      stretch_.kernel().at(stretch_.kernel().probes(node.spread), node.values);
  const Real error = allowed_kernel_error(node) * std::exp(-sweep);
  return integrates_well(node, kernel.row(0), error, true) &&
         integrates_well(node, kernel.row(1), error, true);
}

/// Each side of the kink is a partial integral of a smooth function. So a node gives part of its
/// weight to the continuation e^|u| of the other side's kernel, in place of its own e^−|u|.
template <class Real>
void PanelTree<Real>::add_by_shares(const Node& node, const Labels& labels,
                                    std::span<const Real> kinks) {
  const auto& [location, scale, weight, slope, residue] = node.values;
  const std::size_t n = location.size();
  pass_->budget.spend(static_cast<double>(kinks.size() * n * (n + 40)) / 2 *
                      numeric::batch_cost<Real>());
  std::vector<Real> x;
  for (const Real& kink : kinks)
    x.push_back(2 * (kink - node.panel.low) / (node.panel.high - node.panel.low) - 1);
  const Matrix<Real> below = pass_->expansion().shares_below(x);
  Matrix<Real> kernel = stretch_.kernel().at(labels.y, node.values);
  const bool rising = location.back() > location.front();
  for (std::size_t k = 0; k < n; ++k) {
    const Real peak_squared = 0.25 / (scale[k] * scale[k]);
    for (std::size_t i = 0; i < x.size(); ++i) {
      const Real across = (location[k] < labels.y[i]) == rising ? 1 - below(k, i) : below(k, i);
      kernel(i, k) += across * (peak_squared / kernel(i, k) - kernel(i, k));
    }
  }
  multiply(node, labels, kernel);
}

template <class Real>
std::optional<Spread<Real>> PanelTree<Real>::kinked_spread() const {
  if (!shape_.has_kink || roots_.empty()) return std::nullopt;
  Spread<Real> all = roots_.front().spread;
  for (const auto& node : roots_) {
    all.lowest = std::min(all.lowest, node.spread.lowest);
    all.highest = std::max(all.highest, node.spread.highest);
  }
  return all;
}

}  // namespace gegen::expectation
