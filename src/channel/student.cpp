// y = location + scale × T, where T has a density proportional to (1 + t²/ν)^(−(ν+1)/2).

#include <boost/math/distributions/students_t.hpp>
#include <map>
#include <mutex>

#include "calculus/program.hpp"
#include "calculus/shell.hpp"
#include "channel/noise.hpp"
#include "core/fork.hpp"

namespace gegen::channel {
namespace {

using namespace syntax;
using numeric::Ball;
namespace policies = boost::math::policies;
using Distribution = boost::math::students_t_distribution<
    double, policies::policy<policies::promote_double<false>,
                             policies::overflow_error<policies::ignore_error>>>;

template <class Real>
class StudentKernel final : public NoiseKernel<Real> {
 public:
  explicit StudentKernel(Expr freedom)
      : freedom_(std::move(freedom)), rough_(calculus::constant_value(freedom_, {}).to_double()) {
    // Past this, a power by squaring would lose two digits.
    constexpr int largest_whole = 100;
    const auto exact = calculus::rational_value(freedom_);
    if (exact && exact->get_den() == 1 && *exact <= largest_whole) whole_ = std::lround(rough_);
  }

  [[nodiscard]] Real peak() const override { return constants().peak; }
  [[nodiscard]] Real log_shape(const Real& noise) const override {
    using std::log1p;
    const Constants& known = constants();
    return known.power * log1p(noise * noise * known.inverse);
  }
  [[nodiscard]] double entry_cost() const override {
    return numeric::is_double<Real> ? 30 : whole_ > 0 ? 120 : 300;
  }
  /// P(|T| > t) ≤ (1 + t²/ν)^(−ν/2).
  [[nodiscard]] std::pair<Real, Real> range(const Spread<Real>& spread,
                                            double exponent) const override {
    using std::exp;
    const double half = exponent / rough_;
    const Real margin =
        spread.widest * exp(Real(half)) * std::sqrt(-rough_ * std::expm1(-2 * half));
    return {spread.lowest - margin, spread.highest + margin};
  }
  /// The kernel's poles are nearest to a panel for the labels within it.
  [[nodiscard]] std::vector<Real> probes(const Spread<Real>& spread) const override {
    const Real quarter = (spread.highest - spread.lowest) / 4;
    return {spread.lowest - 2 * spread.widest, spread.lowest + quarter, spread.lowest + 2 * quarter,
            spread.highest - quarter, spread.highest + 2 * spread.widest};
  }

 private:
  struct Constants {
    Real peak;     ///< Γ((ν+1)/2)/(Γ(ν/2) √(νπ))
    Real inverse;  ///< 1/ν
    Real power;    ///< −(ν+1)/2
  };

  /// Each thread keeps those that it used last.
  [[nodiscard]] const Constants& constants() const {
    // The logarithms of Γ cancel to the extent of their size, about ν log ν.
    constexpr int guard_bits = 32;
    thread_local std::pair<const StudentKernel*, long> key;
    thread_local std::optional<Constants> last;
    const std::pair wanted(this, numeric::bits_of<Real>());
    if (last && key == wanted) return *last;
    const long precision = wanted.second + guard_bits + std::max(std::ilogb(rough_), 0);
    const Ball nu(calculus::constant_value(freedom_, {precision}), precision);
    const Ball peak = exp(lgamma((nu + 1) / 2) - lgamma(nu / 2)) / sqrt(nu * Ball::pi(precision));
    key = wanted;
    return last.emplace(Constants{numeric::to_real<Real>(peak), numeric::to_real<Real>(1 / nu),
                                  numeric::to_real<Real>(-(nu + 1) / 2)});
  }

  void fill(std::span<const Real> y, std::span<const Real> centre, std::span<const Real> sharpness,
            std::span<const Real> height, Matrix<Real>& out) const override {
    const Real inverse = constants().inverse;
    for (std::size_t i = 0; i < y.size(); ++i) {
      // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a reference may alias the row.
      const Real label = y[i];
      const auto row = out.row(i);
      for (std::size_t j = 0; j < row.size(); ++j) {
        const Real noise = (label - centre[j]) * sharpness[j];
        row[j] = noise * noise * inverse;
      }
    }
    raise(out.all());
    scale_columns(out, height);
  }

  /// Up to this ν, products are quicker than a logarithm and an exponential.
  static constexpr int most_multiplied = 8;

  void raise_by_products(std::span<double> all) const {
    // Subnormal numbers are slow.
    const double least_base = std::pow(1e-280, 2 / (rough_ + 1));
    const double second = whole_ >= 3 ? 1 : 0;
    const double third = whole_ >= 5 ? 1 : 0;
    const double fourth = whole_ >= 7 ? 1 : 0;
    const auto whole_power = [=](double base) {
      return base * (second * base + (1 - second)) * (third * base + (1 - third)) *
             (fourth * base + (1 - fourth));
    };
    for (double& x : all) x = 1 / (1 + x);
    for (double& x : all) x = x < least_base ? 0 : x;
    if (whole_ % 2 != 0) {
      for (double& x : all) x = whole_power(x);
    } else {
      for (double& x : all) x = whole_power(x) * std::sqrt(x);
    }
  }

  /// x ↦ (1 + x)^(−(ν+1)/2)
  void raise(std::span<Real> all) const {
    if constexpr (numeric::is_double<Real>) {
      if (whole_ > 0 && whole_ <= most_multiplied) return raise_by_products(all);
      numeric::take_log1p(all);
    } else {
      for (Real& x : all) {
        if (whole_ == 0) {
          x = log1p(x);
          continue;
        }
        const Real base = 1 / (1 + x);
        x = whole_ % 2 == 0 ? sqrt(base) : base;
        if (whole_ > 1) x *= pow(base, whole_ / 2);
      }
      if (whole_ > 0) return;
    }
    const Real power = constants().power;
    for (Real& x : all) x *= power;
    numeric::exponentiate(all);
  }

  Expr freedom_;
  double rough_;
  long whole_ = 0;  ///< ν, if it is a small whole number.
};

class Student final : public Noise {
 public:
  explicit Student(const Expr& freedom)
      : freedom_(freedom),
        rough_(calculus::constant_value(freedom, {}).to_double()),
        in_double_(freedom),
        in_triple_(freedom),
        in_wide_(freedom),
        kernels_{{&in_double_, &in_triple_, &in_wide_}} {}
  Student(const Student&) = delete;
  Student& operator=(const Student&) = delete;

  [[nodiscard]] Shape shape() const override {
    return {.is_symmetric = true, .has_power_tails = true};
  }
  [[nodiscard]] Expr noise_density(const Expr& noise) const override {
    return power(number(1) + power(noise, number(2)) / freedom_,
                 -((freedom_ + number(1)) / number(2)));
  }
  [[nodiscard]] bool has_moment(double order) const override {
    // Enough to tell apart any two constants that can be typed.
    constexpr long bits = 4096;
    return calculus::constant_value(freedom_, {bits}) > order;
  }
  /// The characteristic function is a Bessel function.
  [[nodiscard]] Expr wave_mean(const Expr& /*t*/, const Expr& /*phase*/, const Expr& /*location*/,
                               const Expr& /*scale*/) const override {
    return nullptr;
  }
  /// At u it is E exp(−ν u²/(2W)), where W ~ χ²_ν. That is at least exp(−√ν |u|), as W rises with ν
  /// from the law at 1, and for ν > 2 Jensen's inequality bounds it.
  [[nodiscard]] Expr damped_wave_mean(const Expr& t, const Expr& phase, const Expr& location,
                                      const Expr& scale) const override {
    const Expr& nu = freedom_;
    const numeric::Ball excess = calculus::constant_value(nu, {256}) - 1;
    if (!calculus::is_nonzero_number(scale) || (!excess.is_zero() && !excess.is_positive()))
      return nullptr;
    const Expr u = make(Op::abs, {t * scale});
    const Expr decay =
        excess > 1.25 ? nu * u * u / (number(2) * (nu - number(2))) : make(Op::sqrt, {nu}) * u;
    return make(Op::exp, {-decay}) * make(Op::cos, {t * location + phase});
  }
  /// Only a power below ν has a mean.
  [[nodiscard]] EnvelopeMean envelope_mean(const Envelope& envelope, const Expr& location,
                                           const Expr& scale) const override {
    const auto& [p, b, c] = envelope;
    if (!is_literal(b, "0") || !is_literal(c, "0")) return {};
    return {power(number(1) + make(Op::max, {location, number(0)}) + scale, p), freedom_ - p};
  }
  [[nodiscard]] double upper_tail(double noise) const override {
    return cdf(Distribution(rough_), -noise);
  }
  void draw(double location, double scale, double u, double share,
            std::vector<Draw>& draws) const override {
    draws.push_back({location + scale * quantile(Distribution(rough_), u), share});
  }
  [[nodiscard]] const Kernels& kernels() const override { return kernels_; }

 private:
  /// E Tⁿ = E Tⁿ⁻² × ν (n − 1)/(ν − n)
  [[nodiscard]] Expr even_moment(int n) const override {
    return n == 0 ? number(1)
                  : even_moment(n - 2) * freedom_ * number(n - 1) / (freedom_ - number(n));
  }

  Expr freedom_;
  double rough_;
  StudentKernel<double> in_double_;
  StudentKernel<numeric::Triple> in_triple_;
  StudentKernel<numeric::Wide> in_wide_;
  Kernels kernels_;
};

std::mutex students_mutex;
const FreeAfterFork<students_mutex> students_after_fork;

}  // namespace

/// There is one for each ν that has been met. They never change, so calls can share them.
const Channel& student(const Expr& freedom) {
  static std::map<std::string, Student> channels;
  const auto exact = calculus::rational_value(freedom);
  const std::string name = exact ? exact->get_str() : to_string(freedom);
  const std::scoped_lock lock(students_mutex);
  return channels.try_emplace(name, freedom).first->second;
}

}  // namespace gegen::channel
