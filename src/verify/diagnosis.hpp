#pragma once

#include <vector>

#include "verify/fit.hpp"
#include "verify/hearing.hpp"

namespace gegen::verify {

/// The claim with a factor on m, on the rate and on the noise, as far as it has them.
[[nodiscard]] std::vector<Family> factors_of(const Claim& claim);

/// Adds the usual causes of a failure, as far as they are tried. Once one fits, those of a later
/// kind are not: slips in the file, then other options, then factors.
void diagnose(const Sample& sample, const Hearing& hearing, const Outlay& outlay,
              std::vector<VerifyRunsResult::Suspect>& suspects);

}  // namespace gegen::verify
