#pragma once

#include <optional>
#include <vector>

#include "core/budget.hpp"
#include "model/model.hpp"
#include "numeric/ball.hpp"

namespace gegen::analysis {

/// An end that is nothing is infinite.
struct LabelInterval {
  std::optional<numeric::Ball> low;
  std::optional<numeric::Ball> high;
};

/// The labels of a law whose noise is bounded, before any outer function.
struct LabelRange {
  LabelInterval hull;               ///< It holds them all.
  std::vector<LabelInterval> sure;  ///< Almost every label in these has a positive density.
};

/// For a component of one index that is free of r, and |g| up to the reach if there is one.
[[nodiscard]] LabelRange range_of_flat_law(const model::Component& component,
                                           const std::optional<numeric::Ball>& reach,
                                           Budget& budget);

}  // namespace gegen::analysis
