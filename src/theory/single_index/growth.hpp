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
  std::string unavailable = {};        ///< Why it has no costs, if it has none.
  std::vector<Cost> optimal_for = {};  ///< The costs whose optimal degree it serves best.
  /// For a method of one degree: the same at each other degree that has a signal.
  std::vector<AlgorithmCost> at_other_degrees = {};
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

/// The samples of a method for Gaussian input at one exponent. Its time is d for each.
struct ExponentLaw {
  Order samples;
  int runtime_logarithms;
  int degree;
  /// At this d they are d^power_over_signal/signal, with the order's logarithms. Without a signal
  /// there is only the order.
  double power_over_signal;
  Quantity signal;
};

[[nodiscard]] AlgorithmCost cost_from_exponent(AlgorithmCost line, std::int64_t d,
                                               const Exponent& exponent,
                                               const std::function<ExponentLaw(int)>& law_at);

/// A method that is listed at another degree gets a further row, at the end, for each optimal
/// degree that it takes. At each of the two, the cheapest row is marked.
[[nodiscard]] std::vector<AlgorithmCost> with_optimal_degrees(std::vector<AlgorithmCost> lines,
                                                              std::optional<int> for_samples,
                                                              std::optional<int> for_runtime);

}  // namespace gegen::theory
