#pragma once

#include "verify/check.hpp"

namespace gegen::api {

/// As one of `check_count` checks.
[[nodiscard]] inline JudgedCheck judged_check(const verify::Check& check, std::size_t check_count) {
  const auto [z, band, verdict] = judge(check, check_count);
  return {check.subject,
          check.quantity,
          check.predicted.value(4),
          sampled_value(check.simulated),
          z,
          check.allowance,
          band,
          verdict,
          check.rival,
          check.rival_claim};
}

inline void count_verdict(Verdict verdict, Verification& counts) {
  ++(verdict == Verdict::pass   ? counts.passed
     : verdict == Verdict::fail ? counts.failed
                                : counts.inconclusive);
}

}  // namespace gegen::api
