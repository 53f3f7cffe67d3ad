#pragma once

#include <optional>
#include <vector>

#include "numeric/exact.hpp"
#include "syntax/expression.hpp"

namespace gegen::calculus {

using numeric::Exact;

/// polynomial(g) × exp(quadratic g² + linear g), with exact complex coefficients.
struct ExponentialTerm {
  std::vector<Exact> polynomial;  ///< The constant term first; the last is not plainly zero.
  Exact quadratic = 0;
  Exact linear = 0;
};

using ExponentialSum = std::vector<ExponentialTerm>;

/// A function that is a sum of such terms between exact breakpoints. That takes in piecewise
/// polynomials, and polynomials times Gaussians, sines and cosines.
struct ClosedForm {
  std::vector<Exact> breakpoints;      ///< Increasing.
  std::vector<ExponentialSum> pieces;  ///< One more than the breakpoints.
};

/// Nothing if the expression is not of that kind, or is too large. It must be free of r and d.
[[nodiscard]] std::optional<ClosedForm> closed_form(const syntax::Expr& expression);

/// The coefficients, if the sum is a polynomial.
[[nodiscard]] std::optional<std::vector<Exact>> as_polynomial(const ExponentialSum& sum);

/// E[f(G) He_k(G)] for a standard normal G, exactly.
class HermiteIntegrals {
 public:
  explicit HermiteIntegrals(const ClosedForm& f);

  /// Nothing if the integral diverges or has no closed form here.
  [[nodiscard]] std::optional<Exact> operator()(int k);

 private:
  /// M_j = ∫ g^j exp(−A g² + b g) dg/√(2π) over one piece.
  struct Moments {
    ExponentialTerm term;
    std::vector<std::pair<Exact, Exact>> ends;  ///< A finite end, and ±g^j times the weight there.
    std::vector<Exact> values;
  };
  void add(const ExponentialTerm& term, const Exact* low, const Exact* high);

  bool solvable_ = true;
  std::vector<Moments> moments_;
  std::vector<Exact> power_means_;  ///< E[f(G) G^j].
};

/// Whether f depends on g only through F = He_(k−1)(g) exp(−g²/2), between zeros of F.
[[nodiscard]] bool is_function_of_hermite_primitive(const ClosedForm& f, int k);

/// The indicators of the level sets of a piecewise constant function; nothing for any other.
[[nodiscard]] std::optional<std::vector<ClosedForm>> level_indicators(const ClosedForm& f);

}  // namespace gegen::calculus
