#include "sim/estimators/fitted_statistic.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/control.hpp"
#include "gegen/errors.hpp"
#include "sim/kernels/kernels.hpp"

namespace gegen::sim {
namespace {

constexpr std::size_t training_size = 1 << 16;
constexpr std::size_t cosine_count = 96;
constexpr double noise_on_known = 0.25;
constexpr double ridge = 1e-2;
constexpr std::size_t candidate_count = 8;

/// For each entry of a full tensor, its powers of the coordinates.
std::vector<std::vector<int>> entry_powers(std::size_t h, int degree) {
  if (std::pow(h, degree) > 1e6)
    throw InputError("a step of this degree over this many directions is too large to simulate");
  std::vector<std::vector<int>> entries(std::llround(std::pow(h, degree)), std::vector<int>(h));
  for (std::size_t entry = 0; entry < entries.size(); ++entry)
    for (std::size_t rest = entry, k = 0; k < static_cast<std::size_t>(degree); ++k, rest /= h)
      ++entries[entry][rest % h];
  return entries;
}

double normalised_hermite(int k, double x) {
  double previous = 0;
  double value = 1;
  for (int j = 0; j < k; ++j)
    previous = std::exchange(value, (x * value - std::sqrt(j) * previous) / std::sqrt(j + 1));
  return value;
}

Eigensystem unfolded_spectrum(const std::vector<double>& tensor, std::size_t rows) {
  Dense matrix(rows, tensor.size() / rows);
  std::ranges::copy(tensor, matrix.all().begin());
  return eigensystem(matrix * matrix.transposed());
}

/// The features of the training samples, less their means.
class Design {
 public:
  Design(const SmoothFeatures& features, const Draws& draws, const Dense& known)
      : count_(features.count()), tiles_(training_size * count_) {
    for (std::size_t first = 0; first < training_size; first += tile_size)
      features.write(draws.y, draws.r, known, first, &tiles_[first * count_]);
    means_ = moments(1, std::vector<float>(training_size, 1));
    for (std::size_t row = 0; row < tiles_.size() / tile_size; ++row) {
      const auto mean = static_cast<float>(means_(row % count_, 0));
      for (std::size_t i = 0; i < tile_size; ++i) tiles_[row * tile_size + i] -= mean;
    }
  }

  [[nodiscard]] std::span<const double> means() const { return means_.column(0); }

  /// The mean of weight × the packed tensor power of order 1 or 2, as a column.
  [[nodiscard]] Dense moments(int order, const std::vector<float>& weights) const {
    Dense sums(order == 1 ? count_ : count_ * (count_ + 1) / 2, 1);
    for (std::size_t first = 0; first < training_size; first += tile_size)
      add_tile_moments(&tiles_[first * count_], count_, order, &weights[first], sums.all().data());
    for (double& sum : sums.all()) sum /= training_size;
    return sums;
  }

  /// W with Wᵀ (covariance + ridge) W = 1.
  [[nodiscard]] Dense whitening() const {
    const Dense packed = moments(2, std::vector<float>(training_size, 1));
    Dense covariance(count_, count_);
    for (std::size_t i = 0, entry = 0; i < count_; ++i)
      for (std::size_t j = i; j < count_; ++j) covariance(i, j) = packed(entry++, 0);
    Eigensystem axes = eigensystem(covariance);
    for (std::size_t j = 0; j < count_; ++j)
      for (double& entry : axes.vectors.column(j)) entry /= std::sqrt(axes.values[j] + ridge);
    return axes.vectors;
  }

 private:
  std::size_t count_;
  std::vector<float> tiles_;
  Dense means_;
};

}  // namespace

SmoothFeatures::SmoothFeatures(const Draws& training, std::size_t known, Stream& stream)
    : inputs_(known + 4), frequencies_(inputs_ * cosine_count) {
  std::vector<double> labels = training.y;
  std::ranges::sort(labels);
  for (std::size_t i = 32; i < labels.size(); i += 64) quantiles_.push_back(labels[i]);
  label_scale_ = std::max(
      (quantiles_[quantiles_.size() * 19 / 20] - quantiles_[quantiles_.size() / 20]) / 3.3, 1e-300);
  const auto size = static_cast<double>(training.r.size());
  for (const double r : training.r) mean_log_radius_ += std::log(r) / size;
  double variance = 0;
  for (const double r : training.r) variance += std::pow(std::log(r) - mean_log_radius_, 2) / size;
  log_radius_scale_ = 3 * std::sqrt(variance) + 1e-6;
  stream.normals(std::span(frequencies_));
  for (std::size_t j = 0; j < cosine_count; ++j) {
    for (std::size_t i = 0; i < inputs_; ++i)
      frequencies_[j * inputs_ + i] *= 0.5F + 1.5F * j / cosine_count;
    frequencies_[j * inputs_] *= 100;  // The phase.
  }
}

std::size_t SmoothFeatures::count() const { return inputs_ + cosine_count; }

void SmoothFeatures::write(std::span<const double> y, std::span<const double> r, const Dense& known,
                           std::size_t first, float* tile) const {
  for (std::size_t lane = 0; lane < tile_size; ++lane) {
    const std::size_t i = std::min(first + lane, known.rows() - 1);
    const auto [low, high] = std::equal_range(quantiles_.begin(), quantiles_.end(), y[i]);
    float* sample = tile + lane;
    sample[0] = 1;
    sample[tile_size] =
        3.0 * ((low - quantiles_.begin()) + (high - quantiles_.end())) / (2.0 * quantiles_.size());
    sample[2 * tile_size] =
        std::clamp((y[i] - quantiles_[quantiles_.size() / 2]) / label_scale_, -4.0, 4.0);
    sample[3 * tile_size] = (std::log(r[i]) - mean_log_radius_) / log_radius_scale_;
    for (std::size_t j = 0; j < known.columns(); ++j) sample[(4 + j) * tile_size] = known(i, j);
  }
  float* angles = tile + inputs_ * tile_size;
  for (std::size_t j = 0; j < cosine_count; ++j)
    evaluate_on_tile(tile, inputs_, 1, &frequencies_[j * inputs_], angles + j * tile_size);
  take_cosines(angles, cosine_count);
}

std::vector<double> FittedStatistic::operator()(std::span<const double> y,
                                                std::span<const double> r,
                                                const Dense& known) const {
  std::vector<double> values(known.rows());
  std::vector<float> tile(features.count() * tile_size);
  std::vector<float> sums(tile_size);
  for (std::size_t first = 0; first < values.size(); first += tile_size) {
    features.write(y, r, known, first, tile.data());
    evaluate_on_tile(tile.data(), features.count(), 1, coefficients.data(), sums.data());
    for (std::size_t i = first; i < std::min(values.size(), first + tile_size); ++i)
      values[i] = sums[i - first] - mean;
  }
  return values;
}

FittedStatistic fit_statistic(const Sampler& sampler, const Dense& known, const Dense& wanted,
                              int degree, bool all_at_once) {
  Stream stream(0, known.columns());
  Draws draws;
  sampler.draw_as_seen(stream, training_size, draws);
  Dense g(training_size, wanted.rows());
  for (std::size_t j = 0; j < g.columns(); ++j)
    std::copy_n(draws.g[j].data(), training_size, g.column(j).data());
  Dense seen(training_size, known.columns());
  stream.normals(seen.all());
  for (double& entry : seen.all()) entry *= noise_on_known;
  add_multiple(seen.all(), std::sqrt(1 - noise_on_known * noise_on_known), (g * known).all());
  const SmoothFeatures features(draws, known.columns(), stream);
  const Design design(features, draws, seen);
  const Dense whitening = design.whitening();

  // A packed entry is the orthonormal he_α, shared among the k!/α! entries of the full tensor.
  const std::size_t h = wanted.columns();
  const Dense hidden = g * wanted;
  const double root = std::sqrt(sampler.dimension());
  const auto entries = entry_powers(h, degree);
  std::map<std::vector<int>, std::pair<double, Dense>> packed;
  for (const auto& powers : entries) ++packed[powers].first;
  Dense regressions(features.count(), 0);
  for (auto& [powers, entry] : packed) {
    checkpoint();
    std::vector<float> he(training_size, 1);
    for (std::size_t j = 0; j < h; ++j)
      for (std::size_t i = 0; i < training_size && powers[j] > 0; ++i)
        he[i] *= normalised_hermite(powers[j], root / draws.r[i] * hidden(i, j));
    entry.second = whitening.transposed() * design.moments(1, he);
    regressions.append_columns(entry.second);
  }
  const Dense candidates = eigensystem(regressions * regressions.transposed()).vectors;
  FittedStatistic best{degree, features, {}, 0, {}, {}, 1};
  double best_score = -1;
  for (std::size_t c = features.count() - candidate_count; c < features.count(); ++c) {
    std::vector<double> tensor;
    for (const auto& powers : entries) {
      const auto& [shares, regression] = packed[powers];
      tensor.push_back(dot(regression.column(0), candidates.column(c)) / std::sqrt(shares));
    }
    const Eigensystem span = unfolded_spectrum(tensor, h);
    for (std::size_t count = all_at_once ? h : 1; count <= h; ++count) {
      const double weakest = span.values[h - count];
      if (count * weakest <= best_score) continue;
      best_score = count * weakest;
      const Dense coefficients = whitening * candidates.part(c, 1);
      best.coefficients.assign(coefficients.column(0).begin(), coefficients.column(0).end());
      best.mean = dot(design.means(), coefficients.column(0));
      best.shown = wanted * span.vectors.part(h - count, count);
      best.unshown = wanted * span.vectors.part(0, h - count);
      const std::vector<double> squares =
          unfolded_spectrum(tensor, std::llround(std::pow(h, degree / 2))).values;
      best.eigentensors = squares.end() - std::upper_bound(squares.begin(), squares.end(),
                                                           std::min(weakest, squares.back()) / 4);
    }
  }
  return best;
}

}  // namespace gegen::sim
