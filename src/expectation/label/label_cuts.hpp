#pragma once

#include <algorithm>
#include <vector>

#include "expectation/label/panel_tree.hpp"
#include "expectation/problem/tuning.hpp"

/// Where the panels of an integral over the label must meet.
namespace gegen::expectation {

/// Bisects until no feature within reach needs a shorter panel.
template <class Real>
void resolve_features(const Real& low, const Real& high, const std::vector<Feature<Real>>& features,
                      std::vector<Cut<Real>>& cuts, Budget& budget) {
  // Away from a core, a panel may be this many times as long as its distance from it.
  constexpr int length_per_distance = 2;
  budget.spend(static_cast<double>(features.size()) * 10 * numeric::operation_cost<Real>());
  std::vector<Feature<Real>> unresolved;
  for (const auto& feature : features) {
    const Real distance = std::max(feature.core_low - high, low - feature.core_high);
    if (feature.low < high && feature.high > low &&
        high - low > std::max<Real>(feature.resolution, length_per_distance * distance))
      unresolved.push_back(feature);
  }
  if (unresolved.empty() || numeric::Panel<Real>{low, high}.is_tiny()) return;
  // Thirds, where two would not be enough and four more than enough.
  const Real finest = std::ranges::min(unresolved, {}, &Feature<Real>::resolution).resolution;
  const Real middle =
      low + (high - low) / (high - low > 2 * finest && high - low < 3 * finest ? 3 : 2);
  cuts.push_back({middle});
  resolve_features(low, middle, unresolved, cuts, budget);
  resolve_features(middle, high, unresolved, cuts, budget);
}

/// In a gap Δ between locations, ξ switches from one side's value to the other's within σ²/Δ. That
/// hides from a rule's estimate, unless the panels are short enough to leave nothing else.
template <class Real>
void add_gap_features(std::vector<Feature<Real>>& features) {
  // Panels in a gap are this many times shorter than on either side.
  constexpr int gap_refinement = 4;
  // In those panels. A longer gap would take many, and has next to no mass where ξ switches.
  constexpr int longest_gap = 30;
  std::ranges::sort(features, {}, &Feature<Real>::core_low);
  Feature<Real> left = features.front();
  for (const auto& right : std::vector(features)) {
    const Real low = std::max(left.core_high, right.low);
    const Real high = std::min(left.high, right.core_low);
    const Real resolution = std::min(left.resolution, right.resolution) / gap_refinement;
    if (high - low > resolution && high - low < longest_gap * resolution)
      features.push_back({low, high, low, high, resolution});
    if (right.core_high >= left.core_high) left = right;
  }
}

template <class Real>
bool is_near(const Real& a, const Real& b) {
  using std::abs;
  return abs(a - b) <= tuning::same_point_roundings * numeric::epsilon<Real>() * abs(a);
}

template <class Real>
std::vector<Real> sorted_and_distinct(std::vector<Real> labels) {
  std::ranges::sort(labels);
  labels.erase(std::unique(labels.begin(), labels.end(), is_near<Real>), labels.end());
  return labels;
}

/// Two branches that end at nearly the same label leave a layer of that width in ξ, which fades
/// only like a power of the distance. These labels step away from each such pair by a factor.
template <class Real>
std::vector<Real> steps_from_close_ends(const std::vector<Real>& ends, const Real& least,
                                        const Real& most) {
  using std::pow;
  // Past this ratio of the room to the gap, the factor grows so that most_steps are enough.
  constexpr double widest_ratio = 1e100;
  // A larger factor gives fewer panels, each with the layer closer to its end.
  constexpr int usual_growth = 16;
  // Bounds the panels that one pair adds on each side.
  constexpr double most_steps = 100;
  std::vector<Real> steps;
  for (std::size_t i = 0; i + 1 < ends.size(); ++i) {
    const Real gap = ends[i + 1] - ends[i];
    const Real below = ends[i] - (i > 0 ? ends[i - 1] : least);
    const Real above = (i + 2 < ends.size() ? ends[i + 2] : most) - ends[i + 1];
    // In Wide, a gap can be smaller than the room around it by millions of digits.
    const Real room = std::max(below, above);
    const Real growth = room > widest_ratio * gap
                            ? pow(room, Real(1 / most_steps)) / pow(gap, Real(1 / most_steps))
                            : Real(usual_growth);
    for (Real step = growth * gap; growth * step < room; step *= growth) {
      if (growth * step < below) steps.push_back(ends[i] - step);
      if (growth * step < above) steps.push_back(ends[i + 1] + step);
    }
  }
  return steps;
}

/// The first panels of an integral over the labels of some densities, from `from` on if that is
/// given. They also meet at `cuts`, and at more_cuts(the first label, the last).
template <class Real, class MoreCuts>
std::vector<numeric::Panel<Real>> density_panels(std::vector<PanelTree<Real>>& trees,
                                                 std::vector<Cut<Real>> cuts,
                                                 const std::optional<Real>& from, Pass<Real>& pass,
                                                 const MoreCuts& more_cuts) {
  using std::abs;
  std::vector<Feature<Real>> features;
  for (auto& tree : trees) tree.describe(features, cuts);
  if (features.empty()) return {};
  if (pass.problem.mirrored) {
    for (const auto& one : std::vector(features))
      features.push_back({-one.core_high, -one.core_low, -one.high, -one.low, one.resolution});
    for (auto& cut : cuts) cut.at = abs(cut.at);
  }
  add_gap_features(features);
  const Real low = from.value_or(std::ranges::min(features, {}, &Feature<Real>::low).low);
  const Real high = std::ranges::max(features, {}, &Feature<Real>::high).high;
  if (!(low < high)) return {};
  resolve_features(low, high, features, cuts, pass.budget);
  // The edges of a flat law are like branches, and may also end close together.
  if (std::ranges::any_of(trees, [](const auto& tree) {
        return tree.stretch().segment().channel->shape().is_flat;
      })) {
    std::vector<Real> ends;
    for (const auto& cut : cuts)
      if (cut.kind == End::root) ends.push_back(cut.at);
    for (const Real& step : steps_from_close_ends(sorted_and_distinct(ends), low, high))
      cuts.push_back({step});
  }
  for (const auto& cut : more_cuts(low, high)) cuts.push_back(cut);
  Cut<Real> first{low};
  Cut<Real> last{high};
  for (const auto& cut : cuts)
    for (Cut<Real>* end : {&first, &last})
      if (cut.at == end->at) end->kind = std::max(end->kind, cut.kind);
  return numeric::panels_between<Real>(first, last, std::move(cuts));
}

/// ξ is singular at a label where a branch begins or ends, and where a noisy density has a kink.
template <class Real>
struct Landmarks {
  std::vector<Real> ends = {};
  std::vector<Real> inner_ends = {};  ///< Those of branches, within the range of g.
  std::vector<Feature<Real>> features = {};
  std::vector<Cut<Real>> given = {};  ///< Those of the functional's weights.

  void add_ends(Stretch<Real>& stretch, const std::pair<Real, Real>& labels) {
    ends.insert(ends.end(), {labels.first, labels.second});
    for (const Real& g : {stretch.low().at, stretch.high().at})
      if (!stretch.view().ends_at(g)) inner_ends.push_back(stretch.at(g).first);
  }
  void sort() {
    ends = sorted_and_distinct(ends);
    inner_ends = sorted_and_distinct(inner_ends);
  }

  /// They must be sorted. Some of the cuts may lie outside the range.
  [[nodiscard]] std::vector<Cut<Real>> cuts_for(const std::pair<Real, Real>& range,
                                                Budget& budget) const {
    const auto& [least, most] = range;
    std::vector<Cut<Real>> labels = given;
    for (const Real& end : ends)
      if (!is_near(end, least) && !is_near(end, most)) labels.push_back({end, End::root});
    for (const Real& step : steps_from_close_ends(inner_ends, least, most))
      labels.push_back({step});
    resolve_features(least, most, features, labels, budget);
    return labels;
  }
};

}  // namespace gegen::expectation
