#include "theory/deepsets/student.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <numbers>

#include "numeric/complex_ball.hpp"
#include "numeric/real.hpp"

namespace gegen::theory {
namespace {

using Eigen::Index;
using model::Complex;
using numeric::Ball;
using numeric::ComplexBall;

class ComplexMatrix {
 public:
  ComplexMatrix(long rows, long columns) { acb_mat_init(value_, rows, columns); }
  ComplexMatrix(const ComplexMatrix&) = delete;
  ComplexMatrix& operator=(const ComplexMatrix&) = delete;
  ~ComplexMatrix() { acb_mat_clear(value_); }
  [[nodiscard]] acb_mat_struct* get() { return value_; }
  [[nodiscard]] acb_ptr operator()(long i, long j) { return acb_mat_entry(value_, i, j); }

 private:
  acb_mat_t value_;
};

/// Of a Hermitian matrix. Unlike the least eigenvalue, it is as accurate as the entries.
Ball largest_eigenvalue(ComplexMatrix& matrix) {
  const long size = acb_mat_nrows(matrix.get());
  Ball trace;
  for (long i = 0; i < size; ++i) arb_add(trace.get(), trace.get(), acb_realref(matrix(i, i)), 64);
  if (trace.accurate_bits() < 50) return Ball::whole_line();
  Eigen::MatrixXcd scaled(size, size);
  ComplexBall entry;
  for (long i = 0; i < size * size; ++i) {
    acb_div_arb(entry.get(), matrix(i / size, i % size), trace.get(), 64);
    scaled(i / size, i % size) = {entry.real().to_double(), entry.imaginary().to_double()};
  }
  const double top = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXcd>(scaled, Eigen::EigenvaluesOnly)
                         .eigenvalues()
                         .maxCoeff();
  return trace * Ball(top).widen(1e-15 * size * top);
}

Range solve_normal_equations(const std::vector<Ball>& scales,
                             const model::DeepSetsInstance& instance, long precision) {
  const long rows = std::ssize(scales);
  const long width = std::ssize(instance.turns);
  ComplexMatrix a(rows, width), adjoint(width, rows), gram(width, width), inverse(width, width),
      h(rows, 1), pull(width, 1), w(width, 1);
  for (long k = 0; k < rows; ++k) {
    for (long m = 0; m < width; ++m) {
      const ComplexBall entry =
          ComplexBall(Ball(instance.turns[m], precision) * (2 * k + 2)).apply(acb_exp_pi_i) *
          scales[k];
      acb_set(a(k, m), entry.get());
    }
  }
  Ball length2(0, precision);
  for (long k = 0; k < std::ssize(instance.teacher); ++k) {
    acb_set_d_d(h(k, 0), instance.teacher[k].real(), instance.teacher[k].imag());
    length2 += square(Ball(instance.teacher[k].real(), precision)) +
               square(Ball(instance.teacher[k].imag(), precision));
  }
  acb_mat_conjugate_transpose(adjoint.get(), a.get());
  acb_mat_mul(gram.get(), adjoint.get(), a.get(), precision);
  if (acb_mat_inv(inverse.get(), gram.get(), precision) == 0) return {};
  acb_mat_mul(pull.get(), adjoint.get(), h.get(), precision);
  acb_mat_mul(w.get(), inverse.get(), pull.get(), precision);
  Ball captured(0, precision);
  for (long m = 0; m < width; ++m) {
    arb_addmul(captured.get(), acb_realref(w(m, 0)), acb_realref(pull(m, 0)), precision);
    arb_addmul(captured.get(), acb_imagref(w(m, 0)), acb_imagref(pull(m, 0)), precision);
  }
  return {Enclosure{1 - captured / length2},
          Estimated{sqrt(largest_eigenvalue(gram) * largest_eigenvalue(inverse))}};
}

/// The range of A is a rational Krylov space: (1 − aS)^−1 with a weighted shift S takes its first
/// row to a column. Orthogonalising as it goes avoids the conditioning of A itself.
double delta_by_krylov(const std::vector<double>& ratios, const std::vector<double>& turns,
                       const std::vector<Complex>& teacher) {
  Eigen::MatrixXcd basis(ratios.size(), turns.size());
  Eigen::VectorXcd next = Eigen::VectorXcd::Unit(basis.rows(), 0);
  const auto orthogonalise = [&](Index count) {
    for (int pass = 0; pass < 2; ++pass)
      next -= basis.leftCols(count) * (basis.leftCols(count).adjoint() * next);
  };
  for (Index m = 0; m < basis.cols(); ++m) {
    const Complex a = std::polar(1.0, 2 * std::numbers::pi * turns[m]);
    for (Index k = 1; k < basis.rows(); ++k) next[k] += a * ratios[k] * next[k - 1];
    orthogonalise(m);
    basis.col(m) = next = next.normalized();
  }
  next.setZero();
  std::ranges::copy(teacher, next.begin());
  orthogonalise(basis.cols());
  return next.squaredNorm();
}

}  // namespace

Range range_of(const RowScales& scales, const model::DeepSetsInstance& instance, int digits,
               Budget& budget) {
  const std::vector<Ball> rough = scales(256);
  const auto width = std::ssize(instance.turns);
  const auto live_rows =
      std::ranges::count_if(rough, [](const Ball& scale) { return !scale.is_zero(); });
  if (live_rows <= width) {
    // Then A reaches every row that is not zero, unless two weights share a power.
    Ball missed(0, 128);
    for (std::size_t k = 0; k < instance.teacher.size(); ++k)
      missed += rough[k].is_zero() ? std::norm(instance.teacher[k]) : 0;
    const bool leading = std::all_of(rough.begin(), rough.begin() + live_rows,
                                     [](const Ball& scale) { return !scale.contains_zero(); });
    if (missed.is_zero() && leading)
      return {Quantity::zero("a Vandermonde matrix has full rank"), {}};
    return {Estimated{missed.widen(1e-14 * missed)}, {}};
  }
  for (long precision = numeric::bits_for(digits) + 256;; precision *= 2) {
    budget.spend(2.0 * numeric::operation_cost(precision) * width * width * (width + rough.size()));
    Range range = solve_normal_equations(scales(precision), instance, precision);
    if (range.delta.ball().accurate_bits() > 3.33 * digits + 4 &&
        range.condition.ball().is_finite())
      return range;
  }
}

double quick_delta(const RowScales& scales, const model::DeepSetsInstance& instance,
                   Budget& budget) {
  const std::vector<Ball> rough = scales(256);
  if (rough.size() > instance.turns.size() && std::ranges::none_of(rough, &Ball::contains_zero)) {
    budget.spend(8.0 * rough.size() * instance.turns.size() * instance.turns.size());
    std::vector<double> ratios{0};
    for (std::size_t k = 1; k < rough.size(); ++k)
      ratios.push_back((rough[k] / rough[k - 1]).to_double());
    const double forward = delta_by_krylov(ratios, instance.turns, instance.teacher);
    const double backward =
        delta_by_krylov(ratios, {instance.turns.rbegin(), instance.turns.rend()}, instance.teacher);
    if (std::abs(forward - backward) < 1e-3 * forward) return forward;
  }
  return range_of(scales, instance, 3, budget).delta.ball().to_double();
}

Eigen::MatrixXcd student_matrix(const std::vector<Ball>& scales, const std::vector<double>& turns) {
  Eigen::MatrixXcd a(scales.size(), turns.size());
  for (Index k = 0; k < a.rows(); ++k)
    for (Index m = 0; m < a.cols(); ++m)
      a(k, m) = scales[k].to_double() *
                std::polar(1.0, 2 * std::numbers::pi * std::fmod((k + 1) * turns[m], 1.0));
  return a;
}

}  // namespace gegen::theory
