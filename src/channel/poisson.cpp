// y is Poisson with the location as its mean.

#include <optional>

#include "channel/kernel.hpp"

namespace gegen::channel {
namespace {

using namespace syntax;

template <class Real>
class PoissonKernel final : public Kernel<Real> {
 public:
  /// Between the counts it is continued by the gamma function.
  [[nodiscard]] Matrix<Real> at(std::span<const Real> y,
                                const Values<Real>& values) const override {
    using std::log;
    auto kernel = Matrix<Real>::unset(y.size(), values.location.size());
    // Wide's logarithms are slow, so it keeps to the plain formula, with bits for what cancels.
    std::optional<numeric::WidePrecision> guarded;
    if constexpr (numeric::is_wide<Real>)
      guarded.emplace(numeric::bits_of<Real>() + wide_guard_bits);
    std::vector<Real> log_rate;
    log_rate.reserve(values.location.size());
    for (const Real& rate : values.location) log_rate.push_back(log(rate));
    for (std::size_t i = 0; i < y.size(); ++i)
      logarithms(y[i], values.location, log_rate, kernel.row(i));
    numeric::exponentiate(kernel.all());
    return kernel;
  }
  [[nodiscard]] Real sensitivity(const Real& rate, const Real& /*scale*/, const Real& error,
                                 const Real& /*scale_error*/) const override {
    using std::abs, std::sqrt;
    // The kernel's own arithmetic counts as this many roundings of the rate.
    constexpr int kernel_roundings = 4;
    if (error == 0) return 0;
    return error / sqrt(rate + error) +
           kernel_roundings * numeric::epsilon<Real>() * abs(rate) / sqrt(rate + 1);
  }
  /// By Bernstein's inequality, and far above a small rate λ by Chernoff's: a count of k or more
  /// has a probability of at most exp(−h), where h = k log(k/λ) − k + λ.
  [[nodiscard]] std::pair<Real, Real> range(const Spread<Real>& spread,
                                            double exponent) const override {
    // h is convex, so Newton's steps from above stay above its root.
    constexpr int newton_steps = 2;
    const Real margin = spread.widest * std::sqrt(2 * exponent);
    const Real last = spread.highest + margin + exponent;
    const double rate = std::max(static_cast<double>(spread.highest), 0.0) + 1;
    if (!(rate < exponent)) return {spread.lowest - margin, last};
    double count = rate + std::sqrt(2 * exponent * rate) + exponent;
    for (int step = 0; step < newton_steps; ++step)
      count = (count - rate + exponent) / std::log(count / rate);
    return {spread.lowest - margin, std::min<Real>(last, count)};
  }
  [[nodiscard]] std::vector<Real> probes(const Spread<Real>& spread) const override {
    using std::round;
    // From this far outside, a panel sees the kernel's steep flank while that still has mass.
    constexpr int tail_widths = 2;
    return {round(std::max<Real>(spread.lowest - tail_widths * spread.widest, 0)),
            round((spread.lowest + spread.highest) / 2),
            round(spread.highest + tail_widths * spread.widest)};
  }
  [[nodiscard]] Real width(const Real& rate, const Real& /*scale*/) const override {
    using std::sqrt;
    return sqrt(std::max<Real>(rate, 0) + 1);
  }

 private:
  /// From this count on the terms of the plain formula cancel too far. Triple has digits to spare,
  /// and slow logarithms.
  static constexpr int large_count = numeric::is_wide<Real>     ? 1 << 24
                                     : numeric::is_double<Real> ? 40
                                                                : 400;
  static constexpr int wide_guard_bits = 30;  ///< log2(y log y) at that count.

  /// A large count is taken relative to the rate y: y (log(1 + u) − u), where u = rate/y − 1.
  static void logarithms(const Real& y, std::span<const Real> rate, std::span<const Real> log_rate,
                         std::span<Real> out) {
    using std::lgamma, std::log1p;
    if (y < large_count) {
      const Real log_factorial = lgamma(y + 1);
      for (std::size_t j = 0; j < out.size(); ++j)
        out[j] = (y == 0 ? Real(0) : y * log_rate[j] - log_factorial) - rate[j];
      return;
    }
    const numeric::Ball count = numeric::to_ball(y, 2 * numeric::bits_of<Real>());
    const Real peak = numeric::to_real<Real>(count * (log(count) - 1) - numeric::lgamma(count + 1));
    for (std::size_t j = 0; j < out.size(); ++j) {
      const Real u = (rate[j] - y) / y;
      out[j] = peak + y * (log1p(u) - u);
    }
  }
};

class Poisson final : public Channel {
 public:
  [[nodiscard]] Support support() const override { return Support::counts; }
  [[nodiscard]] std::vector<Requirement> requirements(const Expr& rate) const override {
    return {{rate, "a Poisson rate must not be negative"}};
  }
  /// Σ S(n, k) rate^k, with the Stirling numbers of the second kind.
  [[nodiscard]] Expr moment(int n, const Expr& rate, const Expr& /*scale*/) const override {
    std::vector<numeric::Integer> stirling(n + 1);
    stirling[0] = 1;
    for (int row = 1; row <= n; ++row)
      for (int k = row; k >= 0; --k)
        stirling[k] = k == 0 ? 0 : numeric::Integer(k * stirling[k] + stirling[k - 1]);
    Expr sum = number(stirling[0].get_str());
    for (int k = 1; k <= n; ++k) sum = sum + number(stirling[k].get_str()) * power(rate, number(k));
    return sum;
  }
  [[nodiscard]] Expr wave_mean(const Expr& t, const Expr& phase, const Expr& rate,
                               const Expr& /*scale*/) const override {
    return make(Op::cos, {rate * make(Op::sin, {t}) + phase}) *
           make(Op::exp, {rate * (make(Op::cos, {t}) - number(1))});
  }
  /// E exp(b y) = exp(rate (e^b − 1)).
  [[nodiscard]] EnvelopeMean envelope_mean(const Envelope& envelope, const Expr& rate,
                                           const Expr& /*scale*/) const override {
    const auto& [p, b, c] = envelope;
    if (!is_literal(c, "0")) return {};
    const Expr polynomial = power(number(1) + rate, p);
    if (is_literal(b, "0")) return {polynomial, number(1)};
    return {polynomial * make(Op::exp, {rate * (make(Op::exp, {b}) - number(1))}), number(1)};
  }
  void draw(double rate, double /*scale*/, double u, double share,
            std::vector<Draw>& draws) const override {
    draws.push_back({quantile(rate, u), share});
  }
  [[nodiscard]] const Kernels& kernels() const override { return kernels_of<PoissonKernel>(); }

 private:
  static double quantile(double rate, double u) {
    // From here on the normal law is within the resolution of the bins that the draws go into.
    constexpr double normal_rate = 1e4;
    // From this rate on the sum starts so many deviations below it, which leaves out less than 3 ×
    // 10^−7.
    constexpr int skipping_rate = 30;
    constexpr int skipped_deviations = 5;
    // Ends the sum where rounding, or the part left out, has kept u above 0.
    constexpr double least_mass = 1e-18;
    if (rate > normal_rate) return std::round(rate + std::sqrt(rate) * normal_quantile(u));
    double count =
        rate < skipping_rate ? 0 : std::floor(rate - skipped_deviations * std::sqrt(rate));
    double mass = count == 0 ? std::exp(-rate)
                             : std::exp(count * std::log(rate) - rate - std::lgamma(count + 1));
    for (u -= mass; u > 0 && mass > least_mass; u -= mass) mass *= rate / ++count;
    return count;
  }
};

}  // namespace

const Channel& poisson() {
  static const Poisson channel;
  return channel;
}

}  // namespace gegen::channel
