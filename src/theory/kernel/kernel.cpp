// With b_ℓ = E Y Q_ℓ(Z), the effective ridge s and the error follow from
//
//   m = Σ n_ℓ κ_ℓ/(κ_ℓ + s) + ridge/s,
//   mse = (E Y² − Σ b_ℓ² (1 − s²/(κ_ℓ + s)²)) / (1 − Σ n_ℓ κ_ℓ²/(κ_ℓ + s)²/m).
//
// Past the last degree L the eigenvalues are not negative and have a known sum, so each is at most
// that sum over n_(L+1). That bounds their part of every sum.

#include "theory/kernel/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "basis/harmonics.hpp"
#include "core/text.hpp"
#include "theory/kernel/eigenvalues.hpp"
#include "theory/sharp/sign_changes.hpp"
#include "theory/sharp/spectral.hpp"
#include "theory/single_index/moments.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

/// How far the series go, and up to which m a target is sought, until the results have their
/// digits.
struct KernelAttempt {
  int degrees;
  int terms;
  int label_digits;
  double horizon;
  bool is_last_resort = false;  ///< Taken only for digits that are needed.
};
/// The last needs two doubles. It is for an error far below E Y², or an effective ridge far below
/// the trace.
constexpr std::array kernel_attempts{
    KernelAttempt{32, 200, 10, 1e10}, KernelAttempt{96, 200, 12, 1e30},
    KernelAttempt{384, 1600, 12, 1e30}, KernelAttempt{96, 200, 22, 1e30, true}};
constexpr int most_kernel_degrees =
    std::ranges::max(kernel_attempts, {}, &KernelAttempt::degrees).degrees;
constexpr int eigenvalue_digits = 13;
constexpr int shown_degrees = 6;
/// More are dear where the norm varies, and only an overlap near 1 gains much by them.
constexpr int most_label_degrees = 128;
/// As a share of the trace. It stands for the ridge 0, at which a kernel of finite rank has s = 0.
constexpr double least_ridge = 1e-60;
/// In log s, where the error has no feature narrower than about 1.
constexpr double scan_step = 0.2;
/// Simulations at d = 2 to 40 left the equivalent by a tenth or more once the odds of the fitted
/// share passed about this multiple of d.
constexpr double rough_odds_over_d = 0.2;

struct LabelEnergies {
  std::vector<Ball> by_degree;  ///< b_ℓ²
  Ball total;                   ///< E Y²
  Ball rest;                    ///< Between 0 and the most that the later degrees have.

  /// The error that a direction of this overlap² leaves.
  [[nodiscard]] Ball error_at(const Ball& q) const {
    Ball learned = rest;
    for (auto energy = by_degree.rbegin(); energy != by_degree.rend(); ++energy)
      learned = learned * q + *energy;
    return total - learned;
  }
};

LabelEnergies energies_of(const WeightedModel& labels, int last, int digits, Budget& budget) {
  TypedMoments moments(labels);
  const Wanted mean_alone{0, std::max(digits, 12), 0};
  const Ball total(moments.series(2, mean_alone, budget)[0].ball(), kernel_bits);
  // Noise is at no degree, so E[Y | x] gives the better bound.
  Ball rest = total;
  try {
    if (const auto mean = labels.conditional_mean(1))
      rest = TypedMoments(labels.seen_through(*mean)).series(2, mean_alone, budget)[0].ball();
  } catch (const NotReached&) {
    checkpoint();
  }
  // The last digits can be dear at a huge d, and the engine gives those that it has.
  Budget part = budget.share(0.25);
  std::vector<Ball> by_degree;
  for (const Quantity& b : moments.series(1, {last, digits, std::pow(10.0, -digits)}, part))
    rest -= by_degree.emplace_back(square(Ball(b.ball(), kernel_bits)));
  budget.charge(part);
  if (!rest.is_finite() || !total.is_finite()) throw OverBudget();
  return {by_degree, total, hull(0, max(rest, 0))};
}

/// Where the lower or the upper edge of a function falls through 0 between two points. If it does
/// not, the point past which it would.
double zero_of_edge(const std::function<Ball(double)>& f, int side, double first, double last) {
  const auto edge = [&](double x) {
    const Ball value = f(x);
    return value.is_finite() ? (side > 0 ? value.upper() : value.lower()).to_double() : side;
  };
  if (edge(first) <= 0) return first;
  if (edge(last) >= 0) return last;
  return zero_between(edge, std::min(first, last), std::max(first, last));
}

struct Fit {
  Ball mse;
  /// Σ n κ²/(κ + s)²/m, which is 1 where the noise is interpolated at any cost.
  Ball fitted_share;
};

class RidgeRegression {
 public:
  RidgeRegression(const KernelSpectrum& kernel, const LabelEnergies& labels, double ridge,
                  Budget& budget)
      : kernel_(kernel),
        labels_(labels),
        ridge_(max(as_typed(ridge), kernel.trace.midpoint() * least_ridge)),
        largest_later_(hull(0, kernel.rest / kernel.dimensions.back())),
        budget_(budget) {}

  [[nodiscard]] Fit fit_with(const Ball& m) const {
    // s lies between ridge/m and (trace + ridge)/m.
    const double least = log(ridge_ / m).to_double() - 1;
    const double high = log((kernel_.trace + ridge_) / m).to_double() + 1;
    const auto surplus = [&](double x) { return log(samples_at(at(x)) / m); };
    // Far below s the tail's bound is too wide to be of use.
    double low = high;
    for (double step = 1; low > least && !surplus(low).is_positive(); step *= 1.2)
      low = std::max(low - step, least);
    const Ball x =
        numeric::hull(zero_of_edge(surplus, -1, low, high), zero_of_edge(surplus, 1, low, high));
    return fit_at(exp(Ball(x, kernel_bits).widen(0x1p-49 * (abs(x) + 1))), m);
  }

  /// The first m at which an edge of the error is down to the target; infinite past the horizon.
  [[nodiscard]] Ball samples_for(const Ball& target, int side, double horizon) const {
    const auto excess = [&](double x) { return fit_at(at(x), samples_at(at(x))).mse - target; };
    const double first = log(kernel_.trace + ridge_).to_double();
    for (int i = 0;; ++i) {
      const double x = first - scan_step * i;
      const Ball m = samples_at(at(x));
      if (side > 0 ? !(m < horizon) : m > horizon || ridge_ / at(x) > horizon)
        return Ball::whole_line();
      const Ball over = fit_at(at(x), m).mse - target;
      if (!over.is_finite() || (side > 0 ? !over.is_negative() : over.is_positive())) continue;
      if (i == 0) return side > 0 ? m : 0;
      const double crossing = zero_of_edge(excess, side, first - scan_step * (i - 1), x);
      return samples_at(at(crossing)) * Ball(1).widen(0x1p-49 * (std::abs(crossing) + 1));
    }
  }

 private:
  static Ball at(double log_s) { return exp(Ball(log_s, kernel_bits)); }

  /// κ/(κ + s), from its ends, as the ball of a small κ may be wide.
  static Ball learned_share(const Ball& eigenvalue, const Ball& s) {
    const Ball least = max(eigenvalue.lower(), 0);
    const Ball most = eigenvalue.upper();
    return hull(least / (least + s.upper()), most / (most + s.lower()));
  }

  /// The small eigenvalues are also summed through the trace, where their errors cancel.
  [[nodiscard]] Ball samples_at(const Ball& s) const {
    budget_.spend(1500 * static_cast<double>(kernel_.eigenvalues.size()));
    const Ball later = kernel_.rest * learned_share(largest_later_, s);
    Ball direct = (kernel_.rest - later) / s;
    Ball by_trace = (kernel_.trace - later) / s;
    for (std::size_t l = 0; l < kernel_.eigenvalues.size(); ++l) {
      const Ball& eigenvalue = kernel_.eigenvalues[l];
      const Ball learned = kernel_.dimensions[l] * learned_share(eigenvalue, s);
      direct += learned;
      by_trace -= learned * eigenvalue / s;
    }
    return max(intersection(direct, by_trace), 0) + ridge_ / s;
  }

  [[nodiscard]] Fit fit_at(const Ball& s, const Ball& m) const {
    const Ball later = learned_share(largest_later_, s);
    Ball left = labels_.total;
    Ball most_unmatched = later;
    Ball unmatched = labels_.rest;
    Ball fitted = kernel_.rest * later / s;
    for (std::size_t l = 0; l < kernel_.eigenvalues.size(); ++l) {
      const Ball share = learned_share(kernel_.eigenvalues[l], s);
      if (l < labels_.by_degree.size()) {
        left -= labels_.by_degree[l] * (1 - square(1 - share));
      } else {
        most_unmatched = max(most_unmatched, share);
      }
      fitted.add_product(kernel_.dimensions[l], square(share));
    }
    for (std::size_t l = kernel_.eigenvalues.size(); l < labels_.by_degree.size(); ++l)
      unmatched += labels_.by_degree[l];
    return {(left - unmatched * min(2 * most_unmatched, 1)) / (1 - fitted / m), fitted / m};
  }

  const KernelSpectrum& kernel_;
  const LabelEnergies& labels_;
  Ball ridge_;
  Ball largest_later_;
  Budget& budget_;
};

Quantity matching_overlap2(const LabelEnergies& labels, const Ball& mse) {
  if (!mse.is_finite()) return {};
  const auto excess = [&](double q) { return labels.error_at(q) - mse; };
  return Estimated{numeric::hull(zero_of_edge(excess, -1, 0, 1), zero_of_edge(excess, 1, 0, 1)) *
                   Ball(1).widen(0x1p-49)};
}

/// The last degree that a direction of the target overlap learns, to the digits.
int last_for_overlap(const CurveQuestion& question) {
  const double last = -(question.digits + 2) / std::log10(question.overlap2.value_or(0));
  return static_cast<int>(std::min<double>(last, most_kernel_degrees));
}

/// The same for the most samples, within the attempt's limit.
int last_degree_for(std::int64_t d, const CurveQuestion& question, const KernelAttempt& attempt) {
  double m = question.overlap2 ? attempt.horizon : 1;
  for (const double alpha : question.alphas) m = std::max(m, alpha * static_cast<double>(d));
  const double small = std::pow(10.0, -question.digits - 2);
  int last = shown_degrees;
  while (last < attempt.degrees && Ball(basis::harmonic_dimension(d, last + 1), 64) * small < m)
    ++last;
  return last;
}

/// Powers of ten from far below the trace to far above it.
double best_ridge(const KernelSpectrum& kernel, const LabelEnergies& labels, const Ball& target,
                  double horizon, Budget& budget) {
  const auto usual = static_cast<int>(std::lround(std::log10(kernel.trace.to_double())));
  double best = std::pow(10.0, usual);
  for (int power = usual + 4; power >= usual - 6; --power) {
    const double ridge = read_real_number(fmt::format("1e{}", power)).value();
    const Ball m = RidgeRegression(kernel, labels, ridge, budget).samples_for(target, 1, horizon);
    // A smaller ridge is harder to solve with, and must earn that.
    if (m.is_finite()) best = ridge, horizon = 0.99 * m.to_double();
  }
  return best;
}

/// Without a ridge, the error has a pole where m is the rank.
bool is_at_pole(const KernelSpectrum& kernel, double ridge, double m) {
  Ball rank = 0;
  for (std::size_t l = 0; l < kernel.eigenvalues.size(); ++l)
    if (!kernel.eigenvalues[l].is_zero()) rank += kernel.dimensions[l];
  return ridge == 0 && kernel.rest.is_zero() && rank.contains(m);
}

KernelCurve curve_with(const KernelSpectrum& kernel, const LabelEnergies& labels, std::int64_t d,
                       std::optional<double> ridge, const CurveQuestion& question, double horizon,
                       Budget& budget) {
  KernelCurve result;
  if (question.overlap2)
    result.target_mse = Estimated{labels.error_at(as_typed(*question.overlap2))};
  const Ball& target = result.target_mse.ball();
  result.ridge = ridge ? *ridge : best_ridge(kernel, labels, target, horizon, budget);
  const RidgeRegression regression(kernel, labels, result.ridge, budget);
  const auto fit_with = [&](double m) {
    const auto [mse, share] = regression.fit_with(as_typed(m));
    if (share / (1 - share) > rough_odds_over_d * static_cast<double>(d))
      result.rough_at.push_back(m);
    return mse;
  };
  for (const double alpha : question.alphas) {
    // A whole m that was divided by d comes back whole.
    const double m =
        read_real_number(fmt::format("{:.15g}", alpha * static_cast<double>(d))).value();
    if (is_at_pole(kernel, result.ridge, m)) {
      Ball unlearned = labels.total;
      for (std::size_t l = 0; l < std::min(kernel.eigenvalues.size(), labels.by_degree.size()); ++l)
        if (!kernel.eigenvalues[l].is_zero()) unlearned -= labels.by_degree[l];
      result.mse.push_back(Quantity::missing(
          std::string("without a ridge, the error is infinite where m is the kernel's rank") +
          (unlearned.is_positive()
               ? ""
               : ", or else 0 if the label lies in the kernel's span, as it does "
                 "here within the errors")));
    } else {
      result.mse.emplace_back(Estimated{fit_with(m)});
    }
    result.curve.overlap2.push_back(matching_overlap2(labels, result.mse.back().ball()));
  }
  if (question.overlap2) {
    const Ball earliest = regression.samples_for(target, -1, horizon);
    result.curve.alpha_needed =
        Estimated{hull(earliest, regression.samples_for(target, 1, horizon)) / d};
    if (result.curve.alpha_needed.ball().is_positive()) {
      fit_with(std::ceil(earliest.to_double()));
    } else if (!result.curve.alpha_needed.ball().is_finite()) {
      // Past the last horizon nothing is sought, and a bound beyond the first one is an answer.
      const double before =
          earliest.is_finite()
              ? std::pow(10.0, std::floor(std::log10(earliest.lower().to_double())))
              : horizon;
      result.curve.reached = !earliest.is_finite() || (horizon == kernel_attempts.back().horizon &&
                                                       before >= kernel_attempts.front().horizon);
      result.curve.why_not = fmt::format("the kernel {} reach that error within {:.0e} samples",
                                         result.curve.reached ? "does not" : "may not",
                                         result.curve.reached ? before : horizon);
    }
  }
  for (int l = 0; l <= shown_degrees; ++l)
    result.degrees.push_back({l, Enclosure{kernel.dimensions[l]}, Estimated{kernel.eigenvalues[l]},
                              Estimated{labels.by_degree[l]}});
  return result;
}

/// Of the values that may exist, the least right digits; none for one that was not reached.
double least_digits(const KernelCurve& result, bool with_target) {
  std::vector<Quantity> all = result.mse;
  if (with_target) all.push_back(result.curve.alpha_needed);
  double least = HUGE_VAL;
  for (const Quantity& value : all)
    if (value.reason().empty())
      least = std::min(least, std::max(0.0, value.ball().accurate_bits() * std::log10(2.0)));
  return least;
}

}  // namespace

KernelCurve kernel_curve(const model::Model& model, std::int64_t d, const Kernel& kernel,
                         std::optional<double> ridge, const CurveQuestion& question) {
  Budget budget = Budget::of(work::hard_answer);
  WeightedModel labels(model, d, syntax::symbol("y"));
  // The harmonics are those of this d, even where the label's law is free of it.
  labels.d = d;
  labels.model.norm_seen = labels.uses_radius();
  if (const auto [decision, reason] = has_mean_square(labels, "E y²", budget);
      decision != calculus::Decision::yes)
    return {.curve = without_values(question, reason, decision == calculus::Decision::no),
            .mse = std::vector<Quantity>(question.alphas.size()),
            .ridge = ridge.value_or(NAN)};

  std::optional<KernelCurve> best;
  double digits = 0;
  double most_digits = 0;
  // Where the digits that are needed are missing, no attempt is spared.
  const double needed = question.only_points ? 0 : question.needed_digits() + digit_margin;
  for (const KernelAttempt& attempt : kernel_attempts) {
    if (attempt.is_last_resort && digits >= needed) break;
    try {
      const int last = last_degree_for(d, question, attempt);
      const auto spectrum =
          kernel_spectrum(kernel, d, last, attempt.terms,
                          std::max(attempt.label_digits, eigenvalue_digits), budget);
      const int label_degrees = std::max(std::min(last, most_label_degrees),
                                         std::min(last_for_overlap(question), attempt.degrees));
      KernelCurve next =
          curve_with(spectrum, energies_of(labels, label_degrees, attempt.label_digits, budget), d,
                     ridge, question, attempt.horizon, budget);
      const bool is_never = attempt.horizon == kernel_attempts.back().horizon &&
                            next.curve.reached && !next.curve.why_not.empty();
      const double before =
          std::exchange(digits, least_digits(next, question.overlap2 && !is_never));
      if (digits >= most_digits) best = std::move(next), most_digits = digits;
      // Without a gain, it is not the ends of the series that limit the digits.
      if (digits > question.digits + 0.5 ||
          (before > 0 && digits < before + 0.3 && digits >= needed))
        break;
    } catch (const NotReached&) {
      if (!best) throw;
      // A target that was sought only up to an early horizon may lie past it.
      best->curve.reached &= best->curve.why_not.empty();
      break;
    }
  }
  return *best;
}

void require_positive_kernel(const Kernel& kernel, std::int64_t d) {
  Budget budget = Budget::to_try(work::side);
  try {
    static_cast<void>(
        kernel_spectrum(kernel, d, shown_degrees, shown_degrees, eigenvalue_digits, budget));
  } catch (const NotReached&) {
    checkpoint();
  }
}

}  // namespace gegen::theory
