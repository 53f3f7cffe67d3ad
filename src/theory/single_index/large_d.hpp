#pragma once

#include <optional>
#include <string>
#include <vector>

#include "theory/single_index/exponents.hpp"

namespace gegen::theory {

/// ‖ξ_ℓ‖² ~ constant × d^power as d grows.
struct LargeDLaw {
  Quantity constant;  ///< Not finite if the law was not reached; its reason then says why.
  double power = 0;
  std::optional<int> order = {};  ///< The k of the λ_k² behind it, if it comes from the formula.
  std::optional<double> slope_error = {};  ///< If the power is a measured slope.
};

/// The law of each degree, from the first λ_k ≠ 0 of its parity.
[[nodiscard]] std::vector<LargeDLaw> laws_from_hermite(Exponents& exponents, bool norm_seen,
                                                       const std::vector<int>& degrees, int digits,
                                                       Budget& budget);

/// The law of each degree, from the spectrum at three large dimensions.
[[nodiscard]] std::vector<LargeDLaw> measured_laws(const model::Model& model,
                                                   const std::vector<int>& degrees, Budget& budget);

}  // namespace gegen::theory
