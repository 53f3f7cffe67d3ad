#pragma once

#include <optional>

#include "theory/sgd/drift.hpp"
#include "theory/sgd/sgd.hpp"

namespace gegen::theory {

/// A step has the squared length η² d K², for which the normalisation takes that share of a/2. It
/// varies from step to step, by as much as the move along the gradient once a and ηd are of
/// order 1.
struct LengthSeries {
  Band skew;   ///< E K³ (g − a h)/(1 − a²)
  Band gain4;  ///< E K⁴
};

/// To about 6 digits, with this many terms. Nothing if a mean is infinite or was not reached.
[[nodiscard]] std::optional<LengthSeries> length_series(const model::Model& model,
                                                        const SgdSetting& setting, int terms);

}  // namespace gegen::theory
