#pragma once

#include <algorithm>
#include <cmath>

#include "expectation/label/panel_tree.hpp"
#include "expectation/problem/tuning.hpp"

/// The members of PanelTree for a flat law, whose kernel is 1/(2 scale) between two edges that are
/// monotone in g. Only panel_tree.cpp includes them, so that it can instantiate the whole class.
namespace gegen::expectation {

template <class Real>
void PanelTree<Real>::set_edges(Node& node) {
  using std::isfinite;
  const auto edge_at = [](Stretch<Real>& edge, const Real& g) {
    Real value = edge.at(g).first;
    // The model may be undefined at |g| = r itself.
    if (!isfinite(value))
      value = edge.at(g * (1 - tuning::inward_roundings * numeric::epsilon<Real>())).first;
    if (!isfinite(value)) throw OutOfRange("the model is undefined or too large for some g");
    return value;
  };
  for (std::size_t k = 0; k < edges_.size(); ++k)
    node.edges.at(k) = {edge_at(edges_[k], node.panel.low), edge_at(edges_[k], node.panel.high)};
  const auto& [one, other] = node.edges;
  node.labels = std::minmax<Real>({one.first, one.second, other.first, other.second});
}

/// The kernel at the nodes, as one row, for a label that all of them can give.
template <class Real>
Matrix<Real> PanelTree<Real>::heights(const Node& node) const {
  Matrix<Real> row(1, node.values.scale.size());
  for (std::size_t k = 0; k < row.columns(); ++k) row(0, k) = 0.5 / node.values.scale[k];
  return row;
}

/// The panel is cut where an edge passes the label. The label lies between the edges on every other
/// part, which is told from their ends and not from the nodes, where rounding could decide it.
template <class Real>
void PanelTree<Real>::add_between_edges(const Node& node, const Labels& labels) {
  const auto& panel = node.panel;
  std::vector<Real> whole;
  for (std::size_t i = 0; i < labels.y.size(); ++i) {
    const Real& y = labels.y[i];
    const Labels label = labels.part(i, 1);
    bool starts_inside = false;
    std::vector<Real> crossings;
    for (std::size_t k = 0; k < edges_.size(); ++k) {
      const auto& [first, last] = node.edges.at(k);
      bool starts_below = first < y;
      if (starts_below != (last < y)) {
        const Real guess = panel.low + (panel.high - panel.low) * (y - first) / (last - first);
        const Real g = first == y     ? panel.low
                       : last == y    ? panel.high
                       : starts_below ? edges_[k].invert(y, panel.low, panel.high, guess)
                                      : edges_[k].invert(y, panel.high, panel.low, guess);
        if (!(g > panel.low)) starts_below = !starts_below;
        if (g > panel.low && g < panel.high) crossings.push_back(g);
      }
      starts_inside ^= starts_below;
    }
    if (crossings.empty()) {
      if (!starts_inside) continue;
      if (whole.empty()) {
        whole.resize(label.sums.size());
        multiply(node, {label.y, whole}, heights(node));
      }
      for (std::size_t j = 0; j < whole.size(); ++j) label.sums[j] += whole[j];
      continue;
    }
    for (const auto& part : parts_of(panel, crossings)) {
      const Real middle = (part.low + part.high) / 2;
      const auto passed =
          std::ranges::count_if(crossings, [&](const Real& g) { return g < middle; });
      if (starts_inside == (passed % 2 != 0)) continue;
      const Node inside = bare_node(part);
      multiply(inside, label, heights(inside));
    }
  }
}

/// The density follows each edge as it would a link without noise. So its panels are the images of
/// those in g, and it is singular where an edge turns or ends.
template <class Real>
void PanelTree<Real>::describe_edges(std::vector<Feature<Real>>& features,
                                     std::vector<Cut<Real>>& kinks) {
  using std::abs;
  // Beside the end of an edge the density changes on the scale of the distance, from this many
  // scales of the noise on.
  constexpr int end_widths = 8;
  const auto kind_at = [&](const Real& g) {
    for (const auto& end : {stretch_.low(), stretch_.high()})
      if (g == end.at) return stretch_.is_truncation(end) ? End::smooth : End::root;
    return g == 0 ? stretch_.view().centre : End::smooth;
  };
  for (const auto& node : roots_) {
    const auto& [least, most] = node.labels;
    features.push_back({least, most, least, most, 2 * (most - least)});
    for (const auto& [first, last] : node.edges) {
      for (const auto& [g, label] : {std::pair(node.panel.low, first), {node.panel.high, last}}) {
        kinks.push_back({label, kind_at(g)});
        if (kinks.back().kind != End::smooth)
          features.push_back({label, label, least, most, end_widths * node.spread.widest});
      }
    }
  }
}

template <class Real>
Real PanelTree<Real>::edge_error(const Real& y) {
  using std::abs;
  Real error = 0;
  for (const auto& node : roots_) {
    const Real margin =
        tuning::same_point_roundings * numeric::epsilon<Real>() * (abs(y) + node.spread.widest);
    if (!shape_.is_flat || y < node.labels.first - margin || y > node.labels.second + margin)
      continue;
    const Real centre = node.panel.low + (node.panel.high - node.panel.low) * tuning::off_centre;
    for (auto& edge : edges_)
      error = std::max<Real>(error,
                             numeric::epsilon<Real>() * abs(y) + edge.rounding_errors(centre)[0]);
  }
  return error;
}

}  // namespace gegen::expectation
