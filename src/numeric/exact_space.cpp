#include "numeric/exact_space.hpp"

#include <algorithm>

namespace gegen::numeric {

Exact dot(const ExactVector& a, const ExactVector& b) {
  Exact sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum = sum + a[i] * b[i];
  return sum;
}

ExactVector unit_vector(std::size_t size, std::size_t position) {
  ExactVector vector(size);
  vector[position] = 1;
  return vector;
}

ExactVector combination(const std::vector<ExactVector>& vectors, const ExactVector& weights) {
  ExactVector sum(vectors[0].size());
  for (std::size_t k = 0; k < vectors.size(); ++k)
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] = sum[i] + weights[k] * vectors[k][i];
  return sum;
}

ExactSpace::ExactSpace(const std::vector<ExactVector>& vectors) {
  for (const auto& vector : vectors) add(vector);
}

ExactSpace ExactSpace::whole(std::size_t size) {
  ExactSpace space;
  for (std::size_t i = 0; i < size; ++i) space.orthogonal_.push_back(unit_vector(size, i));
  return space;
}

bool ExactSpace::add(ExactVector vector) {
  if (dimension() == vector.size()) return false;
  for (const auto& axis : orthogonal_)
    vector = combination({vector, axis}, {1, -dot(vector, axis) / dot(axis, axis)});
  // A leading 1 keeps the entries rational wherever the direction is.
  const auto leading =
      std::ranges::find_if(vector, [](const Exact& entry) { return decided_sign(entry) != 0; });
  if (leading == vector.end()) return false;
  orthogonal_.push_back(combination({vector}, {1 / *leading}));
  return true;
}

std::vector<ExactVector> ExactSpace::orthonormal() const {
  std::vector<ExactVector> basis;
  for (const auto& axis : orthogonal_)
    basis.push_back(combination({axis}, {1 / sqrt(dot(axis, axis))}));
  return basis;
}

ExactSpace ExactSpace::complement_in(const ExactSpace& other) const {
  ExactSpace sum = *this;
  for (const auto& axis : other.orthogonal_) sum.add(axis);
  sum.orthogonal_.erase(sum.orthogonal_.begin(), sum.orthogonal_.begin() + std::ssize(orthogonal_));
  return sum;
}

ExactSpace ExactSpace::tidied() const {
  ExactSpace space;
  for (std::size_t i = 0; space.dimension() < dimension(); ++i) {
    ExactVector weights;
    for (const auto& axis : orthogonal_) weights.push_back(axis[i] / dot(axis, axis));
    space.add(combination(orthogonal_, weights));
  }
  return space;
}

}  // namespace gegen::numeric
