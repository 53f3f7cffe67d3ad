#include "sim/amp/amp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/control.hpp"
#include "gegen/errors.hpp"
#include "sim/amp/iteration.hpp"
#include "sim/amp/prior_denoiser.hpp"
#include "sim/amp/rehearsal.hpp"
#include "sim/kernels/threads.hpp"

namespace gegen::sim {
namespace {

/// The streams of a trial. With one stream, a smaller data set is the beginning of a larger one.
enum AmpStream : std::uint8_t { of_truth, of_start, of_samples };

Dataset planted_data(const Sampler& sampler, Dense truth, std::size_t m, const Stream& stream,
                     int threads) {
  const std::size_t d = truth.rows();
  const std::vector<float> weights(truth.all().begin(), truth.all().end());
  Dataset data(d, m, threads);
  parallel_for(data.tile_count(), threads, [&](std::size_t t) {
    checkpoint();
    Stream own = stream.fork(t);
    own.normals(std::span(&data.z(t * tile_size, 0), d * tile_size));
    const std::vector<IndexVector> indices = indices_of_tile(data, t, weights);
    // A last tile is labelled whole too, so that its noise does not depend on m.
    Draws draws;
    draws.g.assign(truth.columns(), std::vector<double>(tile_size));
    for (std::size_t a = 0; a < truth.columns(); ++a)
      for (std::size_t i = 0; i < tile_size; ++i) draws.g[a][i] = indices[i % indices.size()][a];
    sampler.draw_labels_at(own, draws);
    std::copy_n(draws.y.begin(), indices.size(), &data.y[t * tile_size]);
  });
  return data;
}

/// An orthonormal basis of the span, padded with zeros. What is rounding spans nothing.
Dense basis_of_span(Dense vectors) {
  const double length = std::sqrt(dot(vectors.all(), vectors.all()));
  if (length > 0)
    for (double& entry : vectors.all()) entry /= length;
  return vectors * matrix_function(vectors.transposed() * vectors,
                                   [](double x) { return x > 1e-12 ? 1 / std::sqrt(x) : 0; });
}

double mean_squared_cosine(const Dense& estimate, const Dense& truth) {
  Dense cosines = basis_of_span(estimate).transposed() * basis_of_span(truth);
  return std::min(1.0, dot(cosines.all(), cosines.all()) / static_cast<double>(truth.columns()));
}

/// The data with their partial sums, two sets of scores, the likelihoods, and the vectors of length
/// d.
double bytes_of_amp(double d, double m, double bytes_of_a_label) {
  return 1.125 * Dataset::bytes(d, m) + m * (2 * sizeof(IndexVector) + bytes_of_a_label) +
         12 * d * sizeof(IndexVector);
}

}  // namespace

Procedure amp(const model::Model& model, const model::Prior& prior, std::int64_t d,
              bool raw_lengths) {
  const auto dimension = static_cast<double>(d);
  if (model.indices > static_cast<int>(most_amp_indices))
    throw InputError(fmt::format("AMP is simulated for up to {} indices, and this model has {}",
                                 most_amp_indices, model.indices));
  if (prior.density * dimension < 1)
    throw InputError(fmt::format(
        "at d = {} the prior {} has less than one entry that is not 0, on average: raise d", d,
        prior.text()));
  const Sampler sampler(model, dimension);
  const auto law = std::make_shared<const LabelLaw>(model);
  const double bytes_of_a_label = rehearse(sampler, *law);
  const auto run = [=](std::int64_t m, std::vector<Stream> streams, int threads) {
    Stream hidden = streams[0].fork(of_truth);
    Dense truth = draw_from_prior(prior, d, law->indices(), hidden);
    for (std::size_t a = 0; a < truth.columns() && !raw_lengths; ++a) {
      const double stretch = std::sqrt(dimension / dot(truth.column(a), truth.column(a)));
      for (double& entry : truth.column(a)) entry *= stretch;
    }
    const Dataset data = planted_data(sampler, truth, m, streams[0].fork(of_samples), threads);
    Stream start = streams[0].fork(of_start);
    const Dense estimate =
        pass_messages(data, output_denoiser(*law, data.y, threads), prior, law->indices(), start);
    return std::vector{Outcome{mean_squared_cosine(estimate, truth), NAN}};
  };
  return {run, [=](double m) { return bytes_of_amp(dimension, m, bytes_of_a_label); }};
}

double amp_work(const model::Model& model, double d, double m) {
  constexpr double usual_iterations = 80;
  const double p = std::max(model.indices, 1);
  const bool is_exact = std::ranges::all_of(model.components, [](const model::Component& one) {
    return one.law == model::Law::noise_free;
  });
  // A label with noise takes from a third to three times this, by how many pieces its likelihood
  // has.
  const double denoising = p > 1 ? 4000 : is_exact ? 100 : 1000;
  return m * (2 * d + usual_iterations * (0.25 * d * p + denoising)) +
         usual_iterations * (60 * d * p + 1e4);
}

double amp_bytes(double d, double m) {
  constexpr double usual_bytes_of_a_label = 1000;
  return bytes_of_amp(d, m, usual_bytes_of_a_label);
}

}  // namespace gegen::sim
