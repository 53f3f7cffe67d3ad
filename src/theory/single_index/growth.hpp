#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/order.hpp"
#include "theory/single_index/complexity.hpp"
#include "theory/single_index/large_d.hpp"

namespace gegen::theory {

/// A cost that is known up to a constant: its formula at this d with the constant 1, and its order.
struct Growth {
  Quantity at_d;
  std::optional<Order> order;
};

struct AlgorithmCost {
  std::string key;  ///< For programs.
  std::string name;
  bool recovers = true;  ///< If not, it only detects.
  std::optional<int> degree = {};
  Growth samples = {};
  Growth runtime = {};
  std::string unavailable = {};  ///< Why it has no costs, if it has none.
};

/// A method that works on one harmonic degree ℓ: its costs times ‖ξ_ℓ‖².
struct HarmonicMethod {
  AlgorithmCost line;
  bool (*applies)(int degree);
  Order (*samples)(double degree);
  Order (*runtime)(double degree);
};

/// Its costs at the degree where it needs the fewest samples.
[[nodiscard]] AlgorithmCost cost_at_best_degree(const HarmonicMethod& method, std::int64_t d,
                                                const std::map<int, Quantity>& xi_norm2,
                                                const std::map<int, LargeDLaw>& laws);

/// The costs, up to logarithms, of a method for Gaussian input that needs d^sample_power(k) samples
/// at the exponent k, and time d for each.
[[nodiscard]] AlgorithmCost cost_from_exponent(AlgorithmCost line, std::int64_t d,
                                               const Exponent& exponent,
                                               const std::function<double(int)>& sample_power,
                                               int digits);

}  // namespace gegen::theory
