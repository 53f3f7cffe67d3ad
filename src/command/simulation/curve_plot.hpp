#pragma once

#include <map>

#include "api/simulation/settings.hpp"
#include "gegen/result.hpp"
#include "sim/run/statistics.hpp"

namespace gegen::command {

/// Adds a point with a bar of two standard errors.
void add_point(Series& runs, double x, const sim::Estimate& estimate);

/// Plots the runs at each d against α = m/d, over the sharp curve where the algorithm has one.
void plot_learning_curves(const std::map<std::int64_t, Series>& runs, const model::Model& model,
                          const algorithms::Settings& algorithm, Result& result);

}  // namespace gegen::command
