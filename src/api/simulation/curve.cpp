#include "gegen/curve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "api/checks.hpp"
#include "api/simulation/settings.hpp"
#include "core/limits.hpp"

namespace gegen {
namespace {

constexpr int usual_curve_digits = 6;
constexpr int most_curve_digits = 10;
/// A diffusion is no nearer to the runs, so more digits would only mislead.
constexpr int usual_diffusion_digits = 3;
constexpr int most_diffusion_digits = 4;

theory::CurveQuestion checked_question(const CurveRequest& request) {
  const int digits = request.digits.value_or(usual_curve_digits);
  api::require_within("digits", digits, 1, limits::spectrum_digits);
  // Two digits spare, for those who read the JSON.
  theory::CurveQuestion question{request.alphas, request.overlap2,
                                 std::max(digits, usual_curve_digits + 2)};
  question.asked_digits = request.digits;
  for (const double alpha : request.alphas) api::require_within("alpha", alpha, 1e-12, 1e15);
  if (!request.samples.empty() && !request.d) throw InputError("-m needs -d");
  if (!request.samples.empty() && !request.alphas.empty())
    throw InputError("give -m or --alpha, not both");
  for (const auto m : request.samples) {
    api::require_within("the number of samples", static_cast<double>(m), 1, limits::dimension);
    question.alphas.push_back(static_cast<double>(m) / static_cast<double>(*request.d));
  }
  if (request.overlap2) api::require_within("overlap2", *request.overlap2, 1e-6, 0.999999);
  return question;
}

/// Rounds the numbers of a curve, and notes which lack digits and why any are missing.
class CurveValues {
 public:
  CurveValues(std::optional<int> digits, bool is_diffusion, const theory::Curve& curve,
              Answer& answer)
      : needed_(digits.value_or(is_diffusion ? usual_diffusion_digits : usual_curve_digits)),
        shown_(digits.value_or(is_diffusion ? most_diffusion_digits : most_curve_digits)),
        is_explained_(!curve.reached || (!curve.why_not.empty() &&
                                         std::ranges::none_of(curve.overlap2,
                                                              [](const Quantity& one) {
                                                                return one.ball().is_finite();
                                                              }))),
        answer_(answer),
        verb_(!curve.reached ? "were not reached"
              : is_diffusion ? "are null"
                             : "do not exist") {
    if (!curve.reached) answer.status = Status::accuracy_not_reached;
    if (!curve.reached && curve.why_not.empty())
      answer.notes.emplace_back("Some values were not reached.");
    explain(curve.why_not);
  }

  /// For a side column, which need not reach the digits.
  std::optional<Value> rounded(const Quantity& quantity) {
    if (!quantity.ball().is_finite()) explain(quantity.reason());
    return quantity.value(shown_);
  }

  std::optional<Value> checked(const Quantity& quantity, const std::string& what) {
    if (quantity.ball().is_finite()) api::require_digits(quantity, needed_, what, answer_);
    return rounded(quantity);
  }

  /// As rounded(), but without one right digit there is only a note of its range, and no 0.
  std::optional<Value> positive(const Quantity& quantity, const std::string& what) {
    auto value = rounded(quantity);
    if (!value || value->reaches(1) || quantity.ball().is_zero()) return value;
    answer_.notes.push_back(
        fmt::format("{} is only known to lie {}.", what, range_words(max(quantity.ball(), 0))));
    return std::nullopt;
  }

  /// For a value that exists unless a reason says otherwise.
  std::optional<Value> expected(const Quantity& quantity, const std::string& what) {
    if (!quantity.ball().is_finite() && quantity.reason().empty() && !is_explained_)
      api::require_digits(quantity, needed_, what, answer_);
    return checked(quantity, what);
  }

  void need_one_digit() { needed_ = 1; }

  void note(const std::string& sentence) {
    if (std::ranges::count(answer_.notes, sentence) == 0) answer_.notes.push_back(sentence);
  }

 private:
  void explain(const std::string& reason) {
    if (!reason.empty()) note(fmt::format("Some values {}: {}.", verb_, reason));
  }

  int needed_;
  int shown_;
  bool is_explained_;  ///< Whether the curve's own reason covers its missing points.
  Answer& answer_;
  const char* verb_;
};

CurveResult::Online online_part(const algorithms::SharpCurve::Online& online, CurveValues& values) {
  const auto& [setting, sgd] = online;
  CurveResult::Online part{
      to_string(setting.activation), std::isnan(sgd.rate) ? std::nullopt : std::optional(sgd.rate),
      setting.start.value_or(0),
      values.checked(sgd.largest_rate, "The largest rate that reaches the target"),
      values.checked(sgd.final_overlap, "The overlap at which the drift ends")};
  for (const auto& [overlap, drift] : sgd.drift)
    part.drift.push_back({overlap, values.rounded(drift)});
  part.has_heavy_steps = sgd.has_heavy_steps;
  part.has_random_start = !setting.start;
  if (const auto& escape = sgd.escape) {
    const auto& [q10, median, q90] = escape->hitting_time;
    part.escape = {values.positive(q10, "The 10% quantile"), values.positive(median, "The median"),
                   values.positive(q90, "The 90% quantile"),
                   values.positive(escape->best_rate, "The best rate")};
  }
  return part;
}

CurveResult::Kernel kernel_part(const theory::KernelCurve& kernel, CurveValues& values) {
  CurveResult::Kernel part{std::isnan(kernel.ridge) ? std::nullopt : std::optional(kernel.ridge),
                           values.rounded(kernel.target_mse)};
  for (const auto& [degree, dimension, eigenvalue, energy] : kernel.degrees)
    part.degrees.push_back(
        {degree, values.rounded(dimension), values.rounded(eigenvalue), values.rounded(energy)});
  return part;
}

/// With d they are in samples.
CurveResult::Thresholds thresholds_part(const theory::Thresholds& all, CurveValues& values,
                                        Dimension d = {}) {
  bool are_complete = all.are_all_found;
  const auto checked = [&](const Quantity& alpha, const std::string& name) {
    if (d && alpha.ball().is_finite())
      return values.rounded(alpha.ball().is_zero() ? alpha : alpha * Enclosure{*d});
    if (!alpha.is_undecided()) return values.checked(alpha, "The " + name);
    are_complete = false;
    values.note("A threshold is left open: " + alpha.reason() + ".");
    return std::optional<Value>();
  };
  CurveResult::Thresholds part{checked(all.weak, "weak threshold"),
                               checked(all.weak_information, "weak threshold in principle"),
                               checked(all.exact_information, "exact threshold in principle"),
                               checked(all.exact_amp, "exact threshold of AMP")};
  for (const auto& [spinodal, information, algorithmic, is_exact] : all.hard_phases)
    part.hard_phases.push_back({checked(spinodal, "spinodal"),
                                checked(information, "information threshold"),
                                checked(algorithmic, "algorithmic threshold"), is_exact});
  for (const auto& [alpha, directions] : all.onsets)
    part.onsets.push_back(
        {part.onsets.empty() ? part.weak : checked(alpha, "α of a later onset"), directions});
  part.are_complete = are_complete;
  return part;
}

void add_bayes_errors(const theory::BayesCurve& bayes, std::size_t i, CurveValues& values,
                      CurveResult::Point& point) {
  const auto at = [&](const char* what) { return fmt::format("{} at α = {}", what, point.alpha); };
  if (!bayes.mse.empty()) point.mse = values.checked(bayes.mse[i], at("The mse"));
  if (!bayes.misclassification.empty())
    point.misclassification =
        values.checked(bayes.misclassification[i], at("The rate of misclassification"));
  if (bayes.overlaps.empty()) return;
  for (const Quantity& overlap : bayes.overlaps[i])
    point.overlaps.push_back(values.rounded(overlap));
}

CurveResult::Point point_of(const algorithms::SharpCurve& sharp, std::size_t i,
                            CurveValues& values) {
  const double alpha = sharp.question.alphas[i];
  CurveResult::Point point{alpha, {}};
  if (sharp.kernel) {
    const std::string what = fmt::format("The mse at α = {}", alpha);
    if (values.expected(sharp.kernel->mse[i], what))
      point.mse = values.positive(sharp.kernel->mse[i], what);
    if (sharp.question.overlap2) point.overlap2 = values.rounded(sharp.curve.overlap2[i]);
    return point;
  }
  point.overlap2 =
      values.expected(sharp.curve.overlap2[i], fmt::format("The overlap at α = {}", alpha));
  if (sharp.online && sharp.online->drift.escape)
    point.failure = values.rounded(sharp.online->drift.escape->failure[i]);
  if (sharp.bayes) add_bayes_errors(*sharp.bayes, i, values, point);
  return point;
}

}  // namespace

CurveResult curve(const CurveRequest& request, const Context& context) {
  const Call call(context);
  const model::Model model = api::checked_model(request.model, request.d);
  const auto settings = api::checked_settings(request.algorithm);
  api::require_prediction(model, settings);
  if (!has_curve(settings))
    throw InputError("no sharp curve is known for " + settings.name +
                     ": predict gives its order of growth, and simulate its curve");
  const auto sharp =
      settings.algorithm().curve(model, request.d, settings, checked_question(request));
  const theory::Curve& found = sharp.curve;

  CurveResult result;
  result.method = sharp.method;
  result.weights = sharp.weights;
  result.degree = sharp.degree;
  result.setup = sharp.setup;
  result.warning = sharp.warning;
  CurveValues values(request.digits, sharp.online && sharp.online->drift.escape, found, result);
  result.threshold = sharp.bayes ? values.rounded(found.threshold)
                                 : values.checked(found.threshold, "The threshold in α");
  if (sharp.bayes) {
    result.thresholds = thresholds_part(sharp.bayes->thresholds, values);
    if (request.d)
      result.threshold_samples = thresholds_part(sharp.bayes->thresholds, values, request.d);
    result.overlap2_to_draw = api::curve_under(model, settings);
  } else {
    (sharp.kernel ? result.mse_to_draw : result.overlap2_to_draw) =
        [model, settings, sharp, d = request.d](std::int64_t /*d*/,
                                                const std::vector<double>& alphas) {
          for (const double alpha : alphas) api::require_within("alpha", alpha, 1e-30, 1e30);
          return curve_to_draw(model, d, settings, sharp, alphas);
        };
  }
  result.has_classes = sharp.bayes && !sharp.bayes->misclassification.empty();
  // The first is the threshold.
  for (const auto& [alpha, gains_overlap] : found.transitions)
    result.transitions.push_back({result.transitions.empty()
                                      ? values.rounded(alpha)
                                      : values.checked(alpha, "A later transition"),
                                  gains_overlap});
  if (sharp.online) result.online = online_part(*sharp.online, values);
  if (sharp.kernel) result.kernel = kernel_part(*sharp.kernel, values);
  result.target_overlap2 = sharp.question.overlap2;
  if (result.target_overlap2) {
    result.alpha_needed = values.checked(found.alpha_needed, "The α for the target overlap");
    if (request.d)
      result.samples_needed = values.positive(found.alpha_needed * Enclosure{*request.d},
                                              "The number of samples for the target");
    if (request.d && !result.samples_needed) result.alpha_needed.reset();
  }
  // Points that nobody asked for are a side column of the thresholds.
  if (sharp.bayes && request.alphas.empty() && !request.digits) values.need_one_digit();
  for (std::size_t i = 0; i < sharp.question.alphas.size(); ++i)
    result.points.push_back(point_of(sharp, i, values));
  result.notes.insert(result.notes.end(), found.notes.begin(), found.notes.end());
  result.notes.push_back(sharp.caveat);
  return result;
}

}  // namespace gegen
