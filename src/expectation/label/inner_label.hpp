#pragma once

#include <memory>
#include <vector>

#include "expectation/label/panel_tree.hpp"

namespace gegen::expectation {

/// The law of u = location + scale × noise, for a component whose label is y = h(u).
///
/// The panel trees give N(u) = ∫ p(u | g) w(g) dg. With N as the weights of a view, y is a label
/// without noise in which u stands for g: it has atoms where h is flat, and branches where h is
/// monotone.
template <class Real>
class InnerLabel {
 public:
  /// The stretches are all those of one component that have a density. The pass and the loss must
  /// outlive it.
  InnerLabel(std::vector<Stretch<Real>> stretches, const RadialNodes<Real>& radii, Pass<Real>& pass,
             Loss<Real>& loss);
  InnerLabel(const InnerLabel&) = delete;
  InnerLabel& operator=(const InnerLabel&) = delete;

  /// The atoms and branches of h. They point into this object.
  [[nodiscard]] std::vector<Stretch<Real>> outer_stretches();
  /// Whether it is one of those.
  [[nodiscard]] bool owns(const Stretch<Real>& stretch) const { return &stretch.view() == &view_; }
  /// Where N is singular or has a narrow feature, which every source of the same labels must heed.
  [[nodiscard]] const std::vector<Cut<Real>>& landmarks() const { return landmarks_; }
  [[nodiscard]] std::vector<PanelTree<Real>>& trees() { return trees_; }

 private:
  [[nodiscard]] Matrix<Real> weights(std::span<const Real> u, std::span<const Real> factor);
  [[nodiscard]] Real rounding_between(const Real& low, const Real& high) const;
  void set_range(const std::vector<numeric::Panel<Real>>& panels);
  void set_cuts(const std::vector<numeric::Panel<Real>>& panels);
  void lay_out();

  Pass<Real>& pass_;
  int component_;
  bool is_bounded_;
  std::size_t rows_;
  std::vector<PanelTree<Real>> trees_;
  View<Real> view_;
  Cut<Real> low_{0};
  Cut<Real> high_{0};
  std::vector<Cut<Real>> landmarks_;
  std::shared_ptr<const std::vector<Segment>> layout_;
};

}  // namespace gegen::expectation
