// Lu and Li's solution for weights T ≤ τ, by the top eigenvalue λ > τ. With t = T/(λ − T), let
//
//   gain(λ) = E[t (u − 1)],   loss(λ) = E t².
//
// The bulk ends at the λ̄ with loss = 1/α, and an eigenvalue leaves it if gain(λ̄) > 1/α. It is the
// one λ > λ̄ with gain = 1/α, and overlap² = (gain − loss)/(gain − loss + E t²u) there. So the
// transitions are the zeros of gain − loss, and there may be several. Here τ = 1 and λ = 1 + e^x.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "calculus/program.hpp"
#include "theory/sharp/sign_changes.hpp"
#include "theory/sharp/spectral.hpp"

namespace gegen::theory {
namespace {

using expectation::Estimate;
using numeric::Ball;

/// gain ≤ √(loss × E(u − 1)²) and E(u − 1)² ≤ 2, so no λ with a larger loss has an eigenvalue.
constexpr double largest_useful_loss = 2;
/// The gaps λ − τ down to which the search may have to go. The last is near the rounding of T.
constexpr std::array nearest_gaps{1e-2, 1e-4, 1e-8, 1e-12};
/// The rule is made for gaps this factor apart. Far beyond every |T|, t is T/λ and needs no more.
constexpr double gap_step = 100;
constexpr double first_widest_gap = 1e12;
constexpr double widest_gap = 1e140;  ///< Its square is a double.
/// Where the weights fall further than the gaps go, transitions are sought at least up to this α.
constexpr double least_searched_alpha = 1e6;
/// The search goes on until both means are below this share of 1/α for the largest α there can be.
constexpr double least_mean = 1e-18;
constexpr double farthest_x = 690;  ///< The range of double.
constexpr std::size_t most_transitions = 9;
constexpr std::size_t rows_a_guide = 3;  ///< t, t (u − 1) and t², each times a power of λ.

/// The two means at one λ, and E t²u.
struct Means {
  double gain = 0;
  double loss = 0;
  double spread = 0;
  double gain_size = 0;  ///< E|t (u − 1)|
  /// A relative error δ in T moves t by δ t (1 + t). These are the sizes of the two means, so
  /// moved.
  double gain_change = 0;
  double loss_change = 0;
};

class AnyWeights {
 public:
  AnyWeights(const BoundedWeights& weights, const CurveQuestion& question)
      : weights_(weights),
        question_(question),
        factor_(excess_factor(weights.d)),
        is_top_known_(weights.most - weights.least < weights.most * nearest_gaps.back()) {}

  /// The overlaps, the α that is needed, then the transitions.
  std::vector<Estimate> pass(const expectation::Accuracy& accuracy, long bits, Budget& budget) {
    budget_ = &budget;
    make_rule(accuracy, bits);
    std::vector<Estimate> estimates;
    for (const double alpha : question_.alphas) estimates.push_back(overlap2_at(alpha));

    const Estimate none{Ball::whole_line(), 0, 0};
    const auto firsts =
        question_.overlap2 ? boundaries(*question_.overlap2) : std::vector<Estimate>();
    estimates.push_back(firsts.empty() ? none : firsts[0]);
    auto transitions = boundaries(0);
    if (transitions.size() > most_transitions)
      throw NotReached("the curve has too many transitions");
    transitions.resize(most_transitions, none);
    estimates.insert(estimates.end(), transitions.begin(), transitions.end());
    return estimates;
  }

  expectation::Plan plan;
  /// Of the last pass: past this α the sign of gain − loss is not known.
  double decided_to = HUGE_VAL;
  /// Whether what happens at a small α depends on where exactly the supremum lies.
  bool needs_top = false;

 private:
  struct Node {
    double mass;
    double weight;
    double excess;
  };

  void make_rule(expectation::Accuracy accuracy, long bits) {
    for (;;) {
      const double nearest = nearest_gaps.at(stage_);
      accuracy.tail_depth = rarity_ + 8 - 2 * std::log10(nearest) + accuracy.refinement;
      integrate_for(nearest, accuracy, bits);
      // The weights that matter may lie in events that a first rule calls negligible.
      const double rarity = -std::log10(means(0).loss);
      if (rarity > rarity_ + 4 && accuracy.negligible() > 1e-280) {
        rarity_ = std::isfinite(rarity) ? rarity : 2 * rarity_ + 30;
      } else if (means(near_).loss < largest_useful_loss && stage_ + 1 < nearest_gaps.size()) {
        ++stage_;
      } else if (const double needed = gap_for_the_question();
                 outruns_guides() && needed > last_gap_ && last_gap_ < widest_gap) {
        last_gap_ = std::min(needed * gap_step, widest_gap);
      } else {
        break;
      }
    }
    if (!(means(0).loss > 0))
      throw NotReached("the weights are 0 but for events rarer than 1e-280");
    needs_top = !is_top_known_ && means(near_).loss < largest_useful_loss;
    const double floor = least_mean * std::min(1.0, means(0).loss);
    for (far_ = 0; far_ < farthest_x && means(far_).gain_size + means(far_).loss > floor;)
      far_ += 3;
    is_far_cut_ = outruns_guides() && far_ > std::log(gaps_.back());
    if (is_far_cut_) far_ = std::log(gaps_.back());
  }

  /// Whether some weights are so far below 0 that t still changes its shape past the last guide.
  [[nodiscard]] bool outruns_guides() const {
    return std::ranges::any_of(
        nodes_, [&](const Node& node) { return node.weight * gap_step < -last_gap_; });
  }

  /// A gap past which both means are below 1/α, for every α that is asked about.
  [[nodiscard]] double gap_for_the_question() const {
    double alpha = least_searched_alpha / std::min(1.0, means(0).loss);
    if (question_.overlap2) alpha /= 1 - *question_.overlap2;
    for (const double asked : question_.alphas) alpha = std::max(alpha, asked);
    double gap = first_widest_gap;
    while (gap < widest_gap &&
           alpha * (means(std::log(gap)).gain_size + means(std::log(gap)).loss) > 1)
      gap *= gap_step * gap_step;
    return gap;
  }

  void integrate_for(double nearest, const expectation::Accuracy& accuracy, long bits) {
    near_ = std::log(nearest);
    gaps_.clear();
    for (double gap = nearest; gap < 2 * last_gap_; gap *= gap_step) gaps_.push_back(gap);
    using Functional = expectation::Functional;
    const double top = weights_.most.to_double();
    const bool is_typed = weights_.formula != nullptr;
    std::vector<syntax::Expr> formulas;
    if (is_typed) formulas = {weights_.formula / calculus::to_expression(weights_.most)};
    auto functional = Functional::in_double(
        is_typed ? Functional::Form::linear : Functional::Form::general,
        rows_a_guide * gaps_.size(), formulas,
        [&](const expectation::Sight<double>& sight, std::span<double> out) {
          const double weight = is_typed ? sight.weights[0] : sight.xi[1] / top;
          for (std::size_t j = 0; j < gaps_.size(); ++j) {
            const double t = ratio(weight, gaps_[j]) * (1 + gaps_[j]);
            out[rows_a_guide * j] = t;
            out[rows_a_guide * j + 1] = t * sight.xi[1] * factor_;
            out[rows_a_guide * j + 2] = t * t;
          }
        });
    functional.block = rows_a_guide;
    functional.saturates = true;
    for (const double gap : gaps_)
      functional.noise.insert(functional.noise.end(), rows_a_guide, 0x1p-50 / gap);

    std::vector<expectation::Atom> atoms;
    const expectation::Problem problem(weights_.model, weights_.d, {2}, std::move(functional),
                                       plan);
    rows_ = integrate(problem, accuracy, bits, *budget_, &atoms);
    nodes_.clear();
    for (const auto& atom : atoms) {
      const double weight = is_typed ? atom.weight : atom.xi[1] / top;
      if (weight != 0) nodes_.push_back({atom.mass, weight, atom.xi[1] * factor_});
    }
    tolerance_ = 10 * accuracy.relative();
    // u is at most a few thousand within the range of g.
    negligible_ = 1e4 * accuracy.negligible();
  }

  /// t, which is −1 where the weight has overflowed.
  static double ratio(double weight, double gap) {
    return std::isinf(weight) ? -1 : weight / (gap + std::max(1 - weight, 0.0));
  }

  [[nodiscard]] Means means(double x) const {
    budget_->spend(4 * static_cast<double>(nodes_.size()));
    const double gap = std::exp(x);
    long double gain = 0;
    long double loss = 0;
    long double spread = 0;
    Means sizes;
    for (const auto& [mass, weight, excess] : nodes_) {
      const double t = ratio(weight, gap);
      gain += mass * t * excess;
      loss += mass * t * t;
      spread += mass * t * t * (1 + excess);
      sizes.gain_size += mass * std::abs(t * excess);
      sizes.gain_change += mass * std::abs(t * excess) * (1 + std::abs(t));
      sizes.loss_change += 2 * mass * t * t * (1 + std::abs(t));
    }
    return {static_cast<double>(gain), static_cast<double>(loss), static_cast<double>(spread),
            sizes.gain_size,           sizes.gain_change,         sizes.loss_change};
  }

  /// One kind of error in gain and in loss, from the guides on either side.
  [[nodiscard]] std::pair<double, double> errors(double x, const Means& here,
                                                 Ball Estimate::*kind) const {
    const double gap = std::exp(x);
    const std::size_t above = std::min<std::size_t>(
        std::ranges::lower_bound(gaps_, gap) - gaps_.begin(), gaps_.size() - 1);
    double of_gain = 0;
    double of_loss = 0;
    for (const std::size_t j : {above - (above > 0 ? 1 : 0), above}) {
      const auto error = [&](std::size_t row) {
        return (rows_[rows_a_guide * j + row].*kind).to_double();
      };
      of_gain = std::max(of_gain, error(1) / (1 + gap));
      of_loss = std::max(of_loss, error(2) / (1 + gap) / (1 + gap));
    }
    if (kind == &Estimate::omitted) {
      const double largest = std::max(1.0, 1 / gap);
      return {of_gain + negligible_ * largest, of_loss + negligible_ * largest * largest};
    }
    return {of_gain + 0x1p-51 * here.gain_change, of_loss + 0x1p-51 * here.loss_change};
  }

  /// λ (gain − loss − κ E t²u), which is positive where overlap² exceeds κ/(1 + κ). The factor λ
  /// makes its first term at large λ a constant, so that the bound on its curvature stays sharp.
  [[nodiscard]] Reading surplus(double x, double kappa) const {
    const Means here = means(x);
    double noise = tolerance_ * (here.gain_size + here.loss + kappa * here.spread);
    for (const auto kind : {&Estimate::rounding, &Estimate::omitted}) {
      const auto [of_gain, of_loss] = errors(x, here, kind);
      noise += of_gain + of_loss * (1 + kappa);
    }
    const double lambda = 1 + std::exp(x);
    return {lambda * (here.gain - here.loss - kappa * here.spread), lambda * noise};
  }

  /// With s = e^x/(λ − T) ≤ 1, t′ = −t s and s′ = s (1 − s). So |(λt)″| ≤ e^x t² and
  /// |(λt²)″| ≤ (5 e^x + 6 λ s) t², where |t| falls with x and the rest rises.
  [[nodiscard]] double curvature(double low, double high, double kappa) const {
    budget_->spend(4 * static_cast<double>(nodes_.size()));
    const double narrow = std::exp(low);
    const double wide = std::exp(high);
    double sum = 0;
    for (const auto& [mass, weight, excess] : nodes_) {
      const double t = ratio(weight, narrow);
      const double s = wide / (wide + std::max(1 - weight, 0.0));
      sum += mass * t * t *
             (wide * std::abs(excess) +
              (5 * wide + 6 * (1 + wide) * s) * (1 + kappa * std::abs(1 + excess)));
    }
    return sum;
  }

  /// The α, in increasing order, at which overlap² passes the level: upwards first, then by turns.
  std::vector<Estimate> boundaries(double level) {
    const double kappa = level / (1 - level);
    const Signs signs =
        sign_changes([&](double x) { return surplus(x, kappa); },
                     [&](double a, double b) { return curvature(a, b, kappa); }, near_, far_);
    if (level == 0)
      decided_to = signs.first == 0                         ? 0
                   : signs.last_known < far_ || is_far_cut_ ? 1 / means(signs.last_known).loss
                                                            : HUGE_VAL;
    std::vector<Estimate> alphas;
    if (signs.first > 0) {
      // The eigenvalue leaves τ itself, or some λ before the first whose sign is known. What is
      // missed
      // nearer to τ than the search goes is at most the change over its first step.
      const Means here = means(near_);
      const double alpha = 1 / here.gain;
      alphas.push_back(
          {alpha, alpha * alpha * errors(near_, here, &Estimate::rounding).first,
           alpha * alpha * errors(near_, here, &Estimate::omitted).first +
               std::abs(1 / means(std::max(signs.first_known, near_ + 1)).gain - alpha)});
    }
    for (const auto& change : signs.changes) {
      const double x = change.at;
      constexpr double step = 1e-3;
      const double slope =
          std::abs(surplus(x + step, kappa).value - surplus(x - step, kappa).value) /
          (1 + std::exp(x));
      const double rise = std::abs(means(x + step).gain - means(x - step).gain);
      const double alpha = 1 / means(x).gain;
      const auto error = [&](Ball Estimate::*kind) {
        const auto [of_gain, of_loss] = errors(x, means(x), kind);
        return alpha * alpha * (of_gain + rise / slope * (of_gain + of_loss * (1 + kappa)));
      };
      alphas.push_back({alpha, error(&Estimate::rounding), error(&Estimate::omitted)});
    }
    return alphas;
  }

  /// The overlap where the mean that is 1/α is `gain`, and the x at which that is decided.
  [[nodiscard]] std::pair<double, double> solve(double gain) const {
    const auto edge = [&](double x) { return means(x).loss / gain - 1; };
    const auto outlier = [&](double x) { return means(x).gain / gain - 1; };
    const double bulk = edge(near_) <= 0  ? near_
                        : edge(far_) >= 0 ? far_
                                          : zero_between(edge, near_, far_);
    if (outlier(bulk) <= 0) return {0, bulk};
    const double x = outlier(far_) >= 0 ? far_ : zero_between(outlier, bulk, far_);
    const Means here = means(x);
    const double margin = std::max(here.gain - here.loss, 0.0);
    return {margin / (margin + here.spread), x};
  }

  [[nodiscard]] Estimate overlap2_at(double alpha) const {
    const auto [overlap2, x] = solve(1 / alpha);
    if (x == far_ || (needs_top && x == near_ && alpha * largest_useful_loss > 1))
      return {Ball::whole_line(), 0, 0};
    const Means here = means(x);
    const auto error = [&, overlap2 = overlap2, x = x](Ball Estimate::*kind) {
      const auto [of_gain, of_loss] = errors(x, here, kind);
      // Where there is no eigenvalue, the errors matter only if they could make one.
      if (overlap2 == 0 && alpha * (here.gain + 2 * (of_gain + of_loss)) < 1) return 0.0;
      const double share = std::min(alpha * (of_gain + (overlap2 == 0 ? of_loss : 0)), 0.5);
      return std::abs(solve((1 - share) / alpha).first - solve((1 + share) / alpha).first) +
             std::min(1.0, (of_gain + of_loss) * (1 - overlap2 + here.loss * alpha) /
                               (std::max(here.gain - here.loss, 0.0) + here.spread));
    };
    return {overlap2, error(&Estimate::rounding) + overlap2 * 0x1p-50, error(&Estimate::omitted)};
  }

  const BoundedWeights& weights_;
  const CurveQuestion& question_;
  double factor_;
  bool is_top_known_;
  std::size_t stage_ = 0;
  double rarity_ = 0;  ///< −log10 of the loss at λ = 2τ.
  double last_gap_ = first_widest_gap;
  bool is_far_cut_ = false;
  double near_ = 0;
  double far_ = 0;
  double tolerance_ = 0;
  double negligible_ = 0;
  std::vector<double> gaps_;
  std::vector<Estimate> rows_;
  std::vector<Node> nodes_;
  Budget* budget_ = nullptr;
};

}  // namespace

Curve any_weights_curve(const BoundedWeights& weights, const CurveQuestion& question,
                        Budget& budget) {
  AnyWeights any(weights, question);
  const std::size_t count = question.alphas.size();
  const auto balls = converge([&](const expectation::Accuracy& accuracy, long bits,
                                  Budget& work) { return any.pass(accuracy, bits, work); },
                              goal_on_nodes("the curve of these weights", weights.d,
                                            question.digits, count, 1 + most_transitions),
                              any.plan, budget);
  Curve curve;
  for (std::size_t i = 0; i < count; ++i)
    curve.overlap2.push_back(
        Quantity(Estimated{balls[i]})
            .with_reason(balls[i].is_zero() ? "no eigenvalue leaves the bulk" : ""));
  if (!std::ranges::all_of(std::span(balls).first(count), &Ball::is_finite)) {
    curve.reached = false;
    curve.why_not = "the top eigenvalue is beyond the range of double";
  }
  if (any.needs_top) {
    curve.reached = false;
    curve.why_not = fmt::format(
        "they depend on the supremum of the weights, which is known only to lie from {:.6g} to "
        "{:.6g}",
        weights.least.to_double(), weights.most.to_double());
    return curve;
  }
  curve.alpha_needed = Estimated{balls[count]};
  for (std::size_t i = count + 1; i < balls.size() && balls[i].is_finite(); ++i)
    curve.transitions.push_back({Estimated{balls[i]}, curve.transitions.size() % 2 == 0});
  if (std::isfinite(any.decided_to))
    curve.notes.push_back(fmt::format("Transitions were sought up to α = {:.1g}.", any.decided_to));
  if (curve.transitions.empty()) {
    curve.why_not = "no α gives an overlap, as these weights do not rise with g²";
    if (std::isfinite(any.decided_to)) curve.why_not = "no α that was searched gives an overlap";
    curve.reached &= any.decided_to > 0;
    return curve;
  }
  curve.threshold = curve.transitions[0].alpha;
  if (question.overlap2 && !curve.alpha_needed.ball().is_finite()) {
    curve.reached &= !std::isfinite(any.decided_to);
    curve.why_not = curve.reached ? "these weights never reach that overlap"
                                  : "no α that was searched gives that overlap";
  }
  return curve;
}

}  // namespace gegen::theory
