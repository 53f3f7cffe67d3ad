#include "sim/estimators/unfolding.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/control.hpp"
#include "sim/estimators/harmonic_tensor.hpp"
#include "sim/kernels/circuit.hpp"
#include "sim/kernels/polynomials.hpp"

namespace gegen::sim {
namespace {

/// At odd degrees, products within each of this many groups of samples are left out. That removes
/// every product of a sample with itself, trace terms included, and keeps 7/8 of the others.
constexpr std::size_t group_count = 8;

int highest_order(int degree) { return std::max(degree - 2, (degree + 1) / 2); }

/// The kernels work in float. Weights are scaled to at most 1, and those that would slow them down
/// as subnormal numbers, and could not matter, become 0.
void fit_to_float(std::vector<double>& weights) {
  double largest = 0;
  for (const double weight : weights) largest = std::max(largest, std::abs(weight));
  for (double& weight : weights) weight = std::abs(weight) > 1e-20 * largest ? weight / largest : 0;
}

/// For the top eigenvector of Σ w z zᵀ. A weight far below the others, as 1 − 1/y has, only keeps
/// it orthogonal to that z, and does so as well at a depth that floats resolve. The depth is set by
/// the largest weight, and by the (d/2)-th lowest, so that fewer than d/2 are raised to it.
/// Taking out the trace then still adds their mean to every eigenvalue. This returns the share of
/// that which the usual weights, and so the gaps, amount to.
double tame_negative_weights(std::vector<double>& weights, std::size_t d) {
  const auto m = static_cast<double>(weights.size());
  std::vector<double> sorted = weights;
  const auto at_rank = [&](std::size_t rank) {
    const auto place = sorted.begin() + static_cast<std::ptrdiff_t>(rank);
    std::ranges::nth_element(sorted, place);
    return *place;
  };
  const double largest = std::ranges::max(weights);
  const double depth = std::max(300 * std::max(4.0, m / static_cast<double>(d)) * largest,
                                -30 * at_rank(std::min(d, weights.size()) / 2));
  if (depth <= 0) return 1;
  double mean = 0;
  for (double& weight : weights) mean += (weight = std::max(weight, -depth)) / m;
  const double usual = std::max(largest, -at_rank(weights.size() / 2));
  return mean < 0 && usual > 0 ? std::clamp(8 * usual / -mean, 1e-3, 1.0) : 1;
}

void add(std::vector<double>& sums, const std::vector<double>& terms) {
  std::ranges::transform(sums, terms, sums.begin(), std::plus<>());
}

/// sum over groups a != b of M_a M_b' applied to a tensor of order p.
std::vector<double> cross_products(const std::vector<HarmonicTensor>& groups, int p,
                                   std::span<const double> tensor) {
  Vectors images;
  for (const HarmonicTensor& group : groups) images.push_back(group.contract(p, tensor));
  std::vector<double> total(images[0].size());
  for (const auto& image : images) add(total, image);
  std::vector<double> result(tensor.size());
  for (std::size_t a = 0; a < groups.size(); ++a) {
    std::ranges::transform(total, images[a], images[a].begin(), std::minus<>());
    add(result, groups[a].contract(p + 1, images[a]));
  }
  return result;
}

/// The top eigentensors of a map on packed tensors, which is symmetric in the coordinates
/// sqrt(multiplicity) * entry.
Vectors top_eigentensors(const SymmetricMap& map, const Monomials& monomials, int order,
                         std::size_t count, Extreme extreme, Stream& stream, double gap_share = 1) {
  std::vector<double> scale(monomials.count(order));
  for (std::size_t a = 0; a < scale.size(); ++a)
    scale[a] = std::sqrt(monomials.multiplicity(order, a));
  const auto in_coordinates = [&](std::span<const double> coordinates) {
    std::vector<double> tensor(scale.size());
    std::ranges::transform(coordinates, scale, tensor.begin(), std::divides<>());
    std::ranges::transform(map(tensor), scale, tensor.begin(), std::multiplies<>());
    return tensor;
  };
  Vectors tensors = top_eigenvectors(in_coordinates, scale.size(),
                                     std::min(count, scale.size() - 1), stream, extreme, gap_share);
  for (auto& tensor : tensors)
    std::ranges::transform(tensor, scale, tensor.begin(), std::divides<>());
  return tensors;
}

/// The top left singular vectors of the d by d^(order-1) matrices of these tensors, side by side.
Vectors leading_directions(const Vectors& tensors, const Monomials& monomials, int order,
                           std::size_t count, Stream& stream) {
  const std::size_t d = monomials.dimension();
  const auto gram = [&](std::span<const double> v) {
    std::vector<double> image(d);
    std::vector<double> column(d);
    for (const auto& tensor : tensors) {
      for (std::size_t a = 0; a < monomials.count(order - 1); ++a) {
        double along = 0;
        for (std::size_t i = 0; i < d; ++i) {
          column[i] = tensor[monomials.times(order - 1, a, i)];
          along += column[i] * v[i];
        }
        along *= monomials.multiplicity(order - 1, a);
        for (std::size_t i = 0; i < d; ++i) image[i] += along * column[i];
      }
    }
    return image;
  };
  return top_eigenvectors(gram, d, count, stream);
}

/// The tensor of all samples, or at an odd degree above 1 those of the groups.
std::vector<HarmonicTensor> tensors_of(const Dataset& data, std::span<const double> weights,
                                       int degree, const Monomials& monomials) {
  const std::size_t m = data.size();
  const std::size_t parts = degree % 2 == 1 && degree > 1 ? std::min(group_count, m) : 1;
  std::vector<HarmonicTensor> groups;
  for (std::size_t a = 0; a < parts; ++a)
    groups.emplace_back(data, weights, degree, monomials, a * m / parts, (a + 1) * m / parts);
  return groups;
}

}  // namespace

double unfolding_bytes(double d, int degree) {
  const double groups = degree % 2 == 1 ? group_count : 1;
  // The index tables, R, the images under each group, and the Lanczos basis with its copies.
  return sizeof(double) * (5 * Monomials::count(d, highest_order(degree)) +
                           (groups + 2) * Monomials::count(d, degree - 2) +
                           (groups + 6) * Monomials::count(d, (degree + 1) / 2) +
                           30 * Monomials::count(d, degree / 2));
}

Vectors unfold(const Dataset& data, std::vector<double> weights, const Unfolding& how,
               Stream& stream) {
  const double gap_share = how.degree == 2 && how.extreme == Extreme::largest
                               ? tame_negative_weights(weights, data.dimension())
                               : 1;
  fit_to_float(weights);
  const Monomials monomials(data.dimension(), highest_order(how.degree));
  const int p = how.degree / 2;
  const bool split = how.degree % 2 == 1 && p > 0;
  const auto groups = tensors_of(data, weights, how.degree, monomials);
  if (p == 0) {
    std::vector<double> mean = groups[0].contract(0, std::array{1.0});
    return {normalise(mean) ? mean : random_direction(mean.size(), stream)};
  }
  const auto map = [&](std::span<const double> tensor) {
    return split ? cross_products(groups, p, tensor) : groups[0].contract(p, tensor);
  };
  const Vectors tensors =
      top_eigentensors(map, monomials, p, p == 1 ? how.directions : how.eigentensors,
                       split ? Extreme::largest : how.extreme, stream, gap_share);
  return p == 1 ? tensors : leading_directions(tensors, monomials, p, how.directions, stream);
}

Vectors unfold_jointly(const Dataset& data, Vectors weights, int degree, std::size_t directions,
                       Stream& stream) {
  if (weights.size() == 1)
    return unfold(data, std::move(weights[0]),
                  {degree, directions, directions, Extreme::largest_magnitude}, stream);
  const Monomials monomials(data.dimension(), highest_order(degree));
  const int p = degree / 2;
  std::vector<std::vector<HarmonicTensor>> all;
  for (auto& own : weights) {
    fit_to_float(own);
    all.push_back(tensors_of(data, own, degree, monomials));
  }
  const auto map = [&](std::span<const double> tensor) {
    std::vector<double> image(tensor.size());
    for (const auto& groups : all)
      add(image, degree % 2 == 1 ? cross_products(groups, p, tensor)
                                 : groups[0].contract(p, groups[0].contract(p, tensor)));
    return image;
  };
  const Vectors tensors = top_eigentensors(map, monomials, p, directions, Extreme::largest, stream);
  return p == 1 ? tensors : leading_directions(tensors, monomials, p, directions, stream);
}

std::vector<double> boost(const Dataset& data, std::vector<double> weights, int degree, int steps,
                          std::vector<double> w) {
  // The gradient of |w|^l Q(<z, w>/|w|) at a unit w is Q'(t) z + (l Q(t) - t Q'(t)) w.
  // Near the answer a plain step overshoots by a share (l - 1)/(d - 1), which more of w cancels.
  const std::size_t d = data.dimension();
  const Term t = Term::inputs(1)[0];
  const Term q = gegenbauer_terms(degree, static_cast<double>(d), t).back();
  const Term slope = q.derivative(t);
  const Circuit formula(1, {slope, degree * (1 + (degree - 1.0) / (d - 1.0)) * q - t * slope});
  fit_to_float(weights);
  weights.resize(data.tile_count() * tile_size);

  for (int step = 0; step < steps; ++step) {
    const std::vector<float> current(w.begin(), w.end());
    const auto add_gradient = [&](std::size_t tile, double* sums) {
      std::array<float, tile_size> values{};
      evaluate_on_tile(data.tile(tile), d, 1, current.data(), values.data());
      Circuit::Workspace space(formula, tile_size);
      std::ranges::copy(values, space.input(0));
      space.run();
      double along = 0;
      for (std::size_t i = 0; i < tile_size; ++i) {
        values[i] = static_cast<float>(weights[tile * tile_size + i] * space.output(0)[i]);
        along += weights[tile * tile_size + i] * space.output(1)[i];
      }
      add_tile_moments(data.tile(tile), d, 1, values.data(), sums);
      for (std::size_t j = 0; j < d; ++j) sums[j] += along * w[j];
    };
    std::vector<double> gradient = data.sum_over_tiles(0, data.tile_count(), d, add_gradient);
    if (normalise(gradient)) w = std::move(gradient);
  }
  return w;
}

std::vector<double> pair_statistics(const Dataset& data, const Vectors& weights, int degree) {
  const std::size_t d = data.dimension();
  const std::size_t m = data.size();
  const Term t = Term::inputs(1)[0];
  const Circuit formula(1, {gegenbauer_terms(degree, static_cast<double>(d), t).back()});
  const auto add_pairs = [&](std::size_t tile, double* sums) {
    Circuit::Workspace space(formula, tile_size);
    std::vector<float> other(d);
    std::array<float, tile_size> cosines{};
    const std::size_t base = tile * tile_size;
    for (std::size_t j = base + 1; j < m; ++j) {
      if (j % tile_size == 0) checkpoint();
      for (std::size_t k = 0; k < d; ++k) other[k] = data.z(j, k);
      evaluate_on_tile(data.tile(tile), d, 1, other.data(), cosines.data());
      std::ranges::copy(cosines, space.input(0));
      space.run();
      const double* q = space.output(0);
      for (std::size_t k = 0; k < weights.size(); ++k) {
        sums[k] += weights[k][j] * std::transform_reduce(q, q + std::min(tile_size, j - base),
                                                         &weights[k][base], 0.0);
      }
    }
  };
  std::vector<double> sums = data.sum_over_tiles(0, data.tile_count(), weights.size(), add_pairs);
  for (double& sum : sums)
    sum /= std::sqrt(static_cast<double>(m) * static_cast<double>(m - 1) / 2);
  return sums;
}

}  // namespace gegen::sim
