#pragma once

#include <array>
#include <span>
#include <vector>

#include "numeric/panel.hpp"

namespace gegen::expectation {

/// The Gauss rule of a measure. Its nodes follow only the function that is averaged, however steep
/// or narrow the measure is.
class WeightedRule {
 public:
  /// The measure is given by points with masses, at least 2n of them positive. n is at least 6.
  WeightedRule(const numeric::Nodes<double>& measure, int n);

  [[nodiscard]] const numeric::Nodes<double>& nodes() const { return nodes_; }
  /// As PanelRule::error, in the polynomials that are orthonormal for the measure.
  [[nodiscard]] double error(std::span<const double> terms) const;

 private:
  numeric::Nodes<double> nodes_;
  std::array<std::vector<double>, 4> probes_;
};

struct MeasureShape {
  double mass = 0;
  double mean = 0;
  double deviation = 0;
};

[[nodiscard]] MeasureShape shape_of(const numeric::Nodes<double>& measure);

}  // namespace gegen::expectation
