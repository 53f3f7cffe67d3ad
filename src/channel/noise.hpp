#pragma once

#include "channel/kernel.hpp"

/// What the laws y = location + scale × noise share.
namespace gegen::channel {

class Noise : public Channel {
 public:
  [[nodiscard]] Support support() const final { return Support::line; }
  [[nodiscard]] Expr moment(int n, const Expr& location, const Expr& scale) const final;

 protected:
  /// E noiseⁿ for an even n. The noise is symmetric.
  [[nodiscard]] virtual Expr even_moment(int n) const = 0;
};

template <class Real>
class NoiseKernel : public Kernel<Real> {
 public:
  /// The density of the noise is peak() × exp(log_shape(noise)).
  [[nodiscard]] virtual Real peak() const = 0;
  [[nodiscard]] virtual Real log_shape(const Real& noise) const = 0;

  [[nodiscard]] Matrix<Real> at(std::span<const Real> y, const Values<Real>& values) const final;
  [[nodiscard]] Real sensitivity(const Real& location, const Real& scale,
                                 const Real& location_error, const Real& scale_error) const final;

 protected:
  /// out = exp(log_shape((y − centre) × sharpness)) × height, with a row for each y.
  virtual void fill(std::span<const Real> y, std::span<const Real> centre,
                    std::span<const Real> sharpness, std::span<const Real> height,
                    Matrix<Real>& out) const;
};

template <class Real>
void scale_columns(Matrix<Real>& matrix, std::span<const Real> factors) {
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    const auto row = matrix.row(i);
    for (std::size_t j = 0; j < row.size(); ++j) row[j] *= factors[j];
  }
}

/// The channel's support is the line.
template <class Real>
[[nodiscard]] const NoiseKernel<Real>& noise_kernel_of(const Channel& channel) {
  return static_cast<const NoiseKernel<Real>&>(kernel_of<Real>(channel));
}

}  // namespace gegen::channel
