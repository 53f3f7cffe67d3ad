#pragma once

#include <map>
#include <vector>

#include "core/budget.hpp"
#include "numeric/rational.hpp"

/// Inner products of products of t_k = tr U^k over U(N), by characters of the symmetric group:
/// ⟨t_λ, t_μ⟩ = Σ χ^ν(λ) χ^ν(μ) over the shapes ν of at most N rows.
namespace gegen::basis {

using Partition = std::vector<int>;  ///< Increasing.
__extension__ using Wide128 = __int128;

/// From (1, …, 1) to (weight).
[[nodiscard]] std::vector<Partition> partitions(int weight);
/// z_λ = Π k^(m_k) m_k!, which is ⟨t_λ, t_λ⟩ once N ≥ |λ|.
[[nodiscard]] numeric::Integer centraliser_size(const Partition& parts);

/// Σ c_λ t_λ of one weight, in Schur functions of at most `rows` rows.
class SchurExpansion {
 public:
  /// Throws InputError if there are more than 1.5 million shapes. The weight is at most 1000.
  SchurExpansion(const std::map<Partition, numeric::Integer>& terms, int weight, int rows,
                 Budget& budget);

  /// Entry n is the part of the inner product that comes from shapes of n rows.
  [[nodiscard]] std::vector<numeric::Integer> products_by_rows(const SchurExpansion& other) const;

 private:
  int rows_;
  bool listed_;  ///< Which of the two codes the shapes have.
  std::vector<std::pair<Wide128, numeric::Integer>> coefficients_;  ///< Sorted by shape.
};

/// By rows, in the order of partitions(). The weight is at most 24.
[[nodiscard]] std::vector<Wide128> gram_matrix(int weight, int n);

}  // namespace gegen::basis
