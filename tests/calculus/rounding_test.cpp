#include <cmath>

#include "calculus/asymptotic.hpp"
#include "calculus/exact_value.hpp"
#include "calculus/pieces.hpp"
#include "catch.hpp"
#include "numeric/real.hpp"
#include "syntax/parser.hpp"

using namespace gegen;

TEST_CASE("floor and round agree with the C library in every number type") {
  const double x = GENERATE(-2.5, -1.5, -1.0, -0.5, -0.3, 0.0, 0.5, 0.7, 1.5, 2.5, 1e17);
  for (const auto op : {syntax::Op::floor, syntax::Op::round}) {
    const double expected = op == syntax::Op::floor ? std::floor(x) : std::nearbyint(x);
    const auto constant = syntax::make(op, {calculus::to_expression(numeric::Ball(x))});
    CAPTURE(x, expected);
    CHECK(calculus::Operations<double>::apply(op, x, x) == expected);
    CHECK(calculus::Operations<numeric::Triple>::apply(op, x, x) == expected);
    CHECK((calculus::Operations<numeric::Ball>::apply(op, x, x) - expected).is_zero());
    CHECK(calculus::rational_value(constant) == numeric::Rational(expected));
    CHECK(calculus::exact_value(constant).value_or(0).rational() == numeric::Rational(expected));
  }
  const numeric::Triple just_below = numeric::Triple(1) - 1e-40;
  CHECK(calculus::Operations<numeric::Triple>::apply(syntax::Op::floor, just_below, 0) == 0);
}

TEST_CASE("The pieces of a staircase have its values") {
  const auto* text = GENERATE("floor(g)", "round(g^2)", "ceil(3*sin(g))", "mod(sqrt(2)*g, 0.7)",
                              "floor(abs(g) + (g > 1)/2)");
  const auto f = syntax::parse(text, {.indices = true});
  Budget budget = Budget::of(work::side);
  const auto pieces = calculus::split_into_pieces({f}, {128}, -3, 3, budget);
  for (int k = 0; k < 100; ++k) {
    const double g = -2.99 + 0.0601 * k;
    const auto piece =
        std::ranges::find_if(pieces, [&](const auto& one) { return one.high.at > g; });
    const auto at = [&](const auto& h) {
      return calculus::Evaluator<double>(calculus::Program({h}, {}))(g);
    };
    CAPTURE(text, g);
    CHECK(!calculus::has_switch(piece->formulas[0]));
    CHECK(std::abs(at(piece->formulas[0]) - at(f)) < 1e-12);
  }
}

TEST_CASE("A limit on a step is neared from the right side") {
  const auto limit = [](const char* text) {
    return calculus::growth_of(syntax::parse(text, {.indices = true}), 1)
        .value_or(calculus::Growth{})
        .factor.to_double();
  };
  CHECK(limit("floor(3 - 1/g)") == 2);
  CHECK(limit("floor(3 + 1/g)") == 3);
  CHECK(limit("round(2.5 + exp(-g))") == 3);
}
