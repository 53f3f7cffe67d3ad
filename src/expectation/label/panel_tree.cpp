#include "expectation/label/panel_tree.hpp"

#include <algorithm>
#include <numeric>

#include "expectation/label/panel_tree_edges.hpp"
#include "expectation/label/panel_tree_holes.hpp"
#include "expectation/label/panel_tree_kinks.hpp"
#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {
namespace {

using Kind = Segment::Kind;
using numeric::epsilon;
using std::abs;
using std::isfinite;
using std::sqrt;

bool has_width(Kind kind) { return kind != Kind::atom && kind != Kind::binary; }

/// Past this relative error in the kernel, a panel is left out and counted as lost.
constexpr double hopeless_noise = 2e-3;
/// Past this one, even a tiny panel sweeps over too many noise widths.
constexpr double hopeless_with_residues = 2e-2;

template <class Real>
Real total(const std::vector<Real>& terms) {
  return std::accumulate(terms.begin(), terms.end(), Real(0));
}

}  // namespace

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
  node.labels = stretch_.kernel().range(node.spread, exponent + spare_exponent);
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
  constexpr int deepest_always_measured = 5;
  const Real width = panel.high - panel.low;
  if (has_width(kind_) && !shape_.is_flat && !shape_.has_power_tails &&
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
  Node node = bare_node(panel);
  const auto& [location, scale, weight, slope, residue] = node.values;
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
  const Real centre = panel.low + width * tuning::off_centre;
  const auto [location_error, scale_error, weight_error] = stretch_.rounding_errors(centre);
  const auto [here, spread_here] = stretch_.at(centre);
  const Real largest_weight = std::ranges::max(weight);
  const Real x = std::min<Real>(abs(centre) / stretch_.view().unit, tuning::farthest_units);
  node.noise = stretch_.kernel().sensitivity(std::clamp(here, locations.min, locations.max),
                                             spread_here, location_error, scale_error);
  if (!residue.empty() && node.noise < hopeless_with_residues)
    node.noise = stretch_.with_residues(node.noise) + scale_error / spread_here;
  node.noise +=
      epsilon<Real>() * (tuning::weight_roundings + (pass_->problem.degrees.back() + x * x) / 2);
  if (stretch_.view().rounding) node.noise += stretch_.view().rounding(panel.low, panel.high);
  if (weight_error > 0) node.noise += weight_error / (largest_weight + weight_error);
  if (!(node.noise < 1)) node.noise = 1;
  // A weight that has been rounded to zero still has its mass.
  if (largest_weight == 0 && weight_error > 0) loss_->add(weight_error, 1);
  return node;
}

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
  const Real peak = has_width(kind_) ? typical_peak / node.spread.narrowest : Real(1);
  return peak * allowed_error(
                    node, node.panel.touches_edge() || share > 1 ? node.size : node.size / share);
}

template <class Real>
bool PanelTree<Real>::integrates_well(const Node& node, std::span<const Real> factor,
                                      const Real& error, bool in_part) const {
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
  if (!has_width(kind_) || node.noise > hopeless_noise) {
    return integrates_well(
        node, factor,
        std::min<Real>(loosest_shape_error, allowed_error(node, node.size) * shape_leniency) +
            tuning::noise_margin * node.noise);
  }
  const auto& [lowest, highest, narrowest, widest] = node.spread;
  if (kind_ != Kind::counts && !(widest <= most_width_ratio * narrowest)) return false;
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
  if (has_width(kind_) && highest - lowest > tuning::widest_sweep * narrowest * pass_->inner.size())
    return false;
  const auto probes = stretch_.kernel().probes(node.spread);
  const Matrix<Real> kernel = stretch_.kernel().at(probes, node.values);
  pass_->budget.spend(static_cast<double>(kernel.all().size()) * 60 *
                      numeric::operation_cost<Real>());
  const Real error = allowed_kernel_error(node);
  for (std::size_t i = 0; i < probes.size(); ++i)
    if (!integrates_well(node, kernel.row(i), error)) return false;
  // Passes that have not agreed may be ruled by labels far out in the tail of the noise.
  return !has_width(kind_) || !pass_->accuracy.is_uniform ||
         pass_->accuracy.refinement < passes_before_far_labels || resolves_far_labels(node);
}

/// Whether the kernel keeps its relative accuracy at the last labels that the panel can produce.
template <class Real>
bool PanelTree<Real>::resolves_far_labels(const Node& node) const {
  using std::round;
  // The last labels are negligible themselves, and stand for nearer ones that are easier.
  constexpr int far_leniency = 1000;
  std::vector<Real> far{node.labels.first, node.labels.second};
  if (kind_ == Kind::counts) far = {round(std::max<Real>(far[0], 0)), round(far[1])};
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
  // Over fewer noise widths, nothing is taken to cancel.
  constexpr int least_cancelling_sweep = 4;
  // The cancelling is a model and no bound, so it is trusted only up to this factor.
  constexpr double most_cancellation = 16.0;
  if (!has_width(kind_)) return node.noise;
  const auto& [lowest, highest, narrowest, widest] = node.spread;
  const auto sweep = static_cast<double>((highest - lowest) / widest);
  if (node.values.residue.empty())
    return node.noise /
           std::clamp(std::pow(sweep / least_cancelling_sweep, 0.25), 1.0, most_cancellation);
  // With residues only the labels are rounded, which shows in that layer alone.
  return node.noise +
         epsilon<Real>() * std::max(abs(lowest), abs(highest)) / narrowest / std::sqrt(1 + sweep);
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
  return numeric::is_double<Real> && kind_ == Kind::density && !shape_.is_flat &&
         node.values.residue.empty() &&
         node.spread.highest - node.spread.lowest > least_sweep * node.spread.widest &&
         crowding * node.size * lasting_noise(node) >
             std::pow(10.0, -pass_->accuracy.aim() - spare_digits);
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
  } else if (has_width(kind_) && node.noise > hopeless_noise) {
    leave_out(std::move(node), true);
  } else {
    loss_->add(node.size, lasting_noise(node));
    roots_.push_back(std::move(node));
  }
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
  if (node.children.empty())
    for (const auto& half : node.panel.split()) node.children.push_back(child_node(node, half));
  for (auto& child : node.children) descend(root, child, labels);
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
  if (const auto all = kinked_spread()) kinks.insert(kinks.end(), {{all->lowest}, {all->highest}});
}

template class PanelTree<double>;
template class PanelTree<numeric::Triple>;
template class PanelTree<numeric::Wide>;

}  // namespace gegen::expectation
