#include <map>
#include <random>

#include "calculus/program.hpp"
#include "catch.hpp"
#include "sim/data/translate.hpp"
#include "sim/data/whole_steps.hpp"
#include "sim/kernels/circuit.hpp"
#include "syntax/parser.hpp"

TEST_CASE("A jump of decimal multiples of a count falls as in exact arithmetic") {
  using namespace gegen;
  std::mt19937 generator(3);
  const auto tenths = [&] { return "0." + std::to_string(1 + generator() % 9); };
  const std::vector<double> counts{-3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 15, 35};
  const auto input = sim::Term::inputs(1);
  int ties = 0;
  for (int trial = 0; trial < 600; ++trial) {
    const std::string left = tenths() + "*g + " + tenths() + "*(g > 1)";
    const std::string right = tenths();
    const std::string gap = left + " - " + right;
    const std::vector<std::string> spellings{left + " > " + right,  left + " >= " + right,
                                             left + " == " + right, "sign(" + gap + ")",
                                             "3*(" + gap + ") > 0", "floor(" + gap + ")",
                                             "round(" + left + ")", "floor(0.1*g/" + right + ")"};
    const std::string& text = spellings[trial % spellings.size()];
    const auto f = syntax::parse(text, {.indices = true});
    calculus::Evaluator<double> in_double(calculus::Program({f}, {}));
    std::vector<double> simulated(counts.size());
    sim::Circuit(1, {sim::to_term(f, {input})})
        .evaluate({counts.data()}, {simulated.data()}, counts.size());
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const auto exactly = [&](const syntax::Expr& x) {
        const auto at = calculus::to_expression(numeric::Rational(counts[i]));
        return calculus::rational_value(calculus::with_index(x, at)).value().get_d();
      };
      ties += static_cast<int>(exactly(syntax::parse(gap, {.indices = true})) == 0);
      CAPTURE(text, counts[i]);
      CHECK(in_double(counts[i]) == exactly(f));
      CHECK(simulated[i] == exactly(f));
    }
  }
  CHECK(ties > 50);
}

TEST_CASE("Simulated labels that are equal in exact arithmetic are one double") {
  using namespace gegen;
  const auto input = sim::Term::inputs(1);
  std::vector<double> g;
  for (int k = -60; k <= 60; ++k) g.push_back(k / 4.0 + 0.125);
  for (const std::string text :
       {"0.1*(g > 0) + 0.2*(g > -1) - 0.3*(g > 1)", "abs(0.1*floor(g) + 0.7*sign(g) + 0.1)",
        "max(floor(g)/3, 0.3*floor(-g)) - 0.1*floor(2*g)/0.6"}) {
    const auto f = syntax::parse(text, {.indices = true});
    std::vector<double> labels(g.size());
    sim::Circuit(1, {sim::to_term(sim::in_whole_steps(f), {input})})
        .evaluate({g.data()}, {labels.data()}, g.size());
    std::map<numeric::Rational, double> seen;
    for (std::size_t i = 0; i < g.size(); ++i) {
      const auto at = calculus::to_expression(numeric::Rational(g[i]));
      const auto exact = calculus::rational_value(calculus::with_index(f, at)).value();
      CAPTURE(text, g[i]);
      CHECK(std::abs(labels[i] - exact.get_d()) < 1e-14);
      CHECK(seen.try_emplace(exact, labels[i]).first->second == labels[i]);
    }
    CHECK(seen.size() < g.size());
  }
}
