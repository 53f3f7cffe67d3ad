#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "expectation/label/label_integral.hpp"

/// The members of LabelIntegral that sum over the counts. Only label_integral.cpp includes them, so
/// that it can instantiate the whole class.
namespace gegen::expectation {

/// Negative unless the label is a count.
[[nodiscard]] inline double count_of(const Label& label) {
  return label.exact && label.exact->get_den() == 1 ? label.exact->get_d() : -1;
}

template <class Real>
double LabelIntegral<Real>::first_smooth_count() {
  // Counts below this are all summed, and weights that change within this many are not smooth.
  constexpr int few_counts = 150;
  constexpr int shortest_smooth_stretch = 16;
  double start = std::ceil(pass_.accuracy.digits + pass_.accuracy.depth);
  for (const auto& atom : atoms_) start = std::max(start, count_of(atom) + 1);
  std::vector<Feature<Real>> features;
  std::vector<Cut<Real>> kinks;
  for (auto& tree : counts_) tree.describe(features, kinks);
  Real last = 0;
  for (const auto& one : features) last = std::max(last, one.high);
  if (last < few_counts) return std::max(start, std::ceil(static_cast<double>(last)));
  Real before = 1;
  for (const auto& [at, kind] : weights_.cuts(before, last))
    if (at - std::exchange(before, at) <= shortest_smooth_stretch || kind != End::smooth)
      start = std::max(start, std::ceil(static_cast<double>(at)) + shortest_smooth_stretch);
  return start;
}

// For large counts the summand is smooth on a scale above 1, so its sum is its integral (Poisson's
// summation formula). A smooth step c hands over: Σ c h + ∫ (1 − c) h.
template <class Real>
void LabelIntegral<Real>::add_counts(std::vector<bool>& atom_counted, Tally<Real>& tally) {
  using std::erfc;
  // The step's tails are cut at the tolerance divided by this, so that they do not count.
  constexpr int step_tolerance_divisor = 1000;
  // At a width of steepness/π the step alone aliases as much. The summand needs some room too.
  constexpr double width_margin = 1.2;
  const double steepness = std::sqrt(-std::log(pass_.accuracy.relative() / step_tolerance_divisor));
  const double width = width_margin * steepness / std::numbers::pi;
  const double start = first_smooth_count();
  pass_.budget.spend(1e3 * start);
  const double middle = start + steepness * width;

  std::vector<Real> y;
  std::vector<Real> factor;
  for (int count = 0; count < middle + steepness * width; ++count) {
    y.emplace_back(count);
    factor.push_back(erfc((y.back() - middle) / width) / 2);
  }
  Matrix<Real> sums = moments(counts_, y);
  for (std::size_t atom = 0; atom < atoms_.size(); ++atom) {
    const double count = count_of(atoms_[atom]);
    atom_counted[atom] = count >= 0;
    for (std::size_t j = 0; count >= 0 && j < columns_; ++j)
      sums(static_cast<std::size_t>(count), j) += atom_moments_[atom][j];
  }
  tally += weigh(y, sums, sums, factor).payload;

  const auto sample = [&](numeric::Nodes<Real> nodes) {
    for (std::size_t i = 0; i < nodes.x.size(); ++i)
      nodes.weight[i] *= erfc((middle - nodes.x[i]) / width) / 2;
    const Matrix<Real> smooth = moments(counts_, nodes.x);
    return weigh_nodes(nodes.x, smooth, smooth, nodes.weight);
  };
  integrate_panels(label_panels(counts_, {{middle}, {2 * middle - start}}, start), sample, pass_,
                   loss_, tally);
}

}  // namespace gegen::expectation
