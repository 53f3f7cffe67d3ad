#pragma once

#include <optional>

#include "verify/check.hpp"
#include "verify/claim.hpp"

namespace gegen::verify {

/// The slope in d of the m at which the mean overlap² crosses `level`.
struct FileExponent {
  Check check;
  double level;
};

/// Nothing unless the claim has an order in d, and the runs cross a common level at two d.
[[nodiscard]] std::optional<FileExponent> exponent_of(const Sample& sample, const Claim& claim);

}  // namespace gegen::verify
