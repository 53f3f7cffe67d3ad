#include <algorithm>
#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <boost/math/tools/minima.hpp>
#include <cmath>

#include "analysis/validate.hpp"
#include "calculus/algebra.hpp"
#include "calculus/derivative.hpp"
#include "calculus/program.hpp"
#include "core/control.hpp"
#include "theory/sharp/curve.hpp"
#include "theory/sharp/joint_rule.hpp"
#include "theory/single_index/posterior.hpp"

namespace gegen::theory {
namespace {

using Coefficients = std::vector<double>;

/// Adds value × he_k(g) to entry k.
void add_hermite(Coefficients& sums, double g, double value) {
  double previous = 0;
  for (std::size_t k = 0; k < sums.size(); ++k) {
    sums[k] += value;
    previous = std::exchange(value, (g * value - std::sqrt(k) * previous) / std::sqrt(k + 1));
  }
}

/// Sets to 0 what is rounding error, which would rule the drift at a small overlap.
Coefficients cleaned(Coefficients series) {
  const double size = std::abs(std::ranges::max(series, {}, [](double x) { return std::abs(x); }));
  std::ranges::replace_if(
      series, [&](double x) { return std::abs(x) < 1e-13 * size; }, 0);
  return series;
}

/// drift(a) = η (1 − a²) Φ′(a) − η² (d − 1)/2 × a × E_a[T² σ′²], with both means as Mehler series.
class Drift {
 public:
  Drift(const model::Model& model, const SgdSetting& setting, int refinement)
      : d_(static_cast<double>(setting.d)) {
    const auto even = calculus::degree_of_part(setting.activation, calculus::Parity::even);
    const auto odd = calculus::degree_of_part(setting.activation, calculus::Parity::odd);
    const int terms =
        even && odd ? 2 * std::max({*even, *odd, setting.degree}) + 1 : 300 + 250 * refinement;
    // The series of an activation that is no polynomial converges like a^k.
    highest = even && odd ? 1 : 0.995;
    Coefficients weight(terms), weight2(terms), slope(terms), slope2(terms);
    if (setting.transform.formula) {
      for (const auto& [g, law] : joint_rule(model, setting.transform.formula, refinement)) {
        double first = 0;
        double second = 0;
        for (const auto& [mass, t] : law) first += mass * t, second += mass * t * t;
        add_hermite(weight, g.at, g.mass * first);
        add_hermite(weight2, g.at, g.mass * second);
      }
    } else {
      if (!even || !odd)
        throw InputError(
            "an activation that is no polynomial needs a typed --transform, such as y");
      for (const auto& atom : posterior_atoms(model, std::nullopt, terms - 1, refinement + 1)) {
        for (int k = 0; k < terms; ++k) {
          weight[k] += atom.mass * atom.xi[setting.degree] * atom.xi[k];
          weight2[k] += atom.mass * std::pow(atom.xi[setting.degree], 2) * atom.xi[k];
        }
      }
    }
    calculus::Evaluator<double> derivative(
        calculus::Program({calculus::derivative(setting.activation)}, {}));
    for (const auto& [mass, g] : gaussian_rule({setting.activation}, refinement + 1)) {
      const double value = derivative(g);
      add_hermite(slope, g, mass * value);
      add_hermite(slope2, g, mass * value * value);
    }
    weight = cleaned(weight), slope = cleaned(slope), slope2 = cleaned(slope2);
    for (int k = 0; k + 1 < terms; ++k) {
      pull_.push_back(std::sqrt(k + 1) * weight[k + 1] * slope[k]);  // μ_k(σ′) = √(k+1) μ_(k+1)(σ)
      noise_.push_back(weight2[k] * slope2[k]);
    }
  }

  [[nodiscard]] double at(double a, double rate) const { return rate * (pull(a) - rate * push(a)); }
  /// The largest rate with a drift that is not negative from `low` to `high`.
  [[nodiscard]] double largest_rate(double low, double high) const {
    const auto limit = [&](double share) {
      const double a = low * std::pow(high / low, std::clamp(share, 0.0, 1.0));
      return pull(a) / push(a);
    };
    int least = 0;
    for (int i = 1; i <= grid; ++i)
      if (limit(1.0 * i / grid) < limit(1.0 * least / grid)) least = i;
    return std::min(
        limit(1.0 * least / grid),
        boost::math::tools::brent_find_minima(limit, (least - 1.0) / grid, (least + 1.0) / grid, 26)
            .second);
  }
  /// The first zero in the direction of the drift; `highest` if it lies beyond that.
  [[nodiscard]] double rest(double start, double rate) const {
    const double here = at(start, rate);
    const double end = here > 0 ? highest : 1e-12 * start;
    const auto point = [&](int i) {
      return i == grid ? end : start * std::pow(end / start, 1.0 * i / grid);
    };
    for (int i = 1; here != 0 && i <= grid; ++i)
      if (at(point(i), rate) * here <= 0)
        return zero_between([&](double a) { return at(a, rate); }, std::min(point(i - 1), point(i)),
                            std::max(point(i - 1), point(i)));
    return here == 0 ? start : here > 0 ? highest : 0;
  }

  double highest = 1;

 private:
  static constexpr int grid = 400;
  [[nodiscard]] static double sum(const Coefficients& series, double a) {
    return boost::math::tools::evaluate_polynomial(series.data(), a, series.size());
  }
  [[nodiscard]] double pull(double a) const { return (1 - a * a) * sum(pull_, a); }
  [[nodiscard]] double push(double a) const { return (d_ - 1) / 2 * a * sum(noise_, a); }

  double d_;
  Coefficients pull_;
  Coefficients noise_;
};

/// The way from the start to the rest point, as a = rest + (start − rest)/(1 + c (e^x − 1)) for x ≥
/// 0. The time is smooth in x, both in the slow escape and in the final approach.
class Path {
 public:
  Path(const Drift& drift, double start, double rate)
      : rest(drift.rest(start, rate)),
        drift_(drift),
        start_(start),
        rate_(rate),
        c_(rest > start ? start / rest : 1) {}

  [[nodiscard]] double steps_to(double a) const {
    return a == start_ ? 0 : steps(std::log1p((a - start_) / (rest - a) / c_));
  }
  [[nodiscard]] double overlap_after(double m) const {
    if (rest == start_) return rest;
    const double end = 30 - std::log(c_);
    double high = 1;
    while (steps(high) < m) {
      if (high >= end) return rest == drift_.highest ? NAN : rest;
      high = std::min(end, 2 * high);
    }
    return overlap(zero_between([&](double x) { return steps(x) - m; }, 0, high));
  }

  double rest;

 private:
  [[nodiscard]] double overlap(double x) const {
    return (start_ + rest * c_ * std::expm1(x)) / (1 + c_ * std::expm1(x));
  }
  [[nodiscard]] double steps(double until) const {
    checkpoint();
    const auto pace = [&](double x) {
      return (rest - start_) * c_ * std::exp(x) / std::pow(1 + c_ * std::expm1(x), 2) /
             drift_.at(overlap(x), rate_);
    };
    return boost::math::quadrature::gauss_kronrod<double, 31>::integrate(pace, 0, until, 6, 1e-11);
  }

  const Drift& drift_;
  double start_;
  double rate_;
  double c_;
};

}  // namespace

SgdCurve sgd_curve(const model::Model& model, const SgdSetting& setting,
                   const CurveQuestion& question) {
  if (!analysis::has_limit(model) || !model.norm_seen ||
      (setting.transform.formula && (uses_symbol(setting.transform.formula, "r") ||
                                     uses_symbol(setting.transform.formula, "d"))))
    throw InputError(
        "the drift of SGD is for Gaussian input with its norm, and a model and transform free of r "
        "and d");
  const double target = std::sqrt(question.overlap2.value());
  if (target <= setting.start) throw InputError("the overlap to reach must be above the start");
  const auto d = static_cast<double>(setting.d);
  SgdCurve result;
  if (setting.rate) {
    result.rate = *setting.rate;
  } else {
    const double half = Drift(model, setting, 1).largest_rate(setting.start, target) / 2;
    if (!(half > 0))
      throw InputError(
          "no rate makes progress from this start: the activation and the transform do not "
          "correlate positively");
    const double unit = std::pow(10.0, 1 - std::floor(std::log10(half)));
    result.rate = std::round(half * unit) / unit;
  }
  std::vector<double> shown{setting.start};
  for (int i = 1; i < 10; ++i)
    if (i / 10.0 > setting.start) shown.push_back(i / 10.0);
  const auto values = settle(
      [&](int refinement) {
        const Drift drift(model, setting, refinement);
        const Path path(drift, setting.start, result.rate);
        const double largest = drift.largest_rate(setting.start, target);
        std::vector<double> pass{largest > 0 ? largest : NAN,
                                 path.rest == drift.highest ? NAN : path.rest,
                                 path.rest > target ? path.steps_to(target) / d : NAN};
        for (const double a : shown) pass.push_back(drift.at(a, result.rate));
        for (const double alpha : question.alphas)
          pass.push_back(std::pow(path.overlap_after(alpha * d), 2));
        return pass;
      },
      question.digits);
  auto next = values.begin();
  result.largest_rate = *next++;
  result.final_overlap = *next++;
  result.curve.alpha_needed = *next++;
  for (const double a : shown) result.drift.emplace_back(a, *next++);
  result.curve.overlap2.assign(next, values.end());
  for (auto& overlap2 : result.curve.overlap2)
    overlap2 = overlap2.as_estimate(1e-11 * abs(overlap2.ball()) + 1e-24);
  if (!result.curve.alpha_needed.ball().is_finite())
    result.curve.why_not = "at this rate the drift ends below that overlap";
  return result;
}

}  // namespace gegen::theory
