// Harmonic tensor unfolding: the top singular vector of Σ T H_ℓ(z), laid out as a matrix.

#include "algorithms/parts.hpp"
#include "algorithms/setup.hpp"

namespace gegen::algorithms {
namespace {

int unfolding_degree(const model::Model& model, std::int64_t d, const Settings& settings) {
  return settings.degree ? *settings.degree : cheapest_degree(model, d, 3);
}

void choose_unfolding(const model::Model& model, std::int64_t d, Settings& settings) {
  require_weights(model, settings);
  settings.degree = unfolding_degree(model, d, settings);
  if (settings.boost > 0 && !settings.boost_degree) settings.boost_degree = settings.degree;
  choose_boost(model, d, settings);
}

std::vector<theory::AlgorithmCost> unfolding_costs(const Signals& signals) {
  const auto row = [&](const theory::AlgorithmCost& line, bool (*applies)(int),
                       Order (*runtime)(double)) {
    return theory::cost_at_best_degree(
        {line, applies, [](double l) { return Order{l / 2}; }, runtime}, signals.d,
        signals.xi_norm2, signals.laws);
  };
  return {
      row(
          {"unfolding_odd", "tensor unfolding, odd"}, [](int l) { return l >= 3 && l % 2 == 1; },
          [](double l) {
            return Order{l + 0.5, 1};
          }),
      row(
          {"unfolding_even", "tensor unfolding, even"}, [](int l) { return l >= 4 && l % 2 == 0; },
          [](double l) {
            return Order{l, 1};
          })};
}

}  // namespace

Algorithm unfolding() {
  return {.name = "unfolding",
          .options = {"transform", "boost", "boost-degree", "find-m", "level"},
          .choose = choose_unfolding,
          .procedure = harmonic_procedure,
          .work = harmonic_work,
          .setup = harmonic_setup,
          .costs = unfolding_costs,
          .sample_law = [](const model::Model& model, std::int64_t d, const Settings& settings) {
            return unfolding_law(unfolding_degree(model, d, settings), settings);
          }};
}

}  // namespace gegen::algorithms
