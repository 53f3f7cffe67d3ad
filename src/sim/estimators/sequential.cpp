#include "sim/estimators/sequential.hpp"

#include <Eigen/SVD>
#include <cmath>

#include "gegen/errors.hpp"
#include "sim/estimators/fitted_statistic.hpp"
#include "sim/estimators/unfolding.hpp"

namespace gegen::sim {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

MatrixXd columns_of(const Vectors& vectors) {
  MatrixXd matrix(vectors[0].size(), vectors.size());
  for (Index j = 0; j < matrix.cols(); ++j)
    matrix.col(j) = Eigen::Map<const Eigen::VectorXd>(vectors[j].data(), matrix.rows());
  return matrix;
}

void append_columns(MatrixXd& matrix, const MatrixXd& more) {
  matrix.conservativeResize(more.rows(), matrix.cols() + more.cols());
  matrix.rightCols(more.cols()) = more;
}

/// Splits the data into the coordinate along `w`, which is returned, and the rest, by the
/// reflection that takes w to the first axis. The `tracked` vectors follow the data into its
/// smaller space.
Eigen::VectorXd split_off(const Eigen::VectorXd& w, Dataset& data, MatrixXd& tracked, int threads) {
  using Tile = Eigen::Matrix<float, tile_size, Eigen::Dynamic>;
  const Index n = w.size();
  Eigen::VectorXd mirror = w;
  mirror[0] += std::copysign(1, w[0]);
  mirror.normalize();
  tracked = MatrixXd(tracked - 2 * mirror * (mirror.transpose() * tracked)).bottomRows(n - 1);
  const Eigen::VectorXf normal = mirror.cast<float>();
  Dataset rest(n - 1, data.size(), threads);
  rest.y = data.y;
  Eigen::VectorXd along(data.size());
  for (std::size_t t = 0; t < data.tile_count(); ++t) {
    const Eigen::Map<const Tile> z(data.tile(t), tile_size, n);
    Eigen::Map<Tile> others(&rest.z(t * tile_size, 0), tile_size, n - 1);
    const Eigen::VectorXf cosines = z * w.cast<float>();
    const Eigen::VectorXf sines = (1 - cosines.array().square()).max(1e-6F).sqrt();
    others = sines.cwiseInverse().asDiagonal() *
             (z.rightCols(n - 1) - (2 * z * normal) * normal.tail(n - 1).transpose());
    for (std::size_t i = t * tile_size; i < std::min(data.size(), (t + 1) * tile_size); ++i) {
      along[i] = data.r[i] * cosines[i % tile_size];
      rest.r[i] = data.r[i] * sines[i % tile_size];
    }
  }
  data = std::move(rest);
  return along;
}

double run_rounds(const std::vector<FittedStatistic>& rounds, const MatrixXd& truth, Dataset data,
                  Stream& stream, int threads) {
  const std::vector<double> norms = data.r;
  MatrixXd axes = MatrixXd::Identity(data.dimension(), truth.rows());
  MatrixXd known(data.size(), 0);
  MatrixXd estimates(truth.rows(), 0);  // Their parts along the model's indices.
  for (const FittedStatistic& round : rounds) {
    const Index count = round.shown.cols();
    // Degree 1 gives one direction, and the other eigenvalues of a rank may have either sign.
    MatrixXd found = columns_of(unfold(data, round(data.y, norms, known),
                                       {round.degree, static_cast<std::size_t>(count),
                                        round.eigentensors, Extreme::largest_magnitude},
                                       stream));
    const Eigen::JacobiSVD<MatrixXd> turn(found.transpose() * axes * round.shown,
                                          Eigen::ComputeFullU | Eigen::ComputeFullV);
    found *= turn.matrixU() * turn.matrixV().transpose();
    append_columns(estimates, axes.transpose() * found);
    append_columns(axes, found);
    for (Index j = 0; j < count && &round != &rounds.back(); ++j)
      append_columns(known,
                     split_off(axes.col(truth.rows() + j).normalized(), data, axes, threads));
    axes.conservativeResize(Eigen::NoChange, truth.rows());
  }
  return std::pow(
      Eigen::JacobiSVD<MatrixXd>(truth.transpose() * estimates).singularValues().minCoeff(), 2);
}

}  // namespace

Procedure sequential_unfolding(const model::Model& model, std::int64_t d,
                               const std::vector<Stage>& stages, bool in_one_round) {
  const auto dimension = static_cast<double>(d);
  const Sampler sampler(model, dimension);
  if (d < model.indices + 2)
    throw InputError("sequential needs a dimension of at least 2 more than the indices");
  std::vector<FittedStatistic> rounds;
  MatrixXd truth(sampler.indices(), 0);
  double scratch = 0;
  for (const Stage& stage : stages) {
    if (in_one_round && stage.degree == 1 && stage.directions.size() > 1)
      throw InputError("one step of degree 1 finds one direction only");
    scratch = std::max(scratch, unfolding_bytes(dimension, stage.degree));
    for (MatrixXd wanted = columns_of(stage.directions); wanted.cols() > 0;
         wanted = rounds.back().unshown)
      append_columns(
          truth,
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
