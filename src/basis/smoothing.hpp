#pragma once

#include <functional>

#include "basis/radical.hpp"

/// The multiplier m_l(λ) of landscape smoothing, as Gauss's series F:
///
///   F(l/2, 1 − (d+l)/2; d/2; λ²)                  for λ ≤ 1,
///   C λ^−l F(l/2, 1 − (d−l)/2; d/2 + l; λ^−2)     for λ ≥ 1.
namespace gegen::basis {

/// C
[[nodiscard]] Radical smoothing_constant(int l);

struct SmoothingFormulas {
  Formula small_lambda;
  Formula large_lambda;
  Formula large_d;  ///< The limit of both.
};
[[nodiscard]] SmoothingFormulas smoothing_formulas(int l);

/// m_l(λ) where it is plainly rational: where it is 0 or 1, or its series is short and ends.
/// `exact` is the same λ, if that is rational.
[[nodiscard]] std::optional<Rational> rational_smoothing(std::int64_t d, int l, const Ball& lambda,
                                                         const std::optional<Rational>& exact);

/// An enclosure of m_l(λ) from those series, for the λ that `lambda` encloses at any precision.
/// Nothing if d is so large that they are slow, or if they do not give the digits.
[[nodiscard]] std::optional<Ball> smoothing_by_series(std::int64_t d, int l,
                                                      const std::function<Ball(long)>& lambda,
                                                      int digits);

}  // namespace gegen::basis
