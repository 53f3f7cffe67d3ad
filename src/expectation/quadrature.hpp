#pragma once

#include <optional>
#include <vector>

#include "core/budget.hpp"
#include "expectation/problem/atom.hpp"
#include "expectation/problem/problem.hpp"
#include "numeric/ball.hpp"
#include "numeric/real.hpp"

/// One pass of the quadrature at a fixed accuracy and precision. Its error is known only by
/// comparison with another pass.
namespace gegen::expectation {

inline constexpr long double_bits = 53;
inline constexpr long two_part_bits = numeric::TriplePrecision::two_part_bits;
/// Up to this precision the range is that of double, and above it there is no limit.
inline constexpr long triple_bits = numeric::Triple::bits;
inline constexpr long first_wide_bits = 160;

struct Estimate {
  numeric::Ball value;     ///< A point, or not finite if it does not exist.
  numeric::Ball rounding;  ///< An error that only more bits would lower.
  numeric::Ball omitted;   ///< An error from truncation, which the other pass may share.
};

/// ‖ξ_ℓ‖² for each of the problem's degrees after 0. If `atoms` is given, the nodes go there.
[[nodiscard]] std::vector<Estimate> integrate_spectrum(const Problem& problem,
                                                       const Accuracy& accuracy, long bits,
                                                       Budget& budget,
                                                       std::vector<Atom>* atoms = nullptr);

/// ξ_ℓ(y, r) for each label and, within it, each of the problem's degrees, 0 included.
[[nodiscard]] std::vector<Estimate> evaluate_posterior(const Problem& problem,
                                                       const Accuracy& accuracy, long bits,
                                                       Budget& budget, const numeric::Ball& radius,
                                                       const std::vector<numeric::Ball>& labels);

}  // namespace gegen::expectation
