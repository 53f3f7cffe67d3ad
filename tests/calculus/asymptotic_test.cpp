#include "calculus/asymptotic.hpp"

#include "calculus/expand.hpp"
#include "calculus/expressions.hpp"
#include "calculus/tail.hpp"

namespace gegen::calculus {
namespace {

Ball scale_at(const Scale& scale, const Ball& x) {
  Ball exponent;
  for (const auto& part : scale.parts) {
    Ball base = part.base ? scale_at(*part.base, x) : x;
    for (int k = 0; k < part.logarithms; ++k) base = log(base);
    exponent += part.factor.range().ball() * base;
  }
  return exp(exponent);
}

bool meets(const Range& range, const Ball& value) {
  const Range common = intersection(range, Range(value));
  return !is_below(common.high(), common.low());
}

TEST_CASE("A range holds the values of its function, and is narrow at a point") {
  int sharp = 0;
  for_random_expressions(400, Language::whole, [&](const Expr& f, Dice& dice) {
    const double g = dice.uniform(-4, 4);
    const Ball value = value_at(f, g);
    const auto reach = [&] { return dice.one_of({0.0, 1e-3, 1.0, 30.0, HUGE_VAL}); };
    const double below = reach();
    CHECK(meets(range_over(f, {g - below, g + reach()}), value));
    const Range at_point = range_over(f, {g, g});
    CHECK(meets(at_point, value));
    sharp += at_point.ball().radius() < 1e-30 * (1 + abs(value)) ? 1 : 0;
  });
  CHECK(sharp > rounds(370));
}

TEST_CASE("A tail bound holds on its half line") {
  int known = 0;
  for_random_expressions(300, Language::whole, [&](const Expr& f, Dice& dice) {
    const int side = dice.one_of({-1, 1});
    const double start = dice.one_of({3, 8, 100});
    const Tail bound = tail_of(Program({f}, {128}), side, start);
    known += bound.factor.is_finite() ? 1 : 0;
    for (const double factor : {1.0, dice.uniform(1, 2), dice.uniform(2, 50)}) {
      const Ball x(start * factor, 256);
      const Ball size = value_at(f, side * x) / pow(x, Ball(bound.power));
      const Range rates = Range(bound.least_rate, bound.most_rate) * Range(x * x);
      CHECK(meets(Range(bound.factor) * operate(Op::exp, rates), size));
    }
  });
  CHECK(known > rounds(230));
}

TEST_CASE("A germ holds on its half line, at infinity and beside a point") {
  int known = 0;
  for_random_expressions(250, Language::whole, [&](const Expr& f, Dice& dice) {
    Place place{dice.one_of({-1, 1})};
    if (dice.below(2) == 0) {
      const Expr point = parsed(dice.one_of({"0", "0", "1", "1/3", "sqrt(2)", "pi"}));
      place.point = {constant_value(point, {512}), evaluate(point, {})};
    }
    const Ball start(dice.one_of({16.0, 256.0, 1e9}), 512);
    Budget budget = Budget::to_try(work::attempt);
    const Behaviour behaviour = behaviour_of(f, place, HalfLine(start), budget);
    known += behaviour.is_known() ? 1 : 0;
    CAPTURE(place.side, start.to_double(), place.point ? place.point->ball.to_double() : HUGE_VAL);
    for (const double factor : {1.0, dice.uniform(1, 2), dice.uniform(2, 1000)}) {
      const Ball x = start * factor;
      const Ball value =
          value_at(f, place.point ? place.point->ball + place.side / x : place.side * x);
      CHECK(meets(behaviour.range, value));
      CHECK(meets(behaviour.term.factor.range(), value / scale_at(behaviour.term.scale, x)));
    }
  });
  CHECK(known > rounds(210));
}

TEST_CASE("Where the growth is a power, far values approach it") {
  int sharp = 0;
  for_random_expressions(150, Language::whole, [&](const Expr& f, Dice& dice) {
    const int side = dice.one_of({-1, 1});
    const auto growth = growth_of(f, side);
    if (!growth || !growth->logarithms.is_zero() || !growth->linear.is_zero() ||
        !growth->quadratic.is_zero() || growth->below_linear != 0 || growth->below_quadratic != 0 ||
        growth->beyond_quadratic != 0)
      return;
    // So far out that even a term that is smaller only by 1/log x has fallen to a few percent.
    const Ball x = ldexp(Ball(dice.uniform(1, 2), 512), 12'000);
    const Ball factor = value_at(f, side * x) / pow(x, growth->power);
    CHECK(factor.overlaps(Ball(growth->factor).widen(growth->factor / 16)));
    sharp += factor.accurate_bits() > 20 ? 1 : 0;
  });
  CHECK(sharp > rounds(60));
}

TEST_CASE("Leading terms cancel exactly") {
  struct Case {
    const char* f;
    int side;
    const char* factor;
    double power = 0;
    double logarithms = 0;
    double linear = 0;
    double quadratic = 0;
    std::array<int, 3> others = {};
  };
  for (const auto& known :
       std::initializer_list<Case>{{"(g+1)/(g+2) - 1", 1, "-1", -1},
                                   {"exp(g^2/4)^2*exp(-g^2/2)", -1, "1"},
                                   {"g*exp(0.1*5*g^2 - (g/sqrt(2))^2)", -1, "-1", 1},
                                   {"sqrt(g^2+1) - g", 1, "1/2", -1},
                                   {"(1 + 1/g)^g", 1, "e"},
                                   {"log(1+g)/100", 1, "0.01", 0, 1},
                                   {"atan(g) - pi/2", 1, "-1", -1},
                                   {"ndtr(g)", -1, "1/sqrt(2*pi)", -1, 0, 0, -0.5},
                                   {"1 - erf(g)", 1, "1/sqrt(pi)", -1, 0, 0, -1},
                                   {"1 - tanh(g)", 1, "2", 0, 0, -2},
                                   {"softplus(g) - g", 1, "1", 0, 0, -1},
                                   {"g*(g < 200)", 1, "0"},
                                   {"he(20, g)^2*2432902008176640000", -1, "1", 40},
                                   {"log(log(g))", 1, "1", 0, 0, 0, 0, {1, 0, 0}},
                                   {"g^-g", 1, "1", 0, 0, 0, 0, {0, -1, 0}},
                                   {"exp(exp(g))", 1, "1", 0, 0, 0, 0, {0, 0, 1}}}) {
    INFO(known.f);
    const auto growth = growth_of(parsed(known.f), known.side);
    REQUIRE(growth.has_value());
    CHECK(abs(growth->factor - value_at(parsed(known.factor), 0)) < 1e-40);
    CHECK((growth->power - known.power).is_zero());
    CHECK((growth->logarithms - known.logarithms).is_zero());
    CHECK((growth->linear - known.linear).is_zero());
    CHECK((growth->quadratic - known.quadratic).is_zero());
    CHECK(std::array{growth->below_linear, growth->below_quadratic, growth->beyond_quadratic} ==
          known.others);
  }
}

}  // namespace
}  // namespace gegen::calculus
