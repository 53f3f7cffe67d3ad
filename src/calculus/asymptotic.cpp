#include "calculus/asymptotic.hpp"

#include "calculus/expand.hpp"

namespace gegen::calculus {
namespace {

Growth growth_of_term(const Term& term) {
  Growth growth;
  growth.factor = term.factor.range().ball();
  for (const auto& part : term.scale.parts) {
    const Ball factor = part.factor.range().ball();
    const Scale base = base_of(part);
    const int against_square = compare(base, Scale::power_of_x(2));
    const int against_x = compare(base, Scale::power_of_x(1));
    const int against_log = compare(base, Scale::iterated_log(1));
    if (against_square == 0 || against_x == 0) {
      (against_x == 0 ? growth.linear : growth.quadratic) = factor;
    } else if (against_log == 0 || part.logarithms == 2) {
      (against_log == 0 ? growth.power : growth.logarithms) = factor;
    } else if (int& sign = against_square > 0 ? growth.beyond_quadratic
                           : against_x > 0    ? growth.below_quadratic
                                              : growth.below_linear;
               sign == 0) {
      if (factor.contains_zero()) throw Undecided();
      sign = factor.is_positive() ? 1 : -1;
      growth.is_below_powers = against_log < 0;
    }
  }
  return growth;
}

}  // namespace

std::optional<Growth> growth_of(const Expr& f, int side) {
  std::optional<Growth> growth;
  Budget budget = Budget::to_try(work::attempt);
  try_within(budget, work::attempt, [&](Budget& own) {
    const Behaviour behaviour = behaviour_of(f, {side}, {}, own);
    if (behaviour.is_known()) growth = growth_of_term(behaviour.term);
  });
  return growth;
}

}  // namespace gegen::calculus
