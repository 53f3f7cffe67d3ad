#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/budget.hpp"
#include "numeric/ball.hpp"
#include "syntax/expression.hpp"

namespace gegen::enclosure {

/// Why E|f(G)| is not finite, if it is not. f is a function of g alone.
/// Throws NotReached if that cannot be decided.
[[nodiscard]] std::optional<std::string> divergence(const syntax::Expr& f, Budget& budget);

struct Projection {
  std::vector<numeric::Ball> coefficients;
  /// False if the neighbourhood of a singular point, or a tail with periodic ones, could only be
  /// estimated.
  bool certified = false;
};

/// E[f(G) he_k(G)] for k ≤ max_degree, to within about 2^−bits of the largest |f φ|.
/// Throws NotReached if a tail or a singular point has no bound.
[[nodiscard]] Projection project_on_hermite(const syntax::Expr& f, int max_degree, long bits,
                                            Budget& budget);

}  // namespace gegen::enclosure
