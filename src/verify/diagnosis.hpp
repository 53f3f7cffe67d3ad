#pragma once

#include <string>
#include <vector>

#include "gegen/verify.hpp"
#include "verify/fit.hpp"

namespace gegen::verify {

/// A claim, with what was simulated of it and how the runs compare.
struct Hearing {
  Claim claim;
  Reference reference;
  Comparison comparison;
  std::vector<Reference> other_forms = {};  ///< Of the same method, where they were tried.
};

/// Simulates more where the first runs leave a doubt, and more are cheap.
[[nodiscard]] Hearing hear(const Sample& sample, const Claim& claim, const Outlay& outlay);

/// If the runs do not fit as they are, but fit another form of the same method, this takes that
/// form and returns its words.
[[nodiscard]] std::string take_same_method(const Sample& sample, const Outlay& outlay,
                                           Hearing& hearing);

/// The claim with a factor on m, on the rate and on the noise, as far as it has them.
[[nodiscard]] std::vector<Family> factors_of(const Claim& claim);

/// Fits the number, and tests the claim at the best value on fresh data. The interval covers each
/// form of the method that fits.
[[nodiscard]] VerifyRunsResult::Suspect fitted_in_any_form(const Sample& sample,
                                                           const Family& family,
                                                           const Comparison& at_start,
                                                           const Outlay& outlay);

/// Adds the usual causes of a failure, as far as they are tried. Once one fits, those of a later
/// kind are not: slips in the file, then other options, then factors.
void diagnose(const Sample& sample, const Hearing& hearing, const Outlay& outlay,
              std::vector<VerifyRunsResult::Suspect>& suspects);

}  // namespace gegen::verify
