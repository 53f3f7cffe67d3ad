#include "theory/matrix_spectral/several_curve.hpp"

#include <fmt/format.h>

#include <boost/math/tools/toms748_solve.hpp>

#include "analysis/validate.hpp"
#include "calculus/algebra.hpp"
#include "calculus/pieces.hpp"
#include "calculus/signs.hpp"
#include "calculus/supremum.hpp"
#include "channel/channel.hpp"
#include "core/text.hpp"
#include "theory/groups/orthogonal/orthogonal.hpp"
#include "theory/groups/orthogonal/span_search.hpp"
#include "theory/matrix_spectral/matrix_law.hpp"
#include "theory/sharp/spectral.hpp"

namespace gegen::theory {
namespace {

using expectation::LabelRule;
using numeric::Ball;
using numeric::Dense;
using syntax::Expr;

/// Typed weights, and a model whose label they are a function of.
struct SeveralWeights {
  model::Model model;
  Expr of_label;  ///< In the index.
};

SeveralWeights weights_for(model::Model model, const Expr& formula) {
  if (uses_symbol(formula, "r") || uses_symbol(formula, "d"))
    throw InputError("with several indices, the weights of a curve must be free of r and d");
  const Expr of_label = substitute(formula, "y", syntax::index());
  model::Component& first = model.components[0];
  if (model.components.size() > 1 || first.law != model::Law::noise_free || first.outer)
    return {model, of_label};
  first.location = calculus::with_index(of_label, first.location);
  return {model, syntax::index()};
}

/// The kinks and the features of the weights, over the widest range of labels that has few of them.
std::vector<numeric::Cut<double>> cuts_of_weights(const Expr& of_label) {
  constexpr std::size_t most_cuts = 400;
  const calculus::Scope scope{128};
  for (const double reach : {1e9, 1e3, 30.0}) {
    std::vector<numeric::Cut<double>> cuts;
    Budget budget = Budget::to_try(work::glance);
    try {
      for (const auto& piece :
           calculus::split_into_pieces({of_label}, scope, -reach, reach, budget)) {
        if (piece.low.at > -reach) cuts.push_back({piece.low.at.to_double(), numeric::End::edge});
        for (const Ball& cut :
             feature_cuts(piece, calculus::Program(piece.formulas, scope), budget))
          cuts.push_back({cut.to_double()});
      }
      if (cuts.size() <= most_cuts) return cuts;
    } catch (const NotReached&) {
      checkpoint();
    } catch (const InputError&) {
      // The weights need not be defined for labels that cannot occur.
    }
  }
  return {};
}

/// A proved bound on the weights from above, over an interval that holds the labels.
std::optional<double> top_of(const model::Model& model, const Expr& formula, Budget& budget) {
  calculus::Interval labels{INFINITY, -INFINITY};
  bool has_density = true;
  for (const auto& component : model.components) {
    const channel::Support support = channel::of(component).support();
    has_density &= !component.outer && (support == channel::Support::location
                                            ? calculus::is_analytic_and_varies(component.location)
                                            : support == channel::Support::line &&
                                                  !calculus::signs_of(component.scale).zero);
    const auto [low, high] =
        component.outer                         ? calculus::bounds_anywhere(component.outer)
        : support == channel::Support::location ? calculus::bounds_anywhere(component.location)
        : support == channel::Support::two_values
            ? calculus::Interval{component.law == model::Law::signs ? -1.0 : 0, 1}
            : calculus::Interval{support == channel::Support::counts ? 0 : -INFINITY, INFINITY};
    labels = {std::min(labels.low, low), std::max(labels.high, high)};
  }
  const auto end = [](double x) {
    return std::isfinite(x) ? std::optional(Ball(x, 128)) : std::nullopt;
  };
  const Expr of_label = substitute(formula, "y", syntax::index());
  const auto found = (has_density ? calculus::supremum : calculus::bound_with_points)(
      of_label, end(labels.low), end(labels.high), budget);
  if (found.is_bounded != calculus::Decision::yes) return std::nullopt;
  if (!found.most.is_positive())
    throw InputError("the sharp theory needs a transform that is positive somewhere");
  return found.most.to_double();
}

/// The least α at which one edge of a rising curve reaches the target; NaN if it does not.
template <class Weights>
double alpha_reaching(const Weights& weights, double OverlapRange::*edge, double threshold,
                      double target) {
  const auto excess = [&](double alpha) { return weights.overlap2(alpha).*edge - target; };
  double low = threshold;
  double high = 2 * threshold;
  while (excess(high) < 0 && high < 1e9 * threshold) low = std::exchange(high, 2 * high);
  if (!(excess(high) >= 0)) return NAN;
  std::uintmax_t steps = 100;
  return boost::math::tools::toms748_solve(excess, low, high,
                                           low == threshold ? -target : excess(low), excess(high),
                                           boost::math::tools::eps_tolerance<double>(42), steps)
      .second;
}

class SeveralCurve {
 public:
  SeveralCurve(const model::Model& model, int degree, const Transform& transform,
               const CurveQuestion& question)
      : degree_(degree),
        question_(question),
        formula_(transform.formula),
        model_(model),
        weights_(formula_ ? weights_for(model, formula_) : SeveralWeights{model, syntax::index()}),
        weight_(calculus::Program({weights_.of_label}, {})),
        stage_(first_stage({weights_.model})) {}

  Curve run() {
    if (stage_.hidden() == 0 || SpanSearch(stage_).allowed({degree_}).count() == 0)
      return without_signal(
          Quantity::zero("no harmonic of this degree has the symmetries of the link"),
          fmt::format("at degree {} there is", degree_), question_);
    if (degree_ == 1) return of_mean();
    if (formula_ && !(top_ = top_of(model_, formula_, budget_)))
      return without_values(question_,
                            "the weights were not shown to be bounded above, as the sharp theory "
                            "needs; cap them, as in min(y, 3)",
                            false);
    return of_eigenvector();
  }

 private:
  LabelRules rules() {
    return {stage_, formula_ ? stage_.problem().frame.model : stage_.model(), degree_,
            formula_ != nullptr};
  }

  /// The tolerances are shares of `signal`, the size of a signal that is known to be small.
  std::vector<Ball> converged(
      const LabelRules& rules, const expectation::Guide& guide, std::size_t overlaps,
      const std::function<std::vector<expectation::Estimate>(const LabelRule&)>& solve,
      double signal = 1) {
    const int digits = std::min(question_.digits, rules.usual_digits());
    std::vector<double> enough(overlaps, std::pow(10.0, -digits - 1));
    enough.resize(overlaps + 2, 0);
    const auto pass = [&](const expectation::Accuracy& accuracy, long /*bits*/, Budget& work) {
      const double tolerance =
          std::pow(10.0, -accuracy.aim() - 0.5) / std::pow(3, accuracy.refinement) * signal;
      return solve(rules.rule({std::max(tolerance, 2e-13), accuracy.refinement, work::side, cuts_},
                              guide, work));
    };
    return converge(pass,
                    {.what = "the curve of several indices",
                     .digits = digits,
                     .squares = false,
                     .enough_error = enough,
                     .is_shortcut = true},
                    rules.plan(), budget_);
  }

  Curve of_mean() {
    const std::string subject = formula_ ? "these weights have" : "at degree 1 there is";
    const Quantity signal =
        formula_
            ? typed_signal()
            : measure_gamma(stage_, {}, 1, question_.digits + 1, budget_).matrix.top_eigenvalue();
    return signal.ball().is_positive() ? mean_curve(signal, question_)
                                       : without_signal(signal, subject, question_);
  }

  /// ‖E T g‖²/E T². Where E T² is infinite the passes drift apart, as each reaches further.
  Quantity typed_signal() {
    const auto guide = [&](double y, std::span<const double> /*means*/) {
      return weight_(y) * (1 + weight_(y));
    };
    const Ball signal = converged(rules(), guide, 0, [&](const LabelRule& rule) {
      Dense correlation(std::ssize(rule.nodes.at(0).means), 1);
      double square = 0;
      double largest = 0;
      for (const auto& [mass, y, means] : rule.nodes) {
        const double weight = weight_(y);
        correlation.add_to_column(0, mass * weight, means);
        square += mass * weight * weight;
        if (mass < 1e-7) largest += mass * weight * weight;
      }
      if (!(largest < 0.01 * square))
        throw NotReached("E T² rests on very rare labels, and may be infinite");
      return std::vector<expectation::Estimate>{
          {std::pow(correlation.norm(), 2) / square, 1e-14, rule.omitted}};
    })[0];
    return Estimated{signal};
  }

  /// The overlaps, the threshold, and the α for the target.
  template <class Weights>
  std::vector<expectation::Estimate> solved(const Weights& weights, double omitted) {
    const double threshold = weights.threshold();
    // The threshold is about 1/Γ, and the curve is a function of α over that.
    const double share = std::isfinite(threshold) ? 4 * omitted * threshold : omitted;
    const auto estimate = [&](double value, double error) {
      return expectation::Estimate{std::isfinite(value) ? Ball(value) : Ball::whole_line(),
                                   value == 0 ? 0 : 1e-11 * std::abs(value),
                                   value == 0 ? 0 : error};
    };
    std::vector<expectation::Estimate> all;
    spreads_.clear();
    for (const double alpha : question_.alphas) {
      const auto [least, most] = weights.overlap2(alpha);
      // Near their threshold, the best weights' equation has a root that is nearly double.
      const double magnified = top_ ? 0 : 1e-15 / std::max(least, 3e-8);
      all.push_back(estimate((least + most) / 2, share + magnified));
      spreads_.push_back((most - least) / 2);
    }
    const auto needed = [&](double OverlapRange::*edge) {
      return question_.overlap2 && std::isfinite(threshold)
                 ? alpha_reaching(weights, edge, threshold, *question_.overlap2)
                 : NAN;
    };
    const double soonest = needed(&OverlapRange::most);
    const OverlapRange there = std::isfinite(soonest) ? weights.overlap2(soonest) : OverlapRange();
    const double latest = there.least == there.most ? soonest : needed(&OverlapRange::least);
    spread_of_needed_ = std::isfinite(latest - soonest) ? std::abs(latest - soonest) / 2 : 0;
    for (const double alpha : {threshold, (soonest + latest) / 2})
      all.push_back(estimate(alpha, std::isfinite(alpha) ? share * alpha : 0));
    return all;
  }

  [[nodiscard]] Curve without_outlier() const {
    Curve curve = without_values(
        question_, "no α gives an overlap, as these weights rise along no direction", true);
    for (Quantity& overlap2 : curve.overlap2)
      overlap2 = Quantity(Estimated{0}).with_reason("no eigenvalue leaves the bulk");
    return curve;
  }

  Curve of_eigenvector() {
    const LabelRules nodes = rules();
    const MomentMap moments(nodes.harmonics());
    // The equations have terms like these, for a D or a λ − top of any size.
    const auto guide = [&](double y, std::span<const double> means) {
      double sum = 0;
      const Dense moment = moments.moment(means);
      const Dense one = Dense::identity(moment.rows());
      for (const double scale : {1.0, 20.0})
        sum += top_ ? 1 / (1 + scale * std::max(1 - weight_(y) / *top_, 0.0))
                    : solve(one + moment * scale, one).trace();
      return sum;
    };
    const std::size_t count = question_.alphas.size();
    const auto law_of = [&](const LabelRule& rule) {
      return moments.law(rule, [&](double y) { return weight_(y); });
    };
    const auto solve_all = [&](const LabelRule& rule) {
      return top_ ? solved(ScalarWeights(law_of(rule), *top_), rule.omitted)
                  : solved(BestMatrixWeights(law_of(rule)), rule.omitted);
    };
    auto balls = converged(nodes, guide, count, solve_all);
    if (balls[count] > 1 &&
        !has_digits(balls[count], std::min(question_.digits, nodes.usual_digits()))) {
      try {
        if (auto finer = converged(nodes, guide, count, solve_all, 1 / balls[count].to_double());
            finer[count].radius() < balls[count].radius())
          balls = std::move(finer);
      } catch (const NotReached&) {
        checkpoint();
      }
    }
    if (!balls[count].is_positive()) {
      const auto clearance = [&](const LabelRule& rule) {
        return std::vector<expectation::Estimate>{
            {ScalarWeights(law_of(rule), top_.value()).clearance(), 1e-7, 4 * rule.omitted}};
      };
      if (top_ && converged(nodes, guide, 0, clearance)[0].is_positive()) return without_outlier();
      return without_values(
          question_, "the α at which an eigenvalue leaves the bulk, if any, was not resolved",
          false);
    }
    Curve curve{.threshold = Estimated{balls[count]},
                .overlap2 = {},
                .alpha_needed = Estimated{Ball(balls[count + 1]).widen(spread_of_needed_)}};
    curve.transitions.push_back({curve.threshold, true});
    std::vector<std::string> ties;
    for (std::size_t i = 0; i < count; ++i) {
      Ball overlap2 = balls[i];
      if (overlap2.is_zero() && balls[count].contains(Ball(question_.alphas[i])))
        overlap2.widen(4 * balls[count].radius() / balls[count]);
      if (overlap2.radius() < spreads_[i])
        ties.push_back(fmt::format("{} at α = {}",
                                   numeric::range_words(Ball(overlap2).widen(spreads_[i])),
                                   question_.alphas[i]));
      curve.overlap2.push_back(
          Quantity(Estimated{overlap2.widen(spreads_[i])})
              .with_reason(overlap2.is_zero() ? "no eigenvalue leaves the bulk" : ""));
      curve.reached &= overlap2.is_finite();
    }
    if (balls[count + 1].radius() < spread_of_needed_)
      ties.push_back(fmt::format("at the target for an α {}",
                                 numeric::range_words(curve.alpha_needed.ball())));
    if (!ties.empty())
      curve.notes.push_back(
          "Several outliers tie and differ in overlap. The top eigenvector mixes them by chance, "
          "so its overlap² lies " +
          join(ties, ", ") + ".");
    if (question_.overlap2 && !balls[count + 1].is_finite()) {
      curve.reached = false;
      curve.why_not = "no α was found for the target";
    }
    return curve;
  }

  int degree_;
  const CurveQuestion& question_;
  Expr formula_;
  const model::Model& model_;
  SeveralWeights weights_;
  calculus::Evaluator<double> weight_;
  std::vector<numeric::Cut<double>> cuts_ = cuts_of_weights(weights_.of_label);
  Stage stage_;
  Budget budget_ = Budget::of(work::hard_answer);
  std::optional<double> top_;
  std::vector<double> spreads_;  ///< Half the range of each overlap, in the last pass,
  double spread_of_needed_ = 0;  ///< and of the α for the target.
};

}  // namespace

Curve several_indices_curve(const model::Model& model, int degree, const Transform& transform,
                            const CurveQuestion& question) {
  model::Model gaussian = model;
  if (model.input.kind == model::InputLaw::Kind::sphere) gaussian.input = {};
  if (!analysis::has_limit(gaussian))
    throw InputError(
        "with several indices, a curve needs Gaussian input or the sphere, and a link free of r "
        "and d");
  if (!transform.formula && transform.kind == Transform::Kind::xi)
    throw InputError(
        "with several indices, the --transform of spectral is optimal or typed, such as min(y, 3)");
  Curve curve = SeveralCurve(gaussian, degree, transform, question).run();
  curve.notes.emplace_back(
      "overlap² is the share of the estimate that lies in the span of the indices, whose law is "
      "taken to be normal, as in the limit.");
  return curve;
}

}  // namespace gegen::theory
