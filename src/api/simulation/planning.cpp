#include "gegen/planning.hpp"

#include <fmt/format.h>

#include <cmath>

#include "algorithms/state_evolution.hpp"
#include "api/checks.hpp"
#include "api/simulation/settings.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace gegen {
namespace {

constexpr int planning_digits = 4;
/// An online run goes on for this multiple of the median hitting time, so that most runs show one.
constexpr double online_margin = 3;
/// At a jump itself only some runs succeed, so the run that tests one has this multiple of its m.
constexpr double jump_margin = 1.2;

struct PlannedMethod {
  PlanningResult::Method method;
  double samples = HUGE_VAL;
  bool is_fair_guide = true;
  bool is_reached = true;
  bool finds_direction = true;
  double margin = 1;  ///< The run that tests it has this multiple of its samples.
  std::optional<algorithms::SharpCurve> state_evolution = {};
};

algorithms::SharpCurve curve_for_target(const model::Model& model, const PlanningRequest& request,
                                        const algorithms::Candidate& candidate,
                                        const algorithms::Settings& settings) {
  const Call call({.effort = candidate.effort});
  try {
    return settings.algorithm().curve(model, request.d, settings,
                                      {.alphas = {},
                                       .overlap2 = request.overlap * request.overlap,
                                       .digits = planning_digits,
                                       .only_points = true,
                                       .is_of_best_direction = true});
  } catch (const OverBudget&) {
    if (candidate.effort >= 1) throw;
    throw NotReached("it was not reached in the little work that a plan gives it; curve " +
                     settings.name + " spends more");
  }
}

/// Where the runs of AMP differ most from their limit.
void allow_for_finite_d(const theory::BayesCurve& amp, PlannedMethod& plan) {
  const bool jumps = algorithms::jumps_to_target(amp);
  if (jumps) plan.margin = jump_margin;
  if (!plan.method.warning.empty()) return;
  if (jumps) {
    plan.method.warning = "at a jump, which a finite d blurs";
  } else if (amp.thresholds.weak.ball().is_positive()) {
    plan.method.warning = "at a finite d some runs stall: read the median";
  }
}

/// `known` is a curve that has this one's answer.
PlannedMethod planned(const model::Model& model, const PlanningRequest& request,
                      const algorithms::Candidate& candidate,
                      const std::optional<algorithms::SharpCurve>& known) {
  PlannedMethod plan{{candidate.key, candidate.name, candidate.spec}};
  auto& method = plan.method;
  method.is_bound = algorithms::Settings{candidate.spec.name}.algorithm().procedure == nullptr;
  method.unavailable = candidate.unavailable;
  if (!method.unavailable.empty()) return plan;
  const double overlap2 = request.overlap * request.overlap;
  try {
    const auto settings = api::checked_settings(candidate.spec);
    const auto sharp = known ? *known : curve_for_target(model, request, candidate, settings);
    if (sharp.bayes) plan.state_evolution = sharp;
    const Quantity samples = sharp.curve.alpha_needed * Enclosure{request.d};
    method.setup = sharp.setup;
    method.warning = sharp.warning;
    if (!samples.ball().is_positive()) {
      plan.is_reached =
          samples.ball().is_zero() || (sharp.curve.reached && !sharp.curve.why_not.empty());
      method.unavailable = samples.ball().is_zero()      ? "most runs start beyond that overlap"
                           : sharp.curve.why_not.empty() ? "it was not reached"
                                                         : sharp.curve.why_not;
      return plan;
    }
    method.algorithm.degree = sharp.degree;
    if (sharp.online) {
      method.algorithm.rate = sharp.online->drift.rate;
      plan.margin = online_margin;
      plan.is_fair_guide = !sharp.online->drift.has_heavy_steps;
      if (sharp.online->drift.escape->may_be_faster)
        method.warning = "a higher rate may be faster; the theory does not cover it";
    }
    if (sharp.bayes && !method.is_bound) allow_for_finite_d(*sharp.bayes, plan);
    if (sharp.kernel) method.algorithm.ridge = sharp.kernel->ridge;
    plan.finds_direction = !sharp.kernel;
    plan.samples = samples.ball().to_double();
    method.samples = samples.value(planning_digits);
    if (const auto memory = settings.algorithm().memory)
      method.memory_bytes = memory(static_cast<double>(request.d), plan.samples);
    method.may_jump = sharp.bayes.has_value();
    method.curve = api::curve_under(model, api::checked_settings(method.algorithm), overlap2);
  } catch (const InputError& refusal) {
    // What follows is advice on options, which a plan does not take.
    method.unavailable = split(refusal.what(), ": give")[0];
  } catch (const NotReached& limit) {
    checkpoint();
    method.unavailable = limit.what();
    plan.is_reached = false;
  }
  return plan;
}

/// The two rest on one table, which is not made again where AMP's row answers for both.
PlannedMethod planned_after(const PlannedMethod& previous, const model::Model& model,
                            const PlanningRequest& request,
                            const algorithms::Candidate& candidate) {
  if (previous.method.key != "amp" || candidate.key != "bayes")
    return planned(model, request, candidate, {});
  const auto& amp = previous.state_evolution;
  if (!amp && !previous.is_reached) {
    algorithms::Candidate skipped = candidate;
    skipped.unavailable = "it rests on the same integrals as AMP, which were not reached";
    return planned(model, request, skipped, {});
  }
  return planned(model, request, candidate,
                 amp && algorithms::is_optimal_at_target(*amp->bayes) ? amp : std::nullopt);
}

std::optional<Value> alpha_in_principle(const theory::Thresholds& all) {
  if (all.weak.ball().is_finite() || !all.weak.reason().empty() ||
      !all.weak_information.ball().is_positive())
    return std::nullopt;
  return all.weak_information.value(planning_digits + 1);
}

std::string shell_word(std::string_view text) {
  // A leading space keeps a model such as -g from being read as an option.
  return fmt::format("'{}{}'", text.starts_with('-') ? " " : "", join(split(text, "'"), "'\\''"));
}

std::string simulate_command(const PlanningRequest& request, const PlannedMethod& plan) {
  const AlgorithmSpec& spec = plan.method.algorithm;
  const bool is_online = spec.rate.has_value();
  std::string text = fmt::format("gegen simulate {} {} -d {} -m {:.0f}", spec.name,
                                 shell_word(trim(request.model.text)), request.d,
                                 std::max(2.0, std::ceil(plan.samples * plan.margin)));
  if (request.model.input != ModelSpec().input)
    text += " --input " + shell_word(request.model.input);
  if (!request.model.norm_seen) text += " --no-norm";
  if (spec.degree) text += fmt::format(" --degree {}", *spec.degree);
  for (const auto& [name, value] : {std::pair("loss", spec.loss),
                                    {"transform", spec.transform},
                                    {"activation", spec.activation},
                                    {"prior", spec.prior}})
    if (value) text += fmt::format(" --{} {}", name, shell_word(*value));
  if (is_online)
    text += fmt::format(" --rate {} --start random --level {} --trials 100", *spec.rate,
                        request.overlap);
  return text;
}

}  // namespace

PlanningResult plan_experiment(const PlanningRequest& request, const Context& context) {
  const Call call(context);
  api::require_within("the overlap", request.overlap, 1e-3, 0.999999);
  const model::Model model = api::checked_model(request.model, request.d);
  if (model.input.kind == model::InputLaw::Kind::hypercube)
    throw InputError("--overlap is for directions: no sharp curve is known on the hypercube");

  // A bad prior is a slip in the request, and not a row without an answer.
  if (request.prior) static_cast<void>(model::parse_prior(*request.prior));

  std::vector<algorithms::Candidate> candidates;
  for (const auto& algorithm : algorithms::registry())
    if (algorithm.candidates != nullptr && is_predicted(model, algorithm))
      for (algorithms::Candidate& candidate : algorithm.candidates(model)) {
        if (std::ranges::count(algorithm.options, "prior") > 0)
          candidate.spec.prior = request.prior;
        candidates.push_back(std::move(candidate));
      }
  PlanningResult result;
  std::vector<PlannedMethod> plans;
  for (const auto& candidate : candidates) {
    report_progress("planning",
                    static_cast<double>(plans.size()) / static_cast<double>(candidates.size()));
    plans.push_back(plans.empty() ? planned(model, request, candidate, {})
                                  : planned_after(plans.back(), model, request, candidate));
    if (!plans.back().is_reached && candidate.effort >= 1)
      result.status = Status::accuracy_not_reached;
  }

  const auto rank = [](const PlannedMethod& plan) {
    return std::pair(!plan.is_fair_guide, plan.samples);
  };
  for (const PlannedMethod& plan : plans) {
    if (plan.method.samples && plan.finds_direction && !plan.method.is_bound &&
        (!result.best || rank(plan) < rank(plans[*result.best])))
      result.best = result.methods.size();
    if (plan.state_evolution)
      result.alpha_in_principle = alpha_in_principle(plan.state_evolution->bayes->thresholds);
    result.methods.push_back(plan.method);
  }
  if (model.indices > 1)
    result.notes.emplace_back(
        "Every count is for one direction within the span of the indices. For AMP and the "
        "Bayes-optimal estimate that is the largest eigenvalue of the overlap matrix, q1 in curve "
        "amp; their overlap² in curve and simulate is the mean over all directions.");
  if (result.best) result.command = simulate_command(request, plans[*result.best]);
  return result;
}

}  // namespace gegen
