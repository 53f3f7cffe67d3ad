#pragma once

#include <functional>
#include <vector>

#include "gegen/result.hpp"

/// The theory under the points of a learning curve.
namespace gegen::present {

/// Its values at these x, or nothing if they were not reached.
using TheoryAt = std::function<std::vector<double>(const std::vector<double>&)>;

struct TheorySpan {
  double first;
  double last;
};

/// The plot's own range where that is set. Otherwise it takes in the plot's points, of which there
/// must be one, and the thresholds, and is wide enough to show a curve.
[[nodiscard]] TheorySpan span_of_theory(const Plot& plot, std::vector<double> thresholds);

/// A smooth line with a corner or a jump at each of the breaks. Empty if it was not reached.
[[nodiscard]] Series theory_line(const TheoryAt& theory, TheorySpan span, bool is_logarithmic,
                                 std::vector<double> breaks);

/// A dotted upright line at each threshold within the span, over the range of overlaps.
void mark_thresholds(const std::vector<double>& thresholds, TheorySpan span, int colour,
                     Plot& plot);

}  // namespace gegen::present
