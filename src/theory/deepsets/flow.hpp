#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/budget.hpp"
#include "numeric/exact.hpp"
#include "numeric/quantity.hpp"

/// The gradient flow of Zweig and Bruna's Theorem 4.1. With a = 1 − δ, m = r e^(iθ),
/// q = v − δr²/a and u = v + r², for weights c_j ≥ 0:
///
///   ṁ = Σ c_j (a conj(m)^(j−1) − u^(j−1) m),   q̇ = −2q Σ c_j u^(j−1).
///
/// The loss L has c_s = 1 alone, and L̂ has c_j = j|α_j|².
namespace gegen::theory {

struct FlowStart {
  int s;
  numeric::Exact delta;
  numeric::Exact r;
  numeric::Exact cos;  ///< Of sθ.
  numeric::Exact v;

  [[nodiscard]] numeric::Exact q() const { return v - delta * r * r / (1 - delta); }
  /// Throws InputError with the condition that the start breaks.
  void validate() const;
};

/// One of the two is set.
struct FlowGoal {
  std::optional<numeric::Exact> epsilon = {};
  std::optional<numeric::Exact> until = {};
};

struct FlowPoint {
  Quantity t;
  Quantity r;
  Quantity cos;
  Quantity v;
};

/// Why the flow of L never has r ≥ 1 − ε, cos sθ ≥ 1 − ε and v ≤ ε, if the start alone shows that.
[[nodiscard]] std::optional<std::string> never_accurate(const FlowStart& start,
                                                        const numeric::Exact& epsilon);

/// The end of the flow of L, certified, from its first integral. That needs r > 0 and cos sθ > −1.
/// Nothing if the accuracy is never reached.
[[nodiscard]] std::optional<FlowPoint> flow_by_quadrature(const FlowStart& start,
                                                          const FlowGoal& goal, int digits,
                                                          Budget& budget);

/// The same to an accuracy, for every start with ‖Aw‖ = 1 in these balls. That of δ must not hold
/// ε.
[[nodiscard]] std::optional<FlowPoint> unit_flow_by_quadrature(int s, const numeric::Ball& delta,
                                                               const numeric::Ball& r,
                                                               const numeric::Ball& cos,
                                                               const numeric::Exact& epsilon,
                                                               int digits, Budget& budget);

struct FlowRequest {
  FlowStart start;
  FlowGoal goal;
  std::map<int, numeric::Ball> weights = {};  ///< The c_j of L̂; none for L.
  std::optional<numeric::Exact> theta = {};   ///< By default arccos(cos)/s.
  std::vector<double> times = {};             ///< Increasing. If given, the trajectory has these.
};

struct Flow {
  std::vector<FlowPoint> trajectory;
  std::optional<FlowPoint> end;   ///< At the goal, if that is reached.
  std::optional<FlowPoint> dip;   ///< The first minimum of r.
  std::optional<FlowPoint> rest;  ///< Where the flow has stopped, if it was followed that far.
  Quantity rest_theta;
  bool rest_is_stable = false;
};

/// Estimated, by steps and by their halves: Fehlberg's, or extrapolated ones for many digits. The
/// flow of L̂ is followed to rest.
[[nodiscard]] Flow flow_by_steps(const FlowRequest& request, int digits, Budget& budget);

}  // namespace gegen::theory
