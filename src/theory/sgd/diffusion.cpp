// The backward equation D v″ + b v′ = s v is swept from one end to the other. At each cut the
// solutions that meet the first end's condition obey v′ = ψ v − χ, and their integral against the
// law of the start is α v + β. For real s the sweep of ψ and α adds only positive terms, so it
// keeps its digits behind a barrier of any height.

#include "theory/sgd/diffusion.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>

namespace gegen::theory {
namespace {

/// Between two cuts a coefficient changes by at most this share of itself.
constexpr double change_between_cuts = 0.4;
constexpr double widest_cut = 0.1;
/// As a share of |a|. It ends the crowding at a rest point where the noise vanishes too.
constexpr double narrowest_cut = 1e-7;
/// In units of 1/√d: the start has its bulk within the first, and less than 1e-18 past the second.
constexpr double bulk_of_start = 4;
constexpr double end_of_start = 9;
/// v′/v at an end that absorbs, and the least D/|b|, so that no square leaves the range of double.
constexpr double absorbing_slope = 1e80;
constexpr double least_diffusivity = 1e-40;
/// As a share of the time that is asked for.
constexpr double quick_passage = 1e-3;
constexpr double nanoseconds_a_cell = 130;

/// P(a > x) for x ≥ 0.
double start_beyond(double x, double d) {
  if (x * std::sqrt(d) > end_of_start) return 0;
  return boost::math::ibetac(0.5, (d - 1) / 2, std::min(x * x, 1.0)) / 2;
}

bool needs_cut(const std::array<Motion, 3>& motions, double low, double high, double d) {
  const double width = high - low;
  const double inner = std::min(std::abs(low), std::abs(high));
  const double unit = 1 / std::sqrt(d);
  if (width > std::min(widest_cut,
                       change_between_cuts * std::max(unit, inner - (bulk_of_start - 1) * unit)))
    return true;
  if (width < narrowest_cut * std::max(inner, unit)) return false;
  const auto [least_b, most_b] = std::ranges::minmax(motions, {}, &Motion::drift);
  const auto [least_d, most_d] = std::ranges::minmax(motions, {}, &Motion::diffusivity);
  const double speed = std::max({least_b.drift, -most_b.drift, 0.0});
  // A drift matters from D/width on, and a diffusivity from a small share of b × width on.
  return most_b.drift - least_b.drift >
             change_between_cuts * (speed + least_d.diffusivity / width) ||
         most_d.diffusivity - least_d.diffusivity >
             change_between_cuts * (least_d.diffusivity + speed * width / 10);
}

std::complex<double> reciprocal(std::complex<double> z) {
  return std::conj(z) / (z.real() * z.real() + z.imag() * z.imag());
}

/// e^−z and 1 − e^−z, for Re z ≥ 0.
std::pair<std::complex<double>, std::complex<double>> decay_over(std::complex<double> z) {
  if (z.real() > 80) return {0, 1};
  if (std::abs(z.real()) + std::abs(z.imag()) > 0.03) {
    const auto left = std::exp(-z);
    return {left, 1.0 - left};
  }
  std::complex<double> lost = 0;
  for (int k = 8; k > 0; --k) lost = (1.0 - lost) * z * (1.0 / k);
  return {1.0 - lost, lost};
}

}  // namespace

std::vector<double> cuts_for(const MotionField& motion, double d, double end) {
  std::vector<double> cuts{-end};
  const auto divide = [&](const auto& self, double low, const Motion& left, double high,
                          const Motion& right) -> void {
    const double middle = (low + high) / 2;
    const Motion centre = motion(middle);
    if (!needs_cut({left, centre, right}, low, high, d)) return cuts.push_back(high);
    self(self, low, left, middle, centre);
    self(self, middle, centre, high, right);
  };
  divide(divide, -end, motion(-end), 0, motion(0));
  divide(divide, 0, motion(0), end, motion(end));
  return cuts;
}

/// On a cell of width h, v is a sum of e^(λ(x − h)) and e^(−μx).
struct Diffusion::Crossing {
  Crossing(const Cell& cell, int side, Complex s, Complex psi) {
    const double b = side * cell.motion.drift;
    const double diffusivity = cell.motion.diffusivity;
    const Complex sum = std::sqrt(b * b + 4 * diffusivity * s) + std::abs(b);
    lambda = 2.0 * s * reciprocal(sum);
    mu = sum / (2 * diffusivity);
    if (b < 0) std::swap(lambda, mu);
    std::tie(rise, rise_lost) = decay_over(lambda * cell.width);
    std::tie(fall, fall_lost) = decay_over(mu * cell.width);
    lost = rise_lost + rise * fall_lost;
    over = reciprocal(psi * lost + mu + rise * fall * lambda);
    next_psi = (psi * (lambda + rise * fall * mu) + lambda * mu * lost) * over;
    if (cell.density == 0) return;
    const Complex rise_area = cell.density * rise_lost * reciprocal(lambda);
    const Complex fall_area = cell.density * fall_lost * reciprocal(mu);
    mass_by_value = ((psi + mu) * rise_area - (psi - lambda) * rise * fall_area) * over;
    mass_by_chi = (fall_area - fall * rise_area) * over;
  }

  Complex lambda, mu;
  Complex rise, rise_lost;  ///< e^(−λh), and 1 less that.
  Complex fall, fall_lost;  ///< The same for μ.
  Complex lost;             ///< 1 − e^(−(λ + μ)h)
  Complex over;             ///< v(0) is (v(h) (λ + μ) rise + χ lost) times this.
  Complex next_psi;
  Complex mass_by_value = 0;  ///< The cell's part of the integral, for each unit of v(h)
  Complex mass_by_chi = 0;    ///< and of χ.
};

Diffusion::Diffusion(const MotionField& motion, double d, const std::vector<double>& cuts,
                     int halvings, Budget& budget)
    : outside_(2 * start_beyond(cuts.back(), d)), budget_(budget) {
  const int parts = 1 << halvings;
  double low = cuts[0];
  double beyond_low = outside_ / 2;
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    const double span = cuts[i] - cuts[i - 1];
    const Motion middle = motion(cuts[i] - span / 2);
    const double passage = span / (std::abs(middle.drift) + 10 * middle.diffusivity / span);
    for (int part = 1; part <= parts; ++part) {
      const double high = std::lerp(cuts[i - 1], cuts[i], static_cast<double>(part) / parts);
      const double beyond_high = start_beyond(std::abs(high), d);
      Motion frozen = motion((low + high) / 2);
      frozen.diffusivity =
          std::max({frozen.diffusivity, least_diffusivity * std::abs(frozen.drift), 1e-150});
      cells_.push_back({high - low, frozen, std::abs(beyond_high - beyond_low) / (high - low),
                        (low * low + low * high + high * high) / 3, low + high, passage});
      low = high;
      beyond_low = beyond_high;
    }
  }
}

// On a cell a² is replaced by a line f, and the solution is f + b f′/s + v. Where the cell is
// passed quickly those terms would cancel, and there the line is level.
Diffusion::Complex Diffusion::square_transform(Complex s, double t) const {
  budget_.spend(nanoseconds_a_cell * static_cast<double>(cells_.size()));
  const Complex over_s = reciprocal(s);
  Complex psi = 0;
  Complex chi = 0;
  Complex alpha = 0;
  Complex beta = 0;
  Complex offset = 0;
  double slope = 0;
  for (const Cell& cell : cells_) {
    const double own_slope = cell.passage > quick_passage * t ? cell.slope : 0;
    const Complex middle = cell.square + cell.motion.drift * own_slope * over_s;
    const Complex jump = middle - own_slope * cell.width / 2 - offset;
    chi += own_slope - slope - psi * jump;
    beta += alpha * jump + cell.density * cell.width * middle;
    offset = middle + own_slope * cell.width / 2;
    slope = own_slope;
    const Crossing crossing(cell, 1, s, psi);
    const Complex passed = (crossing.lambda + crossing.mu) * crossing.over;
    beta += chi * (alpha * crossing.lost * crossing.over + crossing.mass_by_chi);
    alpha = alpha * crossing.rise * passed + crossing.mass_by_value;
    chi *= crossing.fall * passed;
    psi = crossing.next_psi;
  }
  return (alpha * (chi - slope) / psi + beta) * std::exp(s * t);
}

Diffusion::Complex Diffusion::exit_at_one_end(int side, Complex s, double t) const {
  budget_.spend(nanoseconds_a_cell * static_cast<double>(cells_.size()));
  Complex psi = absorbing_slope;
  Complex alpha = 0;
  // Past the starts, the decay is kept as a logarithm, for e^(st) to take back.
  Complex exponent = s * t;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const Cell& cell = cells_[side > 0 ? i : cells_.size() - 1 - i];
    const Crossing crossing(cell, side, s, psi);
    alpha *= (crossing.lambda + crossing.mu) * crossing.over;
    if (cell.density > 0) {
      alpha = alpha * crossing.rise + crossing.mass_by_value;
    } else if (alpha != 0.0) {
      exponent -= crossing.lambda * cell.width;
    }
    psi = crossing.next_psi;
  }
  return alpha == 0.0 ? 0 : std::exp(exponent + std::log(alpha));
}

Diffusion::Complex Diffusion::exit_transform(Complex s, double t) const {
  return exit_at_one_end(1, s, t) + exit_at_one_end(-1, s, t);
}

}  // namespace gegen::theory
