#include "theory/groups/orthogonal/measured_matrix.hpp"

#include <algorithm>
#include <cmath>

#include "gegen/errors.hpp"

namespace gegen::theory {
namespace {

using numeric::Dense;

/// Four such errors cover a bias that falls as slowly as the square root of the bins' width, and
/// all that false ties and unseen regimes may hide.
Quantity with_bin_bias(const MeasuredMatrix& matrix, double standard_error,
                       double (*norm)(const Dense&)) {
  if (matrix.grade() != Grade::sampled)
    return Estimated{numeric::Ball(norm(matrix.mean())).widen(matrix.unresolved)};
  // Past this share of the value, the interval would say nothing.
  constexpr double most_unresolved = 0.4;
  // The scatter of 16 replicates is itself uncertain. Student's law passes 5.5 as rarely as the
  // normal law passes 4.
  constexpr double few_replicates = 5.5 / 4;
  const double value = norm(matrix.mean());
  const double error =
      std::hypot(few_replicates * standard_error, (value - norm(matrix.coarse)) / 2, 1e-12);
  if (matrix.unresolved > std::max(most_unresolved * value, error))
    throw NotReached(labels_too_close);
  return Sampled{value, std::hypot(error, (matrix.unresolved + matrix.unseen) / 3)};
}

}  // namespace

Dense MeasuredMatrix::mean() const {
  Dense sum(coarse.rows(), coarse.cols());
  for (const auto& replicate : replicates) sum += replicate;
  return sum / replicates.size();
}

MeasuredMatrix MeasuredMatrix::map(const std::function<Dense(const Dense&)>& linear,
                                   double gain) const {
  MeasuredMatrix image{{}, linear(coarse), gain * unresolved, gain * unseen};
  for (const auto& replicate : replicates) image.replicates.push_back(linear(replicate));
  return image;
}

double MeasuredMatrix::standard_error() const {
  if (grade() != Grade::sampled) return 0;
  const Dense centre = mean();
  double squares = 0;
  for (const auto& replicate : replicates) squares += std::pow((replicate - centre).norm(), 2);
  return std::sqrt(squares / (replicates.size() * (replicates.size() - 1.0)));
}

double MeasuredMatrix::error() const {
  // With 16 replicates, noise passes six standard errors with a chance of about 1e-5.
  return grade() == Grade::sampled ? 6 * standard_error() : unresolved;
}

Quantity MeasuredMatrix::trace() const {
  const double error =
      map([](const Dense& a) { return Dense::identity(1) * a.trace(); }).standard_error();
  return with_bin_bias(*this, error, [](const Dense& a) { return a.trace(); });
}

Quantity MeasuredMatrix::frobenius() const {
  return with_bin_bias(*this, standard_error(), [](const Dense& a) { return a.norm(); });
}

Quantity MeasuredMatrix::top_eigenvalue() const {
  // Noise moves the top by its part among the eigenvalues near the top, and the rest to second
  // order.
  const double noise = standard_error();
  const numeric::Eigensystem axes = eigensystem(mean());
  const Dense near =
      axes.vectors.last_columns(std::max(1L, axes.count_above(axes.values.back() - 20 * noise)));
  const double error =
      map([&](const Dense& a) { return near.transposed() * a * near; }).standard_error() +
      noise / 20;
  return with_bin_bias(*this, error, [](const Dense& a) { return eigensystem(a).values.back(); });
}

}  // namespace gegen::theory
