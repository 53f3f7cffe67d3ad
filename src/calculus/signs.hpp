#pragma once

#include "syntax/expression.hpp"

namespace gegen::calculus {

/// The signs that an expression may take with positive probability, where its indices have a
/// density. A sign that is false is proved to be absent, from the form of the expression.
struct Signs {
  bool negative = true;
  bool zero = true;
  bool positive = true;
};

[[nodiscard]] constexpr bool is_always_positive(syntax::Op op) {
  using enum syntax::Op;
  return op == exp || op == sigmoid || op == softplus || op == normal_cdf;
}

[[nodiscard]] Signs signs_of(const syntax::Expr& f);

}  // namespace gegen::calculus
