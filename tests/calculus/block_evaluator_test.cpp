#include "calculus/block_evaluator.hpp"

#include "calculus/expressions.hpp"

namespace gegen::calculus {
namespace {

TEST_CASE("A block of inputs gives what each input gives alone") {
  for_random_expressions(60, Language::whole, [](const Expr& f, Dice& dice) {
    const Program program({f}, {});
    std::array<numeric::SampleBlock, 1> g{};
    for (double& value : g[0]) value = dice.uniform(-3, 3);
    BlockEvaluator together(program);
    together.run(g, {});
    Evaluator<double> alone(program);
    int differences = 0;
    for (std::size_t i = 0; i < numeric::block_size; ++i) {
      const double value = together.output(0)[i];
      if (std::isnan(value) ? !std::isnan(alone(g[0][i])) : value != alone(g[0][i])) ++differences;
    }
    CHECK(differences == 0);
  });
}

}  // namespace
}  // namespace gegen::calculus
