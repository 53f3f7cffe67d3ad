#pragma once

#include "gegen/verify.hpp"
#include "verify/hearing.hpp"

namespace gegen::api {

/// Fills the points, the ranges and the pooled tests, with the theory's curve beside them, and
/// counts their verdicts.
void add_judged_points(const verify::Sample& sample, const verify::Hearing& hearing,
                       VerifyRunsResult& result);

}  // namespace gegen::api
