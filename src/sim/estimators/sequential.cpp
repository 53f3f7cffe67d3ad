#include "sim/estimators/sequential.hpp"

#include <array>
#include <cmath>

#include "gegen/errors.hpp"
#include "sim/estimators/fitted_statistic.hpp"
#include "sim/estimators/unfolding.hpp"

namespace gegen::sim {
namespace {

/// Splits the data into the coordinate along `w`, which is returned, and the rest, by the
/// reflection that takes w to the first axis. The `tracked` vectors follow the data into its
/// smaller space.
Dense split_off(std::vector<double> w, Dataset& data, Dense& tracked, int threads) {
  const std::size_t n = w.size();
  normalise(w);
  std::vector<double> mirror = w;
  mirror[0] += std::copysign(1, w[0]);
  normalise(mirror);
  Dense followed(n - 1, tracked.columns());
  for (std::size_t j = 0; j < tracked.columns(); ++j) {
    add_multiple(tracked.column(j), -2 * dot(mirror, tracked.column(j)), mirror);
    std::ranges::copy(tracked.column(j).subspan(1), followed.column(j).begin());
  }
  tracked = followed;
  const std::vector<float> direction(w.begin(), w.end());
  const std::vector<float> normal(mirror.begin(), mirror.end());
  Dataset rest(n - 1, data.size(), threads);
  rest.y = data.y;
  Dense along(data.size(), 1);
  for (std::size_t t = 0; t < data.tile_count(); ++t) {
    const float* z = data.tile(t);
    std::array<float, tile_size> cosines, sines, heights;
    evaluate_on_tile(z, n, 1, direction.data(), cosines.data());
    evaluate_on_tile(z, n, 1, normal.data(), heights.data());
    for (std::size_t i = 0; i < tile_size; ++i)
      sines[i] = std::sqrt(std::max(1 - cosines[i] * cosines[i], 1e-6F));
    for (std::size_t j = 1; j < n; ++j) {
      float* row = &rest.z(t * tile_size, j - 1);
      const float twice = 2 * normal[j];
      for (std::size_t i = 0; i < tile_size; ++i)
        row[i] = (z[j * tile_size + i] - twice * heights[i]) / sines[i];
    }
    for (std::size_t i = t * tile_size; i < std::min(data.size(), (t + 1) * tile_size); ++i) {
      along(i, 0) = data.r[i] * cosines[i % tile_size];
      rest.r[i] = data.r[i] * sines[i % tile_size];
    }
  }
  data = std::move(rest);
  return along;
}

double run_rounds(const std::vector<FittedStatistic>& rounds, const Dense& truth, Dataset data,
                  Stream& stream, int threads) {
  const std::vector<double> norms = data.r;
  const std::size_t indices = truth.rows();
  Dense axes(data.dimension(), indices);
  for (std::size_t j = 0; j < indices; ++j) axes(j, j) = 1;
  Dense known(data.size(), 0);
  Dense estimates(indices, 0);  // Their parts along the model's indices.
  for (const FittedStatistic& round : rounds) {
    const std::size_t count = round.shown.columns();
    // Degree 1 gives one direction, and the other eigenvalues of a rank may have either sign.
    Dense found(unfold(data, round(data.y, norms, known),
                       {round.degree, count, round.eigentensors, Extreme::largest_magnitude},
                       stream));
    found = found * polar_form(found.transposed() * axes * round.shown).rotation;
    estimates.append_columns(axes.transposed() * found);
    axes.append_columns(found);
    for (std::size_t j = 0; j < count && &round != &rounds.back(); ++j) {
      const auto w = axes.column(indices + j);
      known.append_columns(split_off({w.begin(), w.end()}, data, axes, threads));
    }
    axes = axes.part(0, indices);
  }
  return std::pow(polar_form(truth.transposed() * estimates).least_singular_value, 2);
}

}  // namespace

Procedure sequential_unfolding(const model::Model& model, std::int64_t d,
                               const std::vector<Stage>& stages, bool in_one_round) {
  const auto dimension = static_cast<double>(d);
  const Sampler sampler(model, dimension);
  if (d < model.indices + 2)
    throw InputError("sequential needs a dimension of at least 2 more than the indices");
  std::vector<FittedStatistic> rounds;
  Dense truth(sampler.indices(), 0);
  double scratch = 0;
  for (const Stage& stage : stages) {
    if (in_one_round && stage.degree == 1 && stage.directions.size() > 1)
      throw InputError("one step of degree 1 finds one direction only");
    scratch = std::max(scratch, unfolding_bytes(dimension, stage.degree));
    for (Dense wanted(stage.directions); wanted.columns() > 0; wanted = rounds.back().unshown)
      truth.append_columns(
          rounds.emplace_back(fit_statistic(sampler, truth, wanted, stage.degree, in_one_round))
              .shown);
  }
  return {[=](std::int64_t m, std::vector<Stream> streams, int threads) {
            return std::vector{
                Outcome{run_rounds(rounds, truth, Dataset(sampler, m, streams[0], threads),
                                   streams[0], threads),
                        NAN}};
          },
          [=](double m) { return 2 * Dataset::bytes(dimension, m) + scratch; }};
}

}  // namespace gegen::sim
