#pragma once

#include <vector>

#include "theory/single_index/weighted_model.hpp"

namespace gegen::theory {

/// Bounds on the part of E T² that lies in rare events. The pairs (g, noise) are cut into cells by
/// how rare each is, and ball arithmetic bounds T² on each. Within 1/256 of a cell from a singular
/// point, which must be integrable, T² is taken to be as large as beside it.
class WeightTail {
 public:
  /// The depth that the engine's ranges can reach, as its tolerances are doubles.
  static constexpr double deepest = 280;

  WeightTail(const WeightedModel& weighted, Budget& budget);

  /// The part among events rarer than 10^−depth. At depth 0 that is all of it.
  [[nodiscard]] numeric::Ball beyond(double depth) const;
  /// The least depth beyond which there is at most so much, or else the deepest.
  [[nodiscard]] double depth_for(const numeric::Ball& allowed) const;

 private:
  void add_cells(const WeightedModel& weighted, const calculus::Supremum& largest, double ratio,
                 Budget& budget);

  std::vector<numeric::Ball> beyond_;  ///< By whole depths.
};

}  // namespace gegen::theory
