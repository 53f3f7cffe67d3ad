// The trapezoid rule on the line Re s = γ, with the step 2π/P, gives Σ_j f(t + jP) e^(−jγP). So for
// 0 ≤ f ≤ 1 the later times add at most e^(−γP). At P = 2t there are no earlier ones, and the terms
// alternate, which suits Euler's summation.

#include "theory/sgd/inversion.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gegen::theory {
namespace {

/// γP for a probability. Rounding grows by e^(γP/2).
constexpr double damping_of_chances = 19;
/// What earlier times may add to a probability.
constexpr double earlier_share = 1e-7;
constexpr int averaged_sums = 10;
constexpr int first_terms = 20;
constexpr int most_terms = 400;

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

/// `shifted` is s e^(st) times the transform of f.
Inverse inverse_of(const std::function<Diffusion::Complex(Diffusion::Complex)>& shifted,
                   double period, double damping, double least_size) {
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
    const double floor = std::exp(-damping) + 1e-14 * size;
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
  Inverse law = inverse_of([&](auto s) { return diffusion.exit_transform(s, t); }, period,
                           damping_of_chances, 0.1);
  law.at.value += diffusion.outside();
  if (period < 2 * t) law.at.noise += earlier_share;
  return law;
}

}  // namespace

Reading mean_square_at(const Diffusion& diffusion, double t, double d) {
  return inverse_of([&](auto s) { return diffusion.square_transform(s) * std::exp(s * t); }, 2 * t,
                    std::min(14 + std::log(d), 42.0), 0)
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
  double x = std::min(guess.value, horizon);
  for (double step = guess.noise; high - low > 1e-9;) {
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
