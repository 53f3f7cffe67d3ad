#include "theory/sharp/spectral.hpp"

#include <fmt/format.h>

#include "analysis/inner_noise.hpp"
#include "analysis/symmetry.hpp"
#include "analysis/test_functions.hpp"
#include "analysis/validate.hpp"
#include "calculus/asymptotic.hpp"
#include "channel/channel.hpp"
#include "theory/single_index/exponents.hpp"
#include "theory/single_index/moments.hpp"
#include "theory/single_index/spectrum.hpp"

namespace gegen::theory {
namespace {

using calculus::Decision;
using numeric::Ball;

/// The nodes of a pass are doubles, which leave a solution this many digits.
constexpr int most_digits_on_nodes = 12;
/// What the output shows by default. In a small dimension they are too dear to give unasked.
constexpr int shown_digits = 10;
constexpr std::int64_t least_cheap_dimension = 64;

Curve typed_mean_curve(const WeightedModel& weighted, const CurveQuestion& question,
                       Budget& budget) {
  if (const auto [decision, reason] = has_mean_square(weighted, "E T²", budget);
      decision != Decision::yes)
    return without_values(question, reason, decision == Decision::no);
  TypedMoments moments(weighted);
  const int digits = std::max(question.digits, weighted.d ? 0 : shown_digits) + 1;
  const Quantity square = moments.series(2, {0, digits, 0}, budget)[0];
  if (square.ball().is_zero()) throw InputError("the transform is 0 at every label that occurs");
  const auto mean = weighted.conditional_mean(1);
  const Quantity correlation = mean && !uses_index(*mean)
                                   ? Quantity::zero("the weights' mean does not depend on g")
                                   : moments.series(1, {1, digits, 0, 1}, budget)[1];
  if (correlation.is_proved_zero())
    return without_signal(correlation, "these weights have", question);
  const Quantity signal = correlation.map(numeric::square) / square;
  if (!signal.ball().is_finite()) throw OverBudget();
  return correlation.ball().contains_zero() ? without_signal(signal, "these weights have", question)
                                            : mean_curve(signal, question);
}

Curve unbounded(const CurveQuestion& question, Decision is_bounded) {
  return without_values(
      question,
      is_bounded == Decision::no
          ? "the weights are not bounded above, as the sharp theory needs; cap them, as in min(y, "
            "3)"
          : "the weights were not shown to be bounded above, as the sharp theory needs",
      is_bounded == Decision::no);
}

Curve typed_eigenvector_curve(WeightedModel weighted, const CurveQuestion& question,
                              Budget& budget) {
  const auto [is_bounded, least, most] = largest_weight(weighted, 1, budget);
  if (is_bounded != Decision::yes) return unbounded(question, is_bounded);
  if (!least.is_positive() && most.is_positive())
    return without_values(
        question, "the weights were not shown to be positive somewhere, as the sharp theory needs",
        false);
  if (!most.is_positive())
    throw InputError("the sharp theory needs a transform that is positive somewhere");
  // Without noise the weights are a function of g, which no rounding of the label blurs.
  const auto& components = weighted.model.components;
  if (components.size() == 1 && components[0].law == model::Law::noise_free)
    weighted = weighted.seen_through(*weighted.conditional_mean(1));
  return any_weights_curve({weighted.model, weighted.d, weighted.weights, least, most}, question,
                           budget);
}

/// The largest ξ_2 over the labels, with its error, and their number.
std::pair<Ball, std::size_t> largest_xi(const model::Model& model, Dimension d, Budget& budget) {
  std::size_t labels = 0;
  const expectation::Problem problem(model, d, {2});
  const auto pass = [&](expectation::Accuracy accuracy, long bits, Budget& work) {
    accuracy.tail_depth = 150;
    accuracy.is_uniform = true;
    std::vector<expectation::Atom> atoms;
    static_cast<void>(integrate(problem, accuracy, bits, work, &atoms));
    double largest = 0;
    for (const auto& atom : atoms) largest = std::max(largest, atom.xi[1]);
    labels = atoms.size();
    return std::vector<expectation::Estimate>{{largest, 0x1p-50 * (1 + largest), 0}};
  };
  const Ball largest =
      converge(pass, {.what = "the largest weight", .digits = 13, .squares = false}, problem.plan,
               budget)[0];
  return {largest, labels};
}

/// The weights ξ_2 are bounded if the label rests on finitely many values. They are not if a large
/// label, with no noise or with normal or uniform noise, can only come from a large |g|.
Curve xi_eigenvector_curve(const model::Model& typed, Dimension d, const CurveQuestion& question,
                           Budget& budget) {
  if (analysis::has_limit(typed)) d.reset();
  const model::Model model = d ? analysis::at_dimension(typed, *d) : typed;
  model::Model bare = model;
  if (const auto plain = analysis::without_outer(model); plain && plain->components.size() == 1)
    bare = *plain;
  if (bare.has_outer()) return unbounded(question, Decision::unknown);
  model::Component& first = bare.components[0];
  const channel::Channel& law = channel::of(first);
  const bool is_plain =
      bare.components.size() == 1 && law.is_additive() && !uses_index(first.scale);
  if (is_plain) first = {first.weight, model::Law::noise_free, first.location, syntax::number(0)};
  const bool has_one_radius =
      !d || !model.norm_seen || model.input.kind == model::InputLaw::Kind::sphere;
  if (has_one_radius && !model.uses_symbol("r")) {
    constexpr double far = 1e3;
    if (const auto values = analysis::label_probabilities(bare, {256}, far, budget)) {
      // Under noise, ξ is an average of those of the values.
      const auto [most, count] = largest_xi(bare, d, budget);
      const bool is_exact = !is_plain || law.support() == channel::Support::location;
      if (count == values->size() && most.is_positive())
        return any_weights_curve(
            {model, d, nullptr, is_exact ? most.lower() : Ball(0), most.upper()}, question, budget);
    }
  }
  const bool keeps_order =
      law.support() != channel::Support::line || law.shape().is_gaussian || law.shape().is_flat;
  if (!d && bare.components.size() == 1 && keeps_order && !uses_index(first.scale) &&
      std::isinf(std::max(-WeightedModel::bounds_of(first.location).low,
                          WeightedModel::bounds_of(first.location).high)) &&
      is_of_polynomial_growth(WeightedModel(first.location), 1) &&
      largest_weight(WeightedModel(first.location), 2, budget).is_bounded == Decision::no)
    return unbounded(question, Decision::no);
  return unbounded(question, Decision::unknown);
}

Curve any_curve(const model::Model& model, Dimension d, int degree, const Transform& transform,
                const CurveQuestion& question) {
  Budget budget = Budget::of(work::hard_answer);
  const std::string subject = fmt::format("at degree {} there is", degree);
  if (transform.formula) {
    const WeightedModel weighted(model, d, transform.formula);
    for (const model::Model* labels : {&weighted.model, &model})
      if (const auto rule = analysis::Symmetry(*labels).zero_reason(degree))
        return without_signal(Quantity::zero(*rule), subject, question);
    return degree == 1 ? typed_mean_curve(weighted, question, budget)
                       : typed_eigenvector_curve(weighted, question, budget);
  }
  if (!d && analysis::has_limit(model))
    if (const auto rule = Exponents(model, budget).zero_reason(degree))
      return without_signal(Quantity::zero(*rule), subject, question);
  const Quantity signal =
      spectrum(model, d, {degree}, std::clamp(question.digits + 2, 12, 50), budget)[0];
  if (!signal.ball().is_finite()) throw OverBudget();
  if (!signal.ball().is_positive()) return without_signal(signal, subject, question);
  if (degree == 1) return mean_curve(signal, question);
  Budget for_curve = Budget::of(work::hard_answer);
  return transform.kind == Transform::Kind::xi
             ? xi_eigenvector_curve(model, d, question, for_curve)
             : best_weights_curve(model, d, signal, question, for_curve);
}

}  // namespace

Curve without_values(const CurveQuestion& question, std::string why_not, bool reached) {
  return {.threshold = {},
          .overlap2 = std::vector<Quantity>(question.alphas.size()),
          .alpha_needed = {},
          .why_not = std::move(why_not),
          .reached = reached};
}

Curve without_signal(const Quantity& signal, const std::string& subject,
                     const CurveQuestion& question) {
  const bool is_zero = signal.ball().is_zero();
  Curve curve = without_values(question,
                               is_zero ? subject + " no signal"
                                       : fmt::format("{} no signal that was found: it is {}",
                                                     subject, signal.value(1)->reason()),
                               is_zero);
  for (std::size_t i = 0; i < question.alphas.size(); ++i)
    curve.overlap2[i] = is_zero ? signal : signal * Enclosure{2 * question.alphas[i]};
  return curve;
}

Curve mean_curve(const Quantity& signal, const CurveQuestion& question) {
  Curve curve{Quantity::zero("any number of samples gives some overlap"), {}, {}};
  for (const double alpha : question.alphas)
    curve.overlap2.push_back(
        signal.map([&](const Ball& s) { return 1 / (1 + 1 / (as_typed(alpha) * s)); }));
  if (question.overlap2) {
    const Ball overlap2 = as_typed(*question.overlap2);
    curve.alpha_needed = Enclosure{overlap2 / (1 - overlap2)} / signal;
  }
  return curve;
}

Ball as_typed(double number) { return {numeric::from_decimal(fmt::format("{}", number)), 256}; }

expectation::Goal goal_on_nodes(const std::string& what, Dimension d, int digits,
                                std::size_t alphas, std::size_t others) {
  if (digits >= shown_digits - 2 && d.value_or(least_cheap_dimension) >= least_cheap_dimension)
    digits = std::max(digits, shown_digits);
  digits = std::min(digits, most_digits_on_nodes);
  // Just past a transition an overlap is a small difference of means of size 1.
  std::vector<double> enough(alphas,
                             std::pow(10.0, -std::min(digits + 2, most_digits_on_nodes + 1)));
  enough.resize(alphas + others, 0);
  return {.what = what + expectation::at_words(d),
          .digits = digits,
          .squares = false,
          .deepest = 0,
          .enough_error = std::move(enough),
          .most_bits = expectation::triple_bits};
}

Curve spectral_curve(const model::Model& model, Dimension d, int degree, const Transform& transform,
                     const CurveQuestion& question) {
  Curve curve = any_curve(model, d, degree, transform, question);
  const bool is_limit = transform.formula ? !WeightedModel(model, d, transform.formula).d
                                          : degree == 2 && transform.kind == Transform::Kind::xi &&
                                                analysis::has_limit(model);
  if (d)
    curve.notes.emplace_back(is_limit ? "The law of g is taken to be normal, as in the limit."
                                      : "The means in the formula are taken at this d.");
  return curve;
}

}  // namespace gegen::theory
