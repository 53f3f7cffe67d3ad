#pragma once

#include <optional>

#include "core/budget.hpp"
#include "numeric/quantity.hpp"
#include "syntax/expression.hpp"

namespace gegen::theory {

struct ComplexQuantity {
  Quantity real;
  Quantity imaginary;
};

struct InnerProduct {
  ComplexQuantity value;
  ComplexQuantity large_n;
  /// The two are equal for every N from this one on; nothing if that was too much work.
  std::optional<int> stable_from;
};

/// E[f conj(g)] over U(N), for polynomials in the symbols p1, p2, … and t1, t2, …, whose
/// coefficients may use i. Throws InputError for anything else.
[[nodiscard]] InnerProduct power_sum_product(const syntax::Expr& f, const syntax::Expr& g,
                                             std::int64_t n, int digits, Budget& budget);

}  // namespace gegen::theory
