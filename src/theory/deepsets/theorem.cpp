#include "theory/deepsets/theorem.hpp"

#include <algorithm>
#include <numeric>

namespace gegen::theory {
namespace {

using numeric::Ball;
using numeric::Exact;

/// Whether it lies at r = 0 or on the line cos sθ = −1, where there is no first integral.
bool is_degenerate(const FlowStart& start) {
  return decided_sign(start.r) == 0 || decided_sign(start.cos + 1) == 0;
}

/// The flow of L tends to r = 1 − δ, unless it is held at the saddle.
FlowPoint limit_of_correlation(const FlowStart& start, int digits) {
  const auto known = [&](const Exact& x) { return Enclosure{x.real(numeric::bits_for(digits))}; };
  if (start.s > 1 && is_degenerate(start)) return {{}, known(0), known(start.cos), known(0)};
  return {{}, known(1 - start.delta), known(1), known(start.delta * (1 - start.delta))};
}

/// The global minima of L̂ lie where jθ is a whole turn for each of its degrees.
DeepSetsFlowResult::Ending ending_of(const FlowRequest& request, const Flow& steps) {
  using Ending = DeepSetsFlowResult::Ending;
  if (!steps.rest_is_stable) return Ending::saddle;
  int period = 0;
  for (const auto& weight : request.weights) period = std::gcd(period, weight.first);
  return sin(steps.rest_theta.ball() * period / 2).contains_zero() ? Ending::global_minimum
                                                                   : Ending::local_minimum;
}

bool ends_agree(const std::optional<FlowPoint>& a, const std::optional<FlowPoint>& b) {
  if (!a || !b) return a.has_value() == b.has_value();
  return a->t.ball().overlaps(b->t.ball()) && a->r.ball().overlaps(b->r.ball());
}

}  // namespace

Exact cosine_at(int s, const Exact& theta) {
  const Exact turn = exp(Exact::i() * s * theta);
  return (turn + 1 / turn) / 2;
}

SolvedFlow solve_flow(const FlowRequest& request, const FlowEffort& effort) {
  using Method = DeepSetsFlowRequest::Method;
  const FlowStart& start = request.start;
  const bool full = !request.weights.empty();
  const auto never =
      request.goal.epsilon && !full ? never_accurate(start, *request.goal.epsilon) : std::nullopt;
  SolvedFlow flow;
  flow.never =
      never.value_or(full ? "the flow comes to rest short of it (under this loss the cosine is "
                            "that of kθ, for the greatest common divisor k of the degrees)"
                          : "r falls below 1 − ε first, and ε ≤ δ");
  if (!full) flow.limit = limit_of_correlation(start, effort.digits);
  flow.lacks_first_integral = !full && !never && is_degenerate(start);
  const bool by_quadrature =
      !full && !never && effort.method != Method::ode && !is_degenerate(start);
  Budget budget =
      Budget::of(effort.digits_asked || effort.certify ? work::hard_answer : work::answer);
  if (by_quadrature) flow.end = flow_by_quadrature(start, request.goal, effort.digits, budget);
  if ((by_quadrature && effort.method == Method::quadrature) ||
      (never && is_degenerate(start) && start.s > 1))
    return flow;

  if (!by_quadrature && !never) {
    flow.steps = flow_by_steps(request, effort.digits, budget);
    flow.end = flow.steps.end;
    if (!full) return flow;
    flow.limit = flow.steps.rest;
    if (flow.limit) flow.limit->t = {};
    flow.ending = ending_of(request, flow.steps);
    return flow;
  }
  try {
    // The steps only draw and cross-check, so they get few digits and little work.
    Budget side = Budget::to_try(effort.digits_asked ? work::side_asked_for : work::side);
    flow.steps = flow_by_steps(request, std::min(effort.digits, 16), side);
    if (by_quadrature) flow.methods_agree = ends_agree(flow.end, flow.steps.end);
  } catch (const OverBudget&) {
    flow.steps_ran_out = true;
  }
  return flow;
}

FlowTheorem flow_theorem(const FlowStart& start, const Exact& epsilon,
                         const std::optional<FlowPoint>& end) {
  const auto& [s, delta, r, cos, v] = start;
  FlowTheorem theorem{
      {{"4.2", "0 < r₀ ≤ 1", decided_sign(r) > 0 && decided_sign(r - 1) <= 0},
       {"4.2", "cos sθ₀ ≥ 1/2", decided_sign(2 * cos - 1) >= 0},
       {"4.2", "v₀ = 1 − r₀²", decided_sign(v + r * r - 1) == 0},
       {"4.2", "δ ≤ ε/2", decided_sign(2 * delta - epsilon) <= 0},
       {"4.2", "δ ≤ r₀⁴/s^s", decided_sign(delta * pow(Exact(s), s) - r * r * r * r) <= 0}},
      numeric::fraction(-2 * (s - 1) * (s - 2), s),
      s == 1 ? 0 : -4 * s};
  if (!end || is_degenerate(start)) return theorem;
  Budget budget = Budget::to_try(work::side);
  try {
    for (const int divisor : {1, 10, 100}) {
      const Exact smaller = r / divisor;
      const FlowStart from{s, delta, smaller, cos, v + r * r - smaller * smaller};
      const auto reached = divisor == 1 ? end : flow_by_quadrature(from, {epsilon}, 2, budget);
      const Ball bound =
          (s == 1 ? Ball(0) : ldexp(pow(smaller.real(64), -4L * s), s * s)) - log(epsilon.real(64));
      theorem.growth.push_back(
          {Enclosure{smaller.real(64)}, reached ? reached->t : Quantity(), Enclosure{bound}});
    }
  } catch (const OverBudget&) {
    theorem.growth_ran_out = true;
  }
  return theorem;
}

}  // namespace gegen::theory
