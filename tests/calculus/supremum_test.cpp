#include "calculus/supremum.hpp"

#include "calculus/expressions.hpp"

namespace gegen::calculus {
namespace {

using Suprema = std::initializer_list<std::pair<const char*, const char*>>;

void check_supremum(const Supremum& found, const char* expected) {
  const Ball truth = value_at(parsed(expected), 0);
  REQUIRE(found.is_bounded == Decision::yes);
  CHECK_FALSE(found.least > truth);
  CHECK_FALSE(found.most < truth);
  CHECK(found.most - found.least < 1e-17 * abs(truth) + 1e-50);
}

TEST_CASE("A supremum at a turn, at a fence or in a limit is found to the last bit of a double") {
  for (const auto& [text, expected] : Suprema{{"min(g,3)", "3"},
                                              {"g*(g<200)", "200"},
                                              {"g*(g<1/3)", "1/3"},
                                              {"1-1/g^2", "1"},
                                              {"g^2/(1+g^2)", "1"},
                                              {"1-1/log(2+g^2)", "1"},
                                              {"atan(g)", "pi/2"},
                                              {"(g>2)-101*(g>9)", "1"},
                                              {"g>1e6", "1"},
                                              {"g==1", "0"},
                                              {"(g^2>2)+(g^2<2)", "1"},
                                              {"(tanh(g)>0.5)+(tanh(g)<0.5)", "1"},
                                              {"sin(g)+cos(g)", "sqrt(2)"},
                                              {"sin(g)*g^2/(1+g^2)", "1"},
                                              {"min(1000*g^2,3000)", "3000"},
                                              {"g^2*exp(-g^2)", "1/e"},
                                              {"g*exp(-g^2/2e12)", "1e6/sqrt(e)"},
                                              {"exp(-((g-50)/1e-6)^2)/3", "1/3"},
                                              {"sigmoid(g-1000)-sigmoid(g-1010)", "tanh(2.5)"},
                                              {"(1-cos(g))/g^2", "1/2"},
                                              {"(g>0)*g^(1/g)", "e^(1/e)"},
                                              {"-sqrt(abs(g^2-2))", "0"}}) {
    INFO(text);
    Budget budget = Budget::to_try(work::side);
    check_supremum(supremum(parsed(text), {}, {}, budget), expected);
  }
}

TEST_CASE("A supremum is sharp where the terms of the derivative cancel") {
  for (const auto& [text, expected] : Suprema{{"exp(y)/(1+exp(y))", "1"},
                                              {"(exp(y)-1)/(exp(y)+1)", "1"},
                                              {"(exp(y)-exp(-y))/(exp(y)+exp(-y))", "1"},
                                              {"exp(y)^2/(1+exp(2*y))", "1"},
                                              {"2^y/(1+2^y)", "1"},
                                              {"exp(y)/(1+exp(y))+tanh(y)", "2"},
                                              {"exp(y)/(9+exp(y))^2", "1/36"},
                                              {"y-softplus(y-3)", "3"},
                                              {"y-log(1+exp(y))", "0"},
                                              {"softplus(y)-softplus(y-1)", "1"},
                                              {"y/sqrt(1+y^2)", "1"},
                                              {"y/(1+y^4)^0.25", "1"}}) {
    const Expr f = syntax::parse(text, {.symbols = {"y"}});
    for (const char* label : {"g", "g^2", "abs(g)", "g^3-3*g"}) {
      CAPTURE(text, label);
      Budget budget = Budget::to_try(work::side);
      check_supremum(supremum(substitute(f, "y", parsed(label)), {}, {}, budget), expected);
    }
  }
}

TEST_CASE("An end that is not exact may lie anywhere in its ball") {
  Budget budget = Budget::to_try(work::side);
  const Supremum found = supremum(parsed("-g"), Ball(1).widen(1e-3), {}, budget);
  CHECK((found.least < -1.0009 && found.most > -0.9991 && found.most < -0.998));
}

TEST_CASE("Slow growth, a far pole and a growing wave are unbounded") {
  for (const char* text : {"log(1+abs(g))/100", "(g^2)^0.01", "log(log(3+g^2))", "1/g^2",
                           "1e-30/(g-1e6)", "g*sin(g)", "tan(g)", "-log(abs(g^2-2))"}) {
    INFO(text);
    Budget budget = Budget::to_try(work::side);
    CHECK(supremum(parsed(text), {}, {}, budget).is_bounded == Decision::no);
  }
}

TEST_CASE("No value exceeds the supremum, and enclosures reach it") {
  int sharp = 0;
  for_random_expressions(100, Language::whole, [&](const Expr& f, Dice& dice) {
    const bool is_whole_line = dice.below(2) == 0;
    const auto end = [&](int at) { return is_whole_line ? std::nullopt : std::optional<Ball>(at); };
    Budget budget = Budget::to_try(work::glance);
    const auto [is_bounded, least, most] = supremum(f, end(-2), end(2), budget);
    CAPTURE(is_whole_line, least.to_double(), most.to_double());
    Evaluator<Ball> value(Program({f}, {128}));
    Ball ceiling = -1e300;
    for (double g = -2; g < 2; g += 1.0 / 32) {
      ceiling = max(ceiling, value(hull(Ball(g, 128), g + 1.0 / 32)).upper());
      const double point = dice.uniform(g, g + 1.0 / 32);
      if (is_bounded == Decision::yes)
        CHECK_FALSE(value(Ball(is_whole_line ? std::sinh(point * point * point) : point, 128)) >
                    most);
    }
    if (!is_whole_line) CHECK_FALSE(least > ceiling);
    if (!is_whole_line && ceiling.is_finite()) CHECK(is_bounded != Decision::no);
    if (is_bounded == Decision::yes) CHECK_FALSE(least > most);
    sharp += is_bounded == Decision::no || most - least < 1e-15 * abs(most) + 1e-30 ? 1 : 0;
  });
  CHECK(sharp > rounds(80));
}

TEST_CASE("Over the counts, single points count and what lies between them does not") {
  for (const auto& [text, expected] : Suprema{{"g==3", "1"},
                                              {"(g==1000)>0", "1"},
                                              {"g/(1+g)", "1"},
                                              {"g*(g<200)", "199"},
                                              {"(0.1*g>0.3)*(g<4)", "0"},
                                              {"g*exp(-g/1000)", "1000/e"},
                                              {"-(g-1000.3)^2", "-0.09"}}) {
    INFO(text);
    Budget budget = Budget::to_try(work::side);
    check_supremum(supremum_at_counts(parsed(text), budget), expected);
  }
  for_random_expressions(60, Language::whole, [](const Expr& f, Dice& dice) {
    Budget budget = Budget::to_try(work::glance);
    const Supremum found = supremum_at_counts(f, budget);
    if (found.is_bounded != Decision::yes) return;
    CHECK_FALSE(found.least > found.most);
    for (const int g : {0, 1, 2, 3, 40, dice.below(20), dice.below(100'000)})
      CHECK_FALSE(value_at(f, g) > found.most);
  });
  Budget budget = Budget::to_try(work::side);
  CHECK(supremum_at_counts(parsed("log(1+g)/100"), budget).is_bounded == Decision::no);
  CHECK(supremum_at_counts(parsed("g*sin(pi*g)"), budget).is_bounded != Decision::no);
}

TEST_CASE("Outer bounds take infinite ends and round outwards") {
  const auto bounds = [](const char* text) {
    const auto [low, high] =
        outer_bounds(syntax::parse(text, {.indices = true, .symbols = {"r"}}),
                     [](const syntax::Expression& leaf) {
                       return Interval{leaf.op == Op::index ? -HUGE_VAL : 0, HUGE_VAL};
                     });
    return std::vector{low, high};
  };
  CHECK(bounds("tanh(g1/g2)") == std::vector<double>{-1, 1});
  CHECK(bounds("min(g1*r, 3)") == std::vector<double>{-HUGE_VAL, 3});
  CHECK(bounds("1/(1 + r + g*g)") == std::vector<double>{0, 1});
  CHECK(bounds("He(2, g)") == std::vector<double>{-1, HUGE_VAL});
  CHECK(bounds("0.1") == std::vector<double>{std::nextafter(0.1, 0), 0.1});
}

}  // namespace
}  // namespace gegen::calculus
