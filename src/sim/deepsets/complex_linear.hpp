#pragma once

#include <complex>
#include <cstddef>
#include <vector>

/// Complex vectors and matrices for the DeepSets simulator, over BLAS and LAPACK.
namespace gegen::sim {

using ComplexVector = std::vector<std::complex<double>>;
using ComplexColumns = std::vector<ComplexVector>;

/// a† b
[[nodiscard]] std::complex<double> inner(const ComplexVector& a, const ComplexVector& b);
[[nodiscard]] double norm2(const ComplexVector& a);
[[nodiscard]] double length(const ComplexVector& a);
/// a + factor × b
[[nodiscard]] ComplexVector plus(ComplexVector a, std::complex<double> factor,
                                 const ComplexVector& b);
[[nodiscard]] ComplexVector times(const ComplexColumns& a, const ComplexVector& x);
[[nodiscard]] ComplexVector adjoint_times(const ComplexColumns& a, const ComplexVector& x);

/// The first columns of Q in A = QR, by Householder's reflections. A has at least `count` rows and
/// columns.
[[nodiscard]] ComplexColumns orthonormal_basis(const ComplexColumns& a, std::size_t count);

/// A†A x = b, by Cholesky's factors.
class NormalEquations {
 public:
  /// Throws NotReached if A†A is singular in double.
  explicit NormalEquations(const ComplexColumns& a);
  [[nodiscard]] ComplexVector solve(ComplexVector b) const;

 private:
  ComplexVector factor_;
};

}  // namespace gegen::sim
