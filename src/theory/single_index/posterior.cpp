#include "theory/single_index/posterior.hpp"

#include <algorithm>

#include "analysis/symmetry.hpp"
#include "analysis/validate.hpp"
#include "theory/single_index/spectrum.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

/// The decades of rarity to which a single label is followed at first.
constexpr double wide_depth = 100;

/// A rule in r that serves all g is right only on average, and not for a rare label.
expectation::Plan plan_for_single_labels(long least_bits = 0) {
  using enum expectation::Route;
  return expectation::Plan({gauss_radii, fixed_radii, weight_table}, {}, least_bits);
}

/// A rare label needs a range of g that the spectrum would call negligible. Each pass widens it, so
/// that two passes do not agree by sharing a truncation. A rise in precision keeps what was gained.
expectation::Accuracy for_single_labels(expectation::Accuracy accuracy, double extra_depth,
                                        int earlier_passes = 0) {
  accuracy.tail_depth = extra_depth + 3 * earlier_passes;
  return accuracy;
}

template <class Run>
auto in_double_if_possible(Run run) {
  try {
    return run(expectation::double_bits);
  } catch (const expectation::OutOfRange&) {
    return run(expectation::first_wide_bits);
  }
}

}  // namespace

std::vector<Atom> posterior_atoms(const model::Model& model, Dimension d, int max_degree,
                                  int refinement) {
  expectation::Accuracy accuracy{.digits = 8};
  for (int i = 0; i < refinement; ++i) accuracy = accuracy.finer();
  const expectation::Problem problem(model, d, degrees_from(1, max_degree));
  Budget budget = Budget::of(work::hard_answer);
  std::vector<Atom> atoms;
  static_cast<void>(integrate_once(problem, accuracy, budget, &atoms));
  return atoms;
}

std::vector<std::vector<double>> posterior_at(const model::Model& model, Dimension d,
                                              int max_degree, double r,
                                              const std::vector<double>& labels) {
  const expectation::Problem problem(model, d, degrees_from(1, max_degree));
  Budget budget = Budget::of(work::hard_answer + 1e-3 * static_cast<double>(labels.size()));
  const auto estimates = in_double_if_possible([&](long bits) {
    return expectation::evaluate_posterior(problem, for_single_labels({.digits = 8}, 5), bits,
                                           budget, r, {labels.begin(), labels.end()});
  });
  std::vector<std::vector<double>> rows(labels.size());
  for (std::size_t i = 0; i < estimates.size(); ++i)
    rows[i / problem.degrees.size()].push_back(
        estimates[i].value.is_finite() ? estimates[i].value.to_double() : 0);
  return rows;
}

BestTransform best_transform(const model::Model& model, Dimension d, int degree, const Ball& r,
                             const std::vector<Ball>& labels, int digits, Budget& budget) {
  const auto zero =
      analysis::Symmetry(d ? analysis::at_dimension(model, *d) : model).zero_reason(degree);
  std::vector<Quantity> values(labels.size());
  const auto fill_in = [&](double extra_depth, long least_bits, Budget& allowed) {
    const expectation::Problem problem(model, d, zero ? std::vector<int>() : std::vector{degree},
                                       {}, plan_for_single_labels(least_bits));
    std::vector<Ball> open;
    for (std::size_t i = 0; i < labels.size(); ++i)
      if (!values[i].ball().is_finite()) open.push_back(labels[i]);
    if (open.empty()) return;
    int passes = 0;
    const auto pass = [&](expectation::Accuracy accuracy, long bits, Budget& work) {
      accuracy.is_uniform = true;
      const auto all = expectation::evaluate_posterior(
          problem, for_single_labels(accuracy, extra_depth, passes++), bits, work, r, open);
      std::vector<expectation::Estimate> last_degree;
      for (std::size_t i = 1; i <= open.size(); ++i) {
        const auto& estimate = all[i * problem.degrees.size() - 1];
        last_degree.push_back(estimate.omitted.is_finite()
                                  ? estimate
                                  : expectation::Estimate{Ball::whole_line(), 0, 0});
      }
      return last_degree;
    };
    const auto balls =
        expectation::converge(pass,
                              {.what = "the transformation" + expectation::at_words(d),
                               .digits = digits,
                               .squares = false,
                               .deepest = d ? 1 + 2 * std::log10(static_cast<double>(*d)) : 1},
                              problem.plan, allowed);
    auto next = balls.begin();
    for (auto& value : values)
      if (!value.ball().is_finite()) value = Estimated{*next++};
  };
  // A wide range of g comes first, as a link may give a label once more far out. A narrow one is
  // for links that are too wild there. The last is past the range of the kernels in double.
  constexpr double narrow_depth = 8;
  constexpr double widest_depth = 220;
  bool is_complete = true;
  Budget for_wide = budget.share(0.5);
  try {
    fill_in(wide_depth, 0, for_wide);
  } catch (const NotReached&) {
    fill_in(narrow_depth, 0, budget);
  }
  budget.charge(for_wide);
  try {
    fill_in(widest_depth, expectation::first_wide_bits, budget);
  } catch (const NotReached&) {
    if (std::ranges::none_of(values, [](const Quantity& one) { return one.ball().is_finite(); }))
      throw;
    is_complete = false;
  }
  for (auto& value : values)
    if (zero && value.ball().is_finite()) value = Quantity::zero(*zero);
  return {std::move(values), is_complete};
}

expectation::LabelMap transform_map(const model::Model& model, Dimension d, int degree,
                                    const Ball& r, Budget& budget) {
  const expectation::Problem problem(model, d, {degree}, {}, plan_for_single_labels());
  expectation::Accuracy accuracy = for_single_labels({.digits = 8}, wide_depth);
  accuracy.is_uniform = true;
  return in_double_if_possible(
      [&](long bits) { return expectation::map_labels(problem, accuracy, bits, budget, r); });
}

}  // namespace gegen::theory
