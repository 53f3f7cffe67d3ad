#pragma once

#include <optional>
#include <vector>

#include "numeric/ball.hpp"
#include "syntax/expression.hpp"

namespace gegen::theory {

/// The first Taylor coefficients at 0 of a function of the index.
struct Taylor {
  std::vector<numeric::Ball> coefficients;
  bool is_polynomial = false;  ///< Whether it is written as one, and all of it is there.

  /// The k ≥ 1 with a coefficient that is proved not to be 0.
  [[nodiscard]] std::vector<int> degrees() const;
  /// Whether every other coefficient below `degree` is proved to be 0.
  [[nodiscard]] bool zeros_proved_below(int degree) const;
};

/// Throws InputError, naming `what`, unless the function is analytic at 0.
[[nodiscard]] Taylor taylor_at_zero(const syntax::Expr& f, int last, long precision,
                                    const std::string& what);

/// Whether it is written as a polynomial of at most this degree.
[[nodiscard]] bool is_polynomial_up_to(const syntax::Expr& f, int degree);

/// A bound on |f| over the closed disc of this radius around 0. It is finite only if a covering of
/// the disc proves that f is analytic there.
[[nodiscard]] numeric::Ball bound_on_disc(const syntax::Expr& f, double radius);

}  // namespace gegen::theory
