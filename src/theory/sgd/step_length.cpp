// K^n = Σ_j C(n, j) T^j (−σ)^(n−j) σ′^n, or its last term for the correlation loss. Each product is
// a series as in step.cpp.

#include "theory/sgd/step_length.hpp"

#include <algorithm>
#include <boost/math/special_functions/binomial.hpp>
#include <cmath>
#include <map>

#include "calculus/derivative.hpp"
#include "theory/single_index/moments.hpp"
#include "theory/single_index/posterior.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

/// Hermite coefficients from degree 0.
struct HermiteTerms {
  std::vector<Ball> coefficients;
  bool ends;
};

HermiteTerms terms_of(const WeightedModel& f, int last, Budget& budget) {
  if (has_moment(f, 2, budget).decision != calculus::Decision::yes)
    throw NotReached("a power of the step has no mean that is known");
  TypedMoments moments(f);
  const auto end = moments.degree(1);
  HermiteTerms found{{}, end.has_value()};
  for (const Quantity& mu : moments.series(1, {end.value_or(last), 6, 1e-8}, budget))
    found.coefficients.push_back(mu.ball());
  return found;
}

/// The powers of the weights.
class WeightPowers {
 public:
  WeightPowers(const model::Model& model, const SgdSetting& setting, int last, Budget& budget)
      : degree_(setting.degree), last_(last), budget_(budget) {
    if (!setting.transform.formula) {
      for (const int refinement : {0, 1})
        rules_.push_back(posterior_atoms(model, {}, std::max(last, degree_), refinement));
    } else if (has_moment(typed_.emplace(model, Dimension(), setting.transform.formula), 4, budget)
                   .decision != calculus::Decision::yes) {
      throw NotReached("E T⁴ was not shown to be finite");
    }
  }

  const HermiteTerms& of(int power) {
    if (!known_.contains(power))
      known_[power] = power == 0 ? HermiteTerms{{1}, true} : typed_ ? typed(power) : best(power);
    return known_[power];
  }

 private:
  HermiteTerms typed(int power) {
    if (const auto mean = typed_->conditional_mean(power))
      return terms_of(WeightedModel(*mean), last_, budget_);
    WeightedModel raised = *typed_;
    raised.weights = syntax::power(raised.weights, syntax::number(power));
    return terms_of(raised, last_, budget_);
  }

  /// E ζ^power he_k = E ζ^power ζ_k, on two rules.
  [[nodiscard]] HermiteTerms best(int power) const {
    HermiteTerms found{{}, false};
    for (int k = 0; k <= last_; ++k) {
      std::array<double, 2> sums{};
      for (std::size_t i = 0; i < sums.size(); ++i)
        for (const Atom& atom : rules_[i])
          sums.at(i) += atom.mass * std::pow(atom.xi[degree_], power) * atom.xi[k];
      found.coefficients.push_back(Ball(sums[1]).widen(2 * (sums[1] - sums[0])));
    }
    return found;
  }

  int degree_;
  int last_;
  Budget& budget_;
  std::optional<WeightedModel> typed_;
  std::vector<std::vector<Atom>> rules_;
  std::map<int, HermiteTerms> known_;
};

/// Adds factor × E F H, or with `slope` that of F′ H.
void add_mehler_series(double factor, const HermiteTerms& f, const HermiteTerms& h, bool slope,
                       Band& band) {
  const auto of_f = std::ssize(f.coefficients) - (slope ? 1 : 0);
  const auto count = std::min(of_f, std::ssize(h.coefficients));
  Ball last_half;
  for (int k = 0; k < count; ++k) {
    const Ball term = factor * h.coefficients[k] *
                      (slope ? sqrt(Ball(k + 1)) * f.coefficients[k + 1] : f.coefficients[k]);
    band.add(k, term);
    if (2 * k >= count) last_half += abs(term);
  }
  if (!(f.ends && count == of_f) && !(h.ends && count == std::ssize(h.coefficients)))
    band.add(count, plus_or_minus(Band::tail_over_last_half * last_half));
}

}  // namespace

std::optional<LengthSeries> length_series(const model::Model& model, const SgdSetting& setting,
                                          int terms) {
  Budget budget = Budget::to_try(work::side_asked_for);
  const syntax::Expr slope = calculus::derivative(setting.activation);
  const bool is_squared = setting.loss == Loss::squared;
  try {
    // With a polynomial activation of degree p, no series goes past σ³σ′⁴, or σ′⁴.
    if (const auto end = TypedMoments(WeightedModel(slope)).degree(1))
      terms = is_squared ? 7 * *end + 4 : 4 * *end + 1;
    WeightPowers weights(model, setting, terms + 1, budget);
    LengthSeries series;
    for (const int n : {3, 4})
      for (int j = is_squared ? 4 - n : n; j <= n; ++j) {
        syntax::Expr student = power(slope, syntax::number(n));
        if (j < n) student = student * power(-setting.activation, syntax::number(n - j));
        add_mehler_series(boost::math::binomial_coefficient<double>(n, j), weights.of(j),
                          terms_of(WeightedModel(student), j == 0 ? 0 : terms, budget), n == 3,
                          n == 3 ? series.skew : series.gain4);
      }
    return series;
  } catch (const NotReached&) {
    checkpoint();
    return std::nullopt;
  }
}

}  // namespace gegen::theory
