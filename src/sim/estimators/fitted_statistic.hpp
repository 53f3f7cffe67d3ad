#pragma once

#include <Eigen/Core>

#include "sim/data/sampler.hpp"

namespace gegen::sim {

/// Smooth functions of the label, the norm and the known coordinates: these themselves, and random
/// cosines of them (Rahimi and Recht, 2007).
class SmoothFeatures {
 public:
  SmoothFeatures(const Draws& training, Eigen::Index known, Stream& stream);

  /// One row for each sample. `known` has a column for each known coordinate.
  [[nodiscard]] Eigen::MatrixXf operator()(std::span<const double> y, std::span<const double> r,
                                           const Eigen::MatrixXd& known) const;

 private:
  std::vector<double> quantiles_;
  double label_scale_;
  double mean_log_radius_ = 0;
  double log_radius_scale_ = 0;
  Eigen::MatrixXf frequencies_;
};

/// T(y, r, known), and what the tensor E[T He_degree] shows.
struct FittedStatistic {
  int degree;
  SmoothFeatures features;
  Eigen::VectorXf coefficients;
  double mean;
  Eigen::MatrixXd shown;     ///< Orthonormal columns, in the model's indices.
  Eigen::MatrixXd unshown;   ///< The rest of what was wanted.
  std::size_t eigentensors;  ///< The rank of its unfolding.

  [[nodiscard]] std::vector<double> operator()(std::span<const double> y, std::span<const double> r,
                                               const Eigen::MatrixXd& known) const;
};

/// Regresses the Hermite tensor of the wanted directions on the features, with samples of its own,
/// and keeps the combination that shows the most. The known coordinates get noise, as estimates
/// have.
[[nodiscard]] FittedStatistic fit_statistic(const Sampler& sampler, const Eigen::MatrixXd& known,
                                            const Eigen::MatrixXd& wanted, int degree,
                                            bool all_at_once);

}  // namespace gegen::sim
