#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "gegen/order.hpp"
#include "theory/single_index/exponents.hpp"

namespace gegen::theory {

/// ‖ξ_ℓ‖² ~ constant × d^power as d grows.
struct LargeDLaw {
  Quantity constant;              ///< Not finite if it was not reached; its reason then says why.
  double power = 0;               ///< Only if has_power().
  std::optional<int> order = {};  ///< The k of the λ_k² behind it, if it comes from the formula.
  std::optional<double> slope_error = {};  ///< If the power is a measured slope.
  /// The lower k whose λ_k is neither proved 0 nor resolved. With any, the law is a lower bound.
  std::vector<int> open_orders = {};
  /// The first and last d of a measured slope, as powers of 10.
  std::pair<int, int> measured_between = {};

  /// A law can have its power and lack its constant.
  [[nodiscard]] bool has_power() const { return order || slope_error; }
};

/// The order of max(cost/‖ξ_ℓ‖², d^floor), with the error of a fitted slope, and marked if it is a
/// bound. Nothing if the law has no power.
[[nodiscard]] std::optional<Order> over_signal(const Order& cost, const LargeDLaw& law,
                                               double floor = 0);

/// The law of each degree, from the first λ_k of its parity that is proved or seen not to be 0.
[[nodiscard]] std::vector<LargeDLaw> laws_from_hermite(Exponents& exponents, bool norm_seen,
                                                       const std::vector<int>& degrees, int digits,
                                                       Budget& budget);

/// The law through four values at d = 10^first, 10^(first + step), …. Its power is the last slope,
/// to the decimals that its error leaves. It has none if the slopes do not settle.
[[nodiscard]] LargeDLaw fitted_law(const std::array<Quantity, 4>& values, int first, int step);

/// The law of each degree, from the spectrum at d = 1e9, …, 1e18, or at d = 1e4, …, 1e7 where that
/// is out of reach. A change of law beyond the last d cannot be seen.
[[nodiscard]] std::vector<LargeDLaw> measured_laws(const model::Model& model,
                                                   const std::vector<int>& degrees, Budget& budget);

}  // namespace gegen::theory
