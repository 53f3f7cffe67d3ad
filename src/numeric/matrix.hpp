#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>

namespace gegen::numeric {

/// A dense matrix, stored by rows.
template <class Number>
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), entries_(new Number[rows * columns]()) {}
  Matrix(const Matrix& other) : Matrix(unset(other.rows_, other.columns_)) {
    std::copy_n(other.entries_.get(), rows_ * columns_, entries_.get());
  }
  Matrix(Matrix&& other) noexcept
      : rows_(std::exchange(other.rows_, 0)),
        columns_(std::exchange(other.columns_, 0)),
        entries_(std::move(other.entries_)) {}
  Matrix& operator=(Matrix other) noexcept {
    std::swap(rows_, other.rows_);
    std::swap(columns_, other.columns_);
    entries_.swap(other.entries_);
    return *this;
  }
  ~Matrix() = default;

  /// For a caller that writes every entry.
  [[nodiscard]] static Matrix unset(std::size_t rows, std::size_t columns) {
    Matrix matrix;
    matrix.rows_ = rows;
    matrix.columns_ = columns;
    matrix.entries_.reset(new Number[rows * columns]);
    return matrix;
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] Number& operator()(std::size_t i, std::size_t j) {
    return entries_[i * columns_ + j];
  }
  [[nodiscard]] const Number& operator()(std::size_t i, std::size_t j) const {
    return entries_[i * columns_ + j];
  }
  [[nodiscard]] std::span<Number> row(std::size_t i) {
    return all().subspan(i * columns_, columns_);
  }
  [[nodiscard]] std::span<const Number> row(std::size_t i) const {
    return all().subspan(i * columns_, columns_);
  }
  [[nodiscard]] std::span<Number> all() { return {entries_.get(), rows_ * columns_}; }
  [[nodiscard]] std::span<const Number> all() const { return {entries_.get(), rows_ * columns_}; }

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::unique_ptr<Number[]> entries_;  ///< A vector could not leave its entries unset.
};

}  // namespace gegen::numeric
