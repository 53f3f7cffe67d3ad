#pragma once

#include <vector>

#include "verify/reference.hpp"

namespace gegen::verify {

/// Numbers closer than this share are the same, as runs may have been computed in float.
inline constexpr double relative_resolution = 1e-5;

/// The file's runs and the simulated ones in one cell. All are moved to its middle m, along the
/// line that the simulated ones follow.
struct Pairing {
  std::vector<std::vector<double>> points = {};  ///< The file's, for each point.
  std::vector<double> simulated = {};            ///< Empty if the cell is not tested.
  Moments claimed = {};  ///< Of those, before any was rounded or moved within its allowance.
  double resolution = 0;

  [[nodiscard]] std::vector<double> all_runs() const;
};

[[nodiscard]] std::vector<Pairing> pair_up(const Sample& sample, const Reference& reference);

/// About the most that runs at neighbouring m are correlated, if they seem to share their data or
/// their path, and else 0. The k-th run at one m is paired with the k-th at the next. An online
/// method, whose paths are often logged, needs less evidence.
[[nodiscard]] double dependence_of(const Sample& sample, const Reference& reference,
                                   const std::vector<Pairing>& pairings, bool is_online);

}  // namespace gegen::verify
