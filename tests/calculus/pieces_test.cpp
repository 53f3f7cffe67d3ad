#include "calculus/pieces.hpp"

#include <algorithm>

#include "calculus/algebra.hpp"
#include "calculus/expressions.hpp"
#include "numeric/series.hpp"

namespace gegen::calculus {
namespace {

TEST_CASE("Every change of sign has a zero, and a simple zero has a narrow ball") {
  for_random_expressions(120, Language::analytic, [](const Expr& part, Dice& dice) {
    const Ball planted = dice.uniform(-2, 2);
    const Ball level = value_at(part, planted, 256).midpoint();
    if (is_free_of_index(part) || std::abs(level.log2_magnitude()) > 100) return;
    const Expr f = part - to_expression(level);
    Budget budget = Budget::to_try(work::glance);
    const auto found = zeros(f, {128}, -2, 2, budget);
    const auto has_zero_in = [&](const Ball& range) {
      return std::ranges::any_of(found, [&](const Ball& zero) { return zero.overlaps(range); });
    };
    Evaluator<numeric::Series> series(Program({f}, {128}));
    const auto at = [&](const Ball& g) { return series({Ball(g, 128), 2}); };
    if (abs(at(planted)[1]) > 1e-6 * (1 + abs(level)))
      CHECK(has_zero_in(Ball(planted).widen(1e-50)));
    for (double g = -2; g < 2; g += 0.125)
      if ((at(g)[0] * at(g + 0.125)[0]).is_negative()) CHECK(has_zero_in(hull(Ball(g), g + 0.125)));
    for (std::size_t i = 0; i < found.size(); ++i) {
      CHECK(at(found[i])[0].contains_zero());
      if (i > 0) CHECK(found[i - 1] < found[i]);
      if (abs(at(found[i])[1]) > 1e-6 * (1 + abs(level))) CHECK(found[i].radius() < 1e-25);
    }
  });
}

TEST_CASE("Zeros that are multiple or close together are all found") {
  for (const auto& [text, count] :
       std::initializer_list<std::pair<const char*, std::size_t>>{{"1 - cos(g)", 3},
                                                                  {"sin(g) - g", 1},
                                                                  {"cosh(g - 1) - 1 - 1e-30", 2},
                                                                  {"He(30, g)", 22},
                                                                  {"exp(g) - 1 - g + 1e-30", 0},
                                                                  {"sin(100*g)*(g - pi)", 445},
                                                                  {"(g^2 - 2)^4", 2}}) {
    Budget budget = Budget::to_try(work::side);
    INFO(text);
    CHECK(zeros(parsed(text), {192}, -7, 7, budget).size() == count);
  }
}

TEST_CASE("Pieces fill the interval, and each has the values of the function without a switch") {
  for_random_expressions(200, Language::whole, [](const Expr& f, Dice& dice) {
    Budget budget = Budget::to_try(work::glance);
    const auto pieces = split_into_pieces({f}, {128}, -3, 3, budget);
    Ball reached = -3;
    Ball length;
    for (const auto& [low, high, formulas] : pieces) {
      CHECK(low.at.overlaps(reached));
      CHECK_FALSE(has_switch(formulas[0]));
      reached = high.at;
      const Ball width = high.at.lower() - low.at.upper();
      length += width;
      for (const double share : {1e-9, dice.uniform(0, 1), 1 - 1e-9}) {
        const Ball g = (low.at.upper() + width * share).midpoint();
        CHECK(value_at(formulas[0], g).overlaps(value_at(f, g)));
      }
    }
    CHECK(reached.contains(3));
    CHECK(length > 5.999);
  });
}

TEST_CASE("A function is refused where it is undefined, unless it is switched off there") {
  Budget budget = Budget::to_try(work::glance);
  const auto split = [&](const char* text) {
    return split_into_pieces({parsed(text)}, {64}, -1, 1, budget);
  };
  CHECK(mentions(refusal([&] { return split("log(g)"); }), "undefined"));
  CHECK(split("(g > 0)*log(g)").size() == 2);
}

TEST_CASE("Feature cuts close in on a narrow spike") {
  const Expr f = parsed("exp(-((g - 0.3)/1e-7)^2)");
  Budget budget = Budget::to_try(work::glance);
  const auto cuts =
      feature_cuts({{Ball(-5, 128)}, {Ball(5, 128)}, {f}}, Program({f}, {128}), budget);
  CHECK(std::ranges::any_of(cuts, [](const Ball& cut) { return abs(cut - 0.3) < 4e-7; }));
  CHECK(cuts.size() < 100);
}

}  // namespace
}  // namespace gegen::calculus

TEST_CASE("A piece that is constant only by an identity loses its index") {
  const auto first_piece = [](const char* text) {
    gegen::Budget budget = gegen::Budget::of(gegen::work::side);
    const auto f = gegen::syntax::parse(text, {.indices = true});
    return gegen::calculus::split_into_pieces({f}, {128}, -9, 9, budget)[0].formulas[0];
  };
  for (const char* text : {"sin(g)^2 + cos(g)^2", "exp(g)*exp(-abs(g))/exp(2*g)",
                           "atan(g) + atan(1/g)", "sin(2*g) - 2*sin(g)*cos(g)"})
    CHECK(!uses_index(first_piece(text)));
  CHECK(uses_index(first_piece("1 + 1e-900*g*exp(g)")));
  CHECK(uses_index(first_piece("tanh(1e6*(g + 20))")));
}
