#include <fmt/format.h>

#include <algorithm>

#include "api/checks.hpp"
#include "api/deepsets/setup.hpp"
#include "core/limits.hpp"
#include "theory/deepsets/assumptions.hpp"
#include "theory/deepsets/losses.hpp"
#include "theory/deepsets/theorem.hpp"
#include "verify/deepsets_trials.hpp"

namespace gegen {
namespace {

DeepSetsExponent exponent_of_link(const theory::DeepSetsLink& link) {
  if (link.is_s_proved()) return {link.s, Grade::certified, "from the Taylor coefficients"};
  return {
      link.s, Grade::estimated,
      fmt::format("a lower coefficient is zero to {} digits, not proved", link.zero_decimals())};
}

/// Sets `rounded` to the nearest double.
numeric::Exact checked_accuracy(const std::string& text, double& rounded) {
  numeric::Exact epsilon = api::exact_constant(text);
  rounded = epsilon.real(128).to_double();
  api::require_within("epsilon", rounded, 1e-9, 0.999);
  return epsilon;
}

double checked_time_limit(const std::optional<double>& time, const theory::DeepSetsLink& link) {
  const DeepSetsSimulateRequest paper;
  if (!time) return paper.steps * paper.rate * link.pace();
  api::require_within("the time", *time, 0, 1e300);
  return *time;
}

DeepSetsQuantiles quantile_values(const verify::ThreeQuantiles& quantiles) {
  return {sampled_value(quantiles[0]), sampled_value(quantiles[1]), sampled_value(quantiles[2])};
}

constexpr const char* missing_time_note =
    "A quantile of the time is missing where too few of the sampled starts reach the accuracy to "
    "bound it.";

void add_assumptions(const theory::DeepSetsAssumptions& assumptions, int digits,
                     DeepSetsModelResult& result) {
  result.sigma_plus = assumptions.sigma_plus.value(digits);
  result.sigma_minus = assumptions.sigma_minus.value(digits);
  result.tail = assumptions.tail.value(digits);
  if (!result.tail)
    result.notes.push_back("Whether the activation's tail sum is finite is not decided: " +
                           assumptions.tail.reason() + ".");
  result.assumptions = assumptions.conditions;
  for (const auto& condition : result.assumptions)
    if (!condition.holds)
      result.notes.push_back(fmt::format("Assumption {}, that {}, is not decided.",
                                         condition.source, condition.statement));
}

void add_losses(const theory::DeepSetsLosses& losses, int digits, DeepSetsModelResult& result) {
  result.loss = losses.correlation.value(digits);
  result.full_loss = losses.full.value(digits);
  result.squared_loss = losses.squared.value(digits);
  if (!result.squared_loss)
    result.notes.push_back(fmt::format(
        "The squared loss needs a polynomial link whose degree, times the last power sum of the "
        "student or teacher, is at most {}: see --student.",
        theory::largest_squared_loss_weight));
}

}  // namespace

DeepSetsModelResult deepsets_model(const DeepSetsModelRequest& request, const Context& context) {
  const Call call(context);
  const int digits = request.digits.value_or(10);
  const int time_digits = request.digits.value_or(6);
  api::require_within("the digits", digits, 1, 100);
  DeepSetsModelResult result;
  const auto link = api::checked_deepsets_link(request.model.link, digits, result);
  const numeric::Exact epsilon = checked_accuracy(request.epsilon, result.epsilon);
  const auto setup = api::checked_deepsets_setup(request.model, request.n);
  const auto student = api::exact_complex_list(request.student, "student");
  if (std::ssize(student) > setup.rows)
    throw InputError("the student has more entries than A has rows");
  result.exponent = exponent_of_link(link);
  result.time_limit = checked_time_limit(request.time, link);

  const auto seed = static_cast<std::uint64_t>(request.model.seed);
  const long precision = theory::series_precision(digits);
  const auto drawn = setup.instance(seed);
  const auto instance = setup.enclosed(seed)(precision);
  result.width = setup.width;
  result.rows = setup.rows;
  result.weights = drawn.turns;
  result.teacher = drawn.teacher;
  for (const auto& scale : instance.scales)
    result.row_scales.push_back(Quantity(Enclosure{scale}).value(digits));

  Budget budget = Budget::of(work::survey);
  const auto [delta, condition] =
      theory::range_of(setup.enclosed(seed), time_digits + theory::guard_digits_for_time, budget);
  result.delta = delta.value(digits);
  api::require_digits(delta, digits, "δ", result);
  result.condition_number = condition.value(digits);
  if (!result.condition_number)
    result.notes.emplace_back(
        "A has no more rows than columns that count, or has dependent columns, so it has no "
        "condition number.");
  add_assumptions(check_assumptions(link, setup, digits), digits, result);

  const auto start =
      start_of_seed(link, instance, drawn.start, delta, epsilon, time_digits, budget);
  const auto& [time, never] = start.arrival;
  result.r0 = start.r.value(digits);
  result.cos0 = start.cos.value(digits);
  result.time = time.value(time_digits);
  if (never)
    result.notes.push_back("The accuracy is never reached: " + time.reason() + ".");
  else
    api::require_digits(time, time_digits, "The time", result);
  add_losses(losses_of(link, setup.n, instance.teacher,
                       student.empty() ? start.student : theory::complex_balls(student, precision),
                       digits, budget),
             digits, result);

  result.chance_of_phase = numeric::to_value(theory::chance_of_phase(), digits);
  if (const auto reached = theory::is_accuracy_reached(delta, epsilon))
    result.chance_of_success = Value::integer(*reached ? 1 : 0);
  else
    result.notes.emplace_back(
        "The chance of reaching the accuracy at all is not decided: δ is not proved to lie below "
        "ε, nor so far above it that no start passes through the goal.");
  const auto statistics = verify::statistics_of(
      over_starts(link.s, setup, seed, delta, epsilon, budget), result.time_limit);
  result.chance_in_time = sampled_value(statistics.chance_in_time);
  result.r0_quantiles = quantile_values(statistics.r);
  result.time_quantiles = quantile_values(statistics.time);
  if (!statistics.time.back()) result.notes.emplace_back(missing_time_note);
  return result;
}

DeepSetsSurveyResult deepsets_survey(const DeepSetsSurveyRequest& request, const Context& context) {
  const Call call(context);
  constexpr int digits = 10;
  api::require_within("the seeds", request.seeds, 2, limits::sweep_points);
  api::require_within("the number of sizes", request.sizes.size(), 1, limits::sweep_points);
  DeepSetsSurveyResult result;
  const auto link = api::checked_deepsets_link(request.model.link, digits, result);
  const numeric::Exact epsilon = checked_accuracy(request.epsilon, result.epsilon);
  const double time_limit = checked_time_limit(request.time, link);
  result.exponent = exponent_of_link(link);
  result.bound_exponent = theory::size_bound_exponent(link.s);

  Budget budget = Budget::of(work::survey);
  std::vector<verify::StartStatistics> all;
  for (const int n : request.sizes) {
    const auto setup = api::checked_deepsets_setup(request.model, n);
    const auto trials =
        over_seeds(link.s, setup, request.model.seed, request.seeds, epsilon, budget);
    const auto& law = all.emplace_back(verify::statistics_of(trials, time_limit));
    result.sizes.push_back({n,
                            setup.width,
                            {},
                            law.never,
                            sampled_value(law.chance_in_time),
                            quantile_values(law.delta),
                            quantile_values(law.r),
                            quantile_values(law.time)});
    std::int64_t seed = request.model.seed;
    for (const auto& [delta, r, arrival] : trials)
      result.sizes.back().trials.push_back(
          {seed++, delta.value(digits), r.value(digits), arrival.time.value(digits)});
    if (law.undecided == 0) continue;
    result.status = Status::accuracy_not_reached;
    result.notes.push_back(fmt::format(
        "At N = {}, whether the accuracy is reached is not decided for {} of the seeds.", n,
        law.undecided));
  }
  if (std::ranges::any_of(all, [](const auto& law) { return !law.time.back(); }))
    result.notes.emplace_back(missing_time_note);
  result.time_exponent = sampled_value(verify::time_exponent(request.sizes, all));
  return result;
}

}  // namespace gegen
