#pragma once

#include <optional>
#include <span>
#include <vector>

namespace gegen::sim {

struct Estimate {
  double value = 0;
  double standard_error = 0;
};

/// The mean of independent values. Needs two of them for a finite standard error.
[[nodiscard]] Estimate mean_of(std::span<const double> values);

/// A quantile, and a standard error from the order statistics two binomial deviations either side.
/// An infinite value stands for a trial that never got there. There is no estimate if the quantile
/// or its interval lies among those.
[[nodiscard]] std::optional<Estimate> quantile_of(std::vector<double> values, double level);

/// The least-squares slope of log y against log x, with the error that those of the y give it.
/// The points weigh alike, as finite-size effects, not noise, are what bends such a line.
[[nodiscard]] Estimate power_law_exponent(std::span<const double> x, std::span<const Estimate> y);

}  // namespace gegen::sim
