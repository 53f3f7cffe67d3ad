#pragma once

#include <cstddef>

#include "numeric/flint.hpp"

namespace gegen::numeric {

/// Owns an arb_mat.
class BallMatrix {
 public:
  BallMatrix(std::size_t rows, std::size_t columns) {
    arb_mat_init(value_, static_cast<slong>(rows), static_cast<slong>(columns));
  }
  BallMatrix(const BallMatrix&) = delete;
  BallMatrix& operator=(const BallMatrix&) = delete;
  ~BallMatrix() { arb_mat_clear(value_); }

  [[nodiscard]] arb_mat_struct* get() { return value_; }
  [[nodiscard]] arb_ptr operator()(std::size_t i, std::size_t j) {
    return arb_mat_entry(value_, static_cast<slong>(i), static_cast<slong>(j));
  }

 private:
  arb_mat_t value_;
};

}  // namespace gegen::numeric
