// The overlap a of online SGD drifts each step by η pull(a) − η² push(a).

#include "theory/sgd/sgd.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "calculus/pieces.hpp"
#include "theory/sgd/random_start.hpp"
#include "theory/sharp/spectral.hpp"

namespace gegen::theory {
namespace {

using calculus::Decision;
using numeric::Ball;

/// What is asked of the coefficients, until the results have their digits. A series that does not
/// end converges like a^k, so an overlap near 1 needs many terms, and a small one needs small
/// errors on the coefficients that are 0 without a proof.
constexpr std::array sgd_attempts{SeriesLength{200, 1e-12}, SeriesLength{1600, 1e-11},
                                  SeriesLength{200, 1e-24}, SeriesLength{6400, 1e-11}};
/// A chosen rate is at most this share of the one whose plateau is the target.
constexpr double holding_margin = 0.9;

/// Whether the errors of the pull's first coefficients show at this overlap, or as it nears 0.
bool has_small_terms(const Band& pull, double a, int digits) {
  double value = 0;
  double error = 0;
  for (std::size_t k = 0; k < std::min<std::size_t>(pull.value.size(), sgd_attempts[0].terms);
       ++k) {
    value += pull.value[k] * std::pow(a, k);
    error += pull.error[k] * std::pow(a, k);
  }
  return pull.error[0] > std::abs(pull.value[0]) ||
         error > std::abs(value) * std::pow(10.0, -digits - 1);
}

/// A random start counts as 1/√d for the drift, and as 0 in the limit.
double typical_start(const SgdSetting& setting) {
  return setting.start.value_or(setting.d ? 1 / std::sqrt(*setting.d) : 0);
}

/// The largest rate with a drift that is positive from the start to the target; 0 if there is none.
double largest_rate(const StepSeries& bands, int side, double start, double target,
                    Budget& budget) {
  const auto works = [&](double rate) {
    return Drift(bands.pull, bands.push, rate, side, budget).is_positive_between(start, target);
  };
  if (!works(0)) return 0;
  const Drift pull(bands.pull, {}, 0, side, budget);
  const Drift push(bands.push, {}, 0, -side, budget);
  double high = std::min(pull.at(start) / std::max(push.at(start), 0.0),
                         pull.at(target) / std::max(push.at(target), 0.0));
  if (!std::isfinite(high) || works(high * (1 - 0x1p-48))) return high;
  double low = high / 2;
  for (; !works(low); low /= 2) high = low;
  while (high - low > 0x1p-48 * high) (works((low + high) / 2) ? low : high) = (low + high) / 2;
  return side > 0 ? high : low;
}

std::vector<double> shown_overlaps(double start) {
  std::vector<double> shown{start};
  for (int i = 1; i < 10; ++i)
    if (i / 10.0 > start) shown.push_back(i / 10.0);
  return shown;
}

/// To two digits.
double chosen_rate(double rate, double start) {
  if (!(rate > 0 && std::isfinite(rate)))
    throw InputError(
        start == 0
            ? "no rate leaves the overlap 0 within a fixed m/d: give -d, or a --start"
            : "no rate makes progress from this start to the target: on the way, the activation "
              "and the transform do not correlate positively");
  const double unit = std::pow(10.0, 1 - std::floor(std::log10(rate)));
  return std::round(rate * unit) / unit;
}

Quantity between_edges(const Ball& a, const Ball& b) { return Estimated{hull(a, b)}; }

/// The facts that need no path, at the result's rate. The rest point is that from `from`.
void describe_drift(const StepSeries& bands, double start, double target, double from,
                    SgdCurve& result, Budget& budget) {
  if (const double perhaps = start < target ? largest_rate(bands, 1, start, target, budget) : 0;
      perhaps > 0)
    result.largest_rate = between_edges(largest_rate(bands, -1, start, target, budget), perhaps);
  const Drift lower(bands.pull, bands.push, result.rate, -1, budget);
  const Drift upper(bands.pull, bands.push, result.rate, 1, budget);
  result.final_overlap = between_edges(lower.rest(from), upper.rest(from));
  for (const double a : shown_overlaps(start))
    result.drift.emplace_back(
        a, between_edges(result.rate * Ball(lower.at(a)), result.rate * Ball(upper.at(a))));
}

void note_heavy_steps(double heaviest_rate, SgdCurve& result) {
  result.has_heavy_steps = result.rate > heaviest_rate;
  if (!result.has_heavy_steps) return;
  result.curve.notes.push_back(
      fmt::format("The theory is a poor guide: {}. Simulate this run.",
                  heaviest_rate == 0
                      ? "the steps were not shown to have a fourth moment"
                      : fmt::format("at this d the steps have heavy tails from the rate {:.2g} on",
                                    heaviest_rate)));
}

SgdCurve along_drift(const StepSeries& bands, const SgdSetting& setting,
                     const CurveQuestion& question, Budget& budget) {
  const double start = typical_start(setting);
  const double target = std::sqrt(question.overlap2.value());
  const auto d = static_cast<double>(setting.d.value_or(1));
  SgdCurve result;
  result.rate = setting.rate
                    ? *setting.rate
                    : chosen_rate(largest_rate(bands, 0, start, target, budget) / 2, start);
  describe_drift(bands, start, target, start, result, budget);
  if (setting.d && !question.only_points)
    note_heavy_steps(bands.heaviest_rate(d, {start, target}), result);

  const Drift lower(bands.pull, bands.push, result.rate, -1, budget);
  const Drift upper(bands.pull, bands.push, result.rate, 1, budget);
  const Path slow(lower, start, result.rate);
  const Path fast(upper, start, result.rate);
  for (const double alpha : question.alphas)
    result.curve.overlap2.push_back(
        between_edges(slow.overlap_after(alpha * d), fast.overlap_after(alpha * d))
            .map(numeric::square));
  // An overlap that is driven through 0 reaches the same square on the other side.
  const bool ends_negative = fast.rest() < -target;
  if (ends_negative)
    result.curve.notes.emplace_back(
        "The drift leads through 0, and meets the target with a negative overlap. The largest rate "
        "is sought only for a positive one.");
  if (slow.rest() > target || ends_negative) {
    const double end = std::copysign(target, slow.rest());
    result.curve.alpha_needed = between_edges(slow.steps_to(end) / d, fast.steps_to(end) / d);
  }
  if (result.curve.alpha_needed.ball().is_finite()) return result;
  result.curve.reached = fast.rest() <= target && slow.rest() >= -target;
  result.curve.why_not =
      !result.curve.reached ? "within its errors the drift may end at that overlap"
      : start == 0 && fast.rest() == 0
          ? "in the limit a random start stays at the overlap 0 for every fixed m/d; give -d"
          : "at this rate the drift ends below that overlap";
  return result;
}

SgdCurve by_diffusion(const StepSeries& bands, const SgdSetting& setting,
                      const CurveQuestion& question, Budget& budget) {
  const auto d = static_cast<double>(*setting.d);
  if (!(bands.gain2.value[0] > 0))
    throw InputError("SGD never moves: the transform or the activation's slope is 0");
  const double start = typical_start(setting);
  const double target = std::sqrt(question.overlap2.value_or(0.25));
  const BestRate best =
      setting.rate && question.only_points ? BestRate() : best_rate(bands, d, target, budget);
  const double heaviest = bands.heaviest_rate(d, {-target, 0, target});
  const double holding = holding_rate(bands, target);
  SgdCurve result;
  // Rounding to two digits may add a twentieth.
  const double allowed =
      std::min(heaviest > 0 ? heaviest / 1.05 : HUGE_VAL, holding_margin * holding);
  result.rate = setting.rate ? *setting.rate : chosen_rate(std::min(best.to_take, allowed), start);
  if (question.overlap2) describe_drift(bands, start, target, target, result, budget);
  follow_random_start(bands, d, question, result, budget);
  note_heavy_steps(heaviest, result);

  Escape& escape = *result.escape;
  escape.best_rate = best.rate;
  escape.is_past_plateau = question.overlap2 && result.rate > holding;
  escape.may_be_faster = !result.has_heavy_steps && heaviest < std::min(best.to_take, holding);
  if (escape.is_past_plateau)
    result.curve.notes.emplace_back(
        "At this rate the drift leads away from the target, which only rare excursions meet. The "
        "diffusion may miss their times by a large factor; the mean overlap² does not rest on "
        "them.");
  if (escape.may_be_faster)
    result.curve.notes.push_back(
        fmt::format("A higher rate may be faster, but from {:.2g} on the steps have heavy tails, "
                    "and the diffusion is a poor guide.",
                    heaviest));
  if (best.rate.ball() > holding)
    result.curve.notes.emplace_back(
        "At the best rate the runs touch the target, and do not stay there.");
  return result;
}

/// The least number of right digits among the results, where a zero counts its decimals.
double least_digits(const SgdCurve& result) {
  std::vector<Quantity> all = result.curve.overlap2;
  all.insert(all.end(), {result.largest_rate, result.final_overlap, result.curve.alpha_needed});
  double least = result.curve.reached ? HUGE_VAL : 0;
  for (const Quantity& quantity : all) {
    const Ball& ball = quantity.ball();
    if (!ball.is_finite() || ball.is_zero()) continue;
    const Ball share = ball.contains_zero() ? ball : ball.radius() / ball.midpoint();
    least = std::min(least, -share.log2_magnitude() * std::log10(2.0));
  }
  return least;
}

}  // namespace

SgdCurve sgd_curve(const model::Model& model, const SgdSetting& setting,
                   const CurveQuestion& question) {
  StepMoments moments(model, setting);
  if (setting.start && std::sqrt(question.overlap2.value()) <= *setting.start)
    throw InputError("the overlap to reach must be above the start");

  Budget budget = Budget::of(work::hard_answer);
  if (const auto [decision, reason] = moments.has_drift(budget); decision != Decision::yes) {
    SgdCurve none;
    none.curve = without_values(question, reason, decision == Decision::no);
    none.rate = setting.rate.value_or(NAN);
    return none;
  }

  const bool is_random = setting.d && !setting.start;
  const double needed =
      (is_random && !question.asked_digits ? 0 : question.needed_digits()) + digit_margin;
  std::optional<SgdCurve> best;
  std::optional<LengthSeries> length;
  bool ends = false;
  bool needs_depth = true;
  for (const SeriesLength& attempt : sgd_attempts) {
    if (attempt.terms > sgd_attempts[0].terms ? ends : !needs_depth) continue;
    // The longest takes seconds, and is only for digits that are needed.
    if (attempt.terms > sgd_attempts[1].terms &&
        (is_random || question.only_points || least_digits(best.value()) > needed))
      break;
    try {
      StepSeries bands = moments.series(attempt, budget);
      // From a given start it only tells whether the steps are heavy, which few terms do.
      if (is_random || (setting.d && !question.only_points && !best))
        length = length_series(model, setting,
                               std::max(attempt.terms / 2, is_random ? sgd_attempts[0].terms : 0));
      bands.length = length;
      ends = bands.ends;
      needs_depth = has_small_terms(bands.pull, typical_start(setting), question.digits);
      SgdCurve result = is_random ? by_diffusion(bands, setting, question, budget)
                                  : along_drift(bands, setting, question, budget);
      if (!best || least_digits(result) > least_digits(*best)) best = std::move(result);
    } catch (const NotReached&) {
      if (!best) throw;
      break;
    }
    if (least_digits(*best) > std::min(std::max(question.digits - (is_random ? 0.5 : 0), needed),
                                       StepSeries::coefficient_digits - 2.0))
      break;
  }
  if (calculus::may_jump(setting.activation))
    best->curve.notes.emplace_back(
        "The gradient does not see a jump of the activation, so none enters the drift.");
  return *best;
}

}  // namespace gegen::theory
