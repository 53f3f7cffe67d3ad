#include "theory/groups/orthogonal/sampled_span.hpp"

#include <algorithm>

#include "theory/groups/orthogonal/ball_basis.hpp"

namespace gegen::theory {
namespace {

using numeric::Dense;

/// ∂/∂x_j from one degree to the next lower, in the basis x^β/√β!.
Dense lowering(std::size_t h, int degree, std::size_t j) {
  const auto from = monomials(h, degree);
  const auto to = monomials(h, degree - 1);
  Dense matrix(std::ssize(to), std::ssize(from));
  for (long row = 0; row < matrix.rows(); ++row)
    matrix(row, std::ranges::find(from, shifted(to[row], j, 1)) - from.begin()) =
        std::sqrt(to[row][j] + 1);
  return matrix;
}

}  // namespace

SampledSpan sampled_span(const SampledMatrix& gamma, Dimension n, std::size_t h, const Probe& probe,
                         double leak) {
  Dense tensor = BallBasis(n, h, probe.order()).top_parts();
  for (int degree = probe.order(); degree > probe.degree; degree -= 2) {
    Dense traced(std::ssize(monomials(h, degree - 2)), tensor.cols());
    for (std::size_t j = 0; j < h; ++j)
      traced += lowering(h, degree - 1, j) * lowering(h, degree, j) * tensor;
    tensor = traced;
  }
  double longest_row2 = 0;
  for (long i = 0; i < tensor.rows(); ++i) {
    double row2 = 0;
    for (long j = 0; j < tensor.cols(); ++j) row2 += tensor(i, j) * tensor(i, j);
    longest_row2 = std::max(longest_row2, row2);
  }
  tensor = tensor / std::sqrt(longest_row2 * probe.degree);
  const auto size = static_cast<long>(h);
  std::vector<Dense> slopes;
  for (std::size_t j = 0; j < h; ++j) slopes.emplace_back(lowering(h, probe.degree, j) * tensor);
  // The mean outer product of the tensor's gradient, whose range is the span.
  const SampledMatrix spread = gamma.map([&](const Dense& a) {
    Dense products(size, size);
    for (long i = 0; i < size; ++i) {
      const Dense half = slopes[i] * a;
      for (long j = 0; j < size; ++j) products(i, j) = inner_product(half, slopes[j]);
    }
    return products;
  });
  const numeric::Eigensystem axes = eigensystem(spread.mean());
  for (long quiet = size; quiet > 0; --quiet) {
    const Dense null = axes.vectors.first_columns(quiet);
    // With 16 replicates, noise passes six standard errors with a chance of about 1e-5.
    const double noise =
        6 * spread.map([&](const Dense& a) { return null.transposed() * a * null; })
                .standard_error() +
        leak + 1e-14;
    if (axes.values[quiet - 1] > noise) continue;
    const Dense signal = axes.vectors.last_columns(size - quiet);
    Dense inverse(size - quiet, size - quiet);
    for (long i = quiet; i < size; ++i) inverse(i - quiet, i - quiet) = 1 / axes.values[i];
    const double tilt =
        spread.map([&](const Dense& a) { return null.transposed() * a * signal * inverse; })
            .standard_error();
    return {signal, tilt + std::sqrt(leak * inverse.norm()) / 4, 2 * noise + gamma.unseen,
            gamma.unresolved == 0};
  }
  return {Dense::identity(size), 0, 0};
}

Quantity sampled_threshold(const SampledMatrix& gamma, std::size_t h) {
  // G_ij = entries[i](j, ·) ξ, so that E[G M G] is a linear map of Γ.
  std::vector<Dense> entries;
  for (std::size_t i = 0; i < h; ++i) entries.push_back(lowering(h, 2, i));
  const auto size = static_cast<long>(h);
  const auto on_matrices = [&](const Dense& a) {
    Dense map(size * size, size * size);
    for (long i = 0; i < size; ++i)
      for (long l = 0; l < size; ++l) {
        const Dense block = entries[l] * a * entries[i].transposed();
        for (long k = 0; k < size * size; ++k) map(i * size + l, k) = block.all()[k];
      }
    return map;
  };
  // The top eigenvalue is at most E‖G‖², which is 2 tr Γ.
  const Quantity top = gamma.map(on_matrices, 2).top_eigenvalue();
  return (Enclosure{1} / top)
      .with_reason(top.ball().is_positive() ? "" : "its signal is too weak to sample");
}

}  // namespace gegen::theory
