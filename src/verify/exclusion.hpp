#pragma once

#include "gegen/verify.hpp"
#include "verify/comparison.hpp"

namespace gegen::verify {

/// How far the experiment behind a file may still be from the claimed one. Each bound is meant to
/// miss once in a thousand. Some cell must have been tested.
[[nodiscard]] VerifyRunsResult::Exclusion exclusion_of(const Sample& sample,
                                                       const Comparison& comparison);

/// Why a test that did not fail shows nothing; empty if it does show something.
[[nodiscard]] std::string why_inconclusive(const Sample& sample, const Comparison& comparison,
                                           const VerifyRunsResult::Exclusion& exclusion);

}  // namespace gegen::verify
