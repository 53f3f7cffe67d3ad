// By Mehler's formula E F(g) H(h) = Σ μ_k(F) μ_k(H) a^k. With g − a h = √(1 − a²) u, Stein's lemma
// gives E F H u = √(1 − a²) E F′ H and E F H u² = E F H + (1 − a²) E F″ H. So
//
//   pull = (1 − a²) Σ √(k+1) μ_(k+1)(T) μ_k(σ′) a^k   for both losses,
//   E K² = E T² σ′², less 2 E T σσ′² − E σ²σ′² for the squared loss.
//
// Each coefficient is a proved zero or has an error.

#include "theory/sgd/step.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/validate.hpp"
#include "calculus/derivative.hpp"

namespace gegen::theory {
namespace {

using calculus::Decision;
using numeric::Ball;

/// The normalisation turns a step of squared length x = η² d K² into about x − 3x²/4. At this
/// E x²/E x, hitting times were seen to leave the diffusion's by a few per cent.
constexpr double heavy_length = 0.1;

std::optional<int> shorter(std::optional<int> a, std::optional<int> b) {
  return a && b ? std::min(a, b) : a ? a : b;
}

/// ‖f‖² less the squares of its first coefficients.
Ball residue(const Quantity& norm2, const std::vector<Quantity>& coefficients) {
  Ball rest = norm2.ball();
  for (const Quantity& coefficient : coefficients) rest -= square(coefficient.ball());
  return abs(rest).upper();
}

Wanted wanted_up_to(int last, const SeriesLength& length) {
  return {last, StepSeries::coefficient_digits, length.share_of_norm};
}

/// Σ k^power |term_k| over the octave that ends at `last`.
Ball octave(const std::vector<Ball>& terms, long last, int power) {
  Ball sum;
  for (long k = last / 2 + 1; k <= last; ++k) sum += abs(terms[k]) * pow(Ball(k), power);
  return sum.upper();
}

/// The same sum past the terms, if their last two octaves fall as fast as Band assumes.
std::optional<double> tail_if_falling(const std::vector<Ball>& terms, int power) {
  const long last = std::ssize(terms) - 1;
  const Ball half = octave(terms, last, power);
  if (!(half < std::exp2(-0.2) * octave(terms, last / 2, power))) return std::nullopt;
  return Band::tail_over_last_half * half.to_double();
}

/// Adds the error size × a^power (1 − a²).
void add_vanishing_error(Band& band, std::size_t power, double size) {
  band.add(power + 2, 0);
  band.error[power] += size;
  band.error[power + 2] -= size;
}

/// Adds the parts of E K² to the series.
class GainSum {
 public:
  GainSum(const SgdSetting& setting, const SeriesLength& length, StepSeries& series)
      : length_(length),
        series_(series),
        half_d_(setting.d ? (static_cast<double>(*setting.d) - 1) / 2 : 0.5),
        needs_variance_(setting.d && !setting.start) {}

  void add_term(int k, const Ball& term) {
    series_.push.add(k + 1, half_d_ * term);
    series_.gain2.add(k, term);
    terms_.resize(std::max<std::size_t>(terms_.size(), k + 1));
    terms_[k] += term;
  }

  /// factor × E F^power H^power. Returns the means of the two.
  std::pair<Quantity, Quantity> add_product(double factor, Moments& of_label, Moments& of_student,
                                            int power, Budget& budget) {
    const auto end = shorter(of_label.degree(power), of_student.degree(power));
    const int last = end.value_or(length_.terms);
    const auto f =
        of_label.series(power, wanted_up_to(needs_variance_ ? last + 2 : last, length_), budget);
    const auto h = of_student.series(power, wanted_up_to(last, length_), budget);
    for (int k = 0; k <= last; ++k) {
      add_term(k, factor * f[k].ball() * h[k].ball());
      if (needs_variance_)
        series_.bend.add(k, factor * sqrt(Ball((k + 1) * (k + 2))) * f[k + 2].ball() * h[k].ball());
    }
    series_.ends &= end.has_value();
    return {f[0], h[0]};
  }

  /// The tail of the bend has a factor k more, which its factor 1 − a² takes back.
  void add_tail() {
    add_term(length_.terms + 1,
             plus_or_minus(Band::tail_over_last_half * octave(terms_, length_.terms, 0)));
  }

  /// In place of add_tail(). The sums at a = ±1 give those of the even and the odd terms that are
  /// left, and a^j − a^k is at most (k − j)/2 × a^j (1 − a²). False if the terms fall too slowly.
  bool add_tail_by_ends(const Ball& at_one, const Ball& at_minus_one) {
    const auto weighted = tail_if_falling(terms_, 1);
    if (!weighted || !(at_one + at_minus_one).is_finite()) return false;
    std::array left{(at_one + at_minus_one) / 2, (at_one - at_minus_one) / 2};
    for (std::size_t k = 0; k < terms_.size(); ++k) left.at(k % 2) -= terms_[k];
    const int next = length_.terms + 1;
    for (const int k : {next, next + 1}) add_term(k, left.at(k % 2));
    add_vanishing_error(series_.push, next + 1, half_d_ * *weighted / 2);
    add_vanishing_error(series_.gain2, next, *weighted / 2);
    return true;
  }

 private:
  const SeriesLength& length_;
  StepSeries& series_;
  double half_d_;
  bool needs_variance_;
  std::vector<Ball> terms_;
};

}  // namespace

double StepSeries::heaviest_rate(double d, std::initializer_list<double> overlaps) const {
  if (!length) return 0;
  double ratio = 0;
  for (const double a : overlaps) ratio = std::max(ratio, length->gain4.at(a, 0) / gain2.at(a, 1));
  return std::sqrt(heavy_length / (d * ratio));
}

double StepSeries::gain4(double a, int side, double d, double rate) const {
  const Band& band = length->gain4;
  const double light = heavy_length * gain2.at(a, side) / (rate * rate * d);
  return std::min(band.at(a, side), band.at(a, -1) > 0 ? HUGE_VAL : std::max(light, 0.0));
}

StepMoments::StepMoments(const model::Model& model, const SgdSetting& setting)
    : model_(model),
      setting_(setting),
      derivative_(calculus::derivative(setting.activation)),
      slope_(WeightedModel(derivative_)) {
  const syntax::Expr& formula = setting.transform.formula;
  if (!analysis::has_limit(model) || !model.norm_seen ||
      (formula && (uses_symbol(formula, "r") || uses_symbol(formula, "d"))))
    throw InputError(
        "the drift of SGD is for Gaussian input with its norm, and a model and transform free of r "
        "and d");
  if (formula) {
    weights_ = std::make_unique<TypedMoments>(weighted_.emplace(model, Dimension(), formula));
  } else if (slope_.degree(2)) {
    weights_ = std::make_unique<PosteriorMoments>(model, setting.degree);
  } else {
    throw InputError("an activation that is no polynomial needs a typed --transform, such as y");
  }
}

calculus::Finding StepMoments::has_drift(Budget& budget) const {
  const WeightedModel slope(derivative_);
  std::vector<std::pair<WeightedModel, const char*>> squares{{slope, "E σ′²"}};
  if (weighted_) squares.emplace_back(*weighted_, "E T²");
  const bool is_squared = setting_.loss == Loss::squared;
  if (is_squared) squares.emplace_back(WeightedModel(setting_.activation * derivative_), "E σ²σ′²");
  for (const auto& [f, name] : squares)
    if (auto finding = has_mean_square(f, name, budget); finding.decision != Decision::yes)
      return finding;
  if (is_squared) {
    // The series needs this one, and the drift may exist without it.
    const auto [decision, reason] = has_mean_square(
        WeightedModel(setting_.activation * derivative_ * derivative_), "E σ²σ′⁴", budget);
    if (decision != Decision::yes) return {Decision::unknown, reason};
  }
  if (!weighted_ || is_of_polynomial_growth(slope, 2) || is_of_polynomial_growth(*weighted_, 2) ||
      (has_moment(slope, 4, budget).decision == Decision::yes &&
       has_moment(*weighted_, 4, budget).decision == Decision::yes))
    return {Decision::yes, ""};
  return {Decision::unknown, "E[T² σ′²] was not shown to be finite"};
}

StepSeries StepMoments::series(const SeriesLength& length, Budget& budget) {
  StepSeries series;
  GainSum gain(setting_, length, series);
  const auto [weight2, slope2] = gain.add_product(1, *weights_, slope_, 2, budget);
  if (setting_.loss == Loss::squared) {
    TypedMoments cross{WeightedModel(setting_.activation * derivative_ * derivative_)};
    gain.add_product(-2, *weights_, cross, 1, budget);
    TypedMoments own{WeightedModel(setting_.activation * derivative_)};
    gain.add_term(0, own.series(2, wanted_up_to(0, length), budget)[0].ball());
  }
  // A student that can match its labels has little noise near a = 1, and rests where tails show.
  const bool is_closed =
      series.ends || (setting_.loss == Loss::squared &&
                      gain.add_tail_by_ends(gain2_at_end(1, budget), gain2_at_end(-1, budget)));
  if (!is_closed) gain.add_tail();
  add_pull(length, weight2, slope2, series, budget);
  return series;
}

Ball StepMoments::gain2_at_end(int end, Budget& budget) const {
  const auto mean = weighted_ ? weighted_->conditional_mean(1) : std::nullopt;
  const auto square = weighted_ ? weighted_->conditional_mean(2) : std::nullopt;
  if (!mean || !square) return Ball::whole_line();
  const syntax::Expr h = end > 0 ? syntax::index() : -syntax::index();
  const syntax::Expr fit = calculus::with_index(setting_.activation, h);
  const syntax::Expr slope = calculus::with_index(derivative_, h);
  return enclosure::HermiteSeries((*square - syntax::number(2) * *mean * fit + fit * fit) * slope *
                                  slope)
      .coefficient(0, StepSeries::coefficient_digits, 0, budget)
      .ball();
}

void StepMoments::add_pull(const SeriesLength& length, const Quantity& weight2,
                           const Quantity& slope2, StepSeries& series, Budget& budget) {
  Band& pull = series.pull;
  const auto of_weights = weights_->degree(1);
  const auto end = shorter(of_weights ? std::optional(std::max(*of_weights - 1, 0)) : std::nullopt,
                           slope_.degree(1));
  const int n = end.value_or(length.terms) + 1;
  const auto weight1 = weights_->series(1, wanted_up_to(n, length), budget);
  const auto slope1 = slope_.series(1, wanted_up_to(n - 1, length), budget);
  std::vector<Ball> terms;
  for (int k = 0; k < n; ++k) {
    const Ball& term =
        terms.emplace_back(sqrt(Ball(k + 1)) * weight1[k + 1].ball() * slope1[k].ball());
    pull.add(k, term);
    pull.add(k + 2, -term);
  }
  if (end) return;
  series.ends = false;
  // The slope's norm shows whether a faster oscillation lies past the terms that were seen.
  std::vector<Ball> energies;
  for (const Quantity& coefficient : slope1) energies.push_back(square(coefficient.ball()));
  if (const auto tail = tail_if_falling(terms, 0);
      tail && residue(slope2, slope1) < tail_if_falling(energies, 0).value_or(0))
    return add_vanishing_error(pull, n, *tail);
  // By Cauchy and Schwarz the rest is at most (1 − a²) max √(k+1) a^k over k ≥ n, times the norms
  // that are left, and that is at most a^n (1.5 √(n+1) (1 − a²) + 0.5/√n).
  const double left = sqrt(residue(weight2, weight1) * residue(slope2, slope1)).upper().to_double();
  add_vanishing_error(pull, n, 1.5 * std::sqrt(n + 1) * left);
  pull.error[n] += 0.5 / std::sqrt(n) * left;
}

}  // namespace gegen::theory
