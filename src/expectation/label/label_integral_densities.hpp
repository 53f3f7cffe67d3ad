#pragma once

#include <algorithm>
#include <functional>
#include <tuple>

#include "expectation/label/label_cuts.hpp"
#include "expectation/label/label_integral.hpp"

/// The members of LabelIntegral that integrate over labels with noise. Only label_integral.cpp
/// includes them, so that it can instantiate the whole class.
namespace gegen::expectation {

template <class Real>
auto LabelIntegral<Real>::weigh_densities(const numeric::Nodes<Real>& nodes) -> Sample {
  std::vector<Real> sizes;
  return weigh_sources(
      {nodes.x, nodes.weight}, {}, [](const Branch<Real>&) { return false; }, sizes);
}

// Far from all locations the integrand is a power of u = 1/distance times a series in u. One panel
// in u then does for the dozens that grow by a factor in y.
template <class Real>
void LabelIntegral<Real>::add_power_tails(std::vector<numeric::Panel<Real>>& panels,
                                          Tally<Real>& tally) {
  const auto has_power_tails = [](const PanelTree<Real>& tree) {
    return tree.stretch().segment().channel->shape().has_power_tails;
  };
  if (!pass_.problem.is_squares() || pass_.keep_atoms || !branches_.empty() || panels.empty() ||
      std::ranges::none_of(densities_, has_power_tails))
    return;
  std::vector<Real> ends;
  for (auto& tree : densities_) {
    std::vector<Feature<Real>> features;
    std::vector<Cut<Real>> kinks;
    tree.describe(features, kinks);
    const bool is_long = has_power_tails(tree);
    for (const auto& one : features)
      ends.insert(ends.end(), {is_long ? one.core_low - one.resolution : one.low,
                               is_long ? one.core_high + one.resolution : one.high});
  }
  auto [lowest, highest] = std::ranges::minmax(ends);
  if (pass_.problem.mirrored) lowest = -(highest = std::max<Real>(highest, -lowest));
  const Real centre = (lowest + highest) / 2;
  for (const int side : {-1, 1}) {
    const auto distance = [&](const numeric::Panel<Real>& panel) -> Real {
      return side > 0 ? panel.low - centre : centre - panel.high;
    };
    std::optional<Real> nearest;
    std::erase_if(panels, [&](const numeric::Panel<Real>& panel) {
      if (!(distance(panel) > highest - lowest)) return false;
      nearest = std::min(nearest.value_or(distance(panel)), distance(panel));
      return true;
    });
    if (!nearest) continue;
    const auto sample = [&](numeric::Nodes<Real> nodes) {
      for (std::size_t i = 0; i < nodes.x.size(); ++i) {
        nodes.weight[i] *= *nearest / (nodes.x[i] * nodes.x[i]);
        nodes.x[i] = centre + side * *nearest / nodes.x[i];
      }
      return weigh_densities(nodes);
    };
    integrate_panels<Real>({{0, 1, End::root}}, sample, pass_, loss_, tally);
  }
}

template <class Real>
void LabelIntegral<Real>::add_densities(Tally<Real>& tally) {
  std::vector<Cut<Real>> cuts = inner_landmarks();
  for (const auto& branch : branches_)
    cuts.insert(cuts.end(),
                {{branch.labels().first, End::root}, {branch.labels().second, End::root}});
  const auto sample = std::bind_front(&LabelIntegral::weigh_densities, this);
  const auto from = pass_.problem.mirrored ? std::optional<Real>(0) : std::nullopt;
  auto panels = label_panels(densities_, std::move(cuts), from);
  // Beyond all locations, exponential sides leave ξ constant, and the density falls like
  // e^(−y/scale).
  if (const auto tails = exponential_tails();
      tails && pass_.problem.plan.take(Route::exponential_tails)) {
    const auto& [lowest, highest, scale, widest] = *tails;
    Real low = from.value_or(lowest);
    Real high = from ? std::max<Real>(highest, -lowest) : highest;
    std::erase_if(panels, [&](const numeric::Panel<Real>& panel) {
      const Real middle = (panel.low + panel.high) / 2;
      return middle < low || middle > high;
    });
    // Cuts within a few roundings are merged, and narrow noise has much mass in such a sliver.
    if (!panels.empty()) std::tie(low, high) = std::pair(panels.front().low, panels.back().high);
    tally += weigh_densities({{low, high}, {from ? Real(0) : scale, scale}}).payload;
  }
  add_power_tails(panels, tally);
  std::erase_if(panels, [&](const numeric::Panel<Real>& panel) {
    return std::ranges::none_of(densities_, [&](const PanelTree<Real>& tree) {
      return tree.gives_labels(panel.low, panel.high) ||
             (pass_.problem.mirrored && tree.gives_labels(-panel.high, -panel.low));
    });
  });
  integrate_panels(std::move(panels), sample, pass_, loss_, tally);
}

template <class Real>
std::optional<Spread<Real>> LabelIntegral<Real>::exponential_tails() const {
  std::optional<Spread<Real>> all;
  if (!branches_.empty() || pass_.keep_atoms || !weights_.empty()) return all;
  for (const auto& tree : densities_) {
    const Stretch<Real>& stretch = tree.stretch();
    if (!stretch.segment().channel->shape().is_exponential || stretch.has_varying_scale())
      return std::nullopt;
    const auto spread = tree.kinked_spread();
    if (!spread) continue;
    if (!all) all = spread;
    if (spread->narrowest != all->narrowest) return std::nullopt;
    all->lowest = std::min(all->lowest, spread->lowest);
    all->highest = std::max(all->highest, spread->highest);
  }
  return all;
}

}  // namespace gegen::expectation
