#include "theory/single_index/panel_tree.hpp"

#include <algorithm>
#include <numeric>

namespace gegen::theory {
namespace {

using Kind = Segment::Kind;
using numeric::epsilon;
using std::abs;
using std::isfinite;
using std::sqrt;

bool has_width(Kind kind) { return kind != Kind::atom && kind != Kind::binary; }

/// The noise widths by which the location may move over a panel, for each node. No peak of the
/// kernel can then hide between the nodes.
constexpr double widest_sweep = 0.75;

/// Past this relative error in the kernel, a panel is left out and counted as lost.
constexpr double hopeless_noise = 2e-3;

template <class Real>
Real total(const std::vector<Real>& terms) {
  return std::accumulate(terms.begin(), terms.end(), Real(0));
}

}  // namespace

template <class Real>
PanelTree<Real>::PanelTree(Stretch<Real> stretch, Pass<Real>& pass, Loss<Real>& loss)
    : stretch_(std::move(stretch)), pass_(&pass), loss_(&loss), kind_(stretch_.segment().kind) {
  for (const auto& panel : stretch_.panels()) plant(panel);
}

template <class Real>
auto PanelTree<Real>::bare_node(const numeric::Panel<Real>& panel) -> Node {
  auto [g, factor] = pass_->inner.place(panel);
  Node node{.panel = panel, .values = stretch_.values(g)};
  for (std::size_t i = 0; i < g.size(); ++i) factor[i] *= node.values.weight[i];
  node.weights = stretch_.view().weights(g, factor);
  return node;
}

template <class Real>
Spread<Real> PanelTree<Real>::spread_of(const numeric::Panel<Real>& panel,
                                        const Values<Real>& values) {
  auto [lowest, highest] = std::ranges::minmax(values.location);
  auto [narrowest, widest] = std::ranges::minmax(values.scale);
  // Between the nodes a location that is not known to be monotone may go a little further.
  const Real margin = kind_ == Kind::laplace ? Real(0) : (highest - lowest) / 32;
  for (const Real& end : {panel.low, panel.high}) {
    if (const Real value = stretch_.at(end).first; isfinite(value)) {
      lowest = std::min(lowest, value);
      highest = std::max(highest, value);
    }
  }
  if (kind_ == Kind::poisson) {
    narrowest = sqrt(std::max<Real>(lowest - margin, 0) + 1);
    widest = sqrt(highest + margin + 1);
  }
  return {lowest - margin, highest + margin, narrowest, widest};
}

/// The labels that a panel of this size can produce.
template <class Real>
void PanelTree<Real>::set_labels(Node& node) const {
  using std::log;
  const Real density =
      node.size * std::max<Real>(1, stretch_.view().unit / (node.panel.high - node.panel.low));
  const auto exponent = static_cast<double>(log(density / pass_->accuracy.negligible() + 1));
  node.labels = label_range(kind_, node.spread, exponent + 2);
}

/// A part of a panel whose shape is known. While it is far too long for the kernel, it only has to
/// tell which labels it can produce, and a few values do for that.
template <class Real>
auto PanelTree<Real>::child_node(const Node& parent, const numeric::Panel<Real>& panel) -> Node {
  const Real width = panel.high - panel.low;
  if (has_width(kind_) && panel.depth > 5 && !panel.touches_edge()) {
    const std::vector<Real> g{panel.low + width / 4, panel.low + width / 2, panel.high - width / 4};
    Node node{.panel = panel, .spread = spread_of(panel, stretch_.values(g)), .size = parent.size};
    if (node.spread.highest - node.spread.lowest >
        widest_sweep * node.spread.widest * pass_->inner.size()) {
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
  Node node = bare_node(panel);
  const auto& [location, scale, weight, slope] = node.values;
  const auto& mass = stretch_.view().radii.mass;
  const std::size_t count = pass_->problem.degrees.size();
  auto [plain, squared] = stretch_.masses(node.weights);
  node.mass = total(plain);
  node.size = node.mass + total(squared);
  node.plain = std::move(plain);
  node.top.resize(location.size());
  // A density that is singular at g = 0 is most so at the lowest degree.
  const bool also_lowest = stretch_.view().centre != End::smooth && count > 2;
  for (std::size_t radius = 0; radius < mass.size(); ++radius)
    for (std::size_t i = 0; i < location.size(); ++i)
      node.top[i] += mass[radius] * (node.weights(radius * count + count - 1, i) +
                                     (also_lowest ? node.weights(radius * count + 1, i) : Real(0)));
  node.spread = spread_of(panel, node.values);
  set_labels(node);

  const Real width = panel.high - panel.low;
  const auto locations = std::ranges::minmax(location);
  const Real centre = panel.low + width * 0.4871;
  const auto [location_error, scale_error, weight_error] = stretch_.rounding_errors(centre);
  const auto [here, spread_here] = stretch_.at(centre);
  const Real largest_weight = std::ranges::max(weight);
  const Real x = std::min<Real>(abs(centre) / stretch_.view().unit, 30);
  node.noise = epsilon<Real>() * (3 + (pass_->problem.degrees.back() + x * x) / 2) +
               label_sensitivity<Real>(kind_, std::clamp(here, locations.min, locations.max),
                                       spread_here, location_error, scale_error);
  if (weight_error > 0) node.noise += weight_error / (largest_weight + weight_error);
  if (!(node.noise < 1)) node.noise = 1;
  // A weight that has been rounded to zero still has its mass.
  if (largest_weight == 0 && weight_error > 0) loss_->add(weight_error, 1);
  return node;
}

/// The relative error δ allowed on a part of this size. It moves ‖ξ‖² by size × (2 ξ δ + δ²).
template <class Real>
Real PanelTree<Real>::allowed_error(const Node& node, const Real& size) const {
  const Accuracy& accuracy = pass_->accuracy;
  const Real wanted =
      std::min<Real>(accuracy.absolute() / size, sqrt(100 * accuracy.negligible() / size));
  return std::max<Real>(std::min<Real>(wanted, 1e-3), 8 * node.noise);
}

template <class Real>
bool PanelTree<Real>::integrates_well(const Node& node, std::span<const Real> factor,
                                      const Real& error) const {
  std::vector<Real> terms(factor.size());
  const auto is_within = [&](const std::vector<Real>& weights, const Real& scale) {
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = weights[i] * factor[i];
    return pass_->inner.error(terms) <= error * scale;
  };
  return is_within(node.plain, node.mass) && is_within(node.top, sqrt(node.mass * node.size));
}

/// Whether the nodes show the weights, and the range of the location and the scale, reliably.
template <class Real>
bool PanelTree<Real>::has_plain_shape(const Node& node) const {
  std::vector<Real> factor(node.plain.size(), Real(1));
  if (!has_width(kind_) || node.noise > hopeless_noise) {
    return integrates_well(
        node, factor, std::min<Real>(1e-4, allowed_error(node, node.size) * 1e4) + 8 * node.noise);
  }
  const auto& [lowest, highest, narrowest, widest] = node.spread;
  if (kind_ != Kind::poisson && !(widest <= 4 * narrowest)) return false;
  if (!integrates_well(node, factor, allowed_error(node, node.size))) return false;
  const auto [least, most] = std::ranges::minmax(node.values.location);
  if (highest - lowest > 2 * (most - least) + narrowest) return false;
  for (std::size_t i = 0; i < factor.size(); ++i)
    factor[i] = (node.values.location[i] - least) / (most - least + narrowest);
  return integrates_well(node, factor, 1e-6 + 8 * node.noise);
}

template <class Real>
bool PanelTree<Real>::resolves_kernel(const Node& node) const {
  const auto& [lowest, highest, narrowest, widest] = node.spread;
  if (has_width(kind_) && highest - lowest > widest_sweep * narrowest * pass_->inner.size())
    return false;
  // Many narrow panels must each be accurate, unless they shrink towards a singular end.
  const Real share = (node.panel.high - node.panel.low) / stretch_.view().unit;
  const Real error =
      allowed_error(node, node.panel.touches_edge() || share > 1 ? node.size : node.size / share);
  const auto probes = probe_labels(kind_, node.spread);
  const Matrix<Real> kernel = label_kernel<Real>(kind_, probes, node.values);
  pass_->budget.spend(static_cast<double>(kernel.all().size()) * 60 *
                      numeric::operation_cost<Real>());
  const Real peak = has_width(kind_) ? 0.4 / narrowest : Real(1);
  for (std::size_t i = 0; i < probes.size(); ++i)
    if (!integrates_well(node, kernel.row(i), error * peak)) return false;
  return true;
}

template <class Real>
void PanelTree<Real>::plant(const numeric::Panel<Real>& panel) {
  Node node = measured_node(panel);
  if (node.size < pass_->accuracy.negligible()) {
    loss_->dropped += node.size;
  } else if (!has_plain_shape(node)) {
    if (panel.is_tiny()) return loss_->add(node.size, 1);
    for (const auto& half : panel.split()) plant(half);
  } else if (has_width(kind_) && node.noise > hopeless_noise) {
    loss_->add(node.size, 1);
  } else {
    loss_->add(node.size, node.noise);
    roots_.push_back(std::move(node));
  }
}

template <class Real>
void PanelTree<Real>::add_to(std::span<const Real> y, Matrix<Real>& sums) {
  for (auto& root : roots_) descend(root, root, y, sums.all());
}

template <class Real>
void PanelTree<Real>::descend(Node& root, Node& node, std::span<const Real> y,
                              std::span<Real> sums) {
  const auto is_possible = [&](const Real& label) {
    return label >= node.labels.first && label <= node.labels.second;
  };
  const auto first = std::ranges::find_if(y, is_possible);
  const auto count =
      static_cast<std::size_t>(std::find_if_not(first, y.end(), is_possible) - first);
  if (count == 0) return;
  const auto skipped = static_cast<std::size_t>(first - y.begin());
  y = y.subspan(skipped, count);
  sums = sums.subspan(skipped * root.weights.rows(), count * root.weights.rows());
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
    if (!*node.resolved)
      for (const auto& half : node.panel.split()) node.children.push_back(child_node(node, half));
  }
  if (*node.resolved) return multiply(node, y, sums);
  for (auto& child : node.children) descend(root, child, y, sums);
}

template <class Real>
void PanelTree<Real>::multiply(const Node& node, std::span<const Real> y, std::span<Real> sums) {
  const std::size_t columns = node.weights.rows();
  const auto add = [&](const Node& part, std::size_t first, std::size_t count) {
    const double entries = static_cast<double>(count * part.weights.columns());
    pass_->budget.spend(300 + entries * numeric::batch_cost<Real>() *
                                  (12 + 0.2 * static_cast<double>(columns)));
    numeric::add_product(label_kernel(kind_, y.subspan(first, count), part.values), part.weights,
                         sums.subspan(first * columns, count * columns));
  };
  if (kind_ != Kind::laplace) return add(node, 0, y.size());
  // The Laplace density has a kink where the location passes y, so the panel is cut there.
  const auto& panel = node.panel;
  const bool rising = node.values.location.back() > node.values.location.front();
  for (std::size_t i = 0; i < y.size(); ++i) {
    Real kink = panel.low;
    if (y[i] > node.spread.lowest && y[i] < node.spread.highest)
      kink = stretch_.invert(y[i], rising ? panel.low : panel.high, rising ? panel.high : panel.low,
                             (panel.low + panel.high) / 2);
    if (!(kink > panel.low && kink < panel.high)) {
      add(node, i, 1);
      continue;
    }
    // A part that stops just short of a singular end is nearly singular, so parts grow from there.
    std::vector<Cut<Real>> cuts{{kink}};
    for (const auto& [end, kind] : {std::pair(panel.low, panel.left), {panel.high, panel.right}})
      for (Real step = 4 * (kink - end); kind != End::smooth && abs(step) < panel.high - panel.low;
           step *= 4)
        cuts.push_back({end + step});
    for (const auto& part :
         numeric::panels_between<Real>({panel.low, panel.left}, {panel.high, panel.right}, cuts))
      add(bare_node(part), i, 1);
  }
}

template <class Real>
void PanelTree<Real>::describe(std::vector<Feature<Real>>& features,
                               std::vector<Cut<Real>>& kinks) {
  const Real nodes = static_cast<double>(pass_->outer.size());
  for (const auto& node : roots_) {
    const auto& [lowest, highest, narrowest, widest] = node.spread;
    features.push_back({lowest, highest, node.labels.first, node.labels.second,
                        std::max<Real>(0.4 * nodes * narrowest, 2 * (highest - lowest))});
    for (const auto& end : {stretch_.low(), stretch_.high()}) {
      const bool is_truncation = abs(end.at) == stretch_.view().reach && end.kind == End::smooth;
      if (is_truncation || (end.at != node.panel.low && end.at != node.panel.high)) continue;
      const Real value = stretch_.at(end.at).first;
      if (!isfinite(value)) continue;
      const auto [low, high] = label_range<Real>(kind_, {value, value, narrowest, widest}, 30);
      features.push_back({value, value, low, high, 0.4 * nodes * narrowest});
      if (kind_ == Kind::laplace) kinks.push_back({value, End::root});
    }
  }
}

template class PanelTree<double>;
template class PanelTree<numeric::Triple>;
template class PanelTree<numeric::Wide>;

}  // namespace gegen::theory
