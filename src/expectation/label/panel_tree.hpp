#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "expectation/layout/stretch.hpp"

namespace gegen::expectation {

/// A range of labels in which their density changes on the scale `resolution`, or on the scale of
/// the distance from the core.
template <class Real>
struct Feature {
  Real core_low;
  Real core_high;
  Real low;
  Real high;
  Real resolution;
};

/// A panel that was left out for its small mass, or lost to rounding, as one label sees it.
template <class Real>
struct Hole {
  Real density;          ///< What it may add to the density of that label.
  std::vector<Real> xi;  ///< The means of the view's rows over it.
  bool is_lost;
};

/// N(y) = ∫ p(y | g) w(g) dg over one stretch, for every row w of its view.
///
/// The panels in g form a tree that grows on demand: a panel is split only when a label that it can
/// produce needs a finer one. With wide noise all labels share a few panels, and N is a matrix
/// product. With narrow noise each label gets panels around its own level set.
template <class Real>
class PanelTree {
 public:
  /// The pass and the loss must outlive it.
  PanelTree(Stretch<Real> stretch, Pass<Real>& pass, Loss<Real>& loss);

  [[nodiscard]] const Stretch<Real>& stretch() const { return stretch_; }
  /// Adds N(y[i]) to row i of `sums`. The labels must be monotone.
  void add_to(std::span<const Real> y, Matrix<Real>& sums);
  /// The same for several trees. Whenever they hold too many panels, they drop those that have
  /// grown. Labels come in neighbouring runs, so few have to grow again.
  static void add_all(std::span<PanelTree> trees, std::span<const Real> y, Matrix<Real>& sums);
  /// Whether N may be other than 0 between two labels.
  [[nodiscard]] bool gives_labels(const Real& low, const Real& high) const;
  /// Where the noise vanishes, a small mass may hold much of the density at one label, and so may
  /// panels that rounding spoils. These two tell how much, and give nothing for a constant scale.
  [[nodiscard]] std::vector<Hole<Real>> holes_at(const Real& y) const;
  [[nodiscard]] Real rounding_at(const Real& y);
  /// About the mass between two labels, and the part of it that rounding may take where no errors
  /// cancel among the labels.
  [[nodiscard]] std::pair<Real, Real> mass_and_rounding(const Real& low, const Real& high) const;
  /// Appends the features of the density, and the labels at which it may have a kink.
  void describe(std::vector<Feature<Real>>& features, std::vector<Cut<Real>>& kinks);
  /// For a law with a kink and some mass, the range of its locations, and its scale at one of them.
  [[nodiscard]] std::optional<Spread<Real>> kinked_spread() const;
  /// For a flat law, how far rounding may move the label y against its edges; otherwise 0.
  [[nodiscard]] Real edge_error(const Real& y);

 private:
  struct Node {
    numeric::Panel<Real> panel;
    Values<Real> values = {};
    Matrix<Real> weights = {};
    Spread<Real> spread = {};
    std::pair<Real, Real> labels = {};
    std::vector<Real> plain = {};  ///< The weights of degree 0 and of degree L, summed over radii.
    std::vector<Real> top = {};
    Real mass = 0;
    Real size = 0;
    Real noise = 0;
    bool is_rough = false;  ///< It has no nodes or weights.
    bool is_lost = false;
    std::optional<bool> resolved = {};
    std::optional<bool> interpolates = {};
    std::optional<bool> serves_far_labels = {};
    /// For a flat law, each edge at the panel's low end and at its high end.
    std::array<std::pair<Real, Real>, 2> edges = {};
    std::size_t kinks = 0;  ///< How many labels have had the kink of their kernel in it.
    std::vector<Node> children = {};
  };
  /// Monotone labels, and the rows that take their sums.
  struct Labels {
    std::span<const Real> y;
    std::span<Real> sums;

    [[nodiscard]] Labels part(std::size_t first, std::size_t count) const;
    /// Those before the open interval, in it and after it.
    [[nodiscard]] std::array<Labels, 3> around(const Real& low, const Real& high) const;
  };

  /// Past this relative error in the kernel, a panel is left out and counted as lost.
  static constexpr double hopeless_noise = 2e-3;

  [[nodiscard]] bool has_width() const {
    return kind_ != Segment::Kind::atom && kind_ != Segment::Kind::binary;
  }
  [[nodiscard]] Node bare_node(const numeric::Panel<Real>& panel);
  [[nodiscard]] Node measured_node(const numeric::Panel<Real>& panel);
  [[nodiscard]] Node child_node(const Node& parent, const numeric::Panel<Real>& panel);
  [[nodiscard]] Spread<Real> spread_of(const numeric::Panel<Real>& panel,
                                       const Values<Real>& values);
  void set_labels(Node& node);
  [[nodiscard]] Real allowed_error(const Node& node, const Real& size) const;
  [[nodiscard]] bool integrates_well(const Node& node, std::span<const Real> factor,
                                     const Real& error, bool in_part = false) const;
  [[nodiscard]] Real allowed_kernel_error(const Node& node) const;
  [[nodiscard]] bool has_plain_shape(const Node& node) const;
  [[nodiscard]] bool resolves_kernel(const Node& node) const;
  [[nodiscard]] bool resolves_far_labels(const Node& node) const;
  [[nodiscard]] Real lasting_noise(const Node& node) const;
  [[nodiscard]] bool needs_residues(const Node& node) const;
  void leave_out(Node node, bool is_lost);
  void plant(const numeric::Panel<Real>& panel);
  [[nodiscard]] bool has_one_law(const Spread<Real>& spread) const;
  void add_level_root(Node node);
  [[nodiscard]] bool interpolates_kernel(const Node& node) const;
  void split(Node& node);
  void descend(Node& root, Node& node, Labels labels);
  void multiply(const Node& node, const Labels& labels, const Matrix<Real>& kernel);
  void multiply(const Node& node, const Labels& labels);
  [[nodiscard]] bool add_with_kinks(Node& node, const Labels& labels);
  [[nodiscard]] static std::vector<numeric::Panel<Real>> parts_of(const numeric::Panel<Real>& panel,
                                                                  std::span<const Real> points);
  void add_by_cutting(const Node& node, const Labels& label, const Real& kink);
  void add_by_shares(const Node& node, const Labels& labels, std::span<const Real> kinks);
  [[nodiscard]] bool serves_far_labels(const Node& node, const Real& low, const Real& high) const;
  [[nodiscard]] Labels add_far_labels(Node& node, const Labels& labels);
  void set_edges(Node& node);
  [[nodiscard]] Matrix<Real> heights(const Node& node) const;
  void add_between_edges(const Node& node, const Labels& labels);
  void describe_edges(std::vector<Feature<Real>>& features, std::vector<Cut<Real>>& kinks);

  Stretch<Real> stretch_;
  Pass<Real>* pass_;
  Loss<Real>* loss_;
  Segment::Kind kind_;
  channel::Shape shape_;
  std::vector<Stretch<Real>> edges_;  ///< Of a flat law, as locations.
  std::vector<Node> roots_;
  std::vector<Node> holes_;
  std::size_t grown_bytes_ = 0;  ///< Roughly, of the nodes below the roots.
};

}  // namespace gegen::expectation
