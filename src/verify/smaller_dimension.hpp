#pragma once

#include "verify/reference.hpp"

namespace gegen::verify {

/// Fills the empty cells from the theory. How runs differ from it, in mean and in spread, is
/// measured at two smaller dimensions and carried over. A cell stays empty where that is too dear
/// as well, or the theory has no value.
void carry_from_smaller_dimensions(const Sample& sample, const Claim& claim, const Outlay& outlay,
                                   Reference& reference);

}  // namespace gegen::verify
