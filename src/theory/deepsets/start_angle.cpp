#include "theory/deepsets/start_angle.hpp"

#include <cmath>

namespace gegen::theory {

using numeric::Ball;
using numeric::ComplexBall;
using numeric::Exact;

StartAngle::StartAngle(const FlowRequest& request, long precision)
    : s_(request.start.s), rest_(0, precision) {
  const Exact& cos = request.start.cos;
  if (!request.theta) {
    half_turns_ = decided_sign(cos) < 0 ? 1 : 0;
    if (const Exact sin2 = 1 - cos * cos; decided_sign(sin2) != 0)
      arb_atan2(rest_.get(), sqrt(sin2.real(precision)).get(), abs(cos.real(precision)).get(),
                precision);
    if (half_turns_ == 1) rest_ = -rest_;
    return;
  }
  const Exact in_half_turns = *request.theta * s_ / Exact::pi();
  const Ball rough = in_half_turns.real(64);
  // An angle of so many turns that a double cannot count them is left whole, with more digits.
  if (const double bits = rough.log2_magnitude(); bits < 50)
    half_turns_ = std::lround(rough.to_double());
  else
    precision += std::lround(bits);
  const Exact share = in_half_turns - numeric::Rational(half_turns_);
  if (decided_sign(share) != 0)
    rest_ = Ball(share.real(precision), precision) * Ball::pi(precision);
}

Ball StartAngle::angle() const {
  Ball angle(0, rest_.precision());
  ComplexBall turn = turned(1);
  acb_get_mid(turn.get(), turn.get());
  acb_arg(angle.get(), turn.get(), angle.precision());
  return angle;
}

ComplexBall StartAngle::turned(int j) const {
  const ComplexBall line(Ball(j * half_turns_, rest_.precision()) / s_);
  return line.apply(acb_exp_pi_i) * ComplexBall(cos(j * rest_ / s_), sin(j * rest_ / s_));
}

}  // namespace gegen::theory
