#include "calculus/respell.hpp"

#include <random>

#include "calculus/pieces.hpp"
#include "calculus/program.hpp"
#include "catch.hpp"
#include "syntax/parser.hpp"

namespace {

using namespace gegen;

syntax::Expr function_of_g(const std::string& text) {
  return syntax::parse(text, {.indices = true});
}

numeric::Ball ball_at(const syntax::Expr& f, double g) {
  return calculus::Evaluator<numeric::Ball>(calculus::Program({f}, {400}))(numeric::Ball(g, 400));
}

}  // namespace

TEST_CASE("A written-out function keeps a double's digits where its own spelling loses them") {
  const auto [text, g] = GENERATE(table<std::string, double>({
      {"g/2*(erf(g/sqrt(2)) + 1)", -9},
      {"0.5*g + 0.5*g*tanh(g + g^3)", -3},
      {"exp(1000*g)/(1 + exp(1000*g))", 1},
      {"(exp(800*g) - exp(-800*g))/(exp(800*g) + exp(-800*g))", 1},
      {"exp(-g)/(1 + exp(-g))^2", -400},
      {"log(1 + exp(g))", -50},
      {"log(3 + 2*exp(g))", 800},
      {"1 - tanh(g)^2", 25},
      {"g - g/(1 + exp(g))", -50},
      {"-log(sigmoid(g))", 50},
      {"exp(-logaddexp(0, -g))", -50},
      {"2^g/(1 + 2^g)", 2000},
  }));
  const auto f = function_of_g(text);
  const double value =
      calculus::Evaluator<double>(calculus::Program({calculus::respelled(f)}, {}))(g);
  CAPTURE(text, value);
  CHECK(std::abs(value / ball_at(f, g).to_double() - 1) < 1e-12);
}

TEST_CASE("Respelling changes no value") {
  std::mt19937 generator(5);
  const auto pick = [&](const std::vector<std::string>& all) {
    return all[generator() % all.size()];
  };
  const auto inner = [&] { return pick({"g", "-g", "g", "-g", "2*g", "g^2"}); };
  const auto term = [&] {
    return pick({"", "", "", "2*", "-", "g*"}) +
           (generator() % 3 == 0
                ? "1"
                : pick({"exp", "exp", "exp", "tanh", "erf", "sigmoid", "ndtr", "softplus"}) + "(" +
                      inner() + ")");
  };
  const auto pair = [&] { return "(" + term() + pick({"+", "+", "-"}) + term() + ")"; };
  int changed = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const std::string text = pick({term() + "/", pair() + "/", "log", "exp", "sqrt", ""}) + pair() +
                             pick({"", "", "^2"});
    const auto f = function_of_g(text);
    const auto other = calculus::respelled(f);
    if (other == f || !ball_at(f, 0.7).is_finite()) continue;
    ++changed;
    CAPTURE(text, syntax::to_string(other));
    CHECK(abs(ball_at(f, 0.7) - ball_at(other, 0.7)) < 1e-50);
  }
  CHECK(changed > 100);
}

TEST_CASE("A phase of quarter turns is taken out of a wave") {
  for (const std::string wave : {"sin", "cos"}) {
    for (int k = -5; k <= 5; k += k == -1 ? 2 : 1) {
      const std::string phase = "(" + std::to_string(k) + ")*pi/2";
      for (const auto& sum : {"3*g + " + phase, "3*g - " + phase, phase + " + g", phase + " - g"}) {
        CAPTURE(wave, sum);
        const auto f = function_of_g(wave + "(" + sum + ")");
        CHECK(!uses_symbol(calculus::respelled(f), "pi"));
        CHECK(abs(ball_at(f, 0.7) - ball_at(calculus::respelled(f), 0.7)) < 1e-50);
      }
    }
  }
  CHECK(uses_symbol(calculus::respelled(function_of_g("sin(g + pi/3)")), "pi"));
}

TEST_CASE("A clip goes only where a bounded function never meets it") {
  const auto stays = [](const std::string& text) {
    return calculus::has_switch(calculus::without_null_events(function_of_g(text)));
  };
  CHECK(!stays("clip(tanh(1e5*(g - 2)), -1, 1)"));
  CHECK(!stays("sign(sigmoid(g) - 1)"));
  CHECK(stays("clip(tanh(g), -1, 1 - 1e-80)"));
  CHECK(stays("clip(2*sin(g), -1, 2)"));
}

TEST_CASE("Settling the switches changes no value at a point in general position") {
  std::mt19937 generator(7);
  const auto pick = [&](const std::vector<std::string>& all) {
    return all[generator() % all.size()];
  };
  const auto drawn = [&](const auto& self, int depth) -> std::string {
    if (depth == 0) return pick({"g", "(-g)", "(g^2)", "(g - 1)", "relu(g)", "0", "2", "(-1)"});
    const std::string a = self(self, depth - 1);
    const std::string b = self(self, depth - 1);
    return pick({pick({"sign", "abs", "tanh", "exp", "-", "relu"}) + "(" + a + ")",
                 pick({"min(", "max("}) + a + ", " + b + ")",
                 "(" + a + pick({" + ", " - ", "*", " > ", " >= ", " == "}) + b + ")"});
  };
  int changed = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string text = drawn(drawn, 1 + trial % 3);
    const auto f = function_of_g(text);
    const auto other = calculus::without_null_events(f);
    changed += other == f ? 0 : 1;
    CAPTURE(text, syntax::to_string(other));
    for (const double g : {-1.3, 0.375, 1.7}) CHECK(ball_at(f, g).overlaps(ball_at(other, g)));
  }
  CHECK(changed > 500);
}
