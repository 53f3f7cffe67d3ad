#pragma once

#include <Eigen/Core>
#include <functional>

#include "core/budget.hpp"
#include "model/deepsets.hpp"
#include "numeric/quantity.hpp"

/// The student's matrix A_km = scales[k − 1] a_m^k, where scales[k − 1] = c_k √k.
namespace gegen::theory {

/// The scales at a precision.
using RowScales = std::function<std::vector<numeric::Ball>(long precision)>;

struct Range {
  Quantity delta;      ///< 1 − ‖P_A h*‖²
  Quantity condition;  ///< Not finite if A†A is singular.
};

/// By the normal equations in balls, at a precision that rises until they give the digits.
[[nodiscard]] Range range_of(const RowScales& scales, const model::DeepSetsInstance& instance,
                             int digits, Budget& budget);

/// δ to about three digits and far faster, where double precision allows.
[[nodiscard]] double quick_delta(const RowScales& scales, const model::DeepSetsInstance& instance,
                                 Budget& budget);

[[nodiscard]] Eigen::MatrixXcd student_matrix(const std::vector<numeric::Ball>& scales,
                                              const std::vector<double>& turns);

}  // namespace gegen::theory
