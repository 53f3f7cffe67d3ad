#pragma once

#include "syntax/expression.hpp"

namespace gegen::calculus {

/// The same function, in a spelling that neither cancels nor overflows where f's own does:
///
///   e^a/(e^a + e^b) = σ(a − b)     (e^a − e^b)/(e^a + e^b) = tanh((a − b)/2)
///   log(e^a + e^b) = b + softplus(a − b)
///   1 + erf(u) = 2Φ(√2 u)     1 + tanh(u) = 2σ(2u)     1 − σ(u) = σ(−u)     1 − Φ(u) = Φ(−u)
///   1 − tanh(u)² = 4σ(2u)σ(−2u)     σ(u) − σ(−u) = tanh(u/2)     log σ(u) = −softplus(−u)
///   exp(−softplus(u)) = σ(−u)     u + softplus(−u) = softplus(u)
///   √(u²) = |u|     where(c, a, a) = a     sin(u + π/2) = cos(u)
///
/// with any rational factors, and in any order of the terms.
[[nodiscard]] syntax::Expr respelled(const syntax::Expr& f);

/// Where the indices have a density, an equation whose solutions are isolated never holds, and a
/// switch may take one branch almost everywhere, as sign(g²) does. This is f with those branches,
/// and with sign(u) for |u|/u.
[[nodiscard]] syntax::Expr without_null_events(const syntax::Expr& f);

}  // namespace gegen::calculus
