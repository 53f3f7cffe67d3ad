// Online SGD on the landscape of he_k, smoothed over a distance λ = d^(1/4).

#include <fmt/format.h>

#include <cmath>

#include "algorithms/parts.hpp"
#include "algorithms/setup.hpp"

namespace gegen::algorithms {
namespace {

void choose_smoothing(const model::Model& model, std::int64_t d, Settings& settings) {
  require_weights(model, settings);
  if (!settings.degree) settings.degree = generative_exponent(model);
  // Below the overlap 1/λ, the smoothing holds the pull up.
  choose_step(d, 1, 1 / std::sqrt(std::sqrt(d)), settings);
}

sim::Procedure smoothing_procedure(const model::Model& model, std::int64_t d,
                                   const Settings& settings) {
  const auto dimension = static_cast<double>(d);
  return online_procedure(
      model, d, settings,
      sim::smoothed_activation(*settings.degree, dimension, std::pow(dimension, 0.25)),
      weights_for(model, d, *settings.degree, settings.transform, true));
}

}  // namespace

Algorithm smoothing() {
  return {.name = "smoothing",
          .options = {"transform", "rate", "start", "full", "find-m", "level"},
          .measures = Measures::overlap_and_time,
          .degree_is_hermite_order = true,
          .choose = choose_smoothing,
          .procedure = smoothing_procedure,
          .work = online_work,
          .setup =
              [](const model::Model& /*model*/, const Settings& settings) {
                return online_setup(
                    settings, posterior_words(settings.degree, true),
                    fmt::format("he_{}(g), smoothed over d^(1/4)",
                                settings.degree ? std::to_string(*settings.degree) : "ℓ"));
              },
          .costs =
              [](const Signals& signals) {
                return traced_costs({"smoothing", "landscape smoothing"}, signals, [](int k) {
                  return k == 2 ? std::pair(1, 1) : std::pair(0, 0);
                });
              },
          .sample_law = traced_law};
}

}  // namespace gegen::algorithms
