#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "api/checks.hpp"
#include "api/simulation/claims.hpp"
#include "api/simulation/judged_check.hpp"
#include "api/simulation/judged_points.hpp"
#include "api/simulation/settings.hpp"
#include "core/control.hpp"
#include "core/text.hpp"
#include "gegen/verify.hpp"
#include "verify/diagnosis.hpp"
#include "verify/exclusion.hpp"
#include "verify/exponent.hpp"

namespace gegen {
namespace {

using verify::Measured;

/// The work for a verdict, in the seconds of one core, and the runs that a point gets at first.
constexpr double seconds_of_a_verdict = 6;
constexpr double usual_reference_trials = 256;

Measured measured_by(const std::string& algorithm) {
  const algorithms::Measures measures = algorithms::Settings{algorithm}.algorithm().measures;
  return measures == algorithms::Measures::error       ? Measured::mse
         : measures == algorithms::Measures::statistic ? Measured::statistic
                                                       : Measured::overlap2;
}

std::string count_of(std::size_t part, std::size_t whole) {
  return part == whole ? "every point" : fmt::format("{} of the {} points", part, whole);
}

void qualify(const verify::Sample& sample, const verify::Hearing& hearing,
             VerifyRunsResult& result) {
  std::size_t untested = 0;
  std::size_t carried = 0;
  for (std::size_t i = 0; i < sample.cells.size(); ++i) {
    if (!hearing.comparison.cells[i].is_tested) untested += sample.cells[i].count;
    if (hearing.reference.cells[i].from_d > 0) carried += sample.cells[i].count;
  }
  if (carried > 0)
    result.warnings.push_back(
        fmt::format("At {} a simulation is too dear, so the theory stands in, with a correction "
                    "measured at smaller d. A larger --effort simulates more.",
                    count_of(carried, sample.points.size())));
  if (untested > 0)
    result.warnings.push_back(fmt::format(
        "Not tested: {}. A simulation is too dear there, and no curve could be "
        "corrected from smaller d{}. A larger --effort simulates more.",
        count_of(untested, sample.points.size()),
        hearing.claim.settings.algorithm().seeks_fixed_point ? " (near a jump, none can be)" : ""));
  if (sample.lacks_deviations())
    result.warnings.emplace_back(
        "The file gives no deviations, so its runs are taken to spread as the simulated ones do.");
  const verify::Comparison& found = hearing.comparison;
  if (found.strays > 0 && !found.fails() && !found.is_doubtful())
    result.warnings.push_back(fmt::format(
        "Runs far outside all the simulated ones: {}. So few may be chance.", found.strays));
  const bool has_ranges = sample.cells.size() < sample.points.size();
  if (found.dependence > 0)
    result.notes.push_back(fmt::format(
        "Runs at neighbouring m {} their data or their path, so the pooled tests allow for a "
        "correlation of {:.2f}{}.{}",
        sample.shares_data ? "share" : "seem to share", found.dependence,
        has_ranges ? ", and only the middle m of each range is tested" : "",
        sample.shares_data ? "" : " If they are independent, give --shared-data no."));
  else if (found.fails() && hearing.claim.settings.is_online() && !sample.shares_data &&
           !sample.has_series && !sample.holds_means() && sample.cells.size() > 1)
    result.notes.emplace_back(
        "The runs are taken to be independent. If each was followed through several m, give "
        "--shared-data yes.");
  if (has_ranges)
    result.notes.push_back(fmt::format("The {} points are tested in {} ranges of m.",
                                       sample.points.size(), sample.cells.size()));
  if (hearing.claim.settings.algorithm().seeks_fixed_point)
    result.notes.push_back(fmt::format(
        "The tests take every overlap² above {} as one value, and likewise those below {}/d or {}, "
        "whichever is less: there it depends on when a run is stopped.",
        verify::settled_ceiling,
        verify::settled_floor_in_chances * std::max(hearing.claim.model.indices, 1),
        verify::highest_settled_floor));
  if (sample.measured == Measured::mse)
    result.notes.emplace_back(
        "Only the mean is tested, as the spread of an error depends on the size of the test set. "
        "Each run is taken to have a test set of its own.");
}

void add_exponent(const verify::Sample& sample, const verify::Hearing& hearing,
                  VerifyRunsResult& result) {
  const auto exponent = exponent_of(sample, hearing.claim);
  if (!exponent) return;
  Verdict& verdict = result.exponent.emplace(api::judged_check(exponent->check, 1)).verdict;
  if (hearing.comparison.runs == 0) {
    api::count_verdict(verdict, result);
  } else if (verdict == Verdict::fail && !hearing.comparison.fails()) {
    verdict = Verdict::inconclusive;
    result.notes.emplace_back(
        "The exponent in d is off the theory's, but the runs agree with the simulation at these "
        "sizes.");
  }
  result.level = exponent->level;
}

std::string why_failed(const verify::Sample& sample, const VerifyRunsResult& result) {
  const auto& tested = result.ranges.empty() ? result.points : result.ranges;
  const auto alone = std::ranges::count_if(tested, [](const auto& point) {
    return point.check && point.check->verdict == Verdict::fail;
  });
  std::string words =
      alone == 0 ? "No point fails alone."
                 : fmt::format("Points that fail alone: {} of {}.", alone, sample.cells.size());
  const auto pooled =
      std::ranges::find(result.pooled, Verdict::fail, &VerifyRunsResult::Pooled::verdict);
  if (pooled != result.pooled.end())
    words = fmt::format("Over {}, the runs differ from the claim in {}. {}", pooled->subject,
                        std::isnan(pooled->z)
                            ? "the pattern of their means"
                            : fmt::format("{}, with z = {:.1f}", pooled->aspect, pooled->z),
                        words);
  return words;
}

void judge_by_exponent(VerifyRunsResult& result) {
  result.reason = "No point could be tested.";
  if (!result.exponent || result.exponent->verdict == Verdict::inconclusive) return;
  result.verdict = result.exponent->verdict;
  result.reason = result.verdict == Verdict::fail
                      ? "The exponent in d is not that of the claim."
                      : "Only the exponent in d was tested. It excludes the next half-integer "
                        "orders, and no shift of overlap².";
}

void give_runs_verdict(const verify::Sample& sample, const verify::Hearing& hearing,
                       VerifyRunsResult& result) {
  const verify::Comparison& found = hearing.comparison;
  if (found.runs == 0) return judge_by_exponent(result);
  if (found.fails()) {
    result.verdict = Verdict::fail;
    result.reason = why_failed(sample, result);
    return;
  }
  auto bounds = exclusion_of(sample, found);
  if (const std::string why = why_inconclusive(sample, found, bounds); !why.empty()) {
    result.reason = "The test shows too little, as " + why + ".";
    return;
  }
  // The runs may be of the named form after all, with a fault that looks like the other form.
  if (hearing.as_named) {
    const auto named = exclusion_of(sample, *hearing.as_named);
    bounds = {std::max(bounds.shift, named.shift),
              std::max(bounds.shift_at_a_point, named.shift_at_a_point),
              std::max(bounds.stray_share, named.stray_share)};
  }
  result.verdict = Verdict::pass;
  result.excludes = bounds;
  result.reason = fmt::format(
      "It excludes a shift of {} above {} over all points, and above {} at any one. Beside that, "
      "a share of up to {:.3g}% of the runs could fail without this showing.",
      sample.measured == Measured::overlap2 ? "overlap²" : "the " + result.quantity, bounds.shift,
      bounds.shift_at_a_point, 100 * bounds.stray_share);
}

/// The claim with the fitted value, where the request gives none.
verify::Claim fitted_claim(const verify::Sample& sample, const verify::Family& family,
                           const verify::Outlay& outlay, VerifyRunsResult& result) {
  const auto guess =
      hear(sample, family.at(family.start), part_of(outlay, verify::share_of_a_suspect));
  result.fit = fit_in_any_form(sample, family, guess.comparison, outlay);
  if (!result.fit->value)
    throw NotReached(family.name + " cannot be fitted, as every point is too dear: raise --effort");
  result.warnings.push_back(
      fmt::format("The claim has {} = {:.4g}, which was fitted to these same runs.", family.name,
                  *result.fit->value));
  return family.at(*result.fit->value);
}

/// A file of gegen's own names its prior, which holds unless the request names one.
void take_prior_of(const verify::RunFile& file, AlgorithmSpec& spec, VerifyRunsResult& result) {
  const auto& options = algorithms::Settings{spec.name}.algorithm().options;
  if (file.priors.empty() || std::ranges::count(options, "prior") == 0) return;
  if (!spec.prior) {
    if (file.priors.size() > 1)
      throw InputError("the file joins runs under several priors: " + join(file.priors, ", "));
    spec.prior = file.priors[0];
    result.notes.push_back(fmt::format("The prior is {}, as the file's settings say.",
                                       model::parse_prior(*spec.prior).text()));
  } else if (const std::string own = model::parse_prior(*spec.prior).text();
             file.priors != std::vector{own}) {
    result.warnings.push_back(
        fmt::format("The file's settings name the prior {}, but the claim is for {}.",
                    join(file.priors, " and "), own));
  }
}

}  // namespace

VerifyRunsResult verify_runs(const VerifyRunsRequest& asked, const Context& context) {
  const Call call(context);
  VerifyRunsRequest request = asked;
  api::require_procedure(algorithms::Settings{request.algorithm.name}.algorithm());
  api::require_within("the effort", request.effort, 1e-3, 256);
  const verify::Outlay outlay{seconds_of_a_verdict * request.effort,
                              usual_reference_trials * std::max(1.0, request.effort),
                              api::checked_trials(request.randomness, 1)};
  verify::Reading reading{measured_by(request.algorithm.name), request.columns, request.where};
  if (request.d) api::require_within("the dimension", *(reading.d = *request.d), 2, 1e15);
  if (request.runs) api::require_within("the runs", *(reading.runs = *request.runs), 1, 1e15);
  const auto file = verify::read_run_file(request.file, reading);
  verify::Sample sample(file, reading.measured);
  sample.shares_data = request.shares_data;
  const double d = sample.points[0].d;

  VerifyRunsResult result;
  result.quantity =
      std::array{"overlap2", "mse", "statistic"}.at(static_cast<std::size_t>(sample.measured));
  result.false_alarm_rate = verify::runs_false_alarm_rate;
  result.columns = file.columns;
  result.warnings = file.warnings;
  result.notes = file.notes;
  take_prior_of(file, request.algorithm, result);
  const auto unknown = request.fit ? std::optional(api::checked_unknown(request, d)) : std::nullopt;
  verify::Hearing hearing =
      hear(sample,
           unknown && !unknown->has_value ? fitted_claim(sample, unknown->family, outlay, result)
                                          : api::checked_claim(request, d),
           outlay);
  if (const std::string form = take_same_method(sample, outlay, hearing); !form.empty())
    result.warnings.push_back(
        "The runs do not fit the method as it is named. This verdict is for " + form +
        ". If you did not run that, something is wrong: more noise, say, can look the same.");
  api::add_judged_points(sample, hearing, result);
  add_exponent(sample, hearing, result);
  give_runs_verdict(sample, hearing, result);
  qualify(sample, hearing, result);
  result.informative = result.verdict != Verdict::inconclusive;
  if (result.verdict == Verdict::fail) result.status = Status::verification_failed;
  for (const double end : std::set{d, sample.points.back().d})
    api::add_setup_of(hearing.claim.model, hearing.claim.settings_at(end), result.setup);
  result.curve = api::curve_under(hearing.claim.model, hearing.claim.settings);
  result.thresholds = api::thresholds_under(hearing.claim.model, hearing.claim.settings);

  try {
    if (unknown && !result.fit)
      result.fit = fit_in_any_form(sample, unknown->family, hearing.comparison, outlay);
    if (result.fit) result.suspects.push_back(*result.fit);
    if (hearing.comparison.fails() && !request.verdict_only)
      diagnose(sample, hearing, outlay, result.suspects);
  } catch (const TimedOut&) {
    if (result.status == Status::done) result.status = Status::accuracy_not_reached;
    result.notes.emplace_back("The timeout passed after the verdict, while a cause was sought.");
  }
  return result;
}

}  // namespace gegen
