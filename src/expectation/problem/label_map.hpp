#pragma once

#include <vector>

namespace gegen::expectation {

/// Where ξ, as a function of the label at one radius, needs care. It is a guide to interpolation,
/// and gives no digit of a value.
struct LabelMap {
  /// The labels of positive probability, each as the double that names it.
  std::vector<double> atoms;
  /// The atoms, and the labels at which a density begins, ends or is singular.
  std::vector<double> ends;
  /// Labels within each feature of the density, however narrow.
  std::vector<double> probes;
  /// If the model uses r, the norms at which it may jump or has narrow features.
  std::vector<double> norms;
  bool has_counts = false;  ///< Whether each whole number from 0 on is an atom too.
};

}  // namespace gegen::expectation
