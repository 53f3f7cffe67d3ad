// The test by the pair statistic Σ_(i<j) T_i T_j Q_ℓ(⟨z_i, z_j⟩).

#include <algorithm>
#include <cmath>

#include "algorithms/parts.hpp"
#include "algorithms/setup.hpp"
#include "sim/estimators/unfolding.hpp"

namespace gegen::algorithms {
namespace {

void choose_detection(const model::Model& model, std::int64_t d, Settings& settings) {
  require_weights(model, settings);
  if (!settings.degree) settings.degree = cheapest_degree(model, d, 1);
}

/// The pair statistic in units of its deviation under the null, for the data and with the labels
/// shuffled.
sim::Procedure detection_procedure(const model::Model& model, std::int64_t d,
                                   const Settings& settings) {
  const auto run = [degree = *settings.degree,
                    weights = weights_for(model, d, *settings.degree, settings.transform),
                    sampler = sim::Sampler(model, static_cast<double>(d))](
                       std::int64_t m, std::vector<sim::Stream> streams, int threads) {
    const sim::Dataset data(sampler, m, streams[0], threads);
    sim::Vectors both(2, weigh(weights, data));
    std::ranges::shuffle(both[1], streams[0]);
    double squares = 0;
    double pairs = 0;
    for (const double weight : both[0])
      pairs += squares * weight * weight, squares += weight * weight;
    const double deviation = std::sqrt(pairs / (0.5 * m * (m - 1.0)));
    const auto sums = pair_statistics(data, both, degree);
    return std::vector{deviation > 0 ? sim::Outcome{sums[0] / deviation, sums[1] / deviation}
                                     : sim::Outcome{0, 0}};
  };
  return {run, [d](double m) { return sim::Dataset::bytes(static_cast<double>(d), m); }};
}

}  // namespace

Algorithm detection() {
  return {.name = "detection",
          .options = {"transform"},
          .measures = Measures::statistic,
          .choose = choose_detection,
          .procedure = detection_procedure,
          .work = [](const model::Model& /*model*/, double d, double m,
                     const Settings& /*settings*/) { return 5e4 + m * m * (0.5 + d / 32); },
          .setup = posterior_setup};
}

}  // namespace gegen::algorithms
