#pragma once

#include <optional>
#include <string>

#include "sim/data/weights.hpp"
#include "sim/run/sweep.hpp"
#include "theory/sharp/curve.hpp"

namespace gegen::verify {

/// An algorithm and its options. What is not set is chosen for the model.
struct Algorithm {
  std::string name;
  std::optional<int> degree = {};
  theory::Transform transform = {};
  syntax::Expr activation = {};  ///< Of the index, r and d.
  std::optional<double> rate = {};
  std::optional<double> start = {};
  bool full = false;  ///< Run SGD in R^d, not as the chain of its overlap.
  std::optional<int> boost = {};
  std::optional<int> boost_degree = {};
  double level = 0.5;   ///< The overlap of the hitting time.
  bool search = false;  ///< Measure the hitting time alone; m is then its limit.

  [[nodiscard]] bool is_online() const { return name == "sgd" || name == "smoothing"; }
};

/// The algorithm with every choice made that it needs.
[[nodiscard]] Algorithm completed(const model::Model& model, std::int64_t d, Algorithm algorithm);

/// The simulator's procedure for a completed algorithm. The theory gives it the weights, as a
/// table.
[[nodiscard]] sim::Procedure procedure_for(const model::Model& model, std::int64_t d,
                                           const Algorithm& algorithm);

}  // namespace gegen::verify
