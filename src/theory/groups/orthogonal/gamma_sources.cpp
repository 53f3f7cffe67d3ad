#include "theory/groups/orthogonal/gamma_sources.hpp"

#include <algorithm>

#include "calculus/algebra.hpp"
#include "calculus/derivative.hpp"
#include "theory/groups/orthogonal/enclosed_span.hpp"
#include "theory/groups/orthogonal/integrated_gamma.hpp"
#include "theory/groups/orthogonal/normal_form.hpp"
#include "theory/groups/orthogonal/reduction.hpp"
#include "theory/groups/orthogonal/redundancy.hpp"
#include "theory/groups/orthogonal/sampled_gamma.hpp"

namespace gegen::theory {
namespace {

constexpr int most_nested_indices = 3;
constexpr int most_measured_degree = 16;
constexpr long most_sampled_harmonics = 500;
constexpr std::size_t most_listed_harmonics = 120;

/// The digits that nested quadrature reaches in good time, and the most that double allows. A
/// threshold has about one less than Γ of two indices.
constexpr int digits_of_two = 9;
constexpr int digits_of_three = 5;
constexpr int digits_in_double = 11;
constexpr int digits_of_sampling = 3;
/// The passes are in double, so a smaller Γ gets fewer digits.
constexpr double least_wanted_error = 1e-12;

/// Whether an error in the known directions changes Γ by no more than its own size. A label that
/// varies without noise could give a hidden coordinate away through the smallest error.
bool forgives_errors(const Stage& stage, const model::Model& model) {
  return stage.knowledge().exact || stage.problem().query == Query::correlation ||
         std::ranges::all_of(model.components, [&](const model::Component& component) {
           for (int j = 0; component.law == model::Law::noise_free && j < model.indices; ++j)
             if (!calculus::is_zero(calculus::derivative(component.location, j))) return false;
           return true;
         });
}

/// Given the norm, a label that is a power of it times a function of the direction tells what it
/// does on the sphere.
model::Model on_sphere_if_homogeneous(model::Model model) {
  const model::Component& first = model.components[0];
  const bool is_plain =
      model.components.size() == 1 && first.law == model::Law::noise_free && model.norm_seen;
  if (!model.uses_symbol("r") &&
      std::ranges::all_of(model.expressions(), [&](const syntax::Expr& part) {
        const auto power = homogeneity(part, std::nullopt);
        return power == 0 || (power && is_plain);
      }))
    model.input.kind = model::InputLaw::Kind::sphere;
  return model;
}

/// The innermost integral finds the label's levels exactly, and the others only by bisection. So
/// the hidden index in which the link varies most simply is exchanged with the last. Returns its
/// place.
int put_simplest_innermost(AlignedModel& aligned) {
  constexpr int not_simple = 4;
  const int last = aligned.hidden - 1;
  const auto difficulty = [&](int j) {
    syntax::Expr slope = aligned.model.components[0].location;
    for (int degree = 0; degree < not_simple; ++degree) {
      // A derivative may be several times as long as its function.
      if (slope->size > 300) break;
      if (calculus::is_zero(slope = calculus::derivative(slope, j)))
        return degree == 0 ? not_simple + 1 : degree;
    }
    return not_simple;
  };
  int best = last;
  for (int j = 0, least = last > 0 ? difficulty(last) : 0; j < last; ++j)
    if (const int own = difficulty(j); own < least) best = j, least = own;
  std::vector<syntax::Expr> indices;
  for (int j = 0; j < aligned.model.indices; ++j)
    indices.push_back(syntax::index(j == best ? last : j == last ? best : j));
  aligned.model =
      mapped(aligned.model, [&](const syntax::Expr& part) { return with_indices(part, indices); });
  return best;
}

/// The ways to measure Γ of one degree. Each gives nothing where it does not apply or falls short.
class GammaWays {
 public:
  GammaWays(Stage& stage, const model::Model& model, Dimension d, int degree, Query query)
      : stage_(stage),
        model_(model),
        d_(d),
        degree_(degree),
        correlation_(query == Query::correlation) {
    if (const syntax::Expr& part = stage.problem().varies_by_rounding)
      throw NotReached(to_string(part, true) +
                       " seems to be constant, and its rounding errors would pose as a signal");
    const bool has_square = std::ranges::none_of(model.expressions(), [](const syntax::Expr& part) {
      return find(part, [](const syntax::Expression& operation) {
               return pole_of(operation) != nullptr;
             }) != nullptr;
    });
    const bool is_mean =
        model.components.size() == 1 && model.components[0].law == model::Law::noise_free;
    if ((correlation_ && !(is_mean && has_square)) || !forgives_errors(stage, model) ||
        stage.knowledge().grade == Grade::sampled || degree > most_measured_degree)
      return;
    is_of_length_ = degree % 2 == 0 && stage.sees_length_only();
    aligned_ =
        aligned_model(model, stage.problem().frame, stage.knowledge(), d,
                      is_of_length_ ? 1 : static_cast<int>(stage.hidden()), most_nested_indices);
    if (aligned_ && !is_of_length_) exchanged_ = put_simplest_innermost(*aligned_);
  }

  /// How many indices nested quadrature would have.
  [[nodiscard]] int indices() const {
    return aligned_ ? aligned_->model.indices : most_nested_indices + 1;
  }

  [[nodiscard]] std::optional<std::pair<HarmonicSet, expectation::JointProblem>> nested_problem()
      const {
    if (!aligned_) return std::nullopt;
    return {{{degree_, stage_.hidden(), is_of_length_, {}, exchanged_},
             {d_ ? on_sphere_if_homogeneous(aligned_->model) : aligned_->model, aligned_->hidden,
              aligned_->known, aligned_->d, degree_,
              is_of_length_ ? static_cast<int>(stage_.hidden()) : 0, correlation_}}};
  }

  [[nodiscard]] std::optional<std::pair<HarmonicSet, expectation::SumProblem>> sum_problem() {
    if (d_ || correlation_ || degree_ > 2 || !stage_.knowledge().exact) return std::nullopt;
    const auto set = listed();
    const auto problem =
        set ? as_independent_sum(with_numbers(model_, stage_.problem().frame.constants),
                                 stage_.knowledge().split, *set)
            : std::nullopt;
    if (!set || !problem) return std::nullopt;
    return {{*set, *problem}};
  }

  [[nodiscard]] std::optional<MeasuredGamma> nested(GammaGoal goal, double seconds,
                                                    Budget& budget) const {
    const auto problem = nested_problem();
    if (!problem || (stage_.defies_quadrature && !stage_.problem().insists_on_digits))
      return std::nullopt;
    std::optional<MeasuredGamma> gamma;
    attempt(seconds, budget, [&](Budget& work) {
      gamma = {problem->first, nested_gamma(problem->second, for_nesting(goal), work)};
    });
    return gamma;
  }

  /// With the degrees from `first` on.
  [[nodiscard]] std::map<int, MeasuredGamma> nested_from(int first, const GammaGoal& goal,
                                                         Budget& budget) const {
    auto problem = nested_problem();
    std::map<int, MeasuredGamma> gammas;
    if (!problem) return gammas;
    problem->second.lower_degrees = degree_ - first;
    attempt(work::answer, budget, [&](Budget& work) {
      for (const auto& [degree, matrix] : nested_gammas(problem->second, for_nesting(goal), work)) {
        problem->first.degree = degree;
        gammas.emplace(degree, MeasuredGamma{problem->first, matrix});
      }
    });
    return gammas;
  }

  [[nodiscard]] GammaGoal for_nesting(GammaGoal goal) const {
    const int usual = indices() < most_nested_indices ? digits_of_two : digits_of_three;
    goal.digits = std::min(goal.digits, most_digits(usual));
    return goal;
  }

  [[nodiscard]] std::optional<MeasuredGamma> as_sum(GammaGoal goal, Budget& budget) {
    const auto problem = sum_problem();
    if (!problem) return std::nullopt;
    goal.digits = std::min(goal.digits, most_digits(digits_of_two));
    std::optional<MeasuredGamma> gamma;
    attempt(work::side, budget, [&](Budget& work) {
      gamma = {problem->first, sum_gamma(problem->second, goal, work)};
    });
    return gamma;
  }

  [[nodiscard]] MeasuredGamma sampled(Purpose purpose, double blur, Budget& budget) {
    const auto fewer = degree_ <= 2 && stage_.hidden() > 2 ? listed() : std::nullopt;
    const HarmonicSet set = fewer.value_or(HarmonicSet{degree_, stage_.hidden()});
    if (!fewer && (stage_.hidden() > limits::tensor_indices || degree_ > most_measured_degree ||
                   set.size() > most_sampled_harmonics))
      throw TooManyHarmonics();
    Split split = stage_.knowledge().split;
    split.blur = blur;
    const OrthogonalProblem& problem = stage_.problem();
    return {set, sample_gamma({with_numbers(model_, problem.frame.constants), d_, split, set,
                               correlation_ ? Query::correlation : Query::any, purpose},
                              problem.sampling, budget)};
  }

 private:
  [[nodiscard]] int most_digits(int usual) const {
    return stage_.problem().insists_on_digits ? digits_in_double : usual;
  }

  /// The fewest harmonics of degree 1 or 2 that the symmetries leave.
  std::optional<HarmonicSet> listed() {
    const long hidden = stage_.hidden();
    if (degree_ == 2 && stage_.sees_length_only()) return HarmonicSet::spanned_by(2, hidden, {});
    std::optional<HarmonicSet> fewest;
    const auto offer = [&](std::vector<numeric::Dense> tensors) {
      HarmonicSet set = HarmonicSet::spanned_by(degree_, hidden, std::move(tensors));
      if (!set.tensors.empty() && (!fewest || set.size() < fewest->size())) fewest = std::move(set);
    };
    for (const Invariants& invariants : stage_.invariants())
      if (auto tensors =
              invariants.tensors(degree_, stage_.knowledge().split.hidden, most_listed_harmonics))
        offer(std::move(*tensors));
    if (!fewest && std::cmp_less_equal(HarmonicSet{degree_, hidden}.size(), most_listed_harmonics))
      offer(HarmonicSet::all_tensors(degree_, hidden));
    return fewest;
  }

  static void attempt(double seconds, Budget& budget, const std::function<void(Budget&)>& measure) {
    // Sampling needs the rest.
    Budget work =
        budget.share(std::clamp(seconds * Call::effort() / budget.seconds_left(), 0.0, 0.5));
    try {
      measure(work);
    } catch (const NotReached&) {
      checkpoint();
    }
    budget.charge(work);
  }

  Stage& stage_;
  const model::Model& model_;
  Dimension d_;
  int degree_;
  bool correlation_;
  bool is_of_length_ = false;
  std::optional<AlignedModel> aligned_;
  std::optional<long> exchanged_;
};

/// An estimate is cut to its right digits, which makes its error some times larger.
double error_as_shown(const MeasuredGamma& gamma) {
  return gamma.matrix.trace().ball().radius().to_double() *
         (gamma.matrix.grade() == Grade::sampled ? 1 : 3);
}

GammaWays ways_to_value(Stage& stage, Dimension d, int degree) {
  if (!forgives_errors(stage, stage.model()))
    throw NotReached("the directions before it are known only approximately");
  return {stage, stage.model(), d, degree, stage.problem().query};
}

/// A turn by an angle moves a harmonic of degree k by at most k times that.
MeasuredGamma with_angle_error(const Knowledge& knowledge, MeasuredGamma gamma) {
  const double angle = knowledge.angle_error * (knowledge.grade == Grade::sampled ? 4 : 1);
  (gamma.matrix.grade() == Grade::sampled ? gamma.matrix.unseen : gamma.matrix.unresolved) +=
      2 * gamma.harmonics.degree * angle;
  return gamma;
}

}  // namespace

MeasuredGamma sampled_gamma(Stage& stage, Dimension d, int degree, Budget& budget) {
  return with_angle_error(stage.knowledge(),
                          ways_to_value(stage, d, degree).sampled(Purpose::value, 0, budget));
}

MeasuredGamma measure_gamma(Stage& stage, Dimension d, int degree, int digits, Budget& budget) {
  GammaWays ways = ways_to_value(stage, d, degree);
  const GammaGoal goal{digits, least_wanted_error};
  std::optional<MeasuredGamma> best;
  const auto offer = [&](std::optional<MeasuredGamma> gamma) {
    if (gamma && (!best || error_as_shown(*gamma) < error_as_shown(*best))) best = std::move(gamma);
  };
  const auto has = [&](int wanted) {
    return best && GammaGoal{std::min(digits, wanted), 1e-9}.is_met_by(best->matrix);
  };
  const bool is_small = ways.indices() < most_nested_indices;
  if (is_small) offer(ways.nested(goal, d ? work::answer : work::answer / 2, budget));
  if (!has(6)) offer(ways.as_sum(goal, budget));
  if (!is_small && !has(digits_of_three)) offer(ways.nested(goal, work::hard_answer / 2, budget));
  try {
    if (!has(digits_of_sampling)) offer(ways.sampled(Purpose::value, 0, budget));
  } catch (const NotReached&) {
    checkpoint();
    if (!best || best->matrix.trace().ball().contains_zero()) throw;
  }
  return with_angle_error(stage.knowledge(), best.value());
}

std::map<int, MeasuredGamma> measure_together(Stage& stage, Dimension d, int first, int last,
                                              int digits, const MeasuredMatrix& alone,
                                              Budget& budget) {
  const GammaWays ways = ways_to_value(stage, d, last);
  GammaGoal goal = ways.for_nesting({digits, least_wanted_error});
  const bool insists = stage.problem().insists_on_digits;
  while (!insists && goal.digits > digits_of_sampling && !goal.is_met_by(alone)) --goal.digits;
  if (!goal.is_met_by(alone)) return {};
  auto gammas = ways.nested_from(first, goal, budget);
  if (!insists) goal.digits = std::max(goal.digits - 1, digits_of_sampling);
  std::erase_if(gammas, [&](const auto& entry) { return !goal.is_met_by(entry.second.matrix); });
  for (auto& [degree, gamma] : gammas) gamma = with_angle_error(stage.knowledge(), gamma);
  return gammas;
}

LabelRules::LabelRules(Stage& stage, const model::Model& model, int degree, bool needs_labels) {
  GammaWays ways(stage, model, {}, degree, stage.problem().query);
  const auto nested = ways.nested_problem();
  if (const auto sum =
          needs_labels || ways.indices() < most_nested_indices ? std::nullopt : ways.sum_problem())
    std::tie(harmonics_, sum_) = *sum;
  else if (nested)
    std::tie(harmonics_, nested_) = *nested;
  else
    throw NotReached(
        "this curve needs at most three indices or a link of their norm; with the optimal weights, "
        "a sum or a product of independent terms will do too");
}

expectation::LabelRule LabelRules::rule(const expectation::JointAccuracy& accuracy,
                                        const expectation::Guide& guide, Budget& budget) const {
  return sum_ ? sum_label_rule(*sum_, accuracy.refinement, budget)
              : joint_label_rule(nested_.value(), accuracy, guide, budget);
}

int LabelRules::usual_digits() const {
  return nested_ && nested_->hidden == most_nested_indices ? digits_of_three : digits_in_double;
}

std::pair<MeasuredSpan, Grade> SignalSearch::find(const Probe& probe, long most, Budget& budget) {
  const Knowledge& knowledge = stage_.knowledge();
  const Dimension d = probe.at_this_d ? stage_.problem().d : Dimension();
  // With two labels the spans are those of correlations too, and a rare label is no heavy tail.
  const bool sees_all = stage_.knowledge().exact && has_two_labels(stage_.essence());
  GammaWays ways(stage_, stage_.essence(), d, probe.order(),
                 sees_all ? Query::any : stage_.problem().query);
  const double angle = knowledge.angle_error;
  // Through a blur δ, known directions that are off by ε tell at most (ε/δ)² about the hidden ones.
  const bool is_blurred =
      knowledge.grade == Grade::sampled || !forgives_errors(stage_, stage_.essence());
  const double blur = is_blurred ? std::clamp(4 * std::sqrt(angle), 0.03, 0.5) : 0;
  const double leak = std::pow(is_blurred ? 4 * angle / blur : 100 * angle, 2);

  enum Way { rough, sum, sample, fine };
  const bool is_small = ways.indices() < most_nested_indices;
  const auto measure = [&](Way way) -> std::optional<MeasuredGamma> {
    switch (way) {
      case rough: return ways.nested({2, 1e-5}, work::side / 2, budget);
      case sum: return ways.as_sum({8, 1e-10}, budget);
      case sample: return ways.sampled(Purpose::span, blur, budget);
      default: return ways.nested({digits_of_two, is_small ? 1e-11 : 1e-6}, work::side, budget);
    }
  };
  // Each order loses more to the blur, and costs more.
  constexpr int last_blurred_order = 6;
  if (knowledge.grade == Grade::sampled && probe.order() > last_blurred_order)
    throw NotReached("the directions before it are known too roughly");
  std::optional<std::pair<MeasuredSpan, Grade>> best;
  for (const Way way :
       is_small ? std::vector{rough, fine, sample} : std::vector{sum, sample, fine}) {
    // Sampling resolves no more than this.
    if (best && (best->first.basis.cols() >= most || best->first.unseen < 1e-6) &&
        (way != fine || best->first.basis.cols() >= most))
      break;
    const std::tuple key(probe.order(), probe.at_this_d, way);
    try {
      if (!measured_.contains(key)) measured_[key] = measure(way);
    } catch (const NotReached&) {
      checkpoint();
      if (!best) throw;
    }
    const auto& gamma = measured_[key];
    stage_.defies_quadrature |= way == rough && !gamma;
    if (!gamma) continue;
    MeasuredSpan span = measured_span(*gamma, stage_.remaining(d), probe, leak);
    const auto merit = [](const MeasuredSpan& one) {
      return std::pair(one.basis.cols(), -one.unseen);
    };
    if (!best || merit(span) > merit(best->first)) best = {std::move(span), gamma->matrix.grade()};
  }
  if (!best) throw NotReached("its signal could not be measured");
  return *best;
}

}  // namespace gegen::theory
