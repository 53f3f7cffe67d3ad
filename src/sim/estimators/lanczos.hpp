#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "sim/kernels/random.hpp"

namespace gegen::sim {

using Vectors = std::vector<std::vector<double>>;
using SymmetricMap = std::function<std::vector<double>(std::span<const double>)>;

enum class Extreme { largest, largest_magnitude };

/// The unit eigenvectors of the `count` extreme eigenvalues of a symmetric map on R^size, the most
/// extreme first, to a relative residual of 1e-3. Needs 1 <= count < size. The start is random, and
/// a map that is zero yields random vectors.
/// `gap_share` says how small the gaps are beside the eigenvalues, where a shift makes those large.
[[nodiscard]] Vectors top_eigenvectors(const SymmetricMap& map, std::size_t size, std::size_t count,
                                       Stream& stream, Extreme extreme = Extreme::largest,
                                       double gap_share = 1);

/// A uniform unit vector.
[[nodiscard]] std::vector<double> random_direction(std::size_t size, Stream& stream);

/// Scales to length 1. Returns false, and changes nothing, if the length is 0.
bool normalise(std::vector<double>& vector);

}  // namespace gegen::sim
