#include "expectation/label/panel_tree.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "expectation/label/panel_tree_accuracy.hpp"
#include "expectation/label/panel_tree_edges.hpp"
#include "expectation/label/panel_tree_holes.hpp"
#include "expectation/label/panel_tree_kinks.hpp"
#include "expectation/label/panel_tree_nodes.hpp"
#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {

template <class Real>
PanelTree<Real>::PanelTree(Stretch<Real> stretch, Pass<Real>& pass, Loss<Real>& loss)
    : stretch_(std::move(stretch)),
      pass_(&pass),
      loss_(&loss),
      kind_(stretch_.segment().kind),
      shape_(stretch_.segment().channel->shape()) {
  for (const auto& edge : stretch_.segment().edges) edges_.push_back(stretch_.with_segment(*edge));
  for (const auto& panel : stretch_.panels()) plant(panel);
}

/// Whether the label's law is the same over a spread, to well within rounding.
template <class Real>
bool PanelTree<Real>::has_one_law(const Spread<Real>& spread) const {
  // Far labels are this many times more sensitive to the location than near ones.
  constexpr int far_sensitivity = 64;
  return has_width() && !shape_.is_flat && spread.narrowest == spread.widest &&
         far_sensitivity * (spread.highest - spread.lowest) <=
             numeric::epsilon<Real>() * spread.widest;
}

/// The nodes of such a panel act as one that has the sum of their weights, and so do neighbours.
template <class Real>
void PanelTree<Real>::add_level_root(Node node) {
  Matrix<Real> sums(node.weights.rows(), 1);
  for (std::size_t row = 0; row < sums.rows(); ++row) {
    const auto terms = node.weights.row(row);
    sums(row, 0) = std::accumulate(terms.begin(), terms.end(), Real(0));
  }
  if (!roots_.empty() && roots_.back().weights.columns() == 1) {
    Node& last = roots_.back();
    const Spread<Real> both{std::min(last.spread.lowest, node.spread.lowest),
                            std::max(last.spread.highest, node.spread.highest),
                            std::min(last.spread.narrowest, node.spread.narrowest),
                            std::max(last.spread.widest, node.spread.widest)};
    if (has_one_law(both)) {
      for (std::size_t row = 0; row < sums.rows(); ++row) last.weights(row, 0) += sums(row, 0);
      last.panel.high = node.panel.high;
      last.labels = {std::min(last.labels.first, node.labels.first),
                     std::max(last.labels.second, node.labels.second)};
      last.noise += (node.noise - last.noise) * node.mass / (last.mass + node.mass);
      last.mass += node.mass;
      last.size += node.size;
      return;
    }
  }
  const auto& [location, scale, weight, slope, residue] = node.values;
  node.spread.lowest = node.spread.highest = location[0];
  node.values = {{location[0]}, {scale[0]}, {weight[0]}, {slope[0]}};
  node.weights = std::move(sums);
  node.resolved = true;
  roots_.push_back(std::move(node));
}

template <class Real>
void PanelTree<Real>::plant(const numeric::Panel<Real>& panel) {
  Node node = measured_node(panel);
  if (needs_residues(node)) {
    stretch_.keep_residues();
    node = measured_node(panel);
  }
  if (node.size < pass_->accuracy.negligible()) {
    leave_out(std::move(node), false);
  } else if (!has_plain_shape(node)) {
    if (panel.is_tiny()) return leave_out(std::move(node), true);
    for (const auto& half : panel.split()) plant(half);
  } else if (has_width() && node.noise > hopeless_noise) {
    leave_out(std::move(node), true);
  } else {
    loss_->add(node.size, lasting_noise(node));
    if (has_one_law(node.spread) && node.values.residue.empty() && !stretch_.has_varying_scale())
      return add_level_root(std::move(node));
    roots_.push_back(std::move(node));
  }
}

template <class Real>
bool PanelTree<Real>::gives_labels(const Real& low, const Real& high) const {
  return std::ranges::any_of(roots_, [&](const Node& root) {
    return root.labels.first < high && root.labels.second > low;
  });
}

template <class Real>
auto PanelTree<Real>::Labels::part(std::size_t first, std::size_t count) const -> Labels {
  const std::size_t columns = y.empty() ? 0 : sums.size() / y.size();
  return {y.subspan(first, count), sums.subspan(first * columns, count * columns)};
}

template <class Real>
auto PanelTree<Real>::Labels::around(const Real& low, const Real& high) const
    -> std::array<Labels, 3> {
  const auto is_inside = [&](const Real& label) { return label > low && label < high; };
  const auto start = std::ranges::find_if(y, is_inside);
  const auto first = static_cast<std::size_t>(start - y.begin());
  const auto end =
      static_cast<std::size_t>(std::find_if_not(start, y.end(), is_inside) - y.begin());
  return {part(0, first), part(first, end - first), part(end, y.size() - end)};
}

template <class Real>
void PanelTree<Real>::add_to(std::span<const Real> y, Matrix<Real>& sums) {
  for (auto& root : roots_) descend(root, root, {y, sums.all()});
}

template <class Real>
void PanelTree<Real>::add_all(std::span<PanelTree> trees, std::span<const Real> y,
                              Matrix<Real>& sums) {
  if (y.empty()) return;
  std::size_t bytes = 0;
  for (const auto& tree : trees) bytes += tree.grown_bytes_;
  const auto [least, most] = std::ranges::minmax(y);
  for (auto& tree : trees) {
    if (!tree.gives_labels(least, most)) continue;
    const std::size_t before = tree.grown_bytes_;
    tree.add_to(y, sums);
    bytes += tree.grown_bytes_ - before;
    if (bytes <= tuning::most_grown_bytes) continue;
    for (auto& pruned : trees) {
      for (auto& root : pruned.roots_) root.children.clear();
      bytes -= std::exchange(pruned.grown_bytes_, 0);
    }
  }
}

template <class Real>
void PanelTree<Real>::split(Node& node) {
  // Beside its weights, a point has its values and its terms of `plain` and `top`.
  constexpr std::size_t further_rows = 7;
  for (const auto& half : node.panel.split()) {
    const Matrix<Real>& weights = node.children.emplace_back(child_node(node, half)).weights;
    grown_bytes_ +=
        sizeof(Node) + (weights.rows() + further_rows) * weights.columns() * sizeof(Real);
  }
}

template <class Real>
void PanelTree<Real>::descend(Node& root, Node& node, Labels labels) {
  labels = labels.around(node.labels.first, node.labels.second)[1];
  if (labels.y.empty()) return;
  if (!node.resolved) {
    const bool is_end = node.panel.touches_edge() && node.size < pass_->accuracy.negligible();
    node.resolved = !node.is_rough && (node.mass == 0 || is_end || resolves_kernel(node));
    if (!*node.resolved && node.panel.is_tiny()) {
      // Away from a singular end it stands for the neighbours that other labels would have reached.
      if (node.panel.touches_edge()) {
        loss_->add(node.size, 1);
      } else if (!std::exchange(root.is_lost, true)) {
        loss_->add(root.size, 1);
      }
      return;
    }
  }
  if (*node.resolved) {
    if (shape_.is_flat) return add_between_edges(node, labels);
    if (!shape_.has_kink) return multiply(node, labels);
    const auto [before, kinked, after] = labels.around(node.spread.lowest, node.spread.highest);
    multiply(node, before);
    multiply(node, after);
    if (kinked.y.empty() || add_with_kinks(node, kinked)) return;
    labels = kinked;
  }
  if (shape_.has_power_tails) labels = add_far_labels(node, labels);
  if (labels.y.empty()) return;
  if (node.children.empty()) split(node);
  for (auto& child : node.children) descend(root, child, labels);
}

/// Under power tails every panel gives every label. But from afar the kernel is smooth on the scale
/// of the distance, so a panel too long for the nearer labels will do. Returns those.
template <class Real>
auto PanelTree<Real>::add_far_labels(Node& node, const Labels& labels) -> Labels {
  const Real distance = node.spread.highest - node.spread.lowest + node.spread.widest;
  const Real low = node.spread.lowest - distance;
  const Real high = node.spread.highest + distance;
  if (!node.serves_far_labels) node.serves_far_labels = serves_far_labels(node, low, high);
  if (!*node.serves_far_labels) return labels;
  const auto [before, near, after] = labels.around(low, high);
  multiply(node, before);
  multiply(node, after);
  return near;
}

template <class Real>
void PanelTree<Real>::multiply(const Node& node, const Labels& labels, const Matrix<Real>& kernel) {
  pass_->budget.spend(
      300 + static_cast<double>(kernel.all().size()) * numeric::batch_cost<Real>() *
                (stretch_.kernel().entry_cost() + 0.2 * static_cast<double>(node.weights.rows())));
  numeric::add_product(kernel, node.weights, labels.sums);
}

template <class Real>
void PanelTree<Real>::multiply(const Node& node, const Labels& labels) {
  if (!labels.y.empty()) multiply(node, labels, stretch_.kernel().at(labels.y, node.values));
}

template <class Real>
void PanelTree<Real>::describe(std::vector<Feature<Real>>& features,
                               std::vector<Cut<Real>>& kinks) {
  using std::isfinite;
  // The feature that a stretch's end leaves is followed until the kernel is e^−this, 10^−13, of its
  // peak.
  constexpr int end_exponent = 30;
  // A first panel in y may span this many ranges of a panel in g, over which the density is plain.
  constexpr int ranges_per_panel = 2;
  if (shape_.is_flat) return describe_edges(features, kinks);
  const Real nodes = static_cast<double>(pass_->outer.size());
  for (const auto& node : roots_) {
    const auto& [lowest, highest, narrowest, widest] = node.spread;
    features.push_back({lowest, highest, node.labels.first, node.labels.second,
                        std::max<Real>(tuning::label_widths_per_node * nodes * narrowest,
                                       ranges_per_panel * (highest - lowest))});
    for (const auto& end : {stretch_.low(), stretch_.high()}) {
      if (stretch_.is_truncation(end) || (end.at != node.panel.low && end.at != node.panel.high))
        continue;
      const Real value = stretch_.at(end.at).first;
      if (!isfinite(value)) continue;
      const auto [low, high] =
          shape_.has_power_tails
              ? node.labels
              : stretch_.kernel().range({value, value, narrowest, widest}, end_exponent);
      features.push_back(
          {value, value, low, high, tuning::label_widths_per_node * nodes * narrowest});
      if (shape_.has_kink) kinks.push_back({value, End::root});
    }
    // The kernel's kink also meets that of the weights.
    if (shape_.has_kink && node.panel.low == 0 && stretch_.low().at < 0 &&
        stretch_.view().centre != End::smooth)
      kinks.push_back({stretch_.at(0).first, End::edge});
  }
  // Under wide noise with a kink, all that tells of g lies in a range that nodes might step over.
  // Its ends are singular even where g is truncated, as a link that saturates piles mass there.
  if (const auto all = kinked_spread())
    kinks.insert(kinks.end(), {{all->lowest, End::root}, {all->highest, End::root}});
}

template class PanelTree<double>;
template class PanelTree<numeric::Triple>;
template class PanelTree<numeric::Wide>;

}  // namespace gegen::expectation
