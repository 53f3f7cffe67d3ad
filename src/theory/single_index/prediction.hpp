#pragma once

#include <map>
#include <optional>
#include <vector>

#include "theory/single_index/complexity.hpp"
#include "theory/single_index/large_d.hpp"

/// What follows from the spectrum and its laws. A number of samples is not finite if its signal may
/// be 0.
namespace gegen::theory {

/// The m at which the pair statistic's signal-to-noise ratio, √C(m, 2)/m_ℓ, is 1.
[[nodiscard]] Quantity detection_samples(std::int64_t d, int degree, const Quantity& xi_norm2);
/// The m at which the weighted mean's overlap², m‖ξ_1‖²/(m‖ξ_1‖² + d), is 1/2.
[[nodiscard]] Quantity mean_half_overlap_samples(std::int64_t d, const Quantity& xi1_norm2);
/// α_c d.
[[nodiscard]] Quantity spectral_threshold_samples(std::int64_t d, const Quantity& xi2_norm2);

/// The order in d of m_ℓ or T_ℓ.
[[nodiscard]] std::optional<Order> cost_order(Cost cost, int degree, const LargeDLaw& law);
/// m_ℓ or T_ℓ if ‖ξ_ℓ‖² followed its law at this d.
[[nodiscard]] double cost_by_law(Cost cost, std::int64_t d, int degree, const LargeDLaw& law);

struct OrdersCompared {
  std::vector<int> ties = {};  ///< The degrees whose power the errors do not tell from its own.
  std::optional<double> tie_error = {};  ///< How far fitted powers among them may differ.
  bool ties_are_of_bounds = false;
  std::optional<int> better = {};  ///< Of those whose power is surely lower, the lowest.
};

/// How the other degrees compare with this one as d grows.
[[nodiscard]] OrdersCompared compare_orders(Cost cost, int degree,
                                            const std::map<int, LargeDLaw>& laws);

}  // namespace gegen::theory
