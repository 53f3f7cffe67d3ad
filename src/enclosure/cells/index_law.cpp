#include "enclosure/cells/index_law.hpp"

#include <cmath>
#include <numbers>

#include "basis/harmonics.hpp"

namespace gegen::enclosure::cells {

IndexLaw::IndexLaw(Kind kind, Dimension d, std::vector<int> degrees, long precision,
                   const Ball& negligible)
    : kind_(kind), d_(d.value_or(0)), degrees_(std::move(degrees)), precision_(precision) {
  Ball before;
  for (int k = 0; k < degrees_.back(); ++k) {
    const Ball b =
        sqrt(d ? basis::recurrence_square(k).enclosure(d_, precision) : Ball(k + 1, precision));
    step_.emplace_back(1 / b, precision);
    back_.emplace_back(before / b, precision);
    before = b;
  }
  if (d) largest_ = most(sqrt(Ball(basis::harmonic_dimension(d_, degrees_.back()), 64)));
  const Ball half = ldexp(Ball(d_, 2 * precision), -1);
  normaliser_ =
      Ball(has_poles() ? exp(lgamma(half) - lgamma(half - 0.5)) : sqrt(Ball(0.5, precision)),
           precision) /
      sqrt(Ball::pi(precision));
  if (kind == Kind::hidden) choose_shells(negligible);
}

// R² = g² + 2e^t, where t has the density exp(kt − e^t)/Γ(k) with k = (d − 1)/2. The mean over t
// becomes a trapezoid rule of step h. For |Im t| ≤ a < π/2 and real g, |g²/R²| ≤ 1, and the density
// has the integral (cos a)^−k in modulus along each line. So the whole rule is off by at most
// 2M/(exp(2πa/h) − 1), with M = (cos a)^−k max |Q_ℓ| over the unit disc. The weights are
// log-concave, so those beyond the last that is kept add up to less than a geometric series.
void IndexLaw::choose_shells(const Ball& negligible) {
  constexpr double widest_strip = 1.3;
  const Ball k = ldexp(Ball(d_ - 1, 2 * precision_), -1);
  const Ball in_disc = polynomial_bound(1);
  const double depth = (in_disc / negligible).log2_magnitude() * std::numbers::ln2;
  const Ball strip(std::min(widest_strip, std::sqrt(2 * depth / k.to_double())), 2 * precision_);
  const Ball growth = -k * log(cos(strip));
  const Ball turn = 2 * Ball::pi(precision_) * strip;
  const Ball step = (turn / (growth + depth)).midpoint();
  error_ = 2 * in_disc * exp(growth) / (exp(turn / step) - 1);

  const Ball centre = log(k).midpoint();
  const Ball normaliser = log(step) - lgamma(k);
  const auto shell = [&](long j) {
    const Ball t = centre + step * j;
    return Shell{Ball(2 * exp(t), precision_), Ball(exp(k * t - exp(t) + normaliser), precision_)};
  };
  shells_.push_back(shell(0));
  for (const long side : {1, -1}) {
    std::ranges::reverse(shells_);
    for (long j = side;; j += side) {
      const Shell next = shell(j);
      const Ball beyond = largest_ * next.weight / (1 - shell(j + side).weight / next.weight);
      if (beyond.is_positive() && beyond < negligible) {
        error_ += beyond;
        break;
      }
      shells_.push_back(next);
    }
  }
  std::ranges::reverse(shells_);
  shell_mass_ = 0;
  for (const Shell& kept : shells_) shell_mass_ += kept.weight;
}

double IndexLaw::cost() const {
  return (12.0 + 1.6 * static_cast<double>(step_.size())) *
         static_cast<double>(std::max<std::size_t>(shells_.size(), 1));
}

Ball IndexLaw::cosine_density(const Ball& z2) const {
  if (d_ == 3) return normaliser_;
  return normaliser_ * exp(ldexp(log1p(-z2) * (d_ - 3), -1));
}

Ball IndexLaw::density(const Ball& g, const Ball& inverse) const {
  const Ball x(g, precision_);
  if (!has_poles()) return normaliser_ * exp(-ldexp(x * x, -1));
  return cosine_density(square(x * inverse)) * inverse;
}

Ball IndexLaw::polar_density(const Ball& h, const Ball& u, const Ball& rest) const {
  return 2 * normaliser_ * half_power(h, d_ - 1) * pow(u, d_ - 2) * half_power(rest, d_ - 3);
}

void IndexLaw::add_rows(const Ball& z, const Ball& factor, numeric::BallMatrix& out,
                        std::size_t column) const {
  Ball previous;
  Ball current = factor;
  Ball next;
  std::size_t row = 0;
  for (std::size_t k = 0; k < step_.size(); ++k) {
    arb_mul(next.get(), z.get(), current.get(), precision_);
    arb_mul(next.get(), next.get(), step_[k].get(), precision_);
    arb_submul(next.get(), back_[k].get(), previous.get(), precision_);
    arb_swap(previous.get(), current.get());
    arb_swap(current.get(), next.get());
    if (static_cast<std::size_t>(degrees_[row]) != k + 1) continue;
    ++row;
    arb_add(out(row, column), out(row, column), current.get(), precision_);
  }
}

void IndexLaw::write_rows(const Ball& g, const Ball& inverse, const Ball& factor,
                          numeric::BallMatrix& out, std::size_t column) const {
  arb_set(out(0, column), factor.get());
  for (std::size_t row = 1; row < rows(); ++row) arb_zero(out(row, column));
  if (kind_ != Kind::hidden) return add_rows(has_poles() ? g * inverse : g, factor, out, column);
  const Ball g2 = square(g);
  for (const auto& [rest, weight] : shells_)
    add_rows(g / sqrt(g2 + rest), factor * weight, out, column);
}

Ball IndexLaw::least_density(const Span& g, const Span& r) const {
  if (!has_poles()) return least(density(g.farthest(), 1));
  const Ball z = most(g.farthest() / r.low);
  if (!(z < 1)) return 0;
  return least(cosine_density(square(vanishes_at_poles() ? z : g.nearest() / r.high)) / r.high);
}

// With Z = sin θ, the density of θ is c·cos^(d−2) θ, and arccos z ≤ (π/2)√(1 − z²).
Ball IndexLaw::probability(const Span& g, const Span& r) const {
  if (!has_poles()) return normal_probability(g);
  const Ball z = least(g.nearest() / r.high);
  if (!(z < 1)) return 0;
  const Ball of_caps = Ball::pi(64) * cosine_density(z * z) * (1 - z * z);
  const Ball worst = vanishes_at_poles() ? z : most(g.farthest() / r.low);
  return better(better(of_caps, 1), cosine_density(worst * worst) * g.width() / r.low);
}

// At d = 2 an interval of Z of length x spans an angle of at most π√(x/2), and c is 1/π.
Ball IndexLaw::probability_of_length(const Ball& length, const Ball& radius) const {
  if (!has_poles()) return normaliser_ * length;
  return vanishes_at_poles() ? normaliser_ * length / radius : sqrt(most(length / radius));
}

// Taylor's formula, with Λ′ = (d − 3)z²/(1 − z²) − 1 and Λ″ = −2(d − 3)z²/(1 − z²)².
Ball IndexLaw::log_change(const ComplexBall& g, const Ball& central_inverse,
                          const ComplexBall& inverse, const ComplexBall& shift,
                          const Ball& kappa) const {
  const ComplexBall one = Ball(1);
  const ComplexBall central = squared(g * central_inverse);
  const ComplexBall z2 = squared(g * inverse);
  const ComplexBall slope = central / (one - central) * Ball(d_ - 3) - (kappa + 1);
  return (slope * shift - z2 / squared(one - z2) * Ball(d_ - 3) * squared(shift)).real();
}

// The recurrence with its sign changed gives the sums of the sizes of the terms.
Ball IndexLaw::polynomial_bound(const Ball& radius) const {
  if (!radius.is_finite()) return Ball::whole_line();
  std::array<Ball, 5> store;
  const auto magnitude = [&](std::size_t i) { return arb_radref(store[i].get()); };
  mag_struct* const z = magnitude(0);
  mag_struct* const previous = magnitude(1);
  mag_struct* const current = magnitude(2);
  mag_struct* const factor = magnitude(3);
  mag_struct* const largest = magnitude(4);
  arb_get_mag(z, radius.get());
  mag_one(current);
  for (std::size_t k = 0; k < step_.size(); ++k) {
    arb_get_mag(factor, back_[k].get());
    mag_mul(previous, previous, factor);
    arb_get_mag(factor, step_[k].get());
    mag_mul(factor, factor, z);
    mag_addmul(previous, factor, current);
    mag_swap(previous, current);
    mag_max(largest, largest, current);
  }
  return store[4].radius();
}

Ball IndexLaw::harmonic_bound(const Span& g, const Span& r) const {
  const Ball far = g.farthest();
  if (kind_ == Kind::limit) return polynomial_bound(far);
  const Ball z = far / (has_poles() ? r.low : sqrt(far * far + shells_.front().square));
  return shell_mass_ * better(polynomial_bound(better(z, 1)), largest_);
}

Ball IndexLaw::harmonic_bound(const ComplexBall& g, const ComplexBall& inverse) const {
  if (kind_ != Kind::hidden) return polynomial_bound(most(g) * (has_poles() ? most(inverse) : 1));
  // |g² + T| is at least its real part, and at least |g²| if Re g² is not negative.
  const Ball real = squared(g).real().lower();
  const Ball norm2 = real + shells_.front().square;
  if (!norm2.is_positive()) return Ball::whole_line();
  const Ball z = most(g) / sqrt(norm2);
  return shell_mass_ * polynomial_bound(real.is_negative() ? z : better(z, 1));
}

// With z² = p + iq and p < 1, |1 − z²|² is 1 − p(2 − p) + q², and at least (1 − p)².
Ball IndexLaw::density_bound(const ComplexBall& g, const ComplexBall& inverse) const {
  const ComplexBall z2 = squared(has_poles() ? g * inverse : g);
  if (!z2.is_finite()) return Ball::whole_line();
  const Ball p = z2.real().lower();
  if (!has_poles()) return normaliser_ * exp(-ldexp(p, -1));
  if (!(z2.real() < 1)) return Ball::whole_line();
  if (!vanishes_at_poles()) return cosine_density(z2.real().upper()) * most(inverse);
  const Ball log_square = log1p(square(most(z2.imaginary())) - p * (2 - p));
  return normaliser_ * exp(ldexp(log_square * (d_ - 3), -2)) * most(inverse);
}

}  // namespace gegen::enclosure::cells
