#include "theory/groups/orthogonal/sampled_span.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>

#include "theory/groups/orthogonal/ball_basis.hpp"

namespace gegen::theory {
namespace {

using Eigen::MatrixXd;

/// ∂/∂x_j from one degree to the next lower, in the basis x^β/√β!.
MatrixXd lowering(std::size_t h, int degree, std::size_t j) {
  const auto from = monomials(h, degree);
  const auto to = monomials(h, degree - 1);
  MatrixXd matrix = MatrixXd::Zero(std::ssize(to), std::ssize(from));
  for (Eigen::Index row = 0; row < matrix.rows(); ++row)
    matrix(row, std::ranges::find(from, shifted(to[row], j, 1)) - from.begin()) =
        std::sqrt(to[row][j] + 1);
  return matrix;
}

}  // namespace

SampledSpan sampled_span(const SampledMatrix& gamma, Dimension n, std::size_t h, const Probe& probe,
                         double leak) {
  MatrixXd tensor = BallBasis(n, h, probe.order()).top_parts();
  for (int degree = probe.order(); degree > probe.degree; degree -= 2) {
    MatrixXd traced = MatrixXd::Zero(std::ssize(monomials(h, degree - 2)), tensor.cols());
    for (std::size_t j = 0; j < h; ++j)
      traced += lowering(h, degree - 1, j) * lowering(h, degree, j) * tensor;
    tensor = traced;
  }
  tensor /= tensor.rowwise().norm().maxCoeff() * std::sqrt(probe.degree);
  const auto size = static_cast<Eigen::Index>(h);
  std::vector<MatrixXd> slopes;
  for (std::size_t j = 0; j < h; ++j) slopes.emplace_back(lowering(h, probe.degree, j) * tensor);
  // The mean outer product of the tensor's gradient, whose range is the span.
  const SampledMatrix spread = gamma.map([&](const MatrixXd& a) {
    MatrixXd products(size, size);
    for (Eigen::Index i = 0; i < size; ++i) {
      const MatrixXd half = slopes[i] * a;
      for (Eigen::Index j = 0; j < size; ++j) products(i, j) = half.cwiseProduct(slopes[j]).sum();
    }
    return products;
  });
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(spread.mean());
  for (Eigen::Index quiet = size; quiet > 0; --quiet) {
    const MatrixXd null = solver.eigenvectors().leftCols(quiet);
    // With 16 replicates, noise passes six standard errors with a chance of about 1e-5.
    const double noise =
        6 * spread.map([&](const MatrixXd& a) { return MatrixXd(null.transpose() * a * null); })
                .standard_error() +
        leak + 1e-14;
    if (solver.eigenvalues()[quiet - 1] > noise) continue;
    const MatrixXd signal = solver.eigenvectors().rightCols(size - quiet);
    const MatrixXd inverse = solver.eigenvalues().tail(size - quiet).cwiseInverse().asDiagonal();
    const double tilt = spread
                            .map([&](const MatrixXd& a) {
                              return MatrixXd(null.transpose() * a * signal * inverse);
                            })
                            .standard_error();
    return {signal, tilt + std::sqrt(leak * inverse.norm()) / 4, 2 * noise};
  }
  return {MatrixXd::Identity(size, size), 0, 0};
}

Quantity sampled_threshold(const SampledMatrix& gamma, std::size_t h) {
  // G_ij = entries[i](j, ·) ξ, so that E[G M G] is a linear map of Γ.
  std::vector<MatrixXd> entries;
  for (std::size_t i = 0; i < h; ++i) entries.push_back(lowering(h, 2, i));
  const auto size = static_cast<Eigen::Index>(h);
  const Quantity top = gamma
                           .map([&](const MatrixXd& a) {
                             MatrixXd map(size * size, size * size);
                             for (Eigen::Index i = 0; i < size; ++i)
                               for (Eigen::Index l = 0; l < size; ++l)
                                 map.row(i * size + l) =
                                     MatrixXd(entries[l] * a * entries[i].transpose()).reshaped();
                             return map;
                           })
                           .top_eigenvalue();
  return (Enclosure{1} / top)
      .with_reason(top.ball().is_positive() ? "" : "its signal is too weak to sample");
}

}  // namespace gegen::theory
