// y = location + scale × L, where L has the density exp(−|t|)/2.

#include "calculus/program.hpp"
#include "channel/noise.hpp"

namespace gegen::channel {
namespace {

using namespace syntax;

template <class Real>
class LaplaceKernel final : public NoiseKernel<Real> {
 public:
  [[nodiscard]] Real peak() const override { return 0.5; }
  [[nodiscard]] Real log_shape(const Real& noise) const override {
    using std::abs;
    return -abs(noise);
  }
  [[nodiscard]] std::pair<Real, Real> range(const Spread<Real>& spread,
                                            double exponent) const override {
    return {spread.lowest - spread.widest * exponent, spread.highest + spread.widest * exponent};
  }
  [[nodiscard]] std::vector<Real> probes(const Spread<Real>& spread) const override {
    return {spread.lowest, spread.highest};
  }

 private:
  void fill(std::span<const Real> y, std::span<const Real> centre, std::span<const Real> sharpness,
            std::span<const Real> height, Matrix<Real>& out) const override {
    using std::abs;
    for (std::size_t i = 0; i < y.size(); ++i) {
      // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a reference may alias the row.
      const Real label = y[i];
      const auto row = out.row(i);
      for (std::size_t j = 0; j < row.size(); ++j)
        row[j] = -abs((label - centre[j]) * sharpness[j]);
    }
    numeric::exponentiate(out.all());
    scale_columns(out, height);
  }
};

class Laplace final : public Noise {
 public:
  [[nodiscard]] Shape shape() const override {
    return {.is_symmetric = true, .has_kink = true, .is_exponential = true};
  }
  [[nodiscard]] Expr noise_density(const Expr& noise) const override {
    return make(Op::exp, {-make(Op::abs, {noise})});
  }
  [[nodiscard]] Expr wave_mean(const Expr& t, const Expr& phase, const Expr& location,
                               const Expr& scale) const override {
    return make(Op::cos, {t * location + phase}) / (number(1) + power(t * scale, number(2)));
  }
  /// On the side of 0 away from the location, E|y|ⁿ is n! sⁿ exp(−|m|/s)/2.
  [[nodiscard]] Expr upper_moment(int n, const Expr& location, const Expr& scale) const override {
    Expr far = noise_density(location / scale) / number(2);
    for (int k = 1; k <= n; ++k) far = far * number(k) * scale;
    const Expr is_above = make(Op::greater, {location, number(0)});
    return is_above * (moment(n, location, scale) - (n % 2 == 0 ? far : -far)) +
           (number(1) - is_above) * far;
  }
  /// E exp(b y) = exp(b m)/(1 − b²s²).
  [[nodiscard]] EnvelopeMean envelope_mean(const Envelope& envelope, const Expr& location,
                                           const Expr& scale) const override {
    const auto& [p, b, c] = envelope;
    if (!is_literal(c, "0")) return {};
    const Expr m = make(Op::max, {location, number(0)});
    return {power(number(1) + m + scale, p) * make(Op::exp, {b * m}), number(1) - b * scale};
  }
  [[nodiscard]] double upper_tail(double noise) const override {
    return noise > 0 ? std::exp(-noise) / 2 : 1 - std::exp(noise) / 2;
  }
  void draw(double location, double scale, double u, double share,
            std::vector<Draw>& draws) const override {
    draws.push_back({location + scale * (u < 0.5 ? std::log(2 * u) : -std::log(2 - 2 * u)), share});
  }
  [[nodiscard]] const Kernels& kernels() const override { return kernels_of<LaplaceKernel>(); }

 private:
  [[nodiscard]] Expr even_moment(int n) const override {
    return calculus::to_expression(numeric::Rational(numeric::factorial(n)));
  }
};

}  // namespace

const Channel& laplace() {
  static const Laplace channel;
  return channel;
}

}  // namespace gegen::channel
