#include "calculus/algebra.hpp"

#include "calculus/canonical.hpp"
#include "calculus/derivative.hpp"
#include "calculus/exact_value.hpp"
#include "calculus/expressions.hpp"
#include "numeric/real.hpp"

namespace gegen::calculus {
namespace {

TEST_CASE("The canonical form has the values of its expression") {
  int sharp = 0;
  for_random_expressions(300, Language::whole, [&](const Expr& f, Dice& dice) {
    Canonical canonical;
    const auto sum = canonical.expand(f);
    if (!sum) throw NotReached("too large");
    const Ball g = dice.uniform(-3, 3);
    const Ball difference = value_at(f, g) - value_at(canonical.spelled_out(*sum), g);
    CHECK(difference.contains_zero());
    sharp += difference.log2_magnitude() < -100 ? 1 : 0;
  });
  CHECK(sharp > rounds(270));
}

TEST_CASE("A parity that is proved holds, and that of a symmetrised function is proved") {
  for_random_expressions(200, Language::whole, [](const Expr& f, Dice& dice) {
    const Ball g = dice.uniform(-3, 3);
    if (has_parity(f, Parity::even)) CHECK(value_at(f, g).overlaps(value_at(f, -g)));
    if (has_parity(f, Parity::odd)) CHECK(value_at(f, g).overlaps(-value_at(f, -g)));
    if (is_free_of_index(f)) CHECK(value_at(f, g).overlaps(value_at(f, g / 3 + 1)));
    if (!Canonical().expand(f)) throw NotReached("too large");
    const Expr mirrored = with_index(f, -syntax::index());
    CHECK(has_parity(f + mirrored, Parity::even));
    CHECK(has_parity(f - mirrored, Parity::odd));
  });
  CHECK(degree_of_part(parsed("relu(g)"), Parity::odd) == 1);
  CHECK(degree_of_part(parsed("gelu(g) + g^5"), Parity::odd) == 5);
  CHECK(degree_of_part(parsed("sigmoid(g)"), Parity::even) == 0);
  CHECK_FALSE(degree_of_part(parsed("relu(g)"), Parity::even).has_value());
}

TEST_CASE("The derivative is the limit of difference quotients") {
  int sharp = 0;
  for_random_expressions(300, Language::whole, [&](const Expr& f, Dice& dice) {
    const Ball g(dice.uniform(-3, 3), 512);
    const Ball h = ldexp(Ball(1), -200);
    const Ball slope = value_at(derivative(f), g);
    const Ball difference = (value_at(f, g + h) - value_at(f, g - h)) / (2 * h) - slope;
    CHECK_FALSE(abs(difference) > 1e-60 * (1 + abs(slope)));
    sharp += abs(difference) < 1e-60 * (1 + abs(slope)) ? 1 : 0;
  });
  CHECK(sharp > rounds(260));
}

TEST_CASE("A program has the same value in Triple, in balls and in exact arithmetic") {
  for_random_expressions(150, Language::analytic, [](const Expr& f, Dice& dice) {
    const double g = (dice.below(64) - 32) / 16.0;
    const Ball truth = value_at(f, g);
    // The width of a ball of the same precision says how much rounding can do.
    const Ball rough = value_at(f, g, numeric::Triple::bits - 16);
    const numeric::Triple value = Evaluator<numeric::Triple>(Program({f}, {256}))(g);
    CHECK(rough.overlaps(truth));
    if (isfinite(value))
      CHECK(abs(to_ball(value, 512) - truth) < rough.radius() + 1e-40 * (1 + abs(truth)));
    if (f->size < 12)
      CHECK(exact_value(with_index(f, to_expression(Ball(g))))->real(128).overlaps(truth));
  });
}

}  // namespace
}  // namespace gegen::calculus
