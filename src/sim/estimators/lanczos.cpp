#include "sim/estimators/lanczos.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gegen/errors.hpp"
#include "sim/kernels/dense.hpp"

namespace gegen::sim {
namespace {

/// The error that a residual of this size leaves in an overlap is far below the sampling error.
constexpr double tolerance = 1e-3;
constexpr int max_restarts = 2000;
/// Smaller eigenvalues are held to the residual of this one: ε^(2/3), as in ARPACK.
constexpr double least_scale = 3.7e-11;
/// An image of which only this share is new holds nothing but rounding.
constexpr double rounding_share = 1e-13;

/// An orthonormal basis V with A V = V H + residual eᵀ, where e is the last unit vector.
class Krylov {
 public:
  Krylov(const SymmetricMap& map, std::vector<double> start, std::size_t capacity)
      : map_(map), projected_(capacity, capacity), residual_(std::move(start)) {}

  /// Fills the basis, and returns the eigensystem of H.
  Eigensystem extend(Stream& stream) {
    while (basis_.size() < projected_.rows()) {
      while (!normalise(residual_)) {
        // The basis spans an invariant space, so the search goes on beside it.
        stream.normals(residual_);
        orthogonalise();
      }
      basis_.push_back(std::move(residual_));
      residual_ = map_(basis_.back());
      std::ranges::copy(orthogonalise(), projected_.column(basis_.size() - 1).begin());
    }
    return eigensystem(projected_);
  }

  /// ‖A x − θ x‖ for the vector x with these coordinates, an eigenvector of H.
  [[nodiscard]] double error_of(std::span<const double> coordinates) const {
    return std::abs(coordinates.back()) * std::sqrt(dot(residual_, residual_));
  }

  /// Keeps only these eigenvectors of H, which is the thick restart of Wu and Simon (2000).
  const Vectors& shrink(const Eigensystem& ritz, std::span<const std::size_t> kept) {
    Vectors smaller(kept.size(), std::vector<double>(residual_.size()));
    projected_ = Dense(projected_.rows(), projected_.rows());
    for (std::size_t k = 0; k < kept.size(); ++k) {
      for (std::size_t j = 0; j < basis_.size(); ++j)
        add_multiple(smaller[k], ritz.vectors(j, kept[k]), basis_[j]);
      projected_(k, k) = ritz.values[kept[k]];
    }
    return basis_ = std::move(smaller);
  }

 private:
  /// Takes the basis out of the residual and returns its coordinates. Twice is enough (Kahan).
  std::vector<double> orthogonalise() {
    const double before = dot(residual_, residual_);
    std::vector<double> coordinates(basis_.size());
    for (int pass = 0; pass < 2; ++pass) {
      for (std::size_t j = basis_.size(); j-- > 0;) {
        const double along = dot(basis_[j], residual_);
        add_multiple(residual_, -along, basis_[j]);
        coordinates[j] += along;
      }
    }
    if (dot(residual_, residual_) < rounding_share * rounding_share * before)
      residual_.assign(residual_.size(), 0);
    return coordinates;
  }

  const SymmetricMap& map_;
  Vectors basis_;
  Dense projected_;  ///< The upper triangle of H.
  std::vector<double> residual_;
};

/// The places of rising values, the most extreme first.
std::vector<std::size_t> most_extreme_first(const std::vector<double>& values, Extreme extreme) {
  std::vector<std::size_t> order;
  for (std::size_t low = 0, high = values.size(); low < high;)
    order.push_back(
        extreme == Extreme::largest_magnitude && -values[low] > values[high - 1] ? low++ : --high);
  return order;
}

}  // namespace

bool normalise(std::vector<double>& vector) {
  const double length =
      std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
  if (length == 0) return false;
  for (double& entry : vector) entry /= length;
  return true;
}

std::vector<double> random_direction(std::size_t size, Stream& stream) {
  std::vector<double> direction(size);
  stream.normals(direction);
  normalise(direction);
  return direction;
}

Vectors top_eigenvectors(const SymmetricMap& map, std::size_t size, std::size_t count,
                         Stream& stream, Extreme extreme, double gap_share) {
  std::vector<double> start = map(random_direction(size, stream));
  if (std::ranges::all_of(start, [](double x) { return x == 0; })) {
    Vectors vectors;
    while (vectors.size() < count) vectors.push_back(random_direction(size, stream));
    return vectors;
  }
  const std::size_t capacity = std::min(size, 2 * count + 8);
  Krylov space(map, std::move(start), capacity);
  for (int restart = 0; restart < max_restarts; ++restart) {
    const Eigensystem ritz = space.extend(stream);
    const std::vector<std::size_t> order = most_extreme_first(ritz.values, extreme);
    std::size_t converged = 0;
    for (const std::size_t k : std::span(order).first(count))
      if (space.error_of(ritz.vectors.column(k)) <
          tolerance * gap_share * std::max(std::abs(ritz.values[k]), least_scale))
        ++converged;
    if (converged == count) return space.shrink(ritz, std::span(order).first(count));
    // ARPACK's rule: keeping more than is wanted stops the rest from stalling.
    std::size_t kept = count + std::min(converged, (capacity - count) / 2);
    if (kept == 1) kept = capacity >= 6 ? capacity / 2 : 2;
    space.shrink(ritz, std::span(order).first(std::min(kept, capacity - 1)));
  }
  throw NotReached("Lanczos did not converge: the weights span too many orders of magnitude");
}

}  // namespace gegen::sim
