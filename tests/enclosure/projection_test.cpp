#include "enclosure/projection.hpp"

#include "calculus/closed_form.hpp"
#include "calculus/expressions.hpp"

namespace gegen::enclosure {
namespace {

using calculus::parsed;
using numeric::Ball;

Projection projection_of(const syntax::Expr& f, int degree) {
  Budget budget = Budget::to_try(work::side);
  return project_on_hermite(f, degree, 60, budget);
}

TEST_CASE("Closed forms and enclosures give the same Hermite coefficients") {
  int compared = 0;
  calculus::for_random_expressions(
      24, calculus::Language::closed_form, [&](const syntax::Expr& f, Dice& dice) {
        const int k = dice.below(4);
        const auto form = calculus::closed_form(f);
        const auto integral = form ? calculus::HermiteIntegrals(*form)(k) : std::nullopt;
        if (!integral) return;
        const auto [coefficients, certified] = projection_of(f, k);
        const Ball truth = integral->real(128) / sqrt(Ball(numeric::factorial(k), 128));
        CHECK(certified);
        CHECK(coefficients[k].overlaps(truth));
        CHECK(coefficients[k].radius() < 1e-12 * (1 + abs(coefficients[0]) + abs(truth)));
        ++compared;
      });
  CHECK(compared > rounds(18));
}

// With u = g − a, ∫ |u|^−p exp(−u²/2) du = 2^((1−p)/2) Γ((1−p)/2).
TEST_CASE("A pole of any order below 1 is enclosed, wherever it lies") {
  const std::string p = GENERATE("0.5", "0.9", "0.999");
  const std::string a = GENERATE("0", "1", "(1/3)", "sqrt(2)");
  const auto [coefficients, certified] =
      projection_of(parsed("abs(g-" + a + ")^-" + p + "*exp(g^2/2-(g-" + a + ")^2/2)"), 1);
  const Ball s = calculus::value_at(parsed("(1-" + p + ")/2"), 0);
  const Ball mean = pow(Ball(2, 256), s) * exp(lgamma(s)) / sqrt(2 * Ball::pi(256));
  CAPTURE(p, a);
  CHECK(certified);
  CHECK(coefficients[0].overlaps(mean));
  CHECK(coefficients[1].overlaps(mean * calculus::value_at(parsed(a), 0)));
  CHECK(coefficients[0].radius() < 1e-7 * mean);
}

TEST_CASE("A tail that falls like a power is in the error") {
  const auto [coefficients, certified] = projection_of(parsed("exp(g^2/2)/(1+g^2)"), 0);
  CHECK(certified);
  CHECK(coefficients[0].overlaps(sqrt(Ball::pi(128) / 2)));
  CHECK(coefficients[0].radius() < 0.05);
  CHECK_THROWS_AS(projection_of(parsed("exp(g^2/2)/(1+g^2)"), 1), NotReached);
}

// log|2 sin g| = −Σ cos(2kg)/k, and E cos(2kG) = exp(−2k²).
TEST_CASE("Periodic singular points leave an estimate") {
  const auto [coefficients, certified] = projection_of(parsed("log(abs(2*sin(g)))"), 0);
  Ball mean;
  for (int k = 1; k < 8; ++k) mean -= exp(Ball(-2 * k * k, 128)) / k;
  CHECK_FALSE(certified);
  CHECK(coefficients[0].overlaps(mean));
  CHECK(coefficients[0].radius() < 1e-12);
}

TEST_CASE("A divergence has its reason, and one that is not decided is not reached") {
  Budget budget = Budget::to_try(work::side);
  CHECK(divergence(parsed("1/(g-1000)"), budget) == "it has a pole at g = 1000");
  CHECK_FALSE(divergence(parsed("abs(g)^-0.999"), budget).has_value());
  CHECK_THROWS_AS(divergence(parsed("1/(g>0)"), budget), NotReached);
}

}  // namespace
}  // namespace gegen::enclosure
