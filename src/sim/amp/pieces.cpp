#include "sim/amp/pieces.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace gegen::sim {
namespace {

constexpr double weighted_square_error = 1e-7;
/// With a larger error in its logarithm, a fit is not to be trusted even for its mass.
constexpr double rough_error = 0.1;
/// A piece bends upwards by this much at most, so that Gauss's rule can integrate it.
constexpr double most_bend = 0.25;
/// The nodes at the ends of a piece lie this far within it, to be on its own side of a jump.
constexpr double end_margin = 1e-11;
constexpr std::size_t most_halvings = 4000;
/// A piece with less than exp(−this) of the mass is dropped.
constexpr double negligible_depth = 60;

/// The mean of t, and of t², under a law on [−1, 1] that is given up to its mass.
struct UnitMoments {
  double log_mass;
  double mean;
  double variance;
};

/// P(N > x)/φ(x), for x ≥ 0. Beyond 30, where erfc nears underflow, by its continued fraction.
double mills_ratio(double x) {
  if (x > 30) return 1 / (x + 1 / (x + 2 / (x + 3 / (x + 4 / (x + 5 / x)))));
  return std::sqrt(std::numbers::pi / 2) * std::erfc(x / std::numbers::sqrt2) * std::exp(x * x / 2);
}

/// Of exp(slope t − curvature t²/2), for a curvature above 0: a truncated normal law.
UnitMoments truncated_normal(double slope, double curvature) {
  const double root = std::sqrt(curvature);
  const double mode = std::abs(slope) / curvature;
  // In x = root × (mode − |t|) the law is standard normal on [near, far].
  const double near = root * (mode - 1);
  const double far = root * (mode + 1);
  const double peak = near > 0 ? std::abs(slope) - curvature / 2 : curvature * mode * mode / 2;
  const double at_near = near > 0 ? 1 : std::exp(-near * near / 2);
  const double at_far = std::exp(near > 0 ? -2 * std::abs(slope) : -far * far / 2);
  const double mass =
      near > 0 ? mills_ratio(near) - at_far * mills_ratio(far)
               : std::sqrt(std::numbers::pi / 2) *
                     (std::erfc(near / std::numbers::sqrt2) - std::erfc(far / std::numbers::sqrt2));
  const double mean = (at_near - at_far) / mass;
  // So far out the law is exponential, and the formula would cancel.
  const double variance =
      near > 1e3 ? 1 / (near * near) : 1 + ((near - mean) * at_near - (far - mean) * at_far) / mass;
  return {peak + std::log(mass / root), (slope < 0 ? -1 : 1) * (mode - mean / root),
          variance / curvature};
}

/// The same by Gauss's rule of 5 points, which is good to 1e-5 for the mild exponents that it gets.
UnitMoments gauss_moments(double slope, double curvature) {
  constexpr std::array<double, 2> nodes{0.5384693101056831, 0.9061798459386640};
  constexpr std::array<double, 2> weights{0.4786286704993665, 0.2369268850561891};
  double mass = 128.0 / 225;
  double first = 0;
  double second = 0;
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    const double t = nodes[k];
    const double even = weights[k] * std::exp(-curvature * t * t / 2);
    const double odd = std::exp(slope * t);
    mass += even * (odd + 1 / odd);
    first += even * (odd - 1 / odd) * t;
    second += even * (odd + 1 / odd) * t * t;
  }
  return {std::log(mass), first / mass, second / mass - first * first / (mass * mass)};
}

UnitMoments unit_moments(double slope, double curvature) {
  constexpr double mild_slope = 2;
  constexpr double mild_curvature = 0.5;
  if (std::abs(slope) <= mild_slope && curvature <= mild_curvature)
    return gauss_moments(slope, curvature);
  constexpr double least_curvature = 1e-3;
  if (curvature >= least_curvature) return truncated_normal(slope, curvature);
  // A steep piece that does not bend down is summed in parts, from its high end to where it is
  // spent.
  const double length = std::min(2.0, 8 * mild_slope / std::abs(slope));
  const int parts = static_cast<int>(std::ceil(length * std::abs(slope) / (2 * mild_slope)));
  const double radius = length / (2 * parts);
  const double peak = std::abs(slope) - curvature / 2;
  double mass = 0;
  double first = 0;
  double second = 0;
  for (int k = 0; k < parts; ++k) {
    const double t = std::copysign(1 - (2 * k + 1) * radius, slope);
    const UnitMoments part =
        gauss_moments((slope - curvature * t) * radius, curvature * radius * radius);
    const double weight = std::exp(part.log_mass + slope * t - curvature * t * t / 2 - peak);
    const double mean = t + radius * part.mean;
    mass += weight;
    first += weight * mean;
    second += weight * (mean * mean + radius * radius * part.variance);
  }
  return {peak + std::log(mass * radius), first / mass,
          second / mass - first * first / (mass * mass)};
}

double log_sum(double a, double b) {
  const auto [least, most] = std::minmax(a, b);
  return least == -HUGE_VAL ? most : most + std::log1p(std::exp(least - most));
}

/// A piece that may yet be halved.
struct PieceFit {
  LikelihoodPiece piece;
  double log_bound;  ///< On its mass under the standard normal law of g.
  double urgency;    ///< The logarithm of that bound times its squared error.
  bool is_rough;
};

// The fit is the Chebyshev series of log P through five points, less its terms of degree 3 and 4,
// which are its error. A rough piece is a line between its ends, which cannot overshoot.
PieceFit fit_piece(const Likelihood& likelihood, double low, double high,
                   LabelLaw::Evaluator& evaluator) {
  const double centre = (low + high) / 2;
  const double radius = (high - low) / 2;
  const double inner = radius / std::numbers::sqrt2;
  const std::array<double, nodes_of_a_piece> nodes{low + end_margin, centre - inner, centre,
                                                   centre + inner, high - end_margin};
  std::array<double, nodes_of_a_piece> f{};
  evaluator.evaluate(likelihood, nodes, f);
  for (double& value : f) value = std::log(value);
  const double ends = (f[4] + f[0]) / 2;
  const double rise = (f[4] - f[0]) / 2;
  const double inner_rise = (f[3] - f[1]) / std::numbers::sqrt2;
  const double c2 = (ends - f[2]) / 2;
  const double c3 = (rise - inner_rise) / 2;
  const double c4 = (ends + f[2] - f[1] - f[3]) / 4;
  const double error = std::fmin(std::abs(c3) + std::abs(c4), 1);
  const bool is_rough = error > rough_error || 2 * c2 > most_bend;
  const double nearest = std::clamp(0.0, low, high);
  const double log_bound = std::ranges::max(f) + std::log(2 * radius) - nearest * nearest / 2;
  const bool can_be_halved = radius > 100 * end_margin;
  return {is_rough ? LikelihoodPiece{centre, radius, ends, rise}
                   : LikelihoodPiece{centre, radius, f[2] - c4, rise - c3, 2 * c2},
          log_bound, !can_be_halved ? -HUGE_VAL : log_bound + (is_rough ? 0 : 2 * std::log(error)),
          is_rough};
}

}  // namespace

double LikelihoodPiece::log_peak(double omega, double precision) const {
  const double offset = centre - omega;
  const double rise = std::abs(slope - precision * radius * offset);
  const double curvature = precision * radius * radius - 2 * bend;
  const double t = rise < curvature ? rise / curvature : 1;
  return level - precision * offset * offset / 2 + t * (rise - curvature * t / 2);
}

LikelihoodPiece::Product LikelihoodPiece::times_normal(double omega, double precision) const {
  const double offset = centre - omega;
  const double at_centre = level - precision * offset * offset / 2;
  if (radius == 0) return {at_centre, offset, 0};
  const UnitMoments unit =
      unit_moments(slope - precision * radius * offset, precision * radius * radius - 2 * bend);
  return {at_centre + unit.log_mass + std::log(radius), offset + radius * unit.mean,
          radius * radius * std::max(unit.variance, 0.0)};
}

std::vector<LikelihoodPiece> fitted_pieces(Likelihood likelihood, LabelLaw::Evaluator& evaluator) {
  std::vector<LikelihoodPiece> pieces;
  double log_total = -HUGE_VAL;  // Of the point masses, and of the pieces that are not rough.
  const auto count = [&](const LikelihoodPiece& piece) {
    log_total = log_sum(log_total, piece.times_normal(0, 1).log_mass);
  };
  for (const auto& [at, mass] : likelihood.spikes)
    count(pieces.emplace_back(LikelihoodPiece{at, 0, std::log(mass)}));
  if (likelihood.summands.empty()) return pieces;

  std::vector<PieceFit> heap;
  const auto add = [&](double low, double high, bool is_counted) {
    const PieceFit fit = fit_piece(likelihood, low, high, evaluator);
    if (!std::isfinite(fit.log_bound)) return;
    if (!is_counted && !fit.is_rough) count(fit.piece);
    heap.push_back(fit);
    std::ranges::push_heap(heap, {}, &PieceFit::urgency);
  };
  std::vector<double>& cuts = likelihood.cuts;
  std::erase_if(cuts, [](double cut) { return !(std::abs(cut) < index_reach); });
  cuts.insert(cuts.end(), {-index_reach, index_reach});
  std::ranges::sort(cuts);
  for (std::size_t k = 1; k < cuts.size(); ++k)
    if (cuts[k] - cuts[k - 1] > 10 * end_margin) add(cuts[k - 1], cuts[k], false);
  for (std::size_t halvings = 0; halvings < most_halvings && !heap.empty() &&
                                 heap[0].urgency > log_total + std::log(weighted_square_error);
       ++halvings) {
    std::ranges::pop_heap(heap, {}, &PieceFit::urgency);
    const PieceFit worst = heap.back();
    heap.pop_back();
    const double centre = worst.piece.centre;
    add(centre - worst.piece.radius, centre, !worst.is_rough);
    add(centre, centre + worst.piece.radius, !worst.is_rough);
  }
  for (const PieceFit& fit : heap)
    if (std::isfinite(fit.piece.level) && fit.log_bound > log_total - negligible_depth)
      pieces.push_back(fit.piece);
  pieces.shrink_to_fit();
  return pieces;
}

}  // namespace gegen::sim
