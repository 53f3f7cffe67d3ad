#include "enclosure/cells/bounds.hpp"

#include <cmath>
#include <limits>

namespace gegen::enclosure::cells {

Ball most(const Ball& x) {
  if (!x.is_finite()) return Ball::whole_line();
  Ball bound(0, x.precision());
  arb_get_abs_ubound_arf(arb_midref(bound.get()), x.get(), x.precision());
  return bound;
}

Ball least(const Ball& x) {
  Ball bound(0, x.precision());
  if (x.is_finite()) arb_get_abs_lbound_arf(arb_midref(bound.get()), x.get(), x.precision());
  return bound;
}

Ball most(const ComplexBall& z) {
  if (!z.is_finite()) return Ball::whole_line();
  Ball bound(0, z.precision());
  acb_get_abs_ubound_arf(arb_midref(bound.get()), z.get(), MAG_BITS);
  return bound;
}

Ball least(const ComplexBall& z) {
  Ball bound(0, z.precision());
  if (z.is_finite()) acb_get_abs_lbound_arf(arb_midref(bound.get()), z.get(), MAG_BITS);
  return bound;
}

Ball better(const Ball& a, const Ball& b) {
  if (!a.is_finite() || !b.is_finite()) return most(a.is_finite() ? a : b);
  return std::min(most(a), most(b));
}

ComplexBall squared(const ComplexBall& z) {
  const auto range_of_square = [](const Ball& x) {
    return hull(square(least(x)), square(most(x)));
  };
  if (!z.is_finite()) return ComplexBall::unknown();
  const Ball x = z.real();
  const Ball y = z.imaginary();
  return {range_of_square(x) - range_of_square(y), ldexp(x * y, 1)};
}

Ball half_power(const Ball& x, long halves) {
  return halves % 2 == 0 ? pow(x, halves / 2) : pow(sqrt(x), halves);
}

Ball Span::nearest() const {
  return low.is_positive() ? least(low) : high.is_negative() ? least(high) : Ball();
}

ComplexBall Span::ellipse(int rho) const {
  const Ball quarter = width() / (4 * rho);
  return {ldexp(low + high, -1).widen(quarter * (rho * rho + 1)),
          plus_or_minus(quarter * (rho * rho - 1))};
}

std::optional<std::array<Span, 2>> Span::halves(const Ball& unit) const {
  const auto step = [&](const Ball& end) { return std::max(unit, 3 * most(end)); };
  const Ball cut = is_bounded()       ? middle()
                   : low.is_finite()  ? (low + step(low)).midpoint()
                   : high.is_finite() ? (high - step(high)).midpoint()
                                      : Ball(0, low.precision());
  if (is_bounded() && !(low < cut && cut < high)) return std::nullopt;
  return std::array{Span{low, cut}, Span{cut, high}};
}

Ball normal_probability(const Span& x) {
  return better(0.4 * x.width() * exp(Ball(-ldexp(square(x.nearest()), -1), 64)), 1);
}

Ball distance_to_degree(int rho, long m) { return 2 / (pow(Ball(rho), m) * (rho - 1)); }

double degree_for(int rho, const Ball& size, const Ball& allowed) {
  if (!size.is_finite()) return std::numeric_limits<double>::infinity();
  if (size.is_zero()) return 0;
  const double bits = size.log2_magnitude() - allowed.log2_magnitude() + std::log2(2.0 / (rho - 1));
  return std::max(0.0, bits / std::log2(rho));
}

Load& Load::operator+=(const Load& other) {
  mass += other.mass;
  energy += other.energy;
  return *this;
}

Size& Size::operator+=(const Size& other) {
  mass += other.mass;
  moment += other.moment;
  return *this;
}

void Size::add(const Ball& term, const Ball& harmonic) {
  if (!term.is_finite() || !harmonic.is_finite()) mass = moment = Ball::whole_line();
  mass += term;
  moment.add_product(term, harmonic);
}

}  // namespace gegen::enclosure::cells
