#include "sim/deepsets/complex_linear.hpp"

#include <cblas.h>

#include "core/blas_turn.hpp"
#include "gegen/errors.hpp"

// Fortran takes the length of each text after the other arguments.
extern "C" {
void zgeqrf_(const int* rows, const int* columns, std::complex<double>* a, const int* stride,
             std::complex<double>* scales, std::complex<double>* work, const int* work_size,
             int* fault);
void zungqr_(const int* rows, const int* columns, const int* reflections, std::complex<double>* a,
             const int* stride, const std::complex<double>* scales, std::complex<double>* work,
             const int* work_size, int* fault);
void zpotrf_(const char* triangle, const int* n, std::complex<double>* a, const int* stride,
             int* fault, std::size_t);
}

namespace gegen::sim {

std::complex<double> inner(const ComplexVector& a, const ComplexVector& b) {
  std::complex<double> sum;
  cblas_zdotc_sub(static_cast<int>(a.size()), a.data(), 1, b.data(), 1, &sum);
  return sum;
}

double norm2(const ComplexVector& a) { return inner(a, a).real(); }
double length(const ComplexVector& a) { return std::sqrt(norm2(a)); }

ComplexVector plus(ComplexVector a, std::complex<double> factor, const ComplexVector& b) {
  cblas_zaxpy(static_cast<int>(a.size()), &factor, b.data(), 1, a.data(), 1);
  return a;
}

ComplexVector times(const ComplexColumns& a, const ComplexVector& x) {
  ComplexVector sum(a[0].size());
  for (std::size_t j = 0; j < a.size(); ++j) sum = plus(std::move(sum), x[j], a[j]);
  return sum;
}

ComplexVector adjoint_times(const ComplexColumns& a, const ComplexVector& x) {
  ComplexVector products(a.size());
  for (std::size_t j = 0; j < a.size(); ++j) products[j] = inner(a[j], x);
  return products;
}

ComplexColumns orthonormal_basis(const ComplexColumns& a, std::size_t count) {
  const int rows = static_cast<int>(a[0].size());
  const int columns = static_cast<int>(count);
  const int work_size = 64 * columns + 1;  // Room for LAPACK's blocks.
  ComplexVector entries;
  for (std::size_t j = 0; j < count; ++j) entries.insert(entries.end(), a[j].begin(), a[j].end());
  ComplexVector scales(count);
  ComplexVector work(work_size);
  int fault = 0;  // Only a wrong size sets it.
  const BlasTurn turn;
  zgeqrf_(&rows, &columns, entries.data(), &rows, scales.data(), work.data(), &work_size, &fault);
  zungqr_(&rows, &columns, &columns, entries.data(), &rows, scales.data(), work.data(), &work_size,
          &fault);
  ComplexColumns q;
  for (auto first = entries.begin(); first != entries.end(); first += rows)
    q.emplace_back(first, first + rows);
  return q;
}

NormalEquations::NormalEquations(const ComplexColumns& a) {
  for (const ComplexVector& column : a)
    for (const ComplexVector& row : a) factor_.push_back(inner(row, column));
  const int n = static_cast<int>(a.size());
  int fault = 0;
  const BlasTurn turn;
  zpotrf_("L", &n, factor_.data(), &n, &fault, 1);
  if (fault != 0) throw NotReached("the student's matrix is singular in double precision");
}

ComplexVector NormalEquations::solve(ComplexVector b) const {
  const int n = static_cast<int>(b.size());
  const BlasTurn turn;
  for (const auto side : {CblasNoTrans, CblasConjTrans})
    cblas_ztrsv(CblasColMajor, CblasLower, side, CblasNonUnit, n, factor_.data(), n, b.data(), 1);
  return b;
}

}  // namespace gegen::sim
