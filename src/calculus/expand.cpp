#include "calculus/expand.hpp"

#include <algorithm>
#include <map>

#include "calculus/algebra.hpp"
#include "calculus/pieces.hpp"
#include "numeric/series.hpp"

namespace gegen::calculus {
namespace {

bool is_finite(const Germ& f) {
  return std::ranges::all_of(f, [](const Term& term) { return term.factor.range().is_finite(); });
}

/// The germs of the parts of an expression, from the leaves up. Where a step cannot be decided,
/// interval arithmetic stands in for it.
class Expander {
 public:
  Expander(const Place& place, GermAlgebra algebra, std::optional<Range> phase)
      : place_(place), algebra_(std::move(algebra)), phase_(std::move(phase)) {}

  Behaviour behaviour(const Expr& f) {
    try {
      const Germ germ = germ_of_part(f);
      return {algebra_.collapsed(germ), algebra_.range(germ), oscillates_};
    } catch (const Undecided&) {
      return {{Coefficient(Range::whole_line())}, Range::whole_line(), oscillates_};
    }
  }

 private:
  Germ germ_of_part(const Expr& f) {
    if (const auto known = germs_.find(f); known != germs_.end()) return known->second;
    return germs_[f] = with_known_zero(f, new_germ(f));
  }

  [[nodiscard]] Germ offset() const { return {{place_.side, Scale::power_of_x(-1)}}; }

  Germ new_germ(const Expr& f) {
    if (f->op == Op::index) {
      if (place_.point) return algebra_.sum(GermAlgebra::constant(place_.point->value), offset());
      return Germ{{place_.side, Scale::power_of_x(1)}};
    }
    if (!uses_index(f)) return GermAlgebra::constant(constant_of(f));
    const auto& args = f->args;
    if (f->op == Op::multiply && same(args[0], args[1]))
      return step(Op::power, germ_of_part(args[0]), GermAlgebra::constant(2));
    if (f->op >= Op::hermite) return polynomial(f);
    if (is_switch(f->op) && args.size() == 2) {
      // The difference may be known better than the two sides.
      const Expr critical = critical_argument(f);
      const auto sign = algebra_.collapsed(germ_of_part(critical)).factor.sign();
      if (sign) return germ_of_part(branch(f, *sign));
      if (!has_switch(critical) && is_zero(critical)) return germ_of_part(branch(f, 0));
    }
    if (is_rounding(f->op)) return algebra_.operate(f->op, germ_of_part(args[0]));
    if (f->op == Op::log1p) return step(Op::log, germ_of_part(restricted_argument(f)), {});
    const Germ a = germ_of_part(args[0]);
    if ((f->op == Op::sin || f->op == Op::cos) && !algebra_.range(a).is_finite())
      return oscillation(f, a);
    return step(f->op, a, args.size() > 1 ? germ_of_part(args[1]) : Germ());
  }

  static Coefficient constant_of(const Expr& f) {
    return evaluate(f, [](const syntax::Expression&) { return Coefficient(Range::whole_line()); });
  }

  Germ step(Op op, const Germ& a, const Germ& b) {
    std::optional<Germ> result;
    try {
      result = algebra_.operate(op, a, b);
      const bool is_arithmetic = op >= Op::add && op <= Op::multiply;
      if (result->empty() || (is_arithmetic && is_finite(*result)) ||
          (result->front().factor.is_exact() && is_finite(*result)))
        return *result;
    } catch (const Undecided&) {
      result.reset();
    }
    const Range range = operate(op, algebra_.range(a), algebra_.range(b));
    return result && !is_better(range, *result) ? *result
                                                : GermAlgebra::constant(Coefficient(range));
  }

  /// Whether a range says more than a germ whose first factor is not exact.
  [[nodiscard]] bool is_better(const Range& range, const Germ& germ) const {
    const Range own = algebra_.range(germ);
    if (!own.is_finite()) return range.is_finite();
    // A series around a centre that itself varies is worth less than the range.
    const auto width = [](const Range& values) { return values.high() - values.low(); };
    const Range& first = germ[0].factor.range();
    return range.is_finite() && germ[0].scale.parts.empty() && width(range) < width(own) &&
           width(first) > ldexp(width(range), -Range::precision / 4);
  }

  /// The first argument that tends to ±∞ is monotone from some point on, as it holds no
  /// oscillation.
  Germ oscillation(const Expr& f, const Germ& argument) {
    if (!std::exchange(oscillates_, true) && algebra_.collapsed(argument).factor.sign() &&
        is_finite(argument) && compare(argument[0].scale, {}) > 0)
      phased_ = f->args[0];
    const bool has_phase = phase_ && phased_ && same(phased_, f->args[0]);
    return GermAlgebra::constant(Coefficient(has_phase ? operate(f->op, *phase_) : Range(-1, 1)));
  }

  Germ polynomial(const Expr& f) {
    if (f->order == 0) return GermAlgebra::constant(1);
    const Germ x = germ_of_part(f->args[0]);
    const auto [steps, factor] = recurrence_of(*f, constant_of(f->args.back()));
    // It is He whose zeros are known.
    if (f->op == Op::hermite_normalised)
      return GermAlgebra::scaled(germ_of_part(make(Op::hermite, f->args, 0, f->order)), {factor});
    Germ previous = GermAlgebra::constant(1);
    Germ value = x;
    for (const auto& b : steps)
      previous = std::exchange(value, step(Op::subtract, step(Op::multiply, x, value),
                                           GermAlgebra::scaled(previous, {b})));
    return GermAlgebra::scaled(value, {factor});
  }

  /// If f is the function that is known to vanish at the point, its series has no constant term.
  Germ with_known_zero(const Expr& f, Germ germ) {
    if (!place_.point || !place_.point->vanishing || germ.empty() || germ[0].factor.sign() ||
        !germ[0].scale.parts.empty())
      return germ;
    const Point& point = *place_.point;
    const Range nearby = point.value.range() + algebra_.range(offset());
    const Expr formula = with_switches_decided(f, nearby);
    for (const int sign : {1, -1}) {
      if (!is_zero(sign > 0 ? formula - point.vanishing : formula + point.vanishing)) continue;
      const long n = static_cast<long>(algebra_.length());
      Evaluator<numeric::Series> series(Program({point.vanishing}, {Range::precision}));
      const numeric::Series there = series({point.value.range().ball(), n});
      const Ball remainder = series({nearby.ball(), n + 1})[n];
      if (!remainder.is_finite()) break;
      germ = GermAlgebra::constant(Coefficient(Range(remainder)));
      for (long k = n - 1; k >= 0; --k)
        germ = algebra_.sum(GermAlgebra::constant(k == 0 ? 0 : Coefficient(Range(there[k]))),
                            algebra_.product(germ, offset()));
      return GermAlgebra::scaled(germ, {sign});
    }
    return germ;
  }

  const Place& place_;
  GermAlgebra algebra_;
  std::optional<Range> phase_;
  Expr phased_;
  bool oscillates_ = false;
  std::map<Expr, Germ> germs_;
};

Behaviour expanded(const Expr& f, const Place& place, const HalfLine& line,
                   const std::optional<Range>& phase, Budget& budget) {
  const auto with = [&](std::size_t length) {
    return Expander(place, {line, length, budget}, phase).behaviour(f);
  };
  // The limit tells how many terms cancel; more do not help a bound from a given start.
  const auto is_sharp = [&](std::size_t length) {
    const Behaviour limit = Expander(place, {{}, length, budget}, phase).behaviour(f);
    const Range& factor = limit.term.factor.range();
    const bool is_steady = std::ranges::all_of(limit.term.scale.parts, [](const Scale::Part& part) {
      return part.factor.range().ball().accurate_bits() > Range::precision / 4;
    });
    const bool sharp =
        factor.sign() == 0 || (is_steady && factor.ball().accurate_bits() > Range::precision / 4);
    return std::pair(limit, sharp || (limit.oscillates && length > 3));
  };
  std::size_t length = 3;
  auto [limit, sharp] = is_sharp(length);
  for (const std::size_t longer : {6, 12})
    if (!sharp) std::tie(limit, sharp) = is_sharp(length = longer);
  return line.has_start() ? with(length) : limit;
}

/// Bertrand's test: with t = log … log x, scale dg = density dt, where there are just so many
/// logarithms that t × density grows or falls at least like a power of t, or is 1.
struct Bertrand {
  int logarithms;
  Scale t_times_density;
};

Bertrand bertrand_form(Scale scale, const Place& place) {
  // Beside a point, dg = dx/x².
  if (place.point) scale = scale * Scale::power_of_x(-2);
  for (int k = 0;; ++k) {
    scale = scale * Scale::iterated_log(k);
    if (scale.parts.empty() || compare(base_of(scale.parts[0]), Scale::iterated_log(k + 1)) >= 0)
      return {k, scale};
  }
}

}  // namespace

Behaviour behaviour_of(const Expr& f, const Place& place, const HalfLine& line, Budget& budget) {
  return expanded(f, place, line, std::nullopt, budget);
}

std::vector<Behaviour> behaviour_by_phase(const Expr& f, const Place& place, Budget& budget) {
  std::vector<Behaviour> all;
  for (int k = 0; k < 8; ++k) {
    const Ball phase = Ball::pi(Range::precision) * k / 4;
    all.push_back(expanded(
        f, place, {}, Range(Ball(phase).widen(ldexp(Ball(1), -Range::precision / 2))), budget));
  }
  return all;
}

bool has_finite_integral(const Scale& scale, const Place& place) {
  return compare(bertrand_form(scale, place).t_times_density, {}) < 0;
}

Ball integral_beyond(const Expr& f, const Place& place, const Ball& start, Budget& budget) {
  Ball integral = Ball::whole_line();
  if (is_below(start.lower(), HalfLine::first_start)) return integral;
  try_within(budget, work::attempt, [&](Budget& own) {
    const HalfLine line(start.lower());
    const Term term = behaviour_of(f, place, line, own).term;
    if (term.factor.is_zero()) integral = 0;
    if (term.factor.is_zero() || !has_finite_integral(term.scale, place)) return;
    const auto [logarithms, scale] = bertrand_form(term.scale, place);
    Ball t(start, Range::precision);
    for (int k = 0; k < logarithms; ++k) t = log(t);
    const auto& first = scale.parts[0];
    const Coefficient fall = first.logarithms == logarithms + 1 ? 0 - first.factor : 1;
    // If f dg = c t^−ε dt/t, the integral is c t^−ε/ε. A smaller ε leaves room for slower factors.
    for (const int share : {32, 31, 16}) {
      const Coefficient epsilon = fall * share / 32;
      const Range c =
          term.factor.range() * line.range(scale * pow(Scale::iterated_log(logarithms), epsilon));
      integral = c.ball() * pow(t, -epsilon.range().ball()) / epsilon.range().ball();
      if (integral.is_finite()) return;
    }
  });
  return integral;
}

double order_of_pole(const Expr& f, const Place& place, Budget& budget) {
  double order = Range::infinity().to_double();
  try_within(budget, work::attempt, [&](Budget& own) {
    const Behaviour limit = behaviour_of(f, place, {}, own);
    if (!limit.is_known()) return;
    const auto& parts = limit.term.scale.parts;
    if (compare(limit.term.scale, {}) <= 0 || parts[0].logarithms > 1) {
      order = 0;
    } else if (parts[0].logarithms == 1) {
      order = parts[0].factor.range().high().to_double();
    }
  });
  return order;
}

Ball first_start(const std::optional<Ball>& low, const std::optional<Ball>& high) {
  Ball start(HalfLine::first_start, Range::precision);
  for (const auto& end : {low, high})
    while (end && end->is_finite() && !(start > abs(*end))) start = next_start(start);
  return start;
}

bool try_within(Budget& budget, double seconds, const std::function<void(Budget&)>& work) {
  if (budget.seconds_left() <= 0) return false;
  Budget own =
      budget.share(std::min(1.0, Budget::to_try(seconds).seconds_left() / budget.seconds_left()));
  const auto attempt = [](const auto& action) {
    try {
      action();
      return true;
    } catch (const TimedOut&) {
      throw;
    } catch (const NotReached&) {
      return false;
    } catch (const Undecided&) {
      return false;
    }
  };
  const bool done = attempt([&] { work(own); });
  attempt([&] { budget.spend(1e9 * own.seconds_spent()); });
  return done;
}

}  // namespace gegen::calculus
