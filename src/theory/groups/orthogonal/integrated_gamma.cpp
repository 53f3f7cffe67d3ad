#include "theory/groups/orthogonal/integrated_gamma.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "expectation/converge.hpp"
#include "theory/groups/orthogonal/separable.hpp"

namespace gegen::theory {
namespace {

using expectation::JointMoments;
using expectation::Summand;
using numeric::Dense;
using namespace syntax;

/// A pass in double is not asked for a smaller error.
constexpr double finest_joint_tolerance = 2e-13;

using GammaPass = std::function<JointMoments(const expectation::JointAccuracy&, Budget&)>;

/// Passes of Γ, as converge() takes them.
class GammaPasses {
 public:
  GammaPasses(GammaPass pass, const GammaGoal& goal) : pass_(std::move(pass)), goal_(goal) {}

  /// With the error that the last two passes show, and what the last omits.
  MeasuredMatrix converged(const std::string& what, const expectation::Plan& plan, Budget& budget) {
    seconds_ = 0.4 * budget.seconds_left();
    constexpr std::size_t most_values = 1U << 14U;
    const auto balls = converge([this](const expectation::Accuracy& accuracy, long /*bits*/,
                                       Budget& work) { return estimates(accuracy, work); },
                                {.what = what,
                                 .digits = goal_.digits,
                                 .enough_error = std::vector(most_values, goal_.enough_error),
                                 .is_shortcut = true},
                                plan, budget);
    if (!balls[0].is_finite()) throw NotReached("the quadrature did not settle");
    MeasuredMatrix gamma = with_error(last_, changes_.back(), std::abs(last_.trace()));
    if (goal_.is_met_by(gamma) || changes_.size() < 2) return gamma;
    // Passes that fall short of their aim converge unevenly, and the last two may agree by chance.
    return with_error(last_, std::max(changes_.back(), changes_[changes_.size() - 2]),
                      std::abs(last_.trace()));
  }

  /// The part of that with one degree. The passes aimed at digits of the whole trace, or of 1.
  [[nodiscard]] MeasuredMatrix of_degree(int degree) const {
    Dense chosen(last_.rows(), std::ranges::count(degrees_, degree));
    for (long i = 0, column = 0; i < last_.rows(); ++i)
      if (degrees_[i] == degree) chosen(i, column++) = 1;
    const Dense own = chosen.transposed() * last_ * chosen;
    return with_error(own, change_between(chosen.transposed() * before_last_ * chosen, own),
                      std::max(std::abs(own.trace()), std::min(std::abs(last_.trace()), 1.0)));
  }

  /// What further passes would add, if they converge only like a power.
  [[nodiscard]] double remainder() const {
    constexpr double slowest = 0.85;
    const std::size_t count = changes_.size();
    const double ratio = count < 2 || !(changes_[count - 2] > 0)
                             ? slowest
                             : std::min(changes_[count - 1] / changes_[count - 2], slowest);
    return changes_.back() * ratio / (1 - ratio);
  }

 private:
  static double change_between(const Dense& a, const Dense& b) {
    return std::max((a - b).norm(), std::abs(a.trace() - b.trace()));
  }

  /// Two passes can agree by chance, so no more digits of `size` are claimed than they were laid
  /// out for.
  [[nodiscard]] MeasuredMatrix with_error(const Dense& gamma, double change, double size) const {
    const double least = 0.2 * std::pow(10.0, -goal_.digits) * size;
    return MeasuredMatrix::integrated(gamma, std::max(2 * change + omitted_, least) + 1e-14);
  }

  std::vector<expectation::Estimate> estimates(const expectation::Accuracy& accuracy,
                                               Budget& budget) {
    const bool is_first = last_.rows() == 0;
    if (is_first && tried_) throw NotReached("the quadrature is too dear");
    tried_ = true;
    const double size = is_first ? 3 : std::min(std::abs(last_.trace()), 1.0);
    const double error = std::max(size * std::pow(10.0, -accuracy.aim()), goal_.enough_error / 4) /
                         std::pow(2, accuracy.refinement);
    // A first pass that leaves no time for a second is of no use.
    Budget work = budget.share(is_first ? 0.45 : 1);
    std::optional<JointMoments> moments;
    try {
      moments = pass_({std::max({error, finest_joint_tolerance, is_stuck_ ? omitted_ / 2 : 0}),
                       accuracy.refinement, is_first ? seconds_ / 2 : seconds_},
                      work);
    } catch (const OverBudget&) {
      budget.charge(work);
      throw;
    }
    budget.charge(work);
    const Dense& gamma = moments->gamma;
    if (!std::isfinite(gamma.norm() + moments->omitted))
      throw NotReached("the quadrature gave no number");
    if (!is_first) changes_.push_back(change_between(last_, gamma));
    before_last_ = std::exchange(last_, gamma);
    degrees_ = moments->degrees, omitted_ = moments->omitted, is_stuck_ = omitted_ > 30 * error;
    // While the passes differ by more than they omit, another one helps.
    const double shown = !is_first && changes_.back() > omitted_ ? 0 : omitted_;
    // Each entry is added to the trace, so that its digits are counted from that.
    std::vector<expectation::Estimate> all{{gamma.trace(), 1e-14, shown}};
    for (const double entry : gamma.all()) all.push_back({gamma.trace() + entry / 2, 1e-14, shown});
    return all;
  }

  GammaPass pass_;
  GammaGoal goal_;
  double seconds_ = 0;
  bool tried_ = false;
  bool is_stuck_ = false;
  Dense before_last_;
  Dense last_;
  std::vector<int> degrees_;
  double omitted_ = 0;
  std::vector<double> changes_;
};

/// One for each index. Nothing unless the label is a sum or, without noise, a product.
std::optional<std::vector<Summand>> summands_of(const model::Component& only, long size) {
  const auto terms = separable_terms(only.location);
  if (!terms) return std::nullopt;
  std::vector<Summand> summands(size, {number(0)});
  if (std::ranges::all_of(*terms,
                          [](const SeparableTerm& term) { return term.factors.size() <= 1; })) {
    for (const auto& [coefficient, factors] : *terms)
      for (const auto& [j, factor] : factors)
        summands[j].value = summands[j].value + coefficient * factor;
    return summands;
  }
  if (terms->size() > 1 || only.law != model::Law::noise_free ||
      calculus::constant_value(terms->front().coefficient, {}).contains_zero())
    return std::nullopt;
  for (Summand& summand : summands) summand.sign = number(1);
  for (const auto& [j, factor] : terms->front().factors) {
    const bool is_unit = factor->op == Op::sign && factor->args[0]->op == Op::index;
    summands[j] = {is_unit ? number(0) : make(Op::log, {make(Op::abs, {factor})}), factor};
  }
  return summands;
}

}  // namespace

bool GammaGoal::is_met_by(const MeasuredMatrix& gamma) const {
  return gamma.error() <= std::max(enough_error, std::pow(10.0, -digits) * gamma.mean().trace());
}

MeasuredMatrix nested_gamma(const expectation::JointProblem& problem, const GammaGoal& goal,
                            Budget& budget) {
  GammaPasses passes(
      [&](const auto& accuracy, Budget& work) { return joint_moments(problem, accuracy, work); },
      goal);
  return passes.converged(fmt::format("Γ of degree {} with {} known{}", problem.degree,
                                      problem.known, expectation::at_words(problem.d)),
                          problem.plan, budget);
}

std::map<int, MeasuredMatrix> nested_gammas(const expectation::JointProblem& problem,
                                            const GammaGoal& goal, Budget& budget) {
  GammaPasses passes(
      [&](const auto& accuracy, Budget& work) { return joint_moments(problem, accuracy, work); },
      goal);
  const int first = problem.degree - problem.lower_degrees;
  std::ignore =
      passes.converged(fmt::format("Γ of degrees {} to {} with {} known{}", first, problem.degree,
                                   problem.known, expectation::at_words(problem.d)),
                       problem.plan, budget);
  std::map<int, MeasuredMatrix> gammas;
  for (int degree = first; degree <= problem.degree; degree += problem.length_of > 0 ? 2 : 1)
    gammas.emplace(degree, passes.of_degree(degree));
  return gammas;
}

MeasuredMatrix sum_gamma(const expectation::SumProblem& problem, const GammaGoal& goal,
                         Budget& budget) {
  GammaPasses passes([&](const auto& accuracy,
                         Budget& work) { return sum_moments(problem, accuracy.refinement, work); },
                     goal);
  MeasuredMatrix gamma = passes.converged(
      fmt::format("Γ of degree {} of independent terms", problem.degree), problem.plan, budget);
  gamma.unresolved += passes.remainder();
  return gamma;
}

std::optional<expectation::SumProblem> as_independent_sum(const model::Model& model,
                                                          const Split& split,
                                                          const HarmonicSet& harmonics) {
  constexpr std::size_t most_kinds = 8;
  const model::Component& only = model.components[0];
  const long size = split.hidden.rows();
  if (model.components.size() > 1 || only.outer || uses_index(only.scale) ||
      (only.law != model::Law::noise_free && only.law != model::Law::normal))
    return std::nullopt;
  auto summands = summands_of(only, size);
  if (!summands) return std::nullopt;
  const std::set<int> used = indices_in(only.location);
  int sums_known = 0;
  for (long k = 0; k < split.known.cols(); ++k) {
    if (std::ranges::none_of(used, [&](int j) { return split.known(j, k) != 0; })) continue;
    if (++sums_known > 1 || summands->front().sign) return std::nullopt;
    for (long j = 0; j < size; ++j) (*summands)[j].seen = split.known(j, k);
  }
  // A known direction that shares an index with that sum would tell of it.
  for (long j = 0; j < size; ++j)
    for (long k = 0; k < split.known.cols() && (*summands)[j].seen != 0; ++k)
      if (split.known(j, k) != 0 && split.known(j, k) != (*summands)[j].seen) return std::nullopt;

  expectation::SumProblem problem{
      {}, std::abs(calculus::constant_value(only.scale, {}).to_double()), harmonics.degree};
  std::vector<long> kinds;
  for (const Summand& one : *summands) {
    const auto alike = std::ranges::find_if(problem.summands, [&](const Summand& other) {
      return same(one.value, other.value) && (!one.sign || same(one.sign, other.sign)) &&
             one.seen == other.seen;
    });
    kinds.push_back(alike - problem.summands.begin());
    if (alike == problem.summands.end())
      problem.summands.push_back(one);
    else
      ++alike->count;
  }
  if (problem.summands.size() > most_kinds) return std::nullopt;
  for (const Dense& tensor : harmonics.top_parts({})) {
    const Dense full = harmonics.degree == 1 ? split.hidden * tensor
                                             : split.hidden * tensor * split.hidden.transposed() /
                                                   std::numbers::sqrt2;
    auto& [single, pairs] = problem.harmonics.emplace_back(expectation::SumHarmonic{
        std::vector<double>(problem.summands.size()),
        Dense(std::ssize(problem.summands), std::ssize(problem.summands))});
    for (long j = 0; j < full.cols(); ++j)
      for (long i = 0; i < size; ++i)
        (harmonics.degree == 1 || i == j ? single[kinds[i]] : pairs(kinds[i], kinds[j])) +=
            full(i, j);
  }
  return problem;
}

}  // namespace gegen::theory
