// The Hermite tensor Σ T(y) He_k(x), traced down to a vector or a matrix. That is the spectral
// method with the weights T(y) c_(k,ℓ)(r).

#include "algorithms/parts.hpp"
#include "algorithms/setup.hpp"
#include "sim/kernels/polynomials.hpp"

namespace gegen::algorithms {
namespace {

void choose_partial_trace(const model::Model& model, std::int64_t d, Settings& settings) {
  require_weights(model, settings);
  if (!settings.degree) settings.degree = generative_exponent(model);
  // At an odd order the trace is a vector of small overlap, which power steps raise.
  if (*settings.degree % 2 == 1 && *settings.degree > 1 && !settings.boost_degree)
    settings.boost_degree = settings.degree;
  choose_boost(model, d, settings);
}

sim::Procedure partial_trace_procedure(const model::Model& model, std::int64_t d,
                                       const Settings& settings) {
  const int order = *settings.degree;
  const int degree = 2 - order % 2;
  const auto traced = [&](const sim::Term& t, const sim::Term& r) {
    return t * sim::hermite_in_harmonics(order, static_cast<double>(d), r)[degree];
  };
  return unfolding_procedure(
      model, d, settings, degree,
      sim::composed(weights_for(model, d, order, settings.transform, true), traced));
}

}  // namespace

Algorithm partial_trace() {
  return {.name = "partial-trace",
          .options = {"transform", "boost", "boost-degree", "find-m", "level"},
          .degree_is_hermite_order = true,
          .choose = choose_partial_trace,
          .procedure = partial_trace_procedure,
          .work =
              [](const model::Model& /*model*/, double d, double m, const Settings& settings) {
                return unfolding_work(d, m, 2 - *settings.degree % 2, settings);
              },
          .setup = posterior_setup,
          .costs =
              [](const Signals& signals) {
                return traced_costs({"partial_trace", "partial trace"}, signals,
                                    [](int k) { return std::pair(0, 1 - k % 2); });
              },
          .sample_law = traced_law};
}

}  // namespace gegen::algorithms
