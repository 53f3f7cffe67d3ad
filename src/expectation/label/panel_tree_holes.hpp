#pragma once

#include <numeric>

#include "expectation/label/panel_tree.hpp"
#include "expectation/problem/tuning.hpp"

/// The members of PanelTree for the panels that it leaves out. Only panel_tree.cpp includes them,
/// so that it can instantiate the whole class.
namespace gegen::expectation {

template <class Real>
void PanelTree<Real>::leave_out(Node node, bool is_lost) {
  if (is_lost) {
    loss_->add(node.size, 1);
  } else {
    loss_->dropped += node.size;
  }
  node.is_lost = is_lost;
  if (node.mass > 0 && stretch_.has_varying_scale()) holes_.push_back(std::move(node));
}

template <class Real>
std::vector<Hole<Real>> PanelTree<Real>::holes_at(const Real& y) const {
  using std::isfinite;
  std::vector<Hole<Real>> holes;
  for (const Node& node : holes_) {
    const Matrix<Real> kernel = stretch_.kernel().at(std::span(&y, 1), node.values);
    pass_->budget.spend(static_cast<double>(kernel.all().size()) * 60 *
                        numeric::operation_cost<Real>());
    Real density = 0;
    // A node whose scale has been rounded to 0 has no kernel.
    for (std::size_t i = 0; i < node.plain.size(); ++i)
      if (isfinite(kernel(0, i))) density += node.plain[i] * kernel(0, i);
    // The nodes miss a kernel that is narrower than their steps.
    const auto& [lowest, highest, narrowest, widest] = node.spread;
    if (y >= lowest && y <= highest) density += node.mass / (highest - lowest + widest);
    if (density == 0) continue;
    std::vector<Real> xi;
    for (std::size_t j = 0; j < node.weights.rows(); ++j)
      xi.push_back(
          std::accumulate(node.weights.row(j).begin(), node.weights.row(j).end(), Real(0)));
    const Real mass = xi[0];
    for (Real& mean : xi) mean /= mass;
    holes.push_back({tuning::unseen_in_a_singular_panel * density, std::move(xi), node.is_lost});
  }
  return holes;
}

template <class Real>
Real PanelTree<Real>::rounding_at(const Real& y) {
  Real error = 0;
  if (!stretch_.has_varying_scale()) return error;
  for (Node& root : roots_) {
    std::vector<Real> sums(root.weights.rows());
    descend(root, root, {{&y, 1}, sums});
    error += sums[0] * lasting_noise(root);
  }
  return error;
}

}  // namespace gegen::expectation
