#pragma once

#include <map>
#include <utility>

#include "expectation/label/label_integral.hpp"

/// The members of LabelIntegral for noise inside a link. Only label_integral.cpp includes them, so
/// that it can instantiate the whole class.
namespace gegen::expectation {

template <class Real>
std::vector<Stretch<Real>> LabelIntegral<Real>::through_outer_functions(
    std::vector<Stretch<Real>> stretches) {
  if (!pass_.problem.model.has_outer()) return stretches;
  std::vector<Stretch<Real>> seen;
  std::map<int, std::vector<Stretch<Real>>> inside;
  for (auto& stretch : stretches) {
    const Segment& segment = stretch.segment();
    if (segment.is_inner) add_loss_at_ends(stretch);
    (segment.is_inner ? inside[segment.component] : seen).push_back(std::move(stretch));
  }
  for (auto& entry : inside)
    std::ranges::move(
        inner_labels_.emplace_back(std::move(entry.second), radii_, pass_, loss_).outer_stretches(),
        std::back_inserter(seen));
  return seen;
}

template <class Real>
void LabelIntegral<Real>::complete_atoms(std::optional<std::size_t> only) {
  for (auto& stretch : std::exchange(waiting_atoms_, {})) {
    if (!only || stretch.segment().labels[0] == atoms_[*only]) {
      add_to_atoms(std::move(stretch));
    } else {
      waiting_atoms_.push_back(std::move(stretch));
    }
  }
}

template <class Real>
std::vector<Cut<Real>> LabelIntegral<Real>::inner_landmarks() {
  std::vector<Cut<Real>> labels;
  for (const auto& inner : inner_labels_) {
    for (auto& branch : branches_) {
      Stretch<Real>& stretch = branch.stretch();
      if (!inner.owns(stretch)) continue;
      for (const auto& cut : inner.landmarks())
        if (cut.at > stretch.low().at && cut.at < stretch.high().at)
          labels.push_back({stretch.at(cut.at).first, cut.kind});
    }
  }
  return labels;
}

template <class Real>
void LabelIntegral<Real>::visit_inner_roots(
    const Real& y, const std::function<void(PanelTree<Real>&, const Real&, const Real&)>& visit) {
  using std::abs;
  for (auto& inner : inner_labels_) {
    for (auto& branch : branches_) {
      const auto u = inner.owns(branch.stretch()) ? branch.root(y) : std::nullopt;
      if (!u) continue;
      const Real slope = abs(branch.stretch().values({&*u, 1}).slope[0]);
      for (auto& tree : inner.trees()) visit(tree, *u, slope);
    }
  }
}

}  // namespace gegen::expectation
