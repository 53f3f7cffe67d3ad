#pragma once

#include <span>
#include <vector>

#include "numeric/matrix.hpp"

namespace gegen::numeric {

/// Sums of weight × exp(−(y − centre)²/2) over some centres, for many rows of weights, at the
/// labels y = (i + 1/2) × step. Along such a grid the kernel follows from two exponentials for each
/// centre.
class LabelGrid {
 public:
  /// The labels reach ±`reach`. If `is_odd` has an entry for each row, every centre also stands for
  /// its mirror image, with the sign of that row, and only the labels above 0 are kept.
  LabelGrid(double step, double reach, std::size_t rows, const std::vector<bool>& is_odd = {});

  /// The weights have a column for each centre. Labels further than `near` from all centres may be
  /// left out. Returns the number of products.
  double add(std::span<const double> centres, const Matrix<double>& weights, double near);

  /// The rows come in blocks, one for each mass. For each position in a block, this is the sum over
  /// the blocks and the labels of mass × row²/(the block's first row).
  [[nodiscard]] std::vector<double> squares(std::span<const double> masses) const;

 private:
  double step_;
  bool is_mirrored_;
  long first_;  ///< The i of the first label.
  std::vector<std::size_t> even_rows_;
  std::vector<std::size_t> odd_rows_;
  Matrix<double> sums_;  ///< With a column for each label.
};

}  // namespace gegen::numeric
