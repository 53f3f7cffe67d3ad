#pragma once

#include "theory/equivariant/stabiliser.hpp"
#include "theory/groups/orthogonal/label_draws.hpp"

namespace gegen::theory {

/// Independent estimates of a symmetric matrix.
struct SampledMatrix {
  std::vector<numeric::Dense> replicates;
  numeric::Dense coarse;  ///< Their mean, had the bins of the label been four times as wide.
  /// The most that the trace lacks because labels that differ could not be told apart.
  double unresolved = 0;
  double unseen = 0;  ///< The same for a rare regime that no sample met.

  [[nodiscard]] numeric::Dense mean() const;
  /// The image under a linear map, which multiplies those two by at most `gain`.
  [[nodiscard]] SampledMatrix map(
      const std::function<numeric::Dense(const numeric::Dense&)>& linear, double gain = 1) const;
  /// The standard error of the mean, in the Frobenius norm. It bounds that of an eigenvalue too.
  [[nodiscard]] double standard_error() const;

  /// The errors of these include the bias of the bins and both of those. They throw
  /// NotReached if too much is unresolved.
  [[nodiscard]] Quantity trace() const;
  [[nodiscard]] Quantity frobenius() const;
  [[nodiscard]] Quantity top_eigenvalue() const;
};

/// What the samples are for: many narrow bins give a value, and few wide ones show a weak signal.
enum class Purpose { span, value, threshold };

inline constexpr int most_sampled_harmonics = 500;

/// Γ in the basis of BallBasis, by randomised quasi-Monte Carlo. The sample mean of Y_α in a bin of
/// the label is multiplied only by that of an independent sample, so that noise does not count as
/// signal. For a correlation query Γ is E[ζ ζᵀ]/E Var(y | known), with ζ = E[y Y_α | known].
[[nodiscard]] SampledMatrix sample_gamma(const model::Model& model, Dimension d, const Split& split,
                                         int degree, Query query, Purpose purpose, Budget& budget);

}  // namespace gegen::theory
