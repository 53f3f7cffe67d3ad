#pragma once

#include <functional>
#include <vector>

#include "core/budget.hpp"
#include "model/deepsets.hpp"
#include "numeric/exact.hpp"
#include "numeric/quantity.hpp"
#include "theory/deepsets/complex_vector.hpp"

/// The student's matrix A_km = scales[k − 1] a_m^k, where scales[k − 1] = c_k √k.
namespace gegen::theory {

[[nodiscard]] numeric::Ball squared_length(const ComplexBalls& x);
[[nodiscard]] ComplexBalls with_length_one(ComplexBalls x);
/// Σ conj(h_k) u_k, where the shorter ends in zeros.
[[nodiscard]] numeric::ComplexBall overlap_with(const ComplexBalls& h, const ComplexBalls& u);

/// A and h*, at one precision.
struct EnclosedInstance {
  std::vector<numeric::Ball> scales;
  std::vector<numeric::Ball> turns;
  ComplexBalls teacher;  ///< Of length 1.
  std::vector<numeric::Exact> exact_turns = {};

  /// The doubles are taken as exact.
  [[nodiscard]] static EnclosedInstance of(std::vector<numeric::Ball> scales,
                                           const model::DeepSetsInstance& drawn, long precision);
  /// a_m^(row + 1)
  [[nodiscard]] numeric::ComplexBall phase(long row, long m) const;
};
using InstanceAt = std::function<EnclosedInstance(long precision)>;
using RowScales = std::function<std::vector<numeric::Ball>(long precision)>;

struct Range {
  Quantity delta;      ///< 1 − ‖P_A h*‖²
  Quantity condition;  ///< Not finite if A†A is singular.
};

/// At a precision that rises until it gives the digits: from the complement of the range if the
/// rows that are not 0 are evenly spaced, and else by the normal equations in balls. If A has no
/// more rows than columns and its rank is not decided, δ is a wide enclosure.
[[nodiscard]] Range range_of(const InstanceAt& instance, int digits, Budget& budget);
[[nodiscard]] Range range_of(const RowScales& scales, const model::DeepSetsInstance& instance,
                             int digits, Budget& budget);

/// δ to three digits or more. It is estimated, and far faster, where double precision allows.
[[nodiscard]] Quantity quick_delta(const InstanceAt& instance, Budget& budget);

}  // namespace gegen::theory
