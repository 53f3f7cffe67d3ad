#include "theory/matrix_bayes/matrix_bayes.hpp"

#include <fmt/format.h>

#include "gegen/errors.hpp"
#include "theory/matrix_bayes/far_walls.hpp"

namespace gegen::theory {
namespace {

/// The derivative of a step has about k⁴/8 entries for k directions.
constexpr long most_bayes_directions = 16;
constexpr std::size_t usual_matrix_points = 7;

/// Q has the single index's overlap² as one eigenvalue, and its others are 0.
BayesCurve curve_of_one_form(const model::Model& model, long indices, const model::Prior& prior,
                             Learner learner, CurveQuestion& question) {
  const long counted = question.is_of_best_direction ? 1 : indices;
  const auto count = static_cast<double>(counted);
  CurveQuestion own = question;
  if (own.overlap2) *own.overlap2 *= count;
  const bool is_beyond = own.overlap2 >= 1;
  if (is_beyond) own.overlap2.reset();
  BayesCurve result = bayes_curve(model, prior, learner, own);
  question.alphas = own.alphas;
  if (is_beyond) result.curve.alpha_needed = result.thresholds.exact_information;
  if (is_beyond && learner == Learner::amp) result.curve.alpha_needed = result.thresholds.exact_amp;
  if (is_beyond && *question.overlap2 * count > 1) result.curve.alpha_needed = {};
  if (is_beyond && result.curve.why_not.empty() &&
      !matrix_bayes::is_finite(result.curve.alpha_needed))
    result.curve.why_not = "no α reaches the target overlap";
  for (Quantity& overlap2 : result.curve.overlap2) {
    result.overlaps.emplace_back(indices, Quantity::zero("the link ignores this direction"))[0] =
        overlap2;
    if (!overlap2.ball().is_zero()) overlap2 = overlap2 / Enclosure{counted};
  }
  return result;
}

void add_matrix_point(const matrix_bayes::Link& link, matrix_bayes::States& states, double alpha,
                      long indices, bool with_errors, bool has_classes, BayesCurve& result) {
  matrix_bayes::StateValues state;
  try {
    state = states.at(alpha);
    allow_for_far_walls(link, alpha, state);
  } catch (const NotReached& error) {
    checkpoint();
    const Quantity missing = Quantity::missing(error.what());
    state = {missing, missing, missing, std::vector(indices, missing)};
    result.curve.reached = false;
    result.curve.why_not = error.what();
  }
  result.curve.overlap2.push_back(state.overlap2);
  result.overlaps.push_back(state.overlaps);
  if (with_errors) result.mse.push_back(state.mse);
  if (with_errors && has_classes) result.misclassification.push_back(state.misclassification);
}

BayesCurve curve_of_several(const matrix_bayes::Link& link, const model::Model& model,
                            const model::Prior& prior, Learner learner, CurveQuestion& question) {
  using namespace matrix_bayes;
  if (link.size() > most_bayes_directions)
    throw InputError(fmt::format("the matrix state evolution takes at most {} directions, not {}",
                                 most_bayes_directions, link.size()));
  Budget budget = Budget::of(work::hard_answer);
  OutputChannel output(link);
  Sectors sectors(link, model, prior, output);
  Evolution evolution(link, prior, output, question.is_of_best_direction, budget);
  const ExactLimit limit = exact_limit(link, prior, budget);
  Tracer tracer(evolution, sectors, limit);
  Measurer measure(evolution, question.asked_digits.value_or(std::min(question.digits, 6)),
                   question.asked_digits.has_value());

  const bool chooses_alphas = question.alphas.empty() && !question.only_points;
  std::optional<double> amp_up_to;
  if (question.only_points && learner == Learner::amp && !question.overlap2 &&
      !question.alphas.empty())
    amp_up_to = 1.1 * std::ranges::max(question.alphas);
  const auto searches = [&] {
    return (question.alphas.empty() && chooses_alphas ? usual_matrix_points
                                                      : question.alphas.size()) +
           (question.overlap2 ? 1 : 0);
  };
  const Diagram diagram(evolution, tracer, measure, limit, amp_up_to, searches());
  States states(evolution, measure, diagram.stays(learner), !question.only_points);
  if (chooses_alphas) question.alphas = states.usual_alphas(usual_matrix_points);
  measure.expect(searches());

  BayesCurve result{.curve = {}, .thresholds = diagram.thresholds()};
  Curve& curve = result.curve;
  curve.threshold =
      learner == Learner::amp ? result.thresholds.weak : result.thresholds.weak_information;
  if (!amp_up_to) curve.notes = diagram.notes();
  for (const double alpha : question.alphas)
    add_matrix_point(link, states, alpha, model.indices, !question.only_points,
                     output.has_classes(), result);
  if (question.overlap2) try {
      curve.alpha_needed = states.alpha_for(*question.overlap2);
      if (!is_finite(curve.alpha_needed) && curve.reached)
        curve.why_not = "no α reaches the target overlap";
    } catch (const NotReached& error) {
      checkpoint();
      curve.alpha_needed = Quantity::missing(error.what());
      curve.reached = false;
      curve.why_not = error.what();
    }
  return result;
}

}  // namespace

BayesCurve matrix_bayes_curve(const model::Model& model, const model::Prior& prior, Learner learner,
                              CurveQuestion& question) {
  const matrix_bayes::Link link(model, prior.kind == model::Prior::Kind::gaussian);
  if (link.size() == 0) throw InputError("the label does not depend on its indices");
  BayesCurve result = link.of_one_form ? curve_of_one_form(*link.of_one_form, model.indices, prior,
                                                           learner, question)
                                       : curve_of_several(link, model, prior, learner, question);
  if (link.size() < model.indices)
    result.curve.notes.push_back(fmt::format(
        "The link uses only {} of the {} directions of its indices. overlap² is a mean over all, "
        "and exact recovery is of those that it uses.",
        link.size(), model.indices));
  return result;
}

}  // namespace gegen::theory
