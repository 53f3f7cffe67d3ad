#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

/// The simulator's own small matrices. The decompositions are LAPACK's.
namespace gegen::sim {

/// A real matrix, stored by columns. It starts as zeros.
class Dense {
 public:
  Dense() = default;
  Dense(std::size_t rows, std::size_t columns);
  explicit Dense(const std::vector<std::vector<double>>& columns);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] double& operator()(std::size_t i, std::size_t j) { return entries_[j * rows_ + i]; }
  [[nodiscard]] double operator()(std::size_t i, std::size_t j) const {
    return entries_[j * rows_ + i];
  }
  [[nodiscard]] std::span<double> all() { return entries_; }
  [[nodiscard]] std::span<double> column(std::size_t j) { return all().subspan(j * rows_, rows_); }
  [[nodiscard]] std::span<const double> column(std::size_t j) const {
    return std::span(entries_).subspan(j * rows_, rows_);
  }

  /// The `count` columns from `first` on.
  [[nodiscard]] Dense part(std::size_t first, std::size_t count) const;
  [[nodiscard]] Dense transposed() const;
  void append_columns(const Dense& more);

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<double> entries_;
};

[[nodiscard]] Dense operator*(const Dense& a, const Dense& b);

[[nodiscard]] double dot(std::span<const double> a, std::span<const double> b);
/// sum += factor × term
void add_multiple(std::span<double> sum, double factor, std::span<const double> term);

struct Eigensystem {
  std::vector<double> values;  ///< Rising.
  Dense vectors;               ///< The largest entry of each is positive.
};

/// Of a symmetric matrix, of which the upper triangle is read. Throws NotReached unless it is
/// finite.
[[nodiscard]] Eigensystem eigensystem(Dense matrix);

/// matrix⁻¹ right, from the upper triangle. Nothing unless the matrix is positive definite.
[[nodiscard]] std::optional<std::vector<double>> solve_positive(Dense matrix,
                                                                std::vector<double> right);

/// Gram and Schmidt's process on the columns, which must be independent.
[[nodiscard]] Dense orthonormalised(Dense matrix);

}  // namespace gegen::sim
