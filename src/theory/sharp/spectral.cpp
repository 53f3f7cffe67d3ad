#include <algorithm>
#include <cmath>

#include "analysis/validate.hpp"
#include "calculus/program.hpp"
#include "theory/sharp/curve.hpp"
#include "theory/sharp/joint_rule.hpp"
#include "theory/single_index/posterior.hpp"
#include "theory/single_index/spectrum.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

/// A node of a rule for what the learner sees.
struct Seen {
  double mass;
  double weight;  ///< T
  double first;   ///< E[g | ·]
  double excess;  ///< E[g² − 1 | ·] = u − 1
};

/// u − 1 = ξ_2 times the root of this.
double excess_factor(Dimension d) { return d ? 2 * (*d - 1.0) / (*d + 2.0) : 2; }

bool has_joint_rule(const model::Model& model, const Transform& transform) {
  return transform.formula && analysis::has_limit(model) && !uses_symbol(transform.formula, "r") &&
         !uses_symbol(transform.formula, "d");
}

std::vector<Seen> seen_rule(const model::Model& model, Dimension d, const Transform& transform,
                            int refinement) {
  std::vector<Seen> rule;
  if (has_joint_rule(model, transform)) {
    for (const auto& [g, law] : joint_rule(model, transform.formula, refinement))
      for (const auto& [mass, weight] : law)
        rule.push_back({g.mass * mass, weight, g.at, g.at * g.at - 1});
    return rule;
  }
  calculus::Evaluator<double> weigh;
  if (transform.formula) {
    if (!d) throw InputError("this transform or model needs a dimension: give -d");
    weigh = calculus::Evaluator<double>(calculus::Program(
        {substitute(substitute(transform.formula, "y", syntax::index()), "d", syntax::number(*d))},
        {}));
  }
  for (const auto& [mass, y, r, xi] : posterior_atoms(model, d, 2, refinement)) {
    const double excess = std::max(-1.0, xi[2] * std::sqrt(excess_factor(d)));
    const double weight = transform.formula ? weigh(y, std::isnan(r) ? std::sqrt(*d) : r) : excess;
    if (!std::isfinite(weight))
      throw InputError("the transform is not finite at y = " + std::to_string(y));
    rule.push_back({mass, weight, xi[1], excess});
  }
  return rule;
}

template <class Function>
double mean_over(const std::vector<Seen>& rule, Function f) {
  checkpoint();
  long double sum = 0;
  for (const Seen& seen : rule) sum += seen.mass * f(seen);
  return static_cast<double>(sum);
}

/// A pass holds the threshold, the α needed, and then the overlaps.
Curve from_pass(std::vector<Quantity> pass) {
  return {pass[0], {pass.begin() + 2, pass.end()}, pass[1]};
}

/// overlap² = α s/(α s + 1), with s = E[T g]²/E T².
Curve mean_curve(const Quantity& signal, const CurveQuestion& question) {
  Curve curve{Quantity::zero("any number of samples gives some overlap"), {}, {}};
  for (const double alpha : question.alphas)
    curve.overlap2.push_back(signal.map([&](const Ball& s) { return 1 - 1 / (1 + alpha * s); }));
  if (question.overlap2)
    curve.alpha_needed =
        Enclosure{*question.overlap2 / (1 - Ball(*question.overlap2, 256))} / signal;
  return curve;
}

/// overlap² = 1/(1 + β), where E[(u − 1)²/(1 + u/β)] = 1/α.
std::vector<double> best_weights_pass(const std::vector<Seen>& rule,
                                      const CurveQuestion& question) {
  const auto inverse_alpha = [&](double overlap2) {
    return mean_over(rule, [&](const Seen& s) {
      return s.excess * s.excess * (1 - overlap2) / (1 + s.excess * overlap2);
    });
  };
  std::vector<double> pass{NAN, question.overlap2 ? 1 / inverse_alpha(*question.overlap2) : NAN};
  constexpr double nearly_one = 1 - 1e-15;
  for (const double alpha : question.alphas) {
    const auto surplus = [&](double overlap2) { return alpha * inverse_alpha(overlap2) - 1; };
    pass.push_back(surplus(0) <= 0            ? 0
                   : surplus(nearly_one) >= 0 ? 1
                                              : zero_between(surplus, 0, nearly_one));
  }
  return pass;
}

/// Lu and Li's solution, by the top eigenvalue λ > τ. The equation ψ = φ reads 1/α = gain(λ), and
/// ψ′ > 0 reads gain(λ) > loss(λ). Along such λ, α increases.
class AnyWeights {
 public:
  AnyWeights(const std::vector<Seen>& rule, double top) : rule_(rule), top_(top) {
    // From the far end of a geometric grid inwards, for as long as λ is informative.
    double x = far;
    while (x > near && margin(x) > 0) x -= 1;
    if (x < far)
      first_ = margin(x) > 0 ? x : zero_between([&](double at) { return margin(at); }, x, x + 1);
  }

  [[nodiscard]] std::vector<double> pass(const CurveQuestion& question) const {
    std::vector<double> values(2 + question.alphas.size());
    values[0] = first_ ? 1 / gain(*first_) : NAN;
    values[1] = first_ && question.overlap2
                    ? 1 / gain(solve([&](double x) { return overlap2(x) - *question.overlap2; }))
                    : NAN;
    for (std::size_t i = 0; i < question.alphas.size(); ++i)
      if (question.alphas[i] > values[0])
        values[2 + i] = overlap2(solve([&](double x) { return 1 - question.alphas[i] * gain(x); }));
    return values;
  }

 private:
  /// λ = τ (1 + e^x).
  static constexpr double near = -30;
  static constexpr double far = 36;

  template <class Function>
  [[nodiscard]] double mean_at(double x, Function f) const {
    const double gap = top_ * std::exp(x);
    return mean_over(
        rule_, [&](const Seen& s) { return f(s.weight / (gap + (top_ - s.weight)), s.excess); });
  }
  [[nodiscard]] double gain(double x) const {
    return mean_at(x, [](double t, double excess) { return t * excess; });
  }
  [[nodiscard]] double margin(double x) const {
    return mean_at(x, [](double t, double excess) { return t * (excess - t); });
  }
  /// ψ′/(ψ′ − φ′)
  [[nodiscard]] double overlap2(double x) const {
    const double slope = margin(x);
    return slope /
           (slope + mean_at(x, [](double t, double excess) { return t * t * (1 + excess); }));
  }
  [[nodiscard]] double solve(const std::function<double(double)>& increasing) const {
    return increasing(*first_) >= 0 ? *first_
           : increasing(far) <= 0   ? far
                                    : zero_between(increasing, *first_, far);
  }

  const std::vector<Seen>& rule_;
  double top_;
  std::optional<double> first_;
};

double largest_weight(const std::vector<Seen>& rule) {
  return std::ranges::max(rule, {}, &Seen::weight).weight;
}

Curve any_weights_curve(const model::Model& model, Dimension d, const Transform& transform,
                        const CurveQuestion& question) {
  double far_value = -HUGE_VAL;
  if (has_joint_rule(model, transform)) {
    far_value = largest_far_value(model, transform.formula);
  } else {
    // A finer rule reaches further into the tails.
    const double coarse = largest_weight(seen_rule(model, d, transform, 0));
    if (largest_weight(seen_rule(model, d, transform, 3)) > coarse + 0.05 * std::abs(coarse))
      far_value = HUGE_VAL;
  }
  if (far_value == HUGE_VAL)
    return {
        {},
        std::vector<Quantity>(question.alphas.size()),
        {},
        "the weights are not bounded above, as the sharp theory needs; cap them, as in min(y, 3)"};
  Curve curve = from_pass(settle(
      [&](int refinement) {
        const auto rule = seen_rule(model, d, transform, refinement);
        const double top = std::max(far_value, largest_weight(rule));
        if (top <= 0)
          throw InputError("the sharp theory needs a transform that is positive somewhere");
        return AnyWeights(rule, top).pass(question);
      },
      question.digits));
  if (!curve.threshold.ball().is_finite())
    curve.why_not =
        "these weights do not rise with g², so the top eigenvector misses the direction";
  return curve;
}

}  // namespace

Curve spectral_curve(const model::Model& model, Dimension d, int degree, const Transform& transform,
                     const CurveQuestion& question) {
  Budget budget = Budget::of(work::answer);
  Quantity signal =
      spectrum(model, d, {degree}, std::clamp(question.digits + 2, 12, 50), budget)[0];
  if (!signal.ball().is_finite()) throw OverBudget();
  if (degree == 1 && transform.formula && signal.ball().is_positive()) {
    signal = settle(
        [&](int refinement) {
          const auto rule = seen_rule(model, d, transform, refinement);
          const double correlation =
              mean_over(rule, [](const Seen& s) { return s.weight * s.first; });
          return std::vector{correlation * correlation /
                             mean_over(rule, [](const Seen& s) { return s.weight * s.weight; })};
        },
        question.digits)[0];
    signal = signal.as_estimate(1e-28);
  }
  if (!signal.ball().is_positive())
    return {{},
            std::vector(question.alphas.size(), signal),
            {},
            "there is no signal at degree " + std::to_string(degree)};
  if (degree == 1) return mean_curve(signal, question);
  if (transform.kind != Transform::Kind::optimal)
    return any_weights_curve(model, d, transform, question);

  Curve curve = from_pass(settle(
      [&](int refinement) {
        return best_weights_pass(seen_rule(model, d, transform, refinement), question);
      },
      question.digits));
  curve.threshold = Enclosure{(d ? Ball(*d + 2, 256) / (*d - 1) : Ball(1)) / 2} / signal;
  for (std::size_t i = 0; i < question.alphas.size(); ++i) {
    // Near the threshold, rounding is not small against the overlap.
    curve.overlap2[i] = curve.overlap2[i].as_estimate(1e-14);
    if (question.alphas[i] < curve.threshold.ball())
      curve.overlap2[i] = Quantity(Estimated{0}).with_reason("below the threshold");
  }
  return curve;
}

}  // namespace gegen::theory
