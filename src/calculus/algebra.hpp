#pragma once

#include <optional>

#include "numeric/polynomial.hpp"
#include "syntax/expression.hpp"

/// Identities that hold for almost every g, proved by expanding an expression into a canonical
/// polynomial in its function calls. "No" only means that no proof was found.
namespace gegen::calculus {

enum class Parity { even, odd };

[[nodiscard]] inline Parity parity_of(int degree) {
  return degree % 2 == 0 ? Parity::even : Parity::odd;
}

/// The degree of (f(g) ± f(−g))/2 if that is a polynomial in g; −1 if it is zero.
/// Its coefficients may depend on r and d.
[[nodiscard]] std::optional<int> degree_of_part(const syntax::Expr& f, Parity part);

[[nodiscard]] bool has_parity(const syntax::Expr& f, Parity parity);
[[nodiscard]] bool is_free_of_index(const syntax::Expr& f);
[[nodiscard]] bool is_zero(const syntax::Expr& f);
/// Whether g and r enter only as g/r.
[[nodiscard]] bool depends_on_cosine_only(const syntax::Expr& f);
[[nodiscard]] std::optional<numeric::Polynomial> rational_polynomial(const syntax::Expr& f);

/// Whether f is analytic on the whole line and not zero, so that its zeros are isolated.
[[nodiscard]] bool has_isolated_zeros(const syntax::Expr& f);

/// Whether f is analytic on the whole line and not constant, so that it takes each value only at
/// isolated points.
[[nodiscard]] bool is_analytic_and_varies(const syntax::Expr& f);

}  // namespace gegen::calculus
