#pragma once

#include "algorithms/algorithm.hpp"
#include "verify/check.hpp"
#include "verify/run_file.hpp"

namespace gegen::verify {

/// The runs at one (d, m).
struct ComparedPoint {
  double d;
  double m;
  std::size_t runs;
  std::vector<double> values;
  sim::Estimate overlap2 = {};
  std::optional<Quantity> predicted = {};
  std::optional<Check> check = {};
};

struct Comparison {
  std::vector<ComparedPoint> points;
  /// The slope in d of the m at which the mean overlap² crosses `level`.
  std::optional<Check> exponent;
  double level = 0;
  bool informative = true;  ///< False if every point is too far from the transition.
  std::vector<std::string> notes;
};

/// Compares runs with the sharp curve, where the algorithm has one, and with its order in d.
[[nodiscard]] Comparison compare_runs(const std::vector<Run>& runs, const model::Model& model,
                                      const algorithms::Settings& settings);

}  // namespace gegen::verify
