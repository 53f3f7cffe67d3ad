#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "gegen/value.hpp"

namespace gegen::sim {

/// An error is meant to miss as rarely as a normal variable strays this many deviations.
inline constexpr double error_deviations = 4;

struct Estimate {
  double value = 0;
  double standard_error = 0;  ///< From the spread of the sample alone.
  /// How far the truth may be: this also counts few trials, skew, events not met, and bias.
  double error = error_deviations * standard_error;
};

/// What is known of the terms of a sample beforehand.
struct Terms {
  double least = -HUGE_VAL;
  double most = HUGE_VAL;
  double reach = 0;      ///< How far beyond the others a rare term may lie.
  double deviation = 0;  ///< A deviation that they have, whatever the sample shows.
};

/// Squared overlaps in R^d, of runs on m samples each. A rare run may end anywhere
/// in [0, 1], unless the runs are `concentrated`: then it differs by what one sample can do.
[[nodiscard]] Terms overlap_terms(std::span<const double> overlaps2, double d, double m,
                                  bool concentrated);

/// n terms leave room for an event that none of them met, of at most this probability: about 4/n.
[[nodiscard]] double unseen_probability(double n);

/// The t that Student's variable exceeds with this probability.
[[nodiscard]] double student_quantile(double freedom, double tail);

/// The mean of independent values. Needs two of them for a finite standard error. The error is the
/// larger of Student's interval, widened for skew, and the shift that an unseen event could make.
[[nodiscard]] Estimate mean_of(std::span<const double> values, const Terms& terms = {});

/// The same where only the count, the mean and its standard error are known.
[[nodiscard]] Estimate mean_of_summary(double n, double mean, double standard_error,
                                       const Terms& terms = {});

/// A quantile, and a standard error from the order statistics two binomial deviations either side.
/// The error reaches to those four deviations away, which holds for any law. Where the sample ends
/// before that, it goes on by the terms' reach or by an exponential tail, whichever is longer.
/// An infinite value stands for a trial that never got there. There is no estimate if the quantile
/// or its narrow interval lies among those.
[[nodiscard]] std::optional<Estimate> quantile_of(std::vector<double> values, double level,
                                                  const Terms& terms = {});

/// A quantile of hitting times, each of which may be late by one sample and by a share
/// `resolution`.
[[nodiscard]] std::optional<Estimate> time_quantile(std::vector<double> times, double level,
                                                    double resolution);

/// The mean of a test statistic, and of its square, where under the null it is standard normal.
[[nodiscard]] Estimate mean_statistic(std::span<const double> values);
[[nodiscard]] Estimate mean_square_statistic(std::vector<double> values);

/// The least-squares slope of log y against log x, with the errors that those of the y give it.
/// The points weigh alike, as finite-size effects, not noise, are what bends such a line.
[[nodiscard]] Estimate power_law_exponent(std::span<const double> x, std::span<const Estimate> y);

/// Nothing unless the estimate has a finite error other than 0. Where the sample shows no spread,
/// the standard error is a quarter of the error.
[[nodiscard]] std::optional<Value> sampled_value(const std::optional<Estimate>& estimate);

}  // namespace gegen::sim
