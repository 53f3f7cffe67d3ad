#include "theory/deepsets/phase_powers.hpp"

#include <algorithm>
#include <cmath>

#include "core/control.hpp"

namespace gegen::theory {

ComplexVector phases_of(const std::vector<numeric::Ball>& turns, long precision) {
  ComplexVector phases(std::ssize(turns));
  for (long m = 0; m < phases.size(); ++m) {
    checkpoint();
    arb_sin_cos_pi(acb_imagref(phases[m]), acb_realref(phases[m]), ldexp(turns[m], 1).get(),
                   precision);
  }
  return phases;
}

PhasePowers::PhasePowers(const std::vector<numeric::Ball>& turns, long count, long precision)
    : width_(std::ssize(turns)),
      count_(count),
      block_(std::lround(std::ceil(std::sqrt(count)))),
      precision_(precision),
      low_(block_ * width_),
      high_(block_ * width_) {
  // A product of rectangles loses up to half a bit, and no power takes more than 2B products.
  const long ample = precision + block_ + 16;
  const ComplexVector phases = phases_of(turns, ample);
  const auto fill = [&](ComplexVector& table, long m, const numeric::ComplexBall& base) {
    numeric::ComplexBall power(numeric::Ball(1, ample));
    for (long r = 0; r < block_; ++r, power = power * base)
      acb_set_round(table[r * width_ + m], power.get(), precision);
    return power;
  };
  for (long m = 0; m < width_; ++m) {
    checkpoint();
    fill(high_, m, fill(low_, m, phases.at(m, ample)));
  }
}

ComplexVector PhasePowers::sums(const ComplexVector& w) const {
  ComplexVector result(count_);
  ComplexVector turned(width_);
  for (long k = 0; k < count_; ++k) {
    checkpoint();
    if (k % block_ == 0)
      for (long m = 0; m < width_; ++m)
        acb_mul(turned[m], w[m], high_[k / block_ * width_ + m], precision_);
    acb_dot(result[k], nullptr, 0, turned[0], 1, low_[k % block_ * width_], 1, width_, precision_);
  }
  return result;
}

ComplexVector PhasePowers::values(const ComplexVector& c) const {
  ComplexVector result(width_);
  ComplexVector blocks((count_ + block_ - 1) / block_);
  for (long m = 0; m < width_; ++m) {
    checkpoint();
    for (long q = 0; q < blocks.size(); ++q)
      acb_dot(blocks[q], nullptr, 0, c[q * block_], 1, low_[m], width_,
              std::min(block_, count_ - q * block_), precision_);
    acb_dot(result[m], nullptr, 0, blocks[0], 1, high_[m], width_, blocks.size(), precision_);
  }
  return result;
}

}  // namespace gegen::theory
