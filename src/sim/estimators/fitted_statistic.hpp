#pragma once

#include "sim/data/sampler.hpp"
#include "sim/kernels/dense.hpp"

namespace gegen::sim {

/// Smooth functions of the label, the norm and the known coordinates: these themselves, and random
/// cosines of them (Rahimi and Recht, 2007).
class SmoothFeatures {
 public:
  SmoothFeatures(const Draws& training, std::size_t known, Stream& stream);

  [[nodiscard]] std::size_t count() const;
  /// Writes the tile of the samples from `first` on, with a row for each feature. `known` has a
  /// column for each known coordinate.
  void write(std::span<const double> y, std::span<const double> r, const Dense& known,
             std::size_t first, float* tile) const;

 private:
  std::vector<double> quantiles_;
  double label_scale_;
  double mean_log_radius_ = 0;
  double log_radius_scale_ = 0;
  std::size_t inputs_;
  std::vector<float> frequencies_;  ///< For each cosine, one for each input.
};

/// T(y, r, known), and what the tensor E[T He_degree] shows.
struct FittedStatistic {
  int degree;
  SmoothFeatures features;
  std::vector<float> coefficients;
  double mean;
  Dense shown;               ///< Orthonormal columns, in the model's indices.
  Dense unshown;             ///< The rest of what was wanted.
  std::size_t eigentensors;  ///< The rank of its unfolding.

  [[nodiscard]] std::vector<double> operator()(std::span<const double> y, std::span<const double> r,
                                               const Dense& known) const;
};

/// Regresses the Hermite tensor of the wanted directions on the features, with samples of its own,
/// and keeps the combination that shows the most. The known coordinates get noise, as estimates
/// have.
[[nodiscard]] FittedStatistic fit_statistic(const Sampler& sampler, const Dense& known,
                                            const Dense& wanted, int degree, bool all_at_once);

}  // namespace gegen::sim
