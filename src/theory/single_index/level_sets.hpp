#pragma once

#include <optional>
#include <span>
#include <vector>

#include "theory/single_index/stretch.hpp"

namespace gegen::theory {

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
  struct Crossings {
    std::vector<std::size_t> rows;  ///< The i whose y[i] has a root.
    std::vector<Real> g;
    std::vector<Real> factor;  ///< factor[i] × the component's weight/|f′(g)|.
  };
  [[nodiscard]] Crossings crossings(std::span<const Real> y, std::span<const Real> factor);
  /// Adds factor[i] × its density at y[i] to row i of `sums`.
  void add_to(std::span<const Real> y, std::span<const Real> factor, Matrix<Real>& sums);

 private:
  struct Point {
    Real y;
    Real g;
  };
  Stretch<Real> stretch_;
  std::vector<Point> table_;  ///< With y increasing.
};

}  // namespace gegen::theory
