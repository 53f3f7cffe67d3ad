#include "enclosure/sphere_mean.hpp"

#include "basis/harmonics.hpp"
#include "numeric/real.hpp"

namespace gegen::enclosure {

using calculus::Evaluator;
using calculus::Operations;

SphereMean::SphereMean(std::int64_t d, int max_degree, long precision, const Ball& negligible)
    : d_(d),
      precision_(precision),
      largest_(sqrt(Ball(basis::harmonic_dimension(d, max_degree), 64)).upper()) {
  for (int k = 0; k < max_degree; ++k)
    b_.push_back(sqrt(basis::recurrence_square(k).enclosure(d, precision)));
  const Ball half = ldexp(Ball(d, precision + 70), -1);
  normaliser_ = Ball(exp(lgamma(half) - lgamma(half - 0.5)) / sqrt(Ball::pi(precision)), precision);
  // P(|Z| > z) ≤ 2 exp(−d z²/2).
  const double z =
      std::sqrt((2 - negligible.log2_magnitude()) * std::log(4.0) / static_cast<double>(d));
  reach_ = z < 0.9 ? Ball(std::asin(z), precision) : ldexp(Ball::pi(precision), -1);
  if (z < 0.9) omitted_ = 2 * exp(-half * square(sin(reach_)));
}

Ball SphereMean::real_density(const Ball& angle) const {
  if (d_ == 2) return normaliser_;
  if (!(abs(angle) < 1)) return normaliser_ * Operations<Ball>::power(cos(angle), d_ - 2);
  return normaliser_ *
         exp(ldexp(Ball(d_ - 2, precision_), -1) * log1p(-Operations<Ball>::power(sin(angle), 2)));
}

ComplexBall SphereMean::density(const ComplexBall& angle) const {
  if (d_ < 8 || !(angle.modulus() < 0.5))
    return Operations<ComplexBall>::power(angle.apply(acb_cos), d_ - 2) * normaliser_;
  // Near 0, a rectangle around cos θ would lose the cancellation that keeps a high power bounded.
  const ComplexBall z = angle.apply(acb_sin);
  return ((ComplexBall() - z * z).apply(acb_log1p) * ldexp(Ball(d_ - 2, precision_), -1))
             .apply(acb_exp) *
         normaliser_;
}

Ball SphereMean::harmonic_bound(const Ball& size) const {
  const Ball z(size.upper(), 64);
  Ball previous = 0;
  Ball current = 1;
  Ball largest = 1;
  for (const auto& b : b_) {
    const Ball next = (z * current + previous) / Ball(b, 64);
    previous = current * Ball(b, 64);
    largest = max(largest, current = next);
  }
  return largest;
}

std::vector<Ball> SphereMean::moments(const calculus::Program& program, std::size_t count,
                                      const Ball& scale, const Ball& low, const Ball& high,
                                      const Ball& tolerance, Budget& budget) const {
  Evaluator<Ball> real(program);
  Evaluator<ComplexBall> complex(program);
  const auto real_bound = [&](const Ball& angle) {
    return real_density(angle) * min(harmonic_bound(abs(sin(angle))), largest_);
  };
  const calculus::Integrand integrand{
      .size = count * (b_.size() + 1),
      .values =
          [&](const Ball& angle) {
            const Ball z = sin(angle);
            std::vector<Ball> harmonics{real_density(angle)};
            for (std::size_t k = 0; k < b_.size(); ++k)
              harmonics.push_back(
                  (k == 0 ? z * harmonics[0] : z * harmonics[k] - b_[k - 1] * harmonics[k - 1]) /
                  b_[k]);
            real(scale * z, scale);
            std::vector<Ball> terms;
            for (std::size_t i = 0; i < count; ++i)
              for (const auto& harmonic : harmonics)
                terms.push_back(harmonic * intersection(real.output(i), plus_or_minus(Ball(1))));
            return terms;
          },
      .real_bound = real_bound,
      .analytic_bound =
          [&](const ComplexBall& angle) {
            const ComplexBall z = angle.apply(acb_sin);
            complex(z * scale, scale);
            Ball sum;
            for (std::size_t i = 0; i < count; ++i) sum += complex.output(i).modulus();
            return sum * density(angle).modulus() * harmonic_bound(z.modulus());
          },
      .nanoseconds = (program.cost() + 50 + static_cast<double>((4 + 3 * count) * b_.size())) *
                     numeric::operation_cost(precision_)};
  const Ball from(low.upper(), precision_);
  const Ball to(high.lower(), precision_);
  auto sums = from < to ? enclose_integrals(integrand, from, to, tolerance, budget)
                        : std::vector<Ball>(integrand.size);
  const Ball ends = 2 * (real_bound(low) * low.radius() + real_bound(high) * high.radius());
  for (auto& sum : sums) sum.widen(2 * ends);
  return sums;
}

Ball smoothing_multiplier(std::int64_t d, int degree, const syntax::Expr& lambda, int digits,
                          Budget& budget) {
  using namespace syntax;
  const Expr one = number(1);
  // The index is u_1, and the denominator is written so that it is plainly not negative.
  const Expr along = one + lambda * index();
  const Expr cosine =
      along / make(Op::sqrt, {power(along, number(2)) +
                              power(lambda, number(2)) * (one - power(index(), number(2)))});
  const Expr harmonic = make(Op::gegenbauer, {cosine, number(d)}, 0, degree) /
                        make(Op::sqrt, {number(basis::harmonic_dimension(d, degree).get_str())});
  Ball value;
  for (long bits = numeric::bits_for(digits);; bits *= 2) {
    const long precision = bits + 2L * degree + 80;
    const Ball tolerance = ldexp(Ball(1), -bits);
    const SphereMean sphere(d, 0, precision, tolerance);
    value = sphere.moments(calculus::Program({harmonic}, {precision}), 1, Ball(1, precision),
                           -sphere.reach(), sphere.reach(), tolerance, budget)[0];
    value.widen(sphere.omitted_mass());
    if (value.accurate_bits() >= numeric::bits_for(digits) - 26 ||
        bits > numeric::bits_for(digits) + 64L * degree)
      return value;
  }
}

}  // namespace gegen::enclosure
