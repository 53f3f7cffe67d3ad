#pragma once

#include <optional>

namespace gegen {

/// An order of growth, d^power × (log d)^logarithms.
struct Order {
  double power = 0;
  int logarithms = 0;
  /// Set if the power rests on a slope that was fitted: its estimated error.
  std::optional<double> error = {};
  /// Whether the growth may be slower, as the power rests on a zero that is not proved.
  bool is_bound = false;
};

}  // namespace gegen
