#pragma once

#include <utility>
#include <vector>

#include "numeric/complex_ball.hpp"

namespace gegen::theory {

using ComplexBalls = std::vector<numeric::ComplexBall>;

/// Complex balls that lie side by side, as Arb's dot products need them. They start as zeros.
class ComplexVector {
 public:
  explicit ComplexVector(long size)
      : size_(size), entries_(size > 0 ? _acb_vec_init(size) : nullptr) {}
  ComplexVector(ComplexVector&& other) noexcept
      : size_(std::exchange(other.size_, 0)), entries_(std::exchange(other.entries_, nullptr)) {}
  ComplexVector& operator=(ComplexVector&& other) noexcept {
    std::swap(size_, other.size_);
    std::swap(entries_, other.entries_);
    return *this;
  }
  ~ComplexVector() { _acb_vec_clear(entries_, size_); }

  [[nodiscard]] long size() const { return size_; }
  [[nodiscard]] acb_ptr operator[](long i) { return entries_ + i; }
  [[nodiscard]] acb_srcptr operator[](long i) const { return entries_ + i; }

  [[nodiscard]] numeric::ComplexBall at(long i, long precision) const {
    numeric::ComplexBall entry(numeric::Ball(0, precision));
    acb_set(entry.get(), entries_ + i);
    return entry;
  }
  [[nodiscard]] ComplexVector conjugated() const {
    ComplexVector result(size_);
    for (long i = 0; i < size_; ++i) acb_conj(result[i], entries_ + i);
    return result;
  }

 private:
  long size_;
  acb_ptr entries_;
};

}  // namespace gegen::theory
