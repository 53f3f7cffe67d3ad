#pragma once

#include <optional>
#include <vector>

#include "theory/sharp/curve.hpp"

/// Ridge regression with a kernel h(t) of the cosine t between two inputs (docs/dynamics.md).
namespace gegen::theory {

struct Kernel {
  /// With u and v standard normal of correlation t, random features give E σ(u) σ(v). The neural
  /// tangent kernel adds t E σ′(u) σ′(v).
  enum class Kind { typed, random_features, tangent };
  Kind kind = Kind::tangent;
  syntax::Expr formula = {};  ///< Of the index and d: h if it is typed, and else σ.
};

struct KernelDegree {
  int degree;
  Quantity dimension;   ///< n_ℓ
  Quantity eigenvalue;  ///< κ_ℓ = E h(Z) P_ℓ(Z)
  Quantity energy;      ///< b_ℓ², the label's part at this degree.
};

struct KernelCurve {
  /// A kernel finds no direction. The overlap² q here is that of a direction that predicts as well:
  /// mse = E Y² − Σ b_ℓ² q^ℓ.
  Curve curve;
  std::vector<Quantity> mse = {};
  Quantity target_mse = {};
  double ridge = 0;
  std::vector<KernelDegree> degrees = {};  ///< The first few.
  /// The m at which the fit is so near interpolation, for this d, that runs may be far worse.
  std::vector<double> rough_at = {};
};

/// The deterministic equivalent of the error of k(x)ᵀ(K + ridge·I)⁻¹y on a fresh label. Without a
/// ridge the question must have an overlap, and the best power of ten for it is taken.
/// Throws InputError for a kernel that is not finite, or is found not to be positive semidefinite.
[[nodiscard]] KernelCurve kernel_curve(const model::Model& model, std::int64_t d,
                                       const Kernel& kernel, std::optional<double> ridge,
                                       const CurveQuestion& question);

/// Throws as kernel_curve() does for a bad kernel.
void require_positive_kernel(const Kernel& kernel, std::int64_t d);

}  // namespace gegen::theory
