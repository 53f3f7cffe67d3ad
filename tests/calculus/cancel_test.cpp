#include "calculus/cancel.hpp"

#include "calculus/expressions.hpp"

namespace gegen::calculus {
namespace {

TEST_CASE("Terms that cancel leave a number, which is 0 only for an identity") {
  Budget budget = Budget::to_try(work::side);
  for (const char* text : {"exp(g)*(1+exp(g))-exp(g)^2", "1-sigmoid(g-3)", "1-tanh(g)^2",
                           "sqrt(1+g^2)-g^2/sqrt(1+g^2)"}) {
    INFO(text);
    const auto value = rational_value(without_cancelling_terms(parsed(text), budget));
    CHECK((value && *value != 0));
  }
  CHECK(is_literal(without_cancelling_terms(parsed("sigmoid(g)+sigmoid(-g)-1"), budget), "0"));
  // The root of a square is not its base.
  CHECK(value_at(without_cancelling_terms(parsed("sqrt(g^2)-g"), budget), -1) > 0);
}

TEST_CASE("Cancelling terms keeps every zero") {
  int changed = 0;
  for_random_expressions(100, Language::analytic, [&](const Expr& h, Dice& dice) {
    const Expr zero = to_expression(Ball(dice.uniform(-2, 2)));
    const Expr padding = parsed(random_text(dice, 2, Language::analytic));
    const Expr f = (h + padding) * padding - (with_index(h, zero) + padding) * padding;
    Budget budget = Budget::to_try(work::side);
    const Expr plain = without_cancelling_terms(f, budget);
    const Ball value = value_at(with_index(plain, zero), 0);
    CHECK(value.contains_zero());
    changed += plain != f && value.is_finite() && uses_index(plain) ? 1 : 0;
  });
  CHECK(changed > rounds(30));
}

}  // namespace
}  // namespace gegen::calculus
