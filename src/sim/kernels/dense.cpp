#include "sim/kernels/dense.hpp"

#include <cblas.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/blas_turn.hpp"
#include "core/control.hpp"
#include "gegen/errors.hpp"

// Fortran takes the length of each text after the other arguments.
extern "C" {
void dsyev_(const char* job, const char* triangle, const int* n, double* a, const int* stride,
            double* values, double* work, const int* work_size, int* fault, std::size_t,
            std::size_t);
void dpotrf_(const char* triangle, const int* n, double* a, const int* stride, int* fault,
             std::size_t);
}

namespace gegen::sim {
namespace {

void require_decomposed(bool decomposed) {
  if (!decomposed) throw NotReached("a matrix of the estimator overflows, or has no decomposition");
}

void require_finite(Dense& matrix) {
  for (const double entry : matrix.all()) require_decomposed(std::isfinite(entry));
}

}  // namespace

Dense::Dense(std::size_t rows, std::size_t columns)
    : rows_(rows), columns_(columns), entries_(rows * columns) {}

Dense::Dense(const std::vector<std::vector<double>>& columns)
    : Dense(columns.at(0).size(), columns.size()) {
  for (std::size_t j = 0; j < columns_; ++j)
    std::copy_n(columns[j].data(), rows_, column(j).data());
}

Dense Dense::part(std::size_t first, std::size_t count) const {
  Dense result(rows_, count);
  std::copy_n(entries_.data() + first * rows_, count * rows_, result.entries_.data());
  return result;
}

Dense Dense::transposed() const {
  Dense result(columns_, rows_);
  for (std::size_t j = 0; j < columns_; ++j)
    for (std::size_t i = 0; i < rows_; ++i) result(j, i) = (*this)(i, j);
  return result;
}

void Dense::append_columns(const Dense& more) {
  entries_.insert(entries_.end(), more.entries_.begin(), more.entries_.end());
  columns_ += more.columns_;
}

Dense operator*(const Dense& a, const Dense& b) {
  Dense product(a.rows(), b.columns());
  for (std::size_t j = 0; j < b.columns(); ++j)
    for (std::size_t k = 0; k < b.rows(); ++k)
      add_multiple(product.column(j), b(k, j), a.column(k));
  return product;
}

double dot(std::span<const double> a, std::span<const double> b) {
  // Several sums at once fill the processor's vectors, in an order that is the same everywhere.
  std::array<double, 8> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= a.size(); i += sums.size())
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += a[i + k] * b[i + k];
  double total = 0;
  for (; i < a.size(); ++i) total += a[i] * b[i];
  for (const double sum : sums) total += sum;
  return total;
}

void add_multiple(std::span<double> sum, double factor, std::span<const double> term) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * term[i];
}

Eigensystem eigensystem(Dense matrix) {
  require_finite(matrix);
  const int n = static_cast<int>(matrix.rows());
  const int work_size = 3 * n;
  std::vector<double> values(n);
  std::vector<double> work(work_size);
  int fault = 0;
  const BlasTurn turn;
  dsyev_("V", "U", &n, matrix.all().data(), &n, values.data(), work.data(), &work_size, &fault, 1,
         1);
  require_decomposed(fault == 0);
  for (int j = 0; j < n; ++j) {
    double largest = 0;
    for (const double entry : matrix.column(j))
      if (std::abs(entry) > std::abs(largest)) largest = entry;
    for (double& entry : matrix.column(j)) entry *= std::copysign(1, largest);
  }
  return {std::move(values), std::move(matrix)};
}

std::optional<std::vector<double>> solve_positive(Dense matrix, std::vector<double> right) {
  const int n = static_cast<int>(matrix.rows());
  // Cholesky's UᵀU, a block of rows at a time, since one call of LAPACK could not be stopped.
  constexpr int block = 192;
  for (int first = 0; first < n; first += block) {
    checkpoint();
    const int size = std::min(block, n - first);
    const int next = first + size;
    int fault = 0;
    const BlasTurn turn;
    dpotrf_("U", &size, &matrix(first, first), &n, &fault, 1);
    if (fault != 0) return std::nullopt;
    if (next == n) break;
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, size, n - next, 1,
                &matrix(first, first), n, &matrix(first, next), n);
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, n - next, size, -1, &matrix(first, next), n,
                1, &matrix(next, next), n);
  }
  const BlasTurn turn;
  for (const auto side : {CblasTrans, CblasNoTrans})
    cblas_dtrsv(CblasColMajor, CblasUpper, side, CblasNonUnit, n, matrix.all().data(), n,
                right.data(), 1);
  return right;
}

Dense orthonormalised(Dense matrix) {
  for (std::size_t j = 0; j < matrix.columns(); ++j) {
    const auto column = matrix.column(j);
    for (std::size_t k = 0; k < j; ++k)
      add_multiple(column, -dot(matrix.column(k), column), matrix.column(k));
    const double length = std::sqrt(dot(column, column));
    for (double& entry : column) entry /= length;
  }
  return matrix;
}

}  // namespace gegen::sim
