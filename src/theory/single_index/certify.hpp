#pragma once

#include <optional>
#include <string>
#include <vector>

#include "theory/single_index/spectrum.hpp"

namespace gegen::theory {

struct Certificate {
  /// For each degree, a point that is proved to lie below the value, where that is still estimated.
  std::vector<std::optional<numeric::Ball>> lower_bounds;
  std::string shortfall;  ///< Why something was not certified, if so.
  /// Why there are only lower bounds, if the label's law is one that has enclosures.
  std::string not_enclosed;
};

/// Replaces the estimates of ‖ξ_ℓ‖² (λ_ℓ² in the limit) by enclosures if the label takes finitely
/// many values, is a count, or has normal noise or none. Otherwise it bounds them from below: by a
/// rough enclosure, or else through a two-valued function of the label.
[[nodiscard]] Certificate certify(const model::Model& model, Dimension d,
                                  const std::vector<int>& degrees, std::vector<Quantity>& estimates,
                                  int digits, Budget& budget);

}  // namespace gegen::theory
