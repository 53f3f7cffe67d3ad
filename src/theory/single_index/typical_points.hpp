#pragma once

#include <vector>

#include "model/model.hpp"

/// Where a table of ξ is worth showing. These choose only the points: each is then taken as the
/// decimal that is printed, so no choice here changes a digit of a value.
namespace gegen::theory {

/// The labels of positive probability, and about `count` round numbers across the range of the
/// others. Empty if doubles cannot tell the labels apart.
[[nodiscard]] std::vector<double> default_labels(const model::Model& model, Dimension d, int count);

/// The norms at the quantiles 0.05, 0.5 and 0.95, to as many digits as tell them apart.
[[nodiscard]] std::vector<double> default_radii(const model::Model& model, std::int64_t d);

}  // namespace gegen::theory
