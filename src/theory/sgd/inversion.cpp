// The trapezoid rule on the line Re s = γ, with the step 2π/P, gives Σ_j f(t + jP) e^(−jγP). So for
// 0 ≤ f ≤ 1 the later times add at most e^(−γP). At P = 2t there are no earlier ones, and the terms
// alternate, which suits Euler's summation.

#include "theory/sgd/inversion.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

namespace gegen::theory {
namespace {

/// γP for a probability. Rounding grows by e^(γP/2).
constexpr double damping_of_chances = 19;
/// The same for a mean, beyond its growth from t to 3t, and the most that rounding allows.
constexpr double damping_of_means = 13;
constexpr double most_damping = 44;
/// What earlier times may add to a probability.
constexpr double earlier_share = 1e-7;
/// Relative to the time: the width below which a law is found by its mean, and what is resolved.
constexpr double narrow_width = 0.03;
constexpr double finest_time = 1e-7;
constexpr int averaged_sums = 12;
constexpr int first_terms = 20;

/// The binomial mean of the partial sums up to the last, less `back`.
double euler_mean(const std::vector<double>& sums, int back) {
  double mean = 0;
  double weight = std::ldexp(1, -averaged_sums);
  for (int j = 0; j <= averaged_sums; ++j) {
    mean += weight * sums[sums.size() - 1 - back - j];
    weight *= (averaged_sums - j) / (j + 1.0);
  }
  return mean;
}

struct Inverse {
  Reading at;
  double slope;
};

struct InversionRule {
  double period;
  double damping;     ///< γP
  double later;       ///< A bound on f at the later times.
  double least_size;  ///< A smaller f needs no more digits than this one.
  int most_terms;
};

/// `shifted` is s e^(st) times the transform of f.
Inverse inverse_of(const std::function<Diffusion::Complex(Diffusion::Complex)>& shifted,
                   const InversionRule& rule) {
  const auto [period, damping, later, least_size, most_terms] = rule;
  std::vector<double> sums;
  std::vector<double> slopes;
  double size = 0;
  for (int count = first_terms;; count += count / 3) {
    for (auto k = std::ssize(sums); k < count; ++k) {
      const Diffusion::Complex s(damping / period, 2 * std::numbers::pi * k / period);
      const auto term = shifted(s) * ((k == 0 ? 1 : 2) / period);
      sums.push_back((k == 0 ? 0 : sums.back()) + (term / s).real());
      slopes.push_back((k == 0 ? 0 : slopes.back()) + term.real());
      size += std::abs(term / s);
    }
    const double value = euler_mean(sums, 0);
    double change = 0;
    for (int back = 1; back <= 3; ++back)
      change = std::max(change, std::abs(value - euler_mean(sums, back)));
    const double floor = later * std::exp(-damping) + 1e-14 * size;
    if (change < floor + 1e-6 * std::max(std::abs(value), least_size) || count > most_terms)
      return {{value, 2 * change + floor}, euler_mean(slopes, 0)};
  }
}

/// P(τ ≤ t) and its slope. A narrow law would need many terms at P = 2t. By Chernoff's bound the
/// earlier times add at most e^(−γP) E e^(2γ(t − τ)), so P is halved while that stays small.
Inverse exit_law_at(const Diffusion& diffusion, double t) {
  double period = 2 * t;
  for (;; period /= 2) {
    const double bound = diffusion.exit_transform(4 * damping_of_chances / period, t).real();
    if (bound < earlier_share) return {{diffusion.outside(), bound}, 0};
    if (!(bound * std::exp(-damping_of_chances) < earlier_share)) break;
  }
  Inverse law = inverse_of([&](auto s) { return diffusion.exit_transform(s, t); },
                           {period, damping_of_chances, 1, 0.1, 400});
  law.at.value += diffusion.outside();
  if (period < 2 * t) law.at.noise += earlier_share;
  return law;
}

/// Where a narrow law lies and how wide it is, both in log t, from its first two cumulants.
std::optional<Reading> narrow_law_near(const Diffusion& diffusion, double log_t) {
  double t = std::exp(log_t);
  const auto tilted_mean = [&](double s) {
    return t - std::log(diffusion.exit_transform(s, t).real()) / s;
  };
  for (int i = 0; i < 3; ++i) t = std::min(tilted_mean(1 / t), 100 * t);
  const double width = std::sqrt(2 * std::abs(1 - tilted_mean(2 / t) / tilted_mean(1 / t)));
  if (!(width < narrow_width)) return std::nullopt;
  return Reading{std::log(tilted_mean(1 / t)), std::max(width, finest_time)};
}

}  // namespace

// A rough reading holds what its own later times add, so it bounds those of the next.
MeanSquare::MeanSquare(const Diffusion& rough, double t, double d)
    : t_(3 * t),
      damping_(damping_of_means),
      most_terms_(first_terms + static_cast<int>(3 * std::log(d))) {
  const auto [value, noise] = read(rough);
  t_ = t;
  later_ = std::min(2 * (std::abs(value) + noise), 1.0);
  const double limit = std::min(damping_of_means + std::log(d), most_damping);
  while (damping_ < limit) {
    const double needed = damping_of_means + std::log(later_ / std::abs(read(rough).value)) - 2;
    if (!(needed > damping_ + 0.5)) break;
    damping_ = std::min(needed, limit);
  }
}

Reading MeanSquare::read(const Diffusion& diffusion) const {
  return inverse_of([&](auto s) { return diffusion.square_transform(s, t_); },
                    {2 * t_, damping_, later_, 0, most_terms_})
      .at;
}

Reading chance_of_staying(const Diffusion& diffusion, double t) {
  const Reading met = exit_law_at(diffusion, t).at;
  return {1 - met.value, met.noise};
}

// Newton's method within a bracket, which widens until it has two ends.
Reading log_exit_quantile(const Diffusion& diffusion, double share, Reading guess, double horizon) {
  if (diffusion.outside() >= share) return {-HUGE_VAL, 0};
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
  guess = narrow_law_near(diffusion, guess.value).value_or(guess);
  double x = std::min(guess.value, horizon);
  for (double step = guess.noise; high - low > finest_time;) {
    const auto [at, slope] = exit_law_at(diffusion, std::exp(x));
    const double lack = share - at.value;
    if (!std::isfinite(lack)) throw NotReached("the hitting time is out of the range of double");
    if (lack > 0 && x >= horizon) return {HUGE_VAL, 0};
    (lack > 0 ? low : high) = x;
    const double rise = slope * std::exp(x);
    const double newton = rise > 0 ? lack / rise : HUGE_VAL;
    if (std::abs(lack) < 1e-4 && std::abs(newton) < 1e-4)
      return {x + newton, at.noise / rise + 1e-3 * std::abs(newton)};
    if (std::abs(lack) < 0.3 && std::abs(newton) < 1 && x + newton > low && x + newton < high) {
      x += newton;
    } else if (std::isfinite(high - low)) {
      x = (low + high) / 2;
    } else {
      x += std::copysign(step, lack);
      step = std::min(3 * step, 10.0);
    }
    x = std::min(x, horizon);
  }
  return {x, high - low};
}

}  // namespace gegen::theory
