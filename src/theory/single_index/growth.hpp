#pragma once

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

/// The algorithms on one harmonic degree, each at the degree where it needs the fewest samples.
[[nodiscard]] std::vector<AlgorithmCost> harmonic_algorithms(
    std::int64_t d, const std::map<int, Quantity>& xi_norm2, const std::map<int, LargeDLaw>& laws);

/// The algorithms for Gaussian input whose costs, up to logarithms, follow from the two exponents.
[[nodiscard]] std::vector<AlgorithmCost> gaussian_algorithms(std::int64_t d, bool norm_seen,
                                                             const Exponent& information,
                                                             const Exponent& generative,
                                                             int digits);

/// The power of d in m_ℓ or T_ℓ.
[[nodiscard]] std::optional<double> cost_exponent(Cost cost, int degree,
                                                  const std::map<int, LargeDLaw>& laws);

}  // namespace gegen::theory
