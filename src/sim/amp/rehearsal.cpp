#include "sim/amp/rehearsal.hpp"

#include <fmt/format.h>

#include <cmath>

#include "gegen/errors.hpp"
#include "sim/amp/output_denoiser.hpp"
#include "sim/run/statistics.hpp"

namespace gegen::sim {
namespace {

constexpr std::size_t rehearsal_draws = 512;
/// The share of the labels that may be unexplained, or put 6 deviations of V from their g.
constexpr double most_lost_share = 0.01;
constexpr double most_square_miss = 36;
/// The share that may have too few points. Those are the rare labels, which tell the most.
constexpr double most_starved_share = 0.05;
/// The squared error may differ from the variance by this share of V, and 5 standard errors.
constexpr double variance_slack = 0.02;
/// More than this is some hundreds of pieces, each of which every iteration visits.
constexpr double most_bytes_of_a_label = 5e4;

void rehearse_at(double variance, const Draws& draws, const OutputDenoiser& denoiser,
                 Stream& stream) {
  const std::size_t p = draws.g.size();
  Dense root(p, p);
  std::vector<IndexVector> omegas(rehearsal_draws);
  std::vector<double> normals(rehearsal_draws);
  for (std::size_t a = 0; a < p; ++a) {
    root(a, a) = std::sqrt(variance);
    stream.normals(normals);
    for (std::size_t i = 0; i < rehearsal_draws; ++i)
      omegas[i][a] =
          (1 - variance) * draws.g[a][i] + std::sqrt(variance * (1 - variance)) * normals[i];
  }
  const auto posteriors = denoiser.posteriors(0, omegas, root);
  std::vector<double> excesses;
  double lost = 0;
  double starved = 0;
  for (std::size_t i = 0; i < rehearsal_draws; ++i) {
    double miss = 0;
    double spread = 0;
    for (std::size_t a = 0; a < p; ++a) {
      miss += std::pow((draws.g[a][i] - omegas[i][a]) / root(a, a) - posteriors[i].pull[a], 2);
      spread += 1 - posteriors[i].gain[a][a];
    }
    excesses.push_back(miss - spread);
    if (!std::isfinite(posteriors[i].log_evidence) || !(miss < most_square_miss)) ++lost;
    if (posteriors[i].is_rough) ++starved;
  }
  if (starved > most_starved_share * rehearsal_draws)
    throw InputError(
        "with several indices, the simulator's AMP averages over points of g, and too few of them "
        "fit a label of this model: its noise is too narrow, or its values are too many");
  const Estimate excess = mean_of(excesses);
  if (lost > most_lost_share * rehearsal_draws ||
      !(std::abs(excess.value) <= variance_slack + 5 * excess.standard_error))
    throw InputError(fmt::format(
        "the simulator's AMP cannot resolve this model: on test draws at V = {}, its posterior of "
        "g given y was wrong. The link may vary faster than its grid, or be lost in rounding",
        variance));
}

}  // namespace

double rehearse(const Sampler& sampler, const LabelLaw& law) {
  Stream stream(0, 1);
  Draws draws;
  sampler.draw(stream, rehearsal_draws, draws);
  const OutputDenoiser denoiser = output_denoiser(law, draws.y, 1);
  const double bytes = denoiser.bytes / rehearsal_draws;
  if (bytes > most_bytes_of_a_label)
    throw InputError(
        "the likelihood of this model's labels has too many peaks for the simulator's AMP");
  for (const double variance : {1.0, 0.1, 1e-4}) rehearse_at(variance, draws, denoiser, stream);
  return bytes;
}

}  // namespace gegen::sim
