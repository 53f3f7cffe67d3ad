#pragma once

#include <optional>
#include <span>
#include <vector>

#include "expectation/layout/stretch.hpp"

namespace gegen::expectation {

/// Labels, and the length in y that each stands for.
template <class Real>
struct LabelNodes {
  std::vector<Real> y;
  std::vector<Real> step;
  /// The same for the level of this component, if they come from a branch that has one.
  int component = -1;
  std::vector<Real> level = {};
  std::vector<Real> level_step = {};
};

/// The roots of f(g) = y on one stretch.
template <class Real>
struct Crossings {
  const Stretch<Real>* stretch;
  std::vector<std::size_t> rows = {};  ///< The i whose y[i] has a root.
  std::vector<Real> g = {};
  std::vector<Real> factor = {};  ///< step[i] × the component's weight/|f′(g)|.

  /// Adds step[i] × N(y[i]) to row i of `sums`, and its size to sizes[i] if there are any.
  void add_to(Matrix<Real>& sums, std::span<Real> sizes = {}) const;
};

/// A stretch on which the label is a strictly monotone function f of g. It adds w(g)/|f′(g)| to the
/// density of the label y, at the root of f(g) = y.
template <class Real>
class Branch {
 public:
  explicit Branch(Stretch<Real> stretch);

  [[nodiscard]] Stretch<Real>& stretch() { return stretch_; }
  /// The labels at its two ends, the smaller first.
  [[nodiscard]] std::pair<Real, Real> labels() const { return {table_.front().y, table_.back().y}; }
  /// Nothing unless y is strictly between those.
  [[nodiscard]] std::optional<Real> root(const Real& y);
  [[nodiscard]] Crossings<Real> crossings(const LabelNodes<Real>& labels);
  /// The labels at some nodes in g, and those nodes as their roots.
  [[nodiscard]] std::pair<LabelNodes<Real>, Crossings<Real>> at_nodes(
      const numeric::Nodes<Real>& nodes);

  [[nodiscard]] int component() const { return stretch_.segment().component; }
  [[nodiscard]] bool has_level() const { return !level_.empty(); }
  /// The same branch, of the segment's level.
  [[nodiscard]] Branch& level() { return level_.front(); }
  [[nodiscard]] bool shares_level_with(const Branch& other) const {
    return has_level() && other.has_level() && component() == other.component();
  }

  /// The relative error that the rounding of f(g) causes in the densities of other branches.
  [[nodiscard]] Real error_of_other_roots(const Real& g);
  /// The rounding error of f at the ends of the branch that are not truncations.
  [[nodiscard]] Real error_at_turns();
  /// Whether it is like a line or half a wave, so that y is as good a variable as g.
  [[nodiscard]] bool is_plain();
  /// Its share of E(1 + Q_L²), from one point.
  [[nodiscard]] Real rough_size() { return rough_size(stretch_.low().at, stretch_.high().at); }
  /// The share that is uncertain because its ends, and those of other branches, are rounded.
  [[nodiscard]] Real size_lost_in_layers(const std::vector<Real>& other_ends);

 private:
  [[nodiscard]] Real rough_size(const Real& from, const Real& to);

  struct Point {
    Real y;
    Real g;
  };
  Stretch<Real> stretch_;
  std::vector<Point> table_;   ///< With y increasing.
  std::vector<Branch> level_;  ///< One or none.
};

}  // namespace gegen::expectation
