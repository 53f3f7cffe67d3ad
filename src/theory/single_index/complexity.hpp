#pragma once

#include <map>
#include <optional>
#include <vector>

#include "theory/single_index/spectrum.hpp"

namespace gegen::theory {

enum class Cost { samples, runtime };

/// m_ℓ = √n/‖ξ_ℓ‖² or T_ℓ = n/‖ξ_ℓ‖². Not finite if ‖ξ_ℓ‖² may be 0.
[[nodiscard]] Quantity cost_of(Cost cost, std::int64_t d, int degree, const Quantity& xi_norm2);

/// α_c = m/d, past which the best spectral method has an overlap: 1/E(u − 1)², where
/// u − 1 = ξ_2 √(2(d−1)/(d+2)). In the limit it is 1/(2λ_2²). Not finite if ‖ξ_2‖² may be 0.
[[nodiscard]] Quantity spectral_threshold(const Quantity& xi2_norm2, Dimension d);

/// The best spectral method's weight 1 − 1/u, where ξ_2 has this value. Not finite if u may be 0.
[[nodiscard]] Quantity spectral_weight(const Quantity& xi2, Dimension d);

struct Optimum {
  std::optional<int> degree;
  /// Whether no degree beyond the search can do better, as ‖ξ‖² ≤ 1 and n grows.
  bool complete = false;
  std::vector<int> rivals;  ///< Degrees whose cost is not told apart from it within the errors.
};

struct DegreeSearch {
  std::map<int, Quantity> xi_norm2;  ///< Every degree from 1 to the last that was searched.
  Optimum samples;
  Optimum runtime;
  std::vector<int> frontier;  ///< The degrees that no other beats on both costs.
};

/// Extends `known`, the degrees from 1 on, until both optima are certain, or the limit on degrees
/// or the budget is met. Degrees on the frontier get `digits`; those that lose may get none.
[[nodiscard]] DegreeSearch search_degrees(const model::Model& model, std::int64_t d,
                                          const std::vector<Quantity>& known, int digits,
                                          Budget& budget);

}  // namespace gegen::theory
