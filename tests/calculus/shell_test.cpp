#include "calculus/shell.hpp"

#include "catch.hpp"
#include "syntax/parser.hpp"

TEST_CASE("A shell comes off only where it is one-to-one") {
  const auto [typed, bare] =
      GENERATE(table<std::string, std::string>({{"2*tanh(g1*g2) + 1", "g1*g2"},
                                                {"pi/exp(0 - g1^2)", "g1^2"},
                                                {"abs(3*atan(g1))", "abs(g1)"},
                                                {"abs(g1 + 1)", "abs(g1 + 1)"},
                                                {"sin(pi)*g1", "sin(pi)*g1"},
                                                {"erf(c*g1)", "c*g1"},
                                                {"g1 + r", "g1 + r"}}));
  const gegen::syntax::Vocabulary words{.indices = true, .symbols = {"c", "r"}};
  CHECK(to_string(gegen::calculus::without_shell(parse(typed, words)), true) ==
        to_string(parse(bare, words), true));
}
