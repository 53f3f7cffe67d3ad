#include "theory/bayes/bayes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/symmetry.hpp"
#include "expectation/layout/relabel.hpp"
#include "theory/bayes/learning_path.hpp"
#include "theory/bayes/output_growth.hpp"
#include "theory/single_index/exponents.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

Rough rough_of(const Quantity& number) {
  const Ball& ball = number.ball();
  if (!ball.is_finite()) return {INFINITY};
  return {ball.to_double(), ball.radius().to_double() + 2e-16 * std::abs(ball.to_double())};
}

/// What F is near q = 0, from the proofs of the generative exponent.
struct Start {
  int exponent;
  Quantity weak;  ///< α(0+), which is missing if it is infinite.
  std::string doubt = {};
  std::array<double, 2> unproved = {};  ///< Bounds on the λ_1² and λ_2² that are taken for 0.
};

/// A signal that may be larger than this is not taken for 0.
constexpr double largest_unproved_zero = 1e-12;

Start start_of(const model::Model& model, int digits, Budget& budget) {
  Exponents exponents(model, budget);
  std::string doubt;
  std::array<double, 2> unproved{};
  for (const int k : {1, 2}) {
    if (exponents.zero_reason(k)) continue;
    const bool is_proved = k == 1 && exponents.nonzero_reason(k, budget);
    const Quantity lambda2 =
        is_proved ? Quantity() : exponents.lambda2({k}, k == 1 ? 3 : digits, budget)[0];
    if (k == 1 && (is_proved || lambda2.ball().is_positive()))
      return {1, Quantity::zero("the label has signal at degree 1")};
    if (lambda2.ball().is_positive()) {
      const Quantity weak = lambda2.map([](const Ball& x) { return 1 / (2 * x); });
      return {2, doubt.empty() ? weak : weak.as_estimate(), doubt, unproved};
    }
    if (!(lambda2.ball() < largest_unproved_zero))
      throw NotReached(fmt::format("λ_{}, on which the weak threshold rests, was not reached", k));
    unproved.at(k - 1) = lambda2.ball().upper().to_double();
    doubt += fmt::format("{}λ_{}² is at most {:.1g}", doubt.empty() ? "" : " and ", k,
                         1.5 * lambda2.ball().upper().to_double());
  }
  return {3, {}, doubt, unproved};
}

/// The overlap² of the state 0, if the signals that are taken for 0 are as large as they may be.
/// To first order it obeys q = α (λ_1² + 2 λ_2² q).
Quantity overlap_at_start(const Start& start, double alpha) {
  const double gain = start.exponent == 2 ? alpha / start.weak.ball().lower().to_double()
                                          : 2 * alpha * start.unproved[1];
  if (start.unproved[1] > 0 && !(gain < 1)) return {};
  const double most = alpha * start.unproved[0];
  if (most == 0) return Estimated{0};
  return gain < 1 ? Estimated{plus_or_minus(Ball(2 * most / (1 - gain)))} : Quantity();
}

/// Below this blur the rounding of g beside a cusp shows in F, and no refinement ends.
constexpr double least_blur_at_a_cusp = 1e-7;

/// What F is near q = 1.
struct End {
  int pole;
  Quantity noise_free;  ///< κ
};

/// α(∞), which is missing if it is infinite, and has a reason if it is not decided.
Quantity limit_of(const model::Model& model, const model::Prior& prior, const End& end,
                  const OverlapTable& information) {
  const double rho = prior.continuous_mass();
  if (end.pole == 2)
    return rho == 0 ? Quantity::zero("a label without noise fixes weights of ±1")
                    : Enclosure{Ball(numeric::from_decimal(fmt::format("{}", rho)), 96)} /
                          end.noise_free;
  if (!is_noisy_or_flat_everywhere(model))
    return Quantity::missing(
        "exact recovery would follow from labels that have no noise and move with g, which were "
        "ruled out only for |g| < 10");
  if (rho > 0) return {};
  if (end.pole == 1 && information.open_below() == 0) return Estimated{0};
  if (end.pole == 0 && has_finite_information(model)) return {};
  return Quantity::missing(
      "whether weights of ±1 are ever found exactly is not decided, as F was neither proved to be "
      "bounded nor seen to grow like 1/√(1 − q)");
}

void set_thresholds(const FixedPoints& points, const LearningPath& amp, const LearningPath& best,
                    const Start& start, const Quantity& limit, bool pins_index, Thresholds& all) {
  const auto& branches = points.branches();
  // A threshold that is one of the two limits keeps their grade.
  const auto graded = [&](const Quantity& alpha) {
    const auto is = [&](const Quantity& known) {
      return alpha.ball().is_finite() && known.ball().is_finite() &&
             alpha.ball().to_double() == known.ball().to_double();
    };
    return is(limit) ? limit : is(start.weak) ? start.weak : alpha;
  };
  all.weak = start.weak;
  all.weak_information = start.exponent == 1 ? start.weak : graded(quantity_of(best.arrival(1)));
  const auto exact = [&](const LearningPath& path) {
    if (!branches.back().is_exact()) return limit;
    if (path.legs().back().branch + 1 < branches.size() && branches[branches.size() - 2].is_open)
      return Quantity::missing("F was not followed far enough for the threshold of exact recovery");
    return graded(quantity_of(path.arrival(branches.size() - 1)));
  };
  // Where labels pin the index, the exact state is the best as soon as it exists.
  all.exact_information = pins_index ? limit : exact(best);
  // That AMP meets no hard phase on its way rests on the computed F.
  all.exact_amp = exact(amp);
  if (all.exact_amp.ball().is_finite()) all.exact_amp = all.exact_amp.as_estimate(0);
  all.hard_phases = hard_phases(points, amp, best);
  for (auto& [spinodal, information, algorithmic, is_exact] : all.hard_phases)
    for (Quantity* alpha : {&spinodal, &information, &algorithmic}) *alpha = graded(*alpha);
  if (start.weak.ball().is_finite()) all.onsets = {{start.weak, 1}};
}

/// Round values of α over which either learner gains its overlap. None is at a jump.
std::vector<double> telling_alphas(const LearningPath& amp, const LearningPath& best) {
  const double own = amp.alpha_for(0.9).value;
  const double scale = std::isfinite(own) ? own : 1.5 * best.alpha_for(0.9).value;
  auto alphas = round_multiples(std::isfinite(scale) && scale > 0 ? scale : 1,
                                {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.93, 1.1, 1.5, 2, 4});
  std::erase_if(alphas,
                [&](double alpha) { return amp.jumps_near(alpha) || best.jumps_near(alpha); });
  return alphas;
}

Quantity overlap_in(const StateRange& state) {
  const auto ball = [](const Overlap& at) {
    if (at.q == 0 || at.v == 0) return Ball(at.q);
    return at.q < 0.5 ? Ball(at.q).widen(at.q * 1e-14) : 1 - Ball(at.v).widen(at.v * 1e-12 + 1e-18);
  };
  return Estimated{hull(ball(state.low), ball(state.high))};
}

/// Adds what is known of a fresh label, unless that is not reached.
void add_label_errors(const model::Model& model, const expectation::SmoothedLayout& layout,
                      std::span<const StateRange> states, int digits, BayesCurve& found) {
  Budget budget = Budget::of(work::answer);
  try {
    found.mse = label_errors(model, states, digits, budget);
    found.misclassification = misclassification_rates(layout, states, digits, budget);
  } catch (const NotReached& error) {
    checkpoint();
    if (found.mse.empty()) found.mse.assign(states.size(), Quantity());
    found.curve.reached = false;
    found.curve.why_not = std::string("the errors on a fresh label, as ") + error.what();
  }
}

/// Noise is symmetric, so only the size of its scale shows.
bool tells_nothing(model::Model model) {
  for (auto& component : model.components) component.scale = component.scale * component.scale;
  return analysis::ignores_index(model);
}

BayesCurve curve_without_signal(const model::Model& model,
                                const expectation::SmoothedLayout& layout,
                                CurveQuestion& question) {
  const std::string reason = "the label does not depend on g";
  if (question.alphas.empty() && !question.only_points) question.alphas = {1, 10};
  BayesCurve found{{{}, {question.alphas.size(), Quantity::zero(reason)}, {}, reason}};
  const std::vector<StateRange> states(question.alphas.size(), {{0, 1}, {0, 1}});
  if (!question.only_points) add_label_errors(model, layout, states, question.digits + 1, found);
  return found;
}

}  // namespace

BayesCurve bayes_curve(const model::Model& model, const model::Prior& prior, Learner learner,
                       CurveQuestion& question) {
  Budget budget = Budget::of(work::hard_answer);

  const model::Model plain = expectation::relabelled(model);
  const expectation::SmoothedLayout layout(plain, budget);
  if (analysis::ignores_index(model) || tells_nothing(model))
    return curve_without_signal(model, layout, question);
  // An overlap may move faster than α does. Spare digits are given only where they are cheap.
  const int needed = question.needed_digits();
  const int digits =
      1 + (needed < question.digits && is_costly(layout, budget) ? needed : question.digits);
  const Start start = start_of(model, digits + 1, budget);
  const Quantity noise_free = noise_free_share(layout, budget);
  const End end{!noise_free.ball().is_zero() ? 2 : has_sharp_place(layout) ? 1 : 0, noise_free};
  OverlapTable information = information_table(
      layout,
      {.order = start.exponent - 1,
       .pole = end.pole,
       .is_relative_in_q = start.exponent < 3,
       .limit = end.pole == 2 ? std::optional(noise_free.ball().to_double()) : std::nullopt,
       .finest = layout.finest(),
       .least_blur = layout.has_rounded_singularity() ? least_blur_at_a_cusp
                                                      : OverlapTable::Shape().least_blur},
      digits, budget);
  if (const auto [value, error] = information.at({0, 1});
      start.exponent == 1 && error > value * std::pow(10.0, -digits))
    if (const Quantity signal = Exponents(model, budget).lambda2({1}, digits + 1, budget)[0];
        signal.ball().is_finite())
      information.start_at(rough_of(Estimated{max(signal.ball(), 0)}));
  const Quantity limit = limit_of(plain, prior, end, information);
  const FixedPoints points(information, prior, rough_of(start.weak),
                           !limit.is_undecided() || information.open_below() == 0
                               ? std::optional(rough_of(limit))
                               : std::nullopt);
  const LearningPath amp(points, Learner::amp);
  const LearningPath best(points, Learner::bayes);
  const LearningPath& path = learner == Learner::amp ? amp : best;

  BayesCurve found;
  set_thresholds(points, amp, best, start, limit, end.pole == 2, found.thresholds);
  Curve& curve = found.curve;
  curve.threshold =
      learner == Learner::amp ? found.thresholds.weak : found.thresholds.weak_information;
  if (question.alphas.empty() && !question.only_points) question.alphas = telling_alphas(amp, best);
  std::vector<StateRange> states;
  for (const double alpha : question.alphas)
    curve.overlap2.push_back(states.emplace_back(path.state(alpha)).high.q == 0 &&
                                     !start.doubt.empty()
                                 ? overlap_at_start(start, alpha)
                                 : overlap_in(states.back()));
  for (std::size_t i = 0; i < states.size(); ++i)
    if (states[i].high.q - states[i].low.q > 1e-3 && path.jumps_near(question.alphas[i]))
      curve.notes.push_back(
          fmt::format("α = {} is a threshold, within its error. The overlap² jumps there from "
                      "{:.3g} to {:.3g}.",
                      question.alphas[i], states[i].low.q, states[i].high.q));
  if (question.overlap2) curve.alpha_needed = quantity_of(path.alpha_for(*question.overlap2));
  curve.reached = curve.alpha_needed.reason().empty();
  if (start.exponent == 3 && learner == Learner::amp)
    curve.why_not =
        "the label has no signal at degree 1 or 2, so AMP gains no overlap from any fixed α = m/d";
  if (!start.doubt.empty()) {
    found.warning = "a signal that is not proved to be 0 is taken for 0";
    curve.notes.push_back(
        fmt::format("The weak threshold takes for 0 what is not proved to be: {}.", start.doubt));
  }
  if (const double blur = information.open_below(); blur > 0)
    curve.notes.push_back(fmt::format(
        "F was followed until 1 − overlap² = {:.1g}. A transition beyond that is not listed.",
        blur * blur));
  else if (const auto [value, error] = information.limit(); error > 1e-6 * value)
    curve.notes.push_back(
        fmt::format("Where 1 − overlap² is below {:.1g}, a hard phase narrower than {:.1g} of its "
                    "α would not be listed.",
                    std::pow(information.last_panel(), 2), 2 * error / value));
  if (!question.only_points) add_label_errors(model, layout, states, digits, found);
  return found;
}

}  // namespace gegen::theory
