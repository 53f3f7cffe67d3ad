#pragma once

#include <string>

#include "gegen/verify.hpp"
#include "verify/misfit.hpp"

/// What a request to verify says of its runs.
namespace gegen::api {

/// Throws InputError for a bad model or option.
[[nodiscard]] verify::Claim checked_claim(const VerifyRunsRequest& request, double d);

struct Unknown {
  verify::Family family;
  bool has_value;  ///< If not, the family starts from a guess.
};

/// The claims among which the request's `fit` chooses. Throws InputError if it names nothing.
[[nodiscard]] Unknown checked_unknown(const VerifyRunsRequest& request, double d);

}  // namespace gegen::api
