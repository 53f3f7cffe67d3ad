#include "theory/bayes/output_tables.hpp"

#include <algorithm>
#include <array>

#include "analysis/conditional_mean.hpp"
#include "calculus/algebra.hpp"
#include "expectation/converge.hpp"
#include "expectation/smoothed/mean_profile.hpp"
#include "expectation/smoothed/omega_means.hpp"
#include "theory/single_index/weighted_model.hpp"

namespace gegen::theory {
namespace {

using expectation::Accuracy;
using expectation::Estimate;
using expectation::SmoothedPass;
using numeric::Ball;

constexpr int most_table_digits = 11;
/// More labels than this are not taken for classes.
constexpr std::size_t most_classes = 256;

std::vector<Ball> converge_smoothed(const expectation::PassFunction& pass, const std::string& what,
                                    int digits, Budget& budget) {
  const expectation::Plan plan;
  plan.take(expectation::Route::smoothed_profiles);
  return converge(pass,
                  {.what = what,
                   .digits = std::min(digits, most_table_digits),
                   .squares = false,
                   .is_shortcut = true},
                  plan, budget);
}

Estimate estimate_of(const Rough& number) { return {number.value, 0, number.error}; }

/// The last two tables of a run of passes.
class TablePair {
 public:
  const OverlapTable& add(const OverlapTable::Function& function, const OverlapTable::Shape& shape,
                          const SmoothedPass& pass) {
    OverlapTable table(function, shape, pass, pass.refinement > 0 ? &*latest_ : nullptr);
    if (pass.refinement > 0) {
      compared_ = table;
      compared_->compare_with(*latest_);
    }
    return latest_.emplace(std::move(table));
  }
  [[nodiscard]] OverlapTable take() { return std::move(compared_.value()); }

 private:
  std::optional<OverlapTable> latest_;
  std::optional<OverlapTable> compared_;
};

std::vector<Quantity> all_missing(std::size_t count, const std::string& reason) {
  return {count, Quantity::missing(reason)};
}

}  // namespace

OverlapTable information_table(const expectation::SmoothedLayout& layout,
                               const OverlapTable::Shape& shape, int digits, Budget& budget) {
  TablePair tables;
  const auto one_pass = [&](const Accuracy& accuracy, long /*bits*/, Budget& work) {
    SmoothedPass pass(accuracy, work);
    expectation::LabelLaw law(layout, pass);
    const OverlapTable& table = tables.add(
        [&](std::span<const Overlap> at) { return information_at(law, layout, at, pass); }, shape,
        pass);
    std::vector<Estimate> probes;
    for (const double v : {0.7, 0.4, 0.1, 0.01, 1e-3})
      probes.push_back(estimate_of(table.at({1 - v, v})));
    // Any less may all come from the g beyond the reach.
    if (std::abs(table.at({0.5, 0.5}).value) + std::abs(table.at({1 - 1e-4, 1e-4}).value) < 1e-14)
      throw NotReached("a label tells nothing of the index for |g| < 9, or too little to compute");
    return probes;
  };
  std::ignore = converge_smoothed(one_pass, "the information of a label, F(q)", digits, budget);
  return tables.take();
}

bool is_costly(const expectation::SmoothedLayout& layout, Budget& budget) {
  constexpr double costly_seconds = 0.012;
  const double before = budget.seconds_spent();
  SmoothedPass pass({.digits = 8}, budget);
  expectation::LabelLaw law(layout, pass);
  std::ignore = information_at(law, layout, std::array{Overlap{0.99, 0.01}}, pass);
  return budget.seconds_spent() - before > costly_seconds;
}

// With M(ω) = E[y | ω], the derivative of E M² in q is E M′². So the error is E Var(y | g) plus the
// integral of that from q to 1, in which nothing cancels.
std::vector<Quantity> label_errors(const model::Model& model, std::span<const StateRange> states,
                                   int digits, Budget& budget) {
  const calculus::Finding square =
      has_mean_square(WeightedModel(model, std::nullopt, syntax::symbol("y")), "E y²", budget);
  if (square.decision != calculus::Decision::yes) return all_missing(states.size(), square.reason);
  const expectation::MeanLayout layout(model, budget);
  const syntax::Expr mean = analysis::label_mean(model);
  const bool is_constant = mean && calculus::is_free_of_index(mean);
  double least_v = 1;
  for (const auto& [low, high] : states)
    if (low.v > 0) least_v = std::min(least_v, low.v);
  OverlapTable::Shape shape{.pole = layout.may_jump() ? 1 : 0,
                            .is_relative_in_q = false,
                            .is_relative_in_t = false,
                            .least_blur = std::max(std::sqrt(least_v) * 1e-9, 1e-13),
                            .integrated_from = std::sqrt(least_v)};
  TablePair tables;
  std::vector<double> spreads(states.size());
  const auto one_pass = [&](const Accuracy& accuracy, long /*bits*/, Budget& work) {
    SmoothedPass pass(accuracy, work);
    const auto fit = layout.fit(pass);
    std::vector<Estimate> errors(states.size(), estimate_of({fit.variance}));
    if (is_constant) return errors;
    // Tables tell rounding by its absolute size.
    const double unit = std::max(fit.size * fit.size, 1e-290);
    shape.beside = fit.variance / unit;
    const auto slope_squares = [&](std::span<const Overlap> overlaps) {
      const std::array factor{1 / unit};
      std::vector<expectation::Reading> readings;
      for (const Overlap& overlap : overlaps) {
        const auto [rows, shortfall] = omega_means(
            fit.mean, overlap, {expectation::OmegaIntegral::Of::slope_squares, factor}, pass);
        readings.push_back({rows[0], shortfall});
      }
      return readings;
    };
    for (const auto& part : fit.mean.parts)
      if (std::max(-part.panel.low, part.panel.high) < 6)
        shape.finest = std::min(shape.finest, std::max(part.panel.high - part.panel.low, 1e-7));
    const OverlapTable& table = tables.add(slope_squares, shape, pass);
    // The whole integral is the variance of the mean. What it lacks was missed.
    const Rough whole = table.integral({0, 1}, {1, 0});
    const double variance = fit.variance_of_mean(pass.legendre) / unit;
    const double missed = std::max(
        std::abs(whole.value - variance) - whole.error - 10 * pass.tolerance * variance, 0.0);
    for (std::size_t i = 0; i < states.size(); ++i) {
      const Rough least = table.integral(states[i].high, {1, 0});
      spreads[i] = unit * table.integral(states[i].low, states[i].high).value;
      errors[i] =
          estimate_of({fit.variance + unit * least.value, unit * (least.error + 2 * missed)});
    }
    return errors;
  };
  std::vector<Quantity> errors;
  for (const Ball& least :
       converge_smoothed(one_pass, "the error on a fresh label", digits, budget))
    errors.emplace_back(Estimated{hull(least, least + spreads[errors.size()])});
  return errors;
}

std::vector<Quantity> misclassification_rates(const expectation::SmoothedLayout& layout,
                                              std::span<const StateRange> states, int digits,
                                              Budget& budget) {
  {
    SmoothedPass pass({}, budget);
    expectation::LabelLaw law(layout, pass);
    if (!law.sources().empty() || !law.counts().empty() || law.atom_count() > most_classes)
      return {};
  }
  // The rate falls as the overlap grows, so passes at the two ends of a state differ by its range.
  const auto one_pass = [&](const Accuracy& accuracy, long /*bits*/, Budget& work) {
    SmoothedPass pass(accuracy, work);
    expectation::LabelLaw law(layout, pass);
    const auto profile = law.of_atoms(0, law.atom_count(), 1e-6);
    std::vector<Estimate> rates;
    for (const auto& [low, high] : states)
      rates.push_back(
          estimate_of({minority_share(profile, accuracy.refinement % 2 == 0 ? low : high, pass)}));
    return rates;
  };
  std::vector<Quantity> rates;
  for (const Ball& rate :
       converge_smoothed(one_pass, "the rate of misclassification", digits, budget))
    rates.emplace_back(Estimated{rate});
  return rates;
}

}  // namespace gegen::theory
