#pragma once

#include "gegen/deepsets.hpp"
#include "theory/deepsets/setup.hpp"

namespace gegen::theory {

struct DeepSetsAssumptions {
  Quantity sigma_plus;   ///< The largest |c_k| √k for k ≤ N.
  Quantity sigma_minus;  ///< The least for k ≤ √N.
  Quantity tail;         ///< Σ k|c_k|² over k > N; missing, with the reason, if it has no bound.
  std::vector<DeepSetsCondition> conditions;
};

/// Zweig and Bruna's Assumptions 2.4, 2.6 and 4.4. Orders in N are read with the constant 1.
[[nodiscard]] DeepSetsAssumptions check_assumptions(const DeepSetsLink& link,
                                                    const DeepSetsSetup& setup, int digits);

}  // namespace gegen::theory
