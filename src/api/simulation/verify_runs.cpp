#include "api/checks.hpp"
#include "api/simulation/settings.hpp"
#include "gegen/verify.hpp"
#include "verify/comparison.hpp"

namespace gegen {
namespace {

/// Judges one of `check_count` checks, and counts its verdict.
JudgedCheck judged_run(const verify::Check& check, std::size_t check_count, Verification& counts) {
  const auto [z, band, verdict] = judge(check, check_count);
  ++(verdict == Verdict::pass   ? counts.passed
     : verdict == Verdict::fail ? counts.failed
                                : counts.inconclusive);
  return {check.subject,
          check.quantity,
          check.predicted.value(4),
          sampled_value(check.simulated),
          z,
          check.allowance,
          band,
          verdict};
}

void give_runs_verdict(bool informative, Verification& result) {
  result.verdict = result.failed > 0                  ? Verdict::fail
                   : result.passed > 0 && informative ? Verdict::pass
                                                      : Verdict::inconclusive;
  result.false_alarm_rate = verify::false_alarm_rate;
  result.notes.push_back(fmt::format(
      "A check passes within its band: the allowance for finite size, plus enough "
      "standard errors for a false-alarm rate of {} over all checks. It is "
      "inconclusive if a rival slope is within the band too, or the prediction is too rough.",
      verify::false_alarm_rate));
  if (result.verdict == Verdict::fail) result.status = Status::verification_failed;
}

}  // namespace

VerifyRunsResult verify_runs(const VerifyRunsRequest& request, const Context& context) {
  const Call call(context);
  const auto settings = api::checked_settings(request.algorithm);
  if (settings.algorithm().sample_law == nullptr)
    throw InputError("there is no prediction to hold runs of " + settings.name + " to");
  const auto file = verify::read_run_file(request.file);
  const model::Model model = api::checked_model(request.model, std::llround(file.runs[0].d));
  api::require_prediction(model, settings);
  const auto comparison = compare_runs(file.runs, model, settings);

  VerifyRunsResult result;
  result.runs = std::ssize(file.runs);
  const std::size_t count = comparison.points.size() + 1;
  for (const auto& point : comparison.points) {
    result.points.push_back({std::llround(point.d), std::llround(point.m), std::ssize(point.values),
                             point.predicted ? point.predicted->value(5) : std::nullopt,
                             sampled_value(point.check ? point.check->simulated : point.overlap2)});
    if (point.check) result.points.back().check = judged_run(*point.check, count, result);
  }
  if (comparison.exponent) result.exponent = judged_run(*comparison.exponent, count, result);
  result.level = comparison.level;
  result.informative = comparison.informative;
  result.notes = file.notes;
  result.notes.insert(result.notes.end(), comparison.notes.begin(), comparison.notes.end());
  result.setup = api::setup_of(model, settings);
  result.curve = api::curve_under(model, settings);
  give_runs_verdict(comparison.informative, result);
  return result;
}

}  // namespace gegen
