#include "expectation/one_wave.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "analysis/symmetry.hpp"
#include "calculus/derivative.hpp"
#include "expectation/radial/plane_wave.hpp"
#include "expectation/radial/radial_law.hpp"
#include "numeric/adaptive.hpp"
#include "numeric/batch.hpp"

// Let θ = ωg + φ, and let η_m(y) = E[√2 cos(mθ) | y] for a θ that is uniform. These are the ξ_m of
// the same label on a circle. The Fourier series of the law of θ at the norm r then gives
//
//   N_ℓ(y, r) ∝ [ℓ = 0] + Σ_m b_ℓm η_m(y),   b_ℓm = √2 u_ℓ(mωr) cos(mφ + ℓπ/2),
//
// where u is that of PlaneWave, and ‖ξ_ℓ‖² is the mean of N_ℓ²/N_0 over r and that label.
namespace gegen::expectation {
namespace {

using numeric::Ball;
using numeric::Matrix;

/// A phase factor that is exactly 0 must come out far below PlaneWave::least.
constexpr long phase_bits = 768;

struct Wave {
  model::Model on_circle;  ///< With the wave as the cosine of a point in the plane.
  double frequency;
  Ball phase;
};

std::optional<Wave> only_wave_of(const model::Model& model) {
  using namespace syntax;
  const auto is_wave = [](const Expression& part) {
    return (part.op == Op::sin || part.op == Op::cos) && uses_index(part.args[0]) &&
           !find(part.args[0],
                 [](const Expression& inner) {
                   return inner.op > Op::negate && std::ranges::any_of(inner.args, uses_index);
                 }) &&
           !uses_index(calculus::derivative(part.args[0]));
  };
  Expr wave;
  for (const Expr& expression : model.expressions())
    if (!wave) wave = find(expression, is_wave);
  if (!wave) return std::nullopt;
  // The model is free of r, which stands in for the wave until no other index is seen to be left.
  model::Model plain = mapped(model, [&](const Expr& expression) {
    return rewrite(expression,
                   [&](const Expr& part) { return same(part, wave) ? symbol("r") : nullptr; });
  });
  if (std::ranges::any_of(plain.expressions(), uses_index)) return std::nullopt;
  plain = mapped(std::move(plain), [](const Expr& expression) {
    return substitute(expression, "r", index() / make(Op::sqrt, {number(2)}));
  });
  plain.input = {.kind = model::InputLaw::Kind::sphere, .parameter = nullptr, .text = "sphere"};
  plain.norm_seen = true;
  for (auto& component : plain.components) component.orthogonal_below = 0;
  const Expr& angle = wave->args[0];
  const Ball slope = calculus::constant_value(calculus::derivative(angle), {phase_bits});
  Ball phase = calculus::constant_value(calculus::with_index(angle, number(0)), {phase_bits});
  if (wave->op == Op::sin) phase -= ldexp(Ball::pi(phase_bits), -1);
  if (!has_digits(slope, std::numeric_limits<double>::max_digits10) ||
      !(phase.radius() < PlaneWave::least / 1e30))
    return std::nullopt;
  return Wave{std::move(plain), abs(slope).to_double(), slope.is_negative() ? -phase : phase};
}

/// One pass, with so many harmonics of the wave.
class WavePass {
 public:
  WavePass(const Problem& problem, const Wave& wave, const Accuracy& accuracy, int harmonics,
           Budget& budget)
      : problem_(problem),
        wave_(wave),
        accuracy_(accuracy),
        budget_(budget),
        coefficients_(problem.d),
        rows_(problem.degrees.size()) {
    const analysis::Symmetry symmetry(wave.on_circle);
    for (int m = 1; m <= harmonics; ++m)
      if (!symmetry.zero_reason(m)) harmonics_.push_back(m);
    if (harmonics_.empty()) throw OutOfRange("the label does not depend on the wave");
    observe_circle();
    for (const int m : harmonics_) {
      const double along = cos(m * wave.phase).to_double() * std::numbers::sqrt2;
      const double across = sin(m * wave.phase).to_double() * std::numbers::sqrt2;
      phases_.push_back({along, -across, -along, across});
    }
  }

  std::vector<Estimate> integrate() {
    const double typical = problem_.d ? std::sqrt(static_cast<double>(*problem_.d)) : 1;
    const Signals here = signals_at(typical);
    const bool has_radii = problem_.d && problem_.model.input.kind != model::InputLaw::Kind::sphere;
    const Signals mean = has_radii ? averaged(here) : here;
    std::vector<Estimate> estimates;
    for (std::size_t j = 1; j < rows_; ++j)
      estimates.push_back(
          {Ball(mean.value[j], double_bits + tuning::guard_bits), 0, mean.error[j]});
    return estimates;
  }

 private:
  /// E ξ_ℓ² for each row. Row 0 is the mass.
  struct Signals {
    std::vector<double> value;
    std::vector<double> error;
  };

  void observe_circle() {
    // The harmonic that leads a degree may be the second or third, under wide noise.
    constexpr double circle_depth = 2;
    Accuracy accuracy = accuracy_;
    accuracy.depth = circle_depth;
    std::vector<Atom> atoms;
    for (const Estimate& estimate : expectation::integrate(
             Problem(wave_.on_circle, 2, harmonics_), accuracy, double_bits, budget_, &atoms)) {
      // A norm errs by half the error of its square, over the norm.
      const double error = (estimate.rounding + estimate.omitted).to_double();
      eta_errors_.push_back(error / std::sqrt(estimate.value.to_double() + error));
    }
    eta_ = Matrix<double>(harmonics_.size(), atoms.size());
    for (std::size_t i = 0; i < atoms.size(); ++i) {
      masses_.push_back(atoms[i].mass);
      for (std::size_t k = 0; k < harmonics_.size(); ++k) eta_(k, i) = atoms[i].xi[k + 1];
    }
  }

  /// b, with a column for each harmonic that matters, and the error that each row's N has from it.
  std::pair<Matrix<double>, std::vector<double>> series_at(double radius) {
    constexpr double negligible_term = 1e-17;
    Matrix<double> b(rows_, harmonics_.size());
    std::vector<double> errors(rows_, PlaneWave::least);
    std::vector<double> sizes(rows_);
    std::size_t used = 0;
    for (bool is_last = false; !is_last;) {
      const int m = harmonics_[used];
      auto [u, rounding] =
          coefficients_.at(m * wave_.frequency * radius, problem_.degrees.back() + 1, budget_);
      // Neighbours do not vanish together, and before their peak in m a lower degree is large.
      std::vector<double> envelope(u.size());
      std::transform_inclusive_scan(
          u.begin(), u.end(), envelope.begin(), [](double x, double y) { return std::max(x, y); },
          [](double x) { return std::abs(x); });
      std::vector<double> tails(rows_);
      is_last = true;
      for (std::size_t j = 0; j < rows_; ++j) {
        const int l = problem_.degrees[j];
        const double phase = phases_[used].at(l % 4);
        b(j, used) = phase * u[l];
        errors[j] +=
            std::abs(b(j, used)) * eta_errors_[used] + std::abs(phase) * envelope[l + 1] * rounding;
        // The later harmonics fall at least like a high power of m.
        tails[j] = m * envelope[l + 1];
        sizes[j] = std::max(sizes[j], j == 0 ? 1 : std::abs(b(j, used)));
        is_last &= tails[j] < negligible_term * sizes[j] + PlaneWave::least;
      }
      is_last |= ++used == harmonics_.size();
      for (std::size_t j = 0; is_last && j < rows_; ++j) errors[j] += tails[j];
    }
    auto cut = Matrix<double>::unset(rows_, used);
    for (std::size_t j = 0; j < rows_; ++j)
      std::ranges::copy(b.row(j).first(used), cut.row(j).begin());
    return {std::move(cut), std::move(errors)};
  }

  Signals signals_at(double radius) {
    // At a norm so small that the series has not begun to converge, all that is known is 0 ≤ ξ²
    // ≤ 1.
    constexpr double loosest_density_error = 1e-3;
    const auto [b, errors] = series_at(radius);
    Signals signals{std::vector<double>(rows_), std::vector<double>(rows_, 1)};
    signals.value[0] = 1;
    signals.error[0] = 0;
    if (!(errors[0] < loosest_density_error)) return signals;
    const std::size_t labels = masses_.size();
    budget_.spend(static_cast<double>(labels * rows_ * (b.columns() + 10)) / 4);
    auto moments = Matrix<double>::unset(rows_, labels);
    numeric::multiply(b, eta_.all().first(b.columns() * labels), moments.all());
    // Labels whose density is lost in its error may have any ξ.
    double lost = 0;
    std::vector<double> over_density(labels);
    for (std::size_t i = 0; i < labels; ++i) {
      const double density = 1 + moments(0, i);
      if (density > 2 * errors[0]) {
        over_density[i] = 1 / density;
      } else {
        lost += masses_[i] * 3 * errors[0];
      }
    }
    const double spread =
        std::inner_product(masses_.begin(), masses_.end(), over_density.begin(), 0.0);
    for (std::size_t j = 1; j < rows_; ++j) {
      double value = 0;
      double squares = 0;  // Of ξ, under the law on the circle.
      for (std::size_t i = 0; i < labels; ++i) {
        const double term = masses_[i] * moments(j, i) * moments(j, i) * over_density[i];
        value += term;
        squares += term * over_density[i];
      }
      signals.value[j] = std::min(value, 1.0);
      signals.error[j] =
          std::min(1.0, 2 * (std::sqrt(squares) * errors[j] + squares * errors[0] +
                             spread * errors[j] * errors[j]) +
                            (lost > 0 ? lost * coefficients_.dimension(problem_.degrees[j]) : 0));
    }
    return signals;
  }

  /// Small norms may give nearly all of the signal, so the law of r is followed until its mass is
  /// small beside the signal at a typical one.
  Signals averaged(const Signals& typical) {
    const double weakest = std::ranges::min(typical.value);
    const double negligible = std::max(accuracy_.negligible() * weakest,
                                       std::pow(10.0, -tuning::deepest_negligible_digits));
    const auto rule = numeric::PanelRule<double>::of(accuracy_.outer_nodes());
    RadialLaw<double> law(problem_.model.input, *problem_.d, {}, negligible, rule, budget_);
    // The errors of the signals found so far, which no panel in r lowers.
    std::vector<double> floors(rows_);
    const auto sample = [&](const numeric::Nodes<double>& nodes) {
      numeric::PanelSample<double, Signals> panel{
          {rows_, nodes.x.size()}, 0, {std::vector<double>(rows_), std::vector<double>(rows_)}};
      for (std::size_t i = 0; i < nodes.x.size(); ++i) {
        budget_.spend(4e3);
        const double mass = nodes.weight[i] * law.density(nodes.x[i]);
        const Signals here = signals_at(law.radius(nodes.x[i]));
        for (std::size_t j = 0; j < rows_; ++j) {
          panel.payload.value[j] += panel.terms(j, i) = mass * here.value[j];
          panel.payload.error[j] += mass * here.error[j];
        }
      }
      for (std::size_t j = 0; j < rows_; ++j)
        floors[j] = std::max(floors[j], panel.payload.error[j]);
      return panel;
    };
    const auto [parts, shortfall] = numeric::refine_panels<double, Signals>(
        law.panels(), rule, sample, [&](std::size_t row, double sum) {
          return accuracy_.relative() * sum + floors[row] + negligible;
        });
    Signals mean{std::vector<double>(rows_), shortfall};
    double total = 0;
    for (const Signals& part : parts) total += part.value[0];
    for (std::size_t j = 0; j < rows_; ++j) {
      for (const Signals& part : parts) {
        mean.value[j] += part.value[j] / total;
        mean.error[j] += part.error[j] / total;
      }
      mean.error[j] += tuning::omitted_negligibles * negligible;
    }
    return mean;
  }

  const Problem& problem_;
  const Wave& wave_;
  Accuracy accuracy_;
  Budget& budget_;
  PlaneWave coefficients_;
  std::size_t rows_;
  std::vector<int> harmonics_;                 ///< Those m whose η_m is not 0 by a rule.
  std::vector<std::array<double, 4>> phases_;  ///< √2 cos(mφ + ℓπ/2), by ℓ modulo 4.
  std::vector<double> masses_;                 ///< Of the labels on the circle.
  Matrix<double> eta_;                         ///< With a column for each of those.
  std::vector<double> eta_errors_;             ///< Root mean squares.
};

/// The harmonics that a pass takes. u_L(mω) peaks at mω = √L, and falls like a Gaussian; at a
/// finite d it ends like m^(−(d−1)/2). Too few show in the error.
double harmonics_for(const Problem& problem, double frequency, const Accuracy& accuracy) {
  constexpr double least = 4;
  constexpr double gaussian_widths = 9;
  const double in_limit =
      std::max(least, (std::sqrt(problem.degrees.back()) + gaussian_widths) / frequency + 1);
  return 2 * accuracy.refinement +
         in_limit * (problem.d
                         ? std::pow(10, 2 * accuracy.aim() / static_cast<double>(*problem.d - 1))
                         : 1);
}

}  // namespace

std::vector<Ball> spectrum_of_one_wave(const Problem& problem, const Goal& goal, Budget& budget) {
  using Input = model::InputLaw::Kind;
  // A slower wave cancels too little to need this, and a faster one has too long a series in ℓ.
  constexpr double slowest = 2;
  constexpr double fastest = 200;
  constexpr double most_harmonics = 80;
  constexpr double least_signal = 1e-250;
  std::vector<Ball> balls(problem.degrees.size() - 1, Ball::whole_line());
  const Input input = problem.model.input.kind;
  const bool has_plain_radii =
      !problem.d || input == Input::sphere ||
      (problem.model.norm_seen && (input == Input::gaussian || input == Input::ball));
  if (goal.digits > tuning::most_grid_digits || problem.uses_radius || !has_plain_radii ||
      !problem.is_squares() || !problem.plan.allows(Route::one_wave) ||
      problem.plan.least_bits() > double_bits || problem.d.value_or(3) < 3)
    return balls;
  Budget own = budget.share(std::min(0.5, work::side / budget.seconds_left()));
  try {
    const auto wave = only_wave_of(problem.model);
    if (!wave || wave->frequency < slowest || wave->frequency > fastest ||
        harmonics_for(problem, wave->frequency, {.digits = 1.0 * goal.digits}) > most_harmonics)
      return balls;
    problem.plan.take(Route::one_wave);
    Goal shortcut = goal;
    shortcut.is_shortcut = shortcut.has_fallback = true;
    const auto best = converge(
        [&](const Accuracy& accuracy, long /*bits*/, Budget& work) {
          const auto harmonics =
              static_cast<int>(harmonics_for(problem, wave->frequency, accuracy));
          return WavePass(problem, *wave, accuracy, harmonics, work).integrate();
        },
        shortcut, problem.plan, own);
    for (std::size_t i = 0; i < balls.size(); ++i) {
      if (best[i] < least_signal) balls[i] = plus_or_minus(best[i]);
      if (goal.is_met(best[i], i)) balls[i] = best[i];
    }
  } catch (const NotReached&) {
    checkpoint();
  }
  budget.charge(own);
  return balls;
}

}  // namespace gegen::expectation
