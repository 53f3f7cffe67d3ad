#include "sim/estimators/fitted_statistic.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <map>

#include "core/control.hpp"
#include "gegen/errors.hpp"

namespace gegen::sim {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::MatrixXf;
using Spectrum = Eigen::SelfAdjointEigenSolver<MatrixXd>;

constexpr Index training_size = 1 << 16;
constexpr Index cosine_count = 96;
constexpr double noise_on_known = 0.25;

/// For each entry of a full tensor, its powers of the coordinates.
std::vector<std::vector<int>> entry_powers(Index h, int degree) {
  if (std::pow(h, degree) > 1e6)
    throw InputError("a step of this degree over this many directions is too large to simulate");
  std::vector<std::vector<int>> entries(std::llround(std::pow(h, degree)), std::vector<int>(h));
  for (std::size_t entry = 0; entry < entries.size(); ++entry)
    for (std::size_t rest = entry, k = 0; k < static_cast<std::size_t>(degree); ++k, rest /= h)
      ++entries[entry][rest % h];
  return entries;
}

Eigen::ArrayXd normalised_hermite(int k, const Eigen::ArrayXd& x) {
  Eigen::ArrayXd previous = 0 * x;
  Eigen::ArrayXd value = previous + 1;
  for (int j = 0; j < k; ++j)
    previous = (x * value - std::sqrt(j) * previous) / std::sqrt(j + 1), previous.swap(value);
  return value;
}

Spectrum unfolded_spectrum(const Eigen::VectorXd& tensor, Index rows) {
  const MatrixXd matrix = tensor.reshaped(rows, tensor.size() / rows);
  return Spectrum(matrix * matrix.transpose());
}

}  // namespace

SmoothFeatures::SmoothFeatures(const Draws& training, Index known, Stream& stream)
    : frequencies_(known + 4, cosine_count) {
  std::vector<double> labels = training.y;
  std::ranges::sort(labels);
  for (std::size_t i = 32; i < labels.size(); i += 64) quantiles_.push_back(labels[i]);
  label_scale_ = std::max(
      (quantiles_[quantiles_.size() * 19 / 20] - quantiles_[quantiles_.size() / 20]) / 3.3, 1e-300);
  const Eigen::ArrayXd logs =
      Eigen::Map<const Eigen::ArrayXd>(training.r.data(), std::ssize(training.r)).log();
  mean_log_radius_ = logs.mean();
  log_radius_scale_ = 3 * std::sqrt((logs - mean_log_radius_).square().mean()) + 1e-6;
  stream.normals(std::span(frequencies_.data(), frequencies_.size()));
  for (Index j = 0; j < cosine_count; ++j) frequencies_.col(j) *= 0.5F + 1.5F * j / cosine_count;
  frequencies_.row(0) *= 100;  // The phases.
}

MatrixXf SmoothFeatures::operator()(std::span<const double> y, std::span<const double> r,
                                    const MatrixXd& known) const {
  const Index inputs = frequencies_.rows();
  MatrixXf features(known.rows(), inputs + cosine_count);
  for (Index i = 0; i < known.rows(); ++i) {
    const auto [first, last] = std::equal_range(quantiles_.begin(), quantiles_.end(), y[i]);
    features(i, 0) = 1;
    features(i, 1) = 3.0 * ((first - quantiles_.begin()) + (last - quantiles_.end())) /
                     (2.0 * quantiles_.size());
    features(i, 2) =
        std::clamp((y[i] - quantiles_[quantiles_.size() / 2]) / label_scale_, -4.0, 4.0);
    features(i, 3) = (std::log(r[i]) - mean_log_radius_) / log_radius_scale_;
  }
  features.middleCols(4, known.cols()) = known.cast<float>();
  features.rightCols(cosine_count) = (features.leftCols(inputs) * frequencies_).array().cos();
  return features;
}

std::vector<double> FittedStatistic::operator()(std::span<const double> y,
                                                std::span<const double> r,
                                                const MatrixXd& known) const {
  std::vector<double> values;
  for (Index first = 0; first < known.rows(); first += 512) {
    const Index count = std::min<Index>(512, known.rows() - first);
    // A matrix without columns has no storage for a block to point into.
    MatrixXd rows(count, known.cols());
    if (known.cols() > 0) rows = known.middleRows(first, count);
    const Eigen::VectorXf block = features(y.subspan(first), r.subspan(first), rows) * coefficients;
    for (const float value : block) values.push_back(value - mean);
  }
  return values;
}

FittedStatistic fit_statistic(const Sampler& sampler, const MatrixXd& known, const MatrixXd& wanted,
                              int degree, bool all_at_once) {
  Stream stream(0, known.cols());
  Draws draws;
  sampler.draw_as_seen(stream, training_size, draws);
  MatrixXd g(training_size, wanted.rows());
  for (Index j = 0; j < g.cols(); ++j)
    g.col(j) = Eigen::Map<Eigen::VectorXd>(draws.g[j].data(), training_size);
  MatrixXd noise(training_size, known.cols());
  stream.normals(std::span(noise.data(), noise.size()));
  const SmoothFeatures features(draws, known.cols(), stream);
  MatrixXf design =
      features(draws.y, draws.r,
               std::sqrt(1 - noise_on_known * noise_on_known) * g * known + noise_on_known * noise);
  const Eigen::RowVectorXf means = design.colwise().mean();
  design.rowwise() -= means;
  const Spectrum covariance((design.transpose() * design).cast<double>() / training_size);
  const MatrixXd whitening =
      covariance.eigenvectors() *
      (covariance.eigenvalues().array() + 1e-2).rsqrt().matrix().asDiagonal();

  // A packed entry is the orthonormal he_α, shared among the k!/α! entries of the full tensor.
  const Index h = wanted.cols();
  const MatrixXd hidden =
      (std::sqrt(sampler.dimension()) / Eigen::Map<Eigen::ArrayXd>(draws.r.data(), training_size))
          .matrix()
          .asDiagonal() *
      g * wanted;
  const auto entries = entry_powers(h, degree);
  std::map<std::vector<int>, std::pair<double, Eigen::VectorXd>> packed;
  for (const auto& powers : entries) ++packed[powers].first;
  MatrixXd strength = MatrixXd::Zero(design.cols(), design.cols());
  for (auto& [powers, entry] : packed) {
    checkpoint();
    Eigen::ArrayXd he = Eigen::ArrayXd::Ones(training_size);
    for (Index j = 0; j < h; ++j) he *= normalised_hermite(powers[j], hidden.col(j));
    entry.second = whitening.transpose() *
                   (design.transpose() * he.matrix().cast<float>()).cast<double>() / training_size;
    strength += entry.second * entry.second.transpose();
  }
  const MatrixXd candidates = Spectrum(strength).eigenvectors().rightCols(8);
  FittedStatistic best{degree, features, {}, 0, {}, {}, 1};
  double best_score = -1;
  for (const auto& candidate : candidates.colwise()) {
    Eigen::VectorXd tensor(entries.size());
    for (Index i = 0; i < tensor.size(); ++i)
      tensor[i] = packed[entries[i]].second.dot(candidate) / std::sqrt(packed[entries[i]].first);
    const Spectrum span = unfolded_spectrum(tensor, h);
    for (Index count = all_at_once ? h : 1; count <= h; ++count) {
      const double weakest = span.eigenvalues()[h - count];
      if (count * weakest <= best_score) continue;
      best_score = count * weakest;
      best.coefficients = (whitening * candidate).cast<float>();
      best.shown = wanted * span.eigenvectors().rightCols(count);
      best.unshown = wanted * span.eigenvectors().leftCols(h - count);
      const Eigen::ArrayXd squares =
          unfolded_spectrum(tensor, std::llround(std::pow(h, degree / 2))).eigenvalues();
      best.eigentensors = (squares > std::min(weakest, squares.maxCoeff()) / 4).count();
    }
  }
  best.mean = means.dot(best.coefficients);
  return best;
}

}  // namespace gegen::sim
