#pragma once

#include <map>

#include "gegen/algorithm.hpp"
#include "gegen/result.hpp"

/// What simulate and verify show alike.
namespace gegen::present {

/// A number that is no estimate, such as a z-score, cut to a few digits. Null unless it is finite.
[[nodiscard]] Node to_few_digits(double number, int digits);

/// Adds a point with its ± as a bar, if there is a value.
void add_sampled_point(Series& runs, double x, const std::optional<Value>& value);

/// Plots the runs at each d against α = m/d, over the sharp curve if there is one.
void plot_learning_curves(const std::map<std::int64_t, Series>& runs, const std::string& title,
                          const std::string& y_label, const CurveToDraw& curve,
                          const ThresholdsToDraw& thresholds, Result& result);

}  // namespace gegen::present
