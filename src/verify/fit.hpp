#pragma once

#include "gegen/verify.hpp"
#include "verify/misfit.hpp"

namespace gegen::verify {

/// The value at which the family's means are nearest to the file's, and whether the runs then pass
/// on fresh data. It has an interval only if the means come close.
[[nodiscard]] VerifyRunsResult::Suspect fit(const Sample& sample, const Family& family,
                                            const Comparison& at_start, const Outlay& outlay);

/// The same, with an interval that covers each form of the method that fits.
[[nodiscard]] VerifyRunsResult::Suspect fit_in_any_form(const Sample& sample, const Family& family,
                                                        const Comparison& at_start,
                                                        const Outlay& outlay);

}  // namespace gegen::verify
