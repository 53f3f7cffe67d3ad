#pragma once

#include <optional>
#include <vector>

#include "core/budget.hpp"
#include "expectation/problem/atom.hpp"
#include "expectation/problem/estimate.hpp"
#include "expectation/problem/label_map.hpp"
#include "expectation/problem/problem.hpp"
#include "numeric/ball.hpp"

/// One pass of the quadrature at a fixed accuracy and precision. Its error is known only by
/// comparison with another pass.
namespace gegen::expectation {

inline constexpr long double_bits = 53;
inline constexpr long two_part_bits = 101;
/// Up to this precision the range is that of double, and above it there is no limit.
inline constexpr long triple_bits = 152;
inline constexpr long first_wide_bits = 160;

/// The mean of each row of the problem's functional. If `atoms` is given, the nodes go there.
/// Unless the rows are squares, the caller must account for the labels that are negligible.
[[nodiscard]] std::vector<Estimate> integrate(const Problem& problem, Accuracy accuracy, long bits,
                                              Budget& budget, std::vector<Atom>* atoms = nullptr);

/// The same in the least precision that has the range, for a look at the sizes.
[[nodiscard]] std::vector<Estimate> integrate_once(const Problem& problem, const Accuracy& accuracy,
                                                   Budget& budget,
                                                   std::vector<Atom>* atoms = nullptr);

/// ξ_ℓ(y, r) for each label and, within it, each of the problem's degrees, 0 included. What is
/// omitted is not finite for a label that may depend on events that the accuracy calls negligible.
[[nodiscard]] std::vector<Estimate> evaluate_posterior(const Problem& problem,
                                                       const Accuracy& accuracy, long bits,
                                                       Budget& budget, const numeric::Ball& radius,
                                                       const std::vector<numeric::Ball>& labels);

[[nodiscard]] LabelMap map_labels(const Problem& problem, const Accuracy& accuracy, long bits,
                                  Budget& budget, const numeric::Ball& radius);

}  // namespace gegen::expectation
