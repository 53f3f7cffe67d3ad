#include "enclosure/cells/norm_law.hpp"

#include "calculus/program.hpp"
#include "enclosure/log_radius.hpp"

namespace gegen::enclosure::cells {

NormLaw::NormLaw(const model::InputLaw& input, std::int64_t d, long precision,
                 const Ball& negligible)
    : kind_(input.kind), precision_(precision), d_(d, 2 * precision) {
  const Ball half = ldexp(d_, -1);
  const Ball log2 = log(Ball(2, d_.precision()));
  if (kind_ == model::InputLaw::Kind::gaussian) {
    log_normaliser_ = (half - 1) * log2 + lgamma(half);
    mode_ = log(d_) / 2;
  } else if (kind_ == model::InputLaw::Kind::ball) {
    log_normaliser_ = half * log(d_ + 2) - log(d_);
    mode_ = Ball::whole_line();
  } else {
    nu_ = calculus::constant_value(input.parameter, {d_.precision()});
    log_normaliser_ =
        half * log(nu_ - 2) + lgamma(half) + lgamma(nu_ / 2) - lgamma(half + nu_ / 2) - log2;
    mode_ = log(d_ * (nu_ - 2) / nu_) / 2;
  }
  LogRadius scaled(input, d, precision, negligible);
  range_ = {Ball(scaled.low, precision), Ball(scaled.high, precision)};
  tails_ = most(scaled.tails * density(range_.high) / scaled.density(range_.high));
}

Ball NormLaw::density(const Ball& t) const {
  const Ball s = exp(ldexp(Ball(t, precision_), 1));
  Ball exponent = d_ * t - log_normaliser_;
  if (kind_ == model::InputLaw::Kind::gaussian) exponent -= ldexp(s, -1);
  if (kind_ == model::InputLaw::Kind::student) exponent -= (d_ + nu_) / 2 * log1p(s / (nu_ - 2));
  return exp(Ball(exponent, precision_));
}

// |h(s)| ≤ h(Re s), and h falls. With c = cos 2b > 0, the modulus at x + iy for |y| ≤ b is
// therefore at most c^(−(d + power)/2) times the value at x + (log c)/2, which has one peak.
// Student's density is also s^(−ν/2) times a falling function of 1/s, which gives c^(−ν/2) times
// the value at x − (log c)/2.
Ball NormLaw::density_bound(const ComplexBall& t, const Ball& power) const {
  const Ball angle = 2 * Ball(most(t.imaginary()), precision_);
  if (!(angle < 1.5)) return Ball::whole_line();
  const bool by_inverse = kind_ == model::InputLaw::Kind::student && nu_ < d_;
  const Ball shift = log(cos(angle)) / (by_inverse ? -2 : 2);
  const Ball growth = (by_inverse ? nu_ : -(d_ + power)) * shift;
  const Ball x = t.real() + shift;
  const Ball mode = mode_ + log1p(power / d_) / 2;
  const Ball peak = !mode.is_finite() || x < mode ? x.upper() : x > mode ? x.lower() : mode;
  return most(density(peak) * exp(Ball(power * peak + growth, precision_)));
}

}  // namespace gegen::enclosure::cells
