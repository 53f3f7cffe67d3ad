#include <fmt/format.h>

#include <algorithm>

#include "api/checks.hpp"
#include "api/deepsets/setup.hpp"
#include "core/limits.hpp"
#include "theory/deepsets/theorem.hpp"

namespace gegen {
namespace {

theory::FlowRequest checked_flow(const DeepSetsFlowRequest& request, int digits, Answer& answer) {
  using Method = DeepSetsFlowRequest::Method;
  using api::exact_constant;
  const bool full = request.loss == DeepSetsLoss::full;
  api::require_within("the digits", digits, 1, limits::digits);
  api::require_within("the points", request.points, 2, limits::sweep_points);
  if (request.epsilon && request.until) throw InputError("give --epsilon or --until, not both");
  if (request.cos0 && request.theta0) throw InputError("give --cos0 or --theta0, not both");
  if (full && (request.certify || request.method == Method::quadrature))
    throw InputError(
        "the full loss has no first integral, so it has no quadrature and no --certify");
  if (request.certify && request.method == Method::ode)
    throw InputError("--certify needs the quadrature, not --method ode");
  const auto link =
      api::checked_deepsets_link(request.link.value_or(deepsets_default_link), digits, answer);
  const int s = request.exponent.value_or(link.s);
  api::require_within("the exponent s", s, 1, 100);
  if (s != link.s && (full || request.link))
    throw InputError(fmt::format("the link has the information exponent {}, not {}", link.s, s));

  const numeric::Exact r = exact_constant(request.r0);
  theory::FlowRequest flow{
      {s, exact_constant(request.delta), r, exact_constant(request.cos0.value_or("0.5")),
       request.v0 ? exact_constant(*request.v0) : 1 - r * r},
      {}};
  if (request.theta0) {
    const numeric::Exact theta = exact_constant(*request.theta0);
    flow.start.cos = theory::cosine_at(s, theta);
    if (full) flow.theta = theta;
  }
  flow.start.validate();
  if (full) flow.weights = link.weights();
  if (request.until) {
    if (decided_sign(flow.goal.until.emplace(exact_constant(*request.until))) < 0)
      throw InputError("--until must not be negative");
    return flow;
  }
  const auto& epsilon = flow.goal.epsilon.emplace(exact_constant(request.epsilon.value_or("0.01")));
  if (decided_sign(epsilon) <= 0 || decided_sign(epsilon - 1) >= 0)
    throw InputError("--epsilon must lie strictly between 0 and 1");
  return flow;
}

DeepSetsTheorem theorem_values(const theory::FlowTheorem& theorem, Answer& answer) {
  constexpr int digits = 3;
  DeepSetsTheorem values{theorem.conditions,
                         numeric::to_value(theorem.growth_exponent, 20),
                         theorem.bound_exponent,
                         {}};
  for (const auto& [r0, time, bound] : theorem.growth)
    values.growth.push_back({r0.value(digits).value(), time.value(digits), bound.value(digits)});
  if (theorem.growth_ran_out)
    answer.notes.emplace_back("The times from smaller r₀ were too much work.");
  return values;
}

}  // namespace

DeepSetsFlowResult deepsets_flow(const DeepSetsFlowRequest& request, const Context& context) {
  const Call call(context);
  const int digits = request.digits.value_or(10);
  DeepSetsFlowResult result;
  const theory::FlowRequest problem = checked_flow(request, digits, result);
  const theory::SolvedFlow flow =
      solve_flow(problem, {request.method, digits, request.digits.has_value(), request.certify});
  if (flow.lacks_first_integral)
    result.notes.emplace_back(
        "The first integral needs r₀ > 0 and cos sθ₀ > −1, so this result is estimated.");
  if (flow.steps_ran_out)
    result.notes.emplace_back(
        "The ODE solver ran out of work, so there is no trajectory and no cross-check.");
  if (flow.end) {
    api::require_digits(flow.end->t, digits, "The time", result);
    api::require_digits(flow.end->r, digits, "The final r", result);
  } else {
    result.never = flow.never;
    result.notes.push_back("There is no time, as " + flow.never + ".");
  }

  const auto known = [&](const numeric::Exact& x) {
    return Enclosure{x.real(numeric::bits_for(digits))};
  };
  const auto state = [&](const std::optional<theory::FlowPoint>& point) {
    return point ? std::optional(api::deepsets_state(*point, digits)) : std::nullopt;
  };
  const theory::FlowStart& start = problem.start;
  result.s = start.s;
  result.start =
      api::deepsets_state({known(0), known(start.r), known(start.cos), known(start.v)}, digits);
  result.dip = state(flow.steps.dip);
  result.end = state(flow.end);
  result.limit = state(flow.limit);
  result.methods_agree = flow.methods_agree;
  if (flow.methods_agree && flow.steps.end) result.time_by_ode = flow.steps.end->t.value(digits);
  result.ends_in = flow.ending;
  if (flow.ending) result.limit_theta = flow.steps.rest_theta.value(digits);
  if (request.loss == DeepSetsLoss::correlation && problem.goal.epsilon)
    result.theorem = theorem_values(flow_theorem(start, *problem.goal.epsilon, flow.end), result);

  const std::size_t count = flow.steps.trajectory.size();
  const std::size_t shown = std::min<std::size_t>(count, request.points);
  for (std::size_t i = 0; i < shown; ++i) {
    const auto& point =
        flow.steps.trajectory[i * (count - 1) / std::max<std::size_t>(shown - 1, 1)];
    result.trajectory.push_back(api::deepsets_state(point, digits));
    result.curve.push_back({point.t.ball().to_double(), point.r.ball().to_double(),
                            point.cos.ball().to_double(), point.v.ball().to_double()});
  }
  return result;
}

}  // namespace gegen
