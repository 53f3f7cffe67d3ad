#pragma once

#include <vector>

#include "numeric/dense.hpp"

/// The top eigenvector of Σ T(y) ⊗ x xᵀ as d → ∞, for several indices g (docs/indices.md).
namespace gegen::theory {

/// A label, with C = E[g gᵀ | y] in a basis that repeats no eigenvalue needlessly.
struct MatrixNode {
  double mass;
  double weight;  ///< A typed T(y).
  numeric::Dense moment;
};
using MatrixLaw = std::vector<MatrixNode>;

/// Outliers that tie may differ in overlap², and the top eigenvector then mixes them.
struct OverlapRange {
  double least = 0;
  double most = 0;
};

/// For T = I − C⁻¹.
class BestMatrixWeights {
 public:
  explicit BestMatrixWeights(MatrixLaw law);

  /// 1/(the top eigenvalue of M ↦ E[(C − I) M (C − I)])
  [[nodiscard]] double threshold() const { return threshold_; }
  [[nodiscard]] OverlapRange overlap2(double alpha) const;

 private:
  MatrixLaw law_;
  double threshold_;
};

/// For a number T(y) that is at most `top`, which is positive.
class ScalarWeights {
 public:
  ScalarWeights(MatrixLaw law, double top);

  /// The least α with an outlier; infinite if there is none.
  [[nodiscard]] double threshold() const;
  /// How far the best α is from an outlier, as a share of the weights' top. If it is positive, no α
  /// has one.
  [[nodiscard]] double clearance() const;
  /// NaN if it depends on how far below `top` the weights end.
  [[nodiscard]] OverlapRange overlap2(double alpha) const;

 private:
  /// With K = λ T/(λ − T): E K, the top eigenvalue φ of E[C K], and minus their derivatives.
  struct Means {
    double plain = 0;
    double plain_fall = 0;
    double signal = 0;
    double signal_fall = 0;
  };
  [[nodiscard]] Means at(double log_gap) const;
  /// Positive where λ is the outlier of some α.
  [[nodiscard]] double margin(double log_gap) const;

  MatrixLaw law_;
  double top_;
  bool reaches_top_;
  double log_size_;  ///< log(max |T|/top), as negative weights may be far larger than the top.
};

}  // namespace gegen::theory
