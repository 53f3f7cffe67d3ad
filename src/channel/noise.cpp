#include "channel/noise.hpp"

#include "calculus/program.hpp"

namespace gegen::channel {

Expr Noise::moment(int n, const Expr& location, const Expr& scale) const {
  const auto raised = [](const Expr& base, int exponent) {
    return exponent == 0 ? syntax::number(1) : power(base, syntax::number(exponent));
  };
  Expr sum = syntax::number(0);
  for (int k = 0; k <= n; k += 2)
    sum = sum + calculus::to_expression(numeric::Rational(numeric::binomial(n, k))) *
                    even_moment(k) * raised(location, n - k) * raised(scale, k);
  return sum;
}

template <class Real>
Matrix<Real> NoiseKernel<Real>::at(std::span<const Real> y, const Values<Real>& values) const {
  const auto& [location, scale, weight, slope, residue] = values;
  auto kernel = Matrix<Real>::unset(y.size(), location.size());
  std::vector<Real> sharpness(scale.size());
  std::vector<Real> height(scale.size());
  const Real top = peak();
  for (std::size_t j = 0; j < scale.size(); ++j) {
    const bool repeats = j > 0 && scale[j] == scale[j - 1];
    sharpness[j] = repeats ? sharpness[j - 1] : 1 / scale[j];
    height[j] = repeats ? height[j - 1] : top * sharpness[j];
  }
  if (residue.empty()) {
    fill(y, location, sharpness, height, kernel);
    return kernel;
  }
  // Differences from one of the locations are exact, and small enough to hold the residues.
  std::vector<Real> labels(y.begin(), y.end());
  for (Real& label : labels) label -= location[0];
  std::vector<Real> centres = residue;
  for (std::size_t j = 0; j < centres.size(); ++j) centres[j] += location[j] - location[0];
  fill(labels, centres, sharpness, height, kernel);
  return kernel;
}

template <class Real>
Real NoiseKernel<Real>::sensitivity(const Real& location, const Real& scale,
                                    const Real& location_error, const Real& scale_error) const {
  using std::abs;
  return (location_error + numeric::epsilon<Real>() * abs(location) + scale_error) / scale;
}

template <class Real>
void NoiseKernel<Real>::fill(std::span<const Real> y, std::span<const Real> centre,
                             std::span<const Real> sharpness, std::span<const Real> height,
                             Matrix<Real>& out) const {
  for (std::size_t i = 0; i < y.size(); ++i)
    for (std::size_t j = 0; j < centre.size(); ++j)
      out(i, j) = log_shape((y[i] - centre[j]) * sharpness[j]);
  numeric::exponentiate(out.all());
  scale_columns(out, height);
}

template class NoiseKernel<double>;
template class NoiseKernel<numeric::Triple>;
template class NoiseKernel<numeric::Wide>;

}  // namespace gegen::channel
