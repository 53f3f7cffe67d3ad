#pragma once

#include <algorithm>
#include <vector>

#include "expectation/label/panel_tree.hpp"
#include "expectation/problem/atom.hpp"
#include "numeric/adaptive.hpp"

namespace gegen::expectation {

/// A part of the integrals, with what it may have lost.
template <class Real>
struct Tally {
  Matrix<Real> sums;  ///< One row a radius, times its mass; one column a row of the problem.
  Loss<Real> loss = {};
  /// For each row, the error of panels that did not converge.
  std::vector<Real> shortfall = {};
  std::vector<Atom> atoms = {};
  /// Unless the rows are squares: their sums of absolute values, and the weights' rounding in them.
  std::vector<Real> sizes = {};
  std::vector<Real> weight_errors = {};

  /// The other has the same rows, or this has one, which takes them all.
  Tally& operator+=(Tally other) {
    for (std::size_t i = 0; i < other.sums.rows(); ++i)
      for (std::size_t j = 0; j < sums.columns(); ++j) sums(i % sums.rows(), j) += other.sums(i, j);
    loss += other.loss;
    for (const auto list : {&Tally::shortfall, &Tally::sizes, &Tally::weight_errors}) {
      (this->*list).resize(sums.columns());
      for (std::size_t j = 0; j < (other.*list).size(); ++j) (this->*list)[j] += (other.*list)[j];
    }
    std::ranges::move(other.atoms, std::back_inserter(atoms));
    return *this;
  }
};

/// Adds the integral over the panels, to the tolerance of the pass or to what the loss allows.
template <class Real, class Sampler>
void integrate_panels(std::vector<numeric::Panel<Real>> panels, const Sampler& sample,
                      const Pass<Real>& pass, const Loss<Real>& loss, Tally<Real>& tally) {
  // The rule's estimate is too low at the weak singularities that ξ has in y.
  constexpr int estimate_shortfall = 10;
  std::vector<Real> sizes(pass.problem.rows());
  auto [parts, shortfall] = numeric::refine_panels<Real, Tally<Real>>(
      std::move(panels), pass.outer, sample, [&](std::size_t row, const Real& sum) {
        sizes[row] = sum;
        return pass.tolerance(sum / estimate_shortfall) + pass.rounding(loss, sum) +
               pass.tolerance_in_block(row, sizes);
      });
  if (!parts.empty()) parts[0].shortfall = std::move(shortfall);
  for (auto& part : parts) tally += std::move(part);
}

}  // namespace gegen::expectation
