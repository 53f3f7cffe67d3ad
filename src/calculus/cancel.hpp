#pragma once

#include "calculus/program.hpp"
#include "core/budget.hpp"

namespace gegen::calculus {

/// A function that is zero wherever f is, and in which terms of f that cancel are gone: for
/// e^g (1 + e^g) − e^g e^g and for 1 − sigmoid(g) it is 1. Enclosures never see such a
/// cancellation, however narrow the interval. It is f itself where multiplying out gains nothing,
/// and 0 only if f is. Throws OverBudget.
[[nodiscard]] Expr without_cancelling_terms(const Expr& f, Budget& budget);

}  // namespace gegen::calculus
