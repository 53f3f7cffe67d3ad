#pragma once

#include <vector>

#include "sim/kernels/term.hpp"

namespace gegen::sim {

/// Q_0(t), ..., Q_degree(t): the Gegenbauer polynomials of dimension d with E Q_l(Z)^2 = 1.
[[nodiscard]] std::vector<Term> gegenbauer_terms(int degree, double d, const Term& t);

/// he_0(x), ..., he_degree(x), where he_k = He_k / sqrt(k!).
[[nodiscard]] std::vector<Term> hermite_terms(int degree, const Term& x);

/// c_0(r), ..., c_k(r) such that he_k(r t) = sum_l c_l(r) Q_l(t).
[[nodiscard]] std::vector<Term> hermite_in_harmonics(int k, double d, const Term& r);

/// m_0, ..., m_degree, where m_l = E_u P_l(<w, w + lambda u> / |w + lambda u|), u on the sphere.
[[nodiscard]] std::vector<double> smoothing_factors(int degree, double d, double lambda);

}  // namespace gegen::sim
