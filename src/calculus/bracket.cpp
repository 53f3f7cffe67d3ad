#include "calculus/bracket.hpp"

#include <algorithm>

#include "calculus/expand.hpp"
#include "core/limits.hpp"

namespace gegen::calculus {
namespace {

/// A part of the domain is searched no further once its bound is within 2^−this of what was found.
constexpr long supremum_bits = 60;

/// A bound on a limit of 0 can be too small to write as a fraction.
Ball rounded_up(const Ball& bound) {
  const Ball tiny = ldexp(Ball(1), -4L * limits::decimal_exponent);
  return !(abs(bound) < tiny) ? bound : bound.is_positive() ? tiny : Ball(0);
}

}  // namespace

bool Bracket::is_met(const Range& values, const Ball& goal) const {
  const Ball level = greater(least_, goal);
  return is_unbounded_ ||
         !is_below(level.is_finite() ? level + ldexp(abs(level), -supremum_bits) : level,
                   values.high());
}

bool Bracket::settles(const Range& values) {
  if (!is_met(values)) return false;
  allow(values);
  return true;
}

Ball Bracket::take_limit(const Place& place, bool by_phase) {
  Ball most = Range::infinity();
  const auto take = [&](const Behaviour& behaviour) {
    if (compare(behaviour.term.scale, {}) <= 0) {
      attain(behaviour.range);
    } else if (behaviour.term.factor.sign() == 1) {
      is_unbounded_ = true;
    }
  };
  if (!is_unbounded_)
    try_within(budget_, work::attempt, [&](Budget& own) {
      const Behaviour behaviour = behaviour_of(f_, place, {}, own);
      most = behaviour.range.high();
      take(behaviour);
      if (by_phase && behaviour.oscillates && !is_met(behaviour.range))
        std::ranges::for_each(behaviour_by_phase(f_, place, own), take);
    });
  return most;
}

Range Bracket::beyond(const Place& place, const Ball& start) {
  Range values = Range::whole_line();
  if (!(start < HalfLine::first_start))
    try_within(budget_, work::attempt,
               [&](Budget& own) { values = behaviour_of(f_, place, HalfLine(start), own).range; });
  return values;
}

void Bracket::approach(const Place& place, Ball start, const Ball& limit,
                       const std::function<bool(const Ball&, const Ball&)>& advance) {
  const Ball outer_ceiling = ceiling_;
  for (; !is_unbounded_; start = next_start(start)) {
    const Range values = beyond(place, start);
    ceiling_ = lesser(ceiling_, values.high());
    if (is_met(values, limit) || is_last_start(start) || !advance(start, next_start(start))) {
      allow(values);
      break;
    }
  }
  ceiling_ = outer_ceiling;
}

Supremum Bracket::result(const Range& outer) const {
  const Ball most = rounded_up(lesser(most_, outer.high()));
  const Ball least = -rounded_up(-greater(least_, outer.low()));
  const Decision decision = is_unbounded_      ? Decision::no
                            : most.is_finite() ? Decision::yes
                                               : Decision::unknown;
  return {decision, least.is_finite() ? least : Ball::whole_line(),
          decision == Decision::yes ? most : Ball::whole_line()};
}

}  // namespace gegen::calculus
