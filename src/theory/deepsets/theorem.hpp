#pragma once

#include "gegen/deepsets.hpp"
#include "theory/deepsets/flow.hpp"

/// The flow by both of its solvers, and what Zweig and Bruna prove of it.
namespace gegen::theory {

/// cos sθ
[[nodiscard]] numeric::Exact cosine_at(int s, const numeric::Exact& theta);

struct FlowEffort {
  DeepSetsFlowRequest::Method method;
  int digits;
  bool digits_asked;
  bool certify;
};

struct SolvedFlow {
  std::optional<FlowPoint> end;
  std::string never;               ///< Why there is no end.
  std::optional<FlowPoint> limit;  ///< It has no time.
  std::optional<DeepSetsFlowResult::Ending> ending;
  Flow steps;
  std::optional<bool> methods_agree;
  bool lacks_first_integral = false;  ///< The loss is L, but the start is degenerate.
  bool steps_ran_out = false;         ///< Of work, where they were only the cross-check.
};

/// The end by quadrature where there is one, and the rest by steps.
[[nodiscard]] SolvedFlow solve_flow(const FlowRequest& request, const FlowEffort& effort);

struct EscapeTime {
  Quantity r0;
  Quantity time;
  Quantity bound;  ///< 2^(s²) r₀^(−4s) + log(1/ε); only the logarithm for s = 1.
};

/// Theorem 4.2, with the constant 1.
struct FlowTheorem {
  std::vector<DeepSetsCondition> conditions;
  numeric::Rational growth_exponent;  ///< Of the time in r₀, as r₀ → 0: −2(s − 1)(s − 2)/s.
  int bound_exponent;
  std::vector<EscapeTime> growth = {};  ///< From r₀, r₀/10 and r₀/100, at the same ‖Aw‖.
  bool growth_ran_out = false;          ///< Of work.
};

[[nodiscard]] FlowTheorem flow_theorem(const FlowStart& start, const numeric::Exact& epsilon,
                                       const std::optional<FlowPoint>& end);

/// The power of N that bounds the time in Corollary 4.7.
[[nodiscard]] inline int size_bound_exponent(int s) { return s == 1 ? 0 : 7 * s; }

}  // namespace gegen::theory
