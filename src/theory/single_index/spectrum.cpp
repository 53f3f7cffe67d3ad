#include "theory/single_index/spectrum.hpp"

#include <algorithm>

#include "analysis/symmetry.hpp"
#include "analysis/validate.hpp"
#include "expectation/layout/relabel.hpp"
#include "expectation/one_grid.hpp"
#include "expectation/one_wave.hpp"

namespace gegen::theory {

using numeric::Ball;

namespace {

std::vector<Ball> spectrum_on_panels(const expectation::Problem& problem,
                                     const expectation::Goal& goal, Budget& budget) {
  return expectation::converge(
      [&](const expectation::Accuracy& accuracy, long bits, Budget& work) {
        return expectation::integrate(problem, accuracy, bits, work);
      },
      goal, problem.plan, budget);
}

}  // namespace

std::vector<Quantity> spectrum(const model::Model& model, Dimension d,
                               const std::vector<int>& degrees, int digits, Budget& budget,
                               const std::vector<Ball>& uninteresting_below,
                               const expectation::Plan& plan) {
  using expectation::Route;
  analysis::require_single_index(model);
  const analysis::Symmetry symmetry(d ? analysis::at_dimension(model, *d) : model);
  std::vector<Quantity> all(degrees.size());
  for (std::size_t i = 0; i < degrees.size(); ++i)
    if (auto reason = symmetry.zero_reason(degrees[i]); reason && plan.take(Route::zero_rules))
      all[i] = Quantity::zero(std::move(*reason));
  const auto is_unknown = [](const Quantity& quantity) { return !quantity.ball().is_finite(); };
  if (std::ranges::none_of(all, is_unknown)) return all;
  const model::Model plain =
      plan.allows(Route::relabelled) ? expectation::relabelled(model) : model;
  if (plain.expressions() != model.expressions()) plan.take(Route::relabelled);
  std::optional<expectation::Problem> problem;
  for (const auto method :
       {expectation::spectrum_of_one_wave, expectation::spectrum_on_one_grid, spectrum_on_panels}) {
    // Each two steps from ℓ up to the first λ_k ≠ 0 cost a factor d in ‖ξ‖², or d² without the
    // norm.
    expectation::Goal goal{.what = "the spectrum" + expectation::at_words(d),
                           .digits = digits,
                           .deepest = 12 + (d ? 6 * std::log10(static_cast<double>(*d)) : 0)};
    std::vector<int> open;
    for (std::size_t i = 0; i < degrees.size(); ++i) {
      if (!is_unknown(all[i])) continue;
      open.push_back(degrees[i]);
      if (!uninteresting_below.empty()) goal.uninteresting_below.push_back(uninteresting_below[i]);
    }
    if (open.empty()) break;
    if (!problem || problem->degrees.size() != open.size() + 1)
      problem.emplace(plain, d, open, std::nullopt, plan).mirror_if_odd();
    const auto balls = method(*problem, goal, budget);
    auto next = balls.begin();
    for (auto& quantity : all)
      if (is_unknown(quantity)) quantity = Estimated{*next++};
  }
  return all;
}

std::vector<int> degrees_from(int first, int last) {
  std::vector<int> degrees;
  for (int l = first; l <= last; ++l) degrees.push_back(l);
  return degrees;
}

}  // namespace gegen::theory
