#include "numeric/exact_space.hpp"

#include <algorithm>

namespace gegen::numeric {
namespace {

void add_multiple(ExactVector& sum, const Exact& factor, const ExactVector& term) {
  if (factor.is_plain_zero()) return;
  for (std::size_t i = 0; i < sum.size(); ++i)
    if (!term[i].is_plain_zero()) sum[i] = sum[i] + factor * term[i];
}

}  // namespace

Exact dot(const ExactVector& a, const ExactVector& b) {
  Exact sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    if (!a[i].is_plain_zero() && !b[i].is_plain_zero()) sum = sum + a[i] * b[i];
  return sum;
}

ExactVector unit_vector(std::size_t size, std::size_t position) {
  ExactVector vector(size);
  vector[position] = 1;
  return vector;
}

ExactVector combination(const std::vector<ExactVector>& vectors, const ExactVector& weights) {
  ExactVector sum(vectors[0].size());
  for (std::size_t k = 0; k < vectors.size(); ++k) add_multiple(sum, weights[k], vectors[k]);
  return sum;
}

ExactSpace::ExactSpace(const std::vector<ExactVector>& vectors) {
  for (const auto& vector : vectors) add(vector);
}

ExactSpace ExactSpace::whole(std::size_t size) {
  ExactSpace space;
  for (std::size_t i = 0; i < size; ++i) space.orthogonal_.push_back(unit_vector(size, i));
  space.squares_.assign(size, 1);
  return space;
}

ExactVector ExactSpace::without_shadow(ExactVector vector) const {
  const ExactVector whole = vector;
  for (std::size_t k = 0; k < dimension(); ++k)
    if (const Exact along = dot(whole, orthogonal_[k]); !along.is_plain_zero())
      add_multiple(vector, -along / squares_[k], orthogonal_[k]);
  return vector;
}

bool ExactSpace::add(ExactVector vector) {
  if (dimension() == vector.size()) return false;
  vector = without_shadow(std::move(vector));
  const auto leading =
      std::ranges::find_if(vector, [](const Exact& entry) { return decided_sign(entry) != 0; });
  if (leading == vector.end()) return false;
  // A leading 1 keeps the entries rational wherever the direction is. But (cos 1, sin 1) would lose
  // its rational length by it, and Calcium is slow on quotients of such entries and on their roots.
  const bool stays = !(*leading * *leading).rational() && dot(vector, vector).rational();
  orthogonal_.push_back(combination({vector}, {stays ? decided_sign(*leading) : 1 / *leading}));
  squares_.push_back(dot(orthogonal_.back(), orthogonal_.back()));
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
  sum.squares_.erase(sum.squares_.begin(), sum.squares_.begin() + std::ssize(squares_));
  return sum;
}

ExactSpace ExactSpace::tidied() const {
  ExactSpace space;
  for (std::size_t i = 0; space.dimension() < dimension(); ++i) {
    ExactVector weights;
    for (std::size_t k = 0; k < dimension(); ++k)
      weights.push_back(orthogonal_[k][i] / squares_[k]);
    space.add(combination(orthogonal_, weights));
  }
  return space;
}

}  // namespace gegen::numeric
