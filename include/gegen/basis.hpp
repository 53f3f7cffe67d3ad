#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gegen/answer.hpp"

/// The spherical harmonics in dimension d. A request without d gives formulas in d. Results are
/// exact unless a function says otherwise, and a point that is given as text is a constant of the
/// model language. Every function throws InputError for a field outside its range: d from 2 to
/// 10^18, degrees up to 200, and up to 1000 digits.
namespace gegen {

struct BasisQuantity {
  std::optional<Value> value = {};  ///< At the dimension of the request.
  /// In d; or at that dimension, where there is a closed form other than the decimal.
  std::optional<Formula> formula = {};
  std::optional<Formula> leading_term = {};  ///< As d → ∞, beside a formula in d.
};

struct BasisTerm {
  int power = 0;
  BasisQuantity coefficient;
};

struct BasisDimensionRequest {
  std::optional<std::int64_t> d = {};
  int degree = 0;  ///< Up to 1000.
  int digits = 10;
};

struct BasisDimensionResult : Answer {
  BasisQuantity dimension;
};

/// n = C(d+ℓ−1, ℓ) − C(d+ℓ−3, ℓ−2), the number of spherical harmonics of degree ℓ.
[[nodiscard]] BasisDimensionResult basis_dimension(const BasisDimensionRequest& request,
                                                   const Context& context = {});

struct BasisGegenbauerRequest {
  std::optional<std::int64_t> d = {};
  int degree = 0;
  std::optional<std::string> at = {};  ///< A point t; without d it must be rational.
  int digits = 10;
};

struct BasisGegenbauerResult : Answer {
  std::vector<BasisTerm> coefficients;  ///< Of t^ℓ, t^(ℓ−2), …
  std::optional<BasisQuantity> value;   ///< Certified at a point that is not rational.
};

/// The Gegenbauer polynomial Q_ℓ, with E Q_ℓ(z₁)² = 1 for z uniform on the unit sphere.
[[nodiscard]] BasisGegenbauerResult basis_gegenbauer(const BasisGegenbauerRequest& request,
                                                     const Context& context = {});

struct BasisHermiteRequest {
  std::optional<std::int64_t> d = {};
  int order = 0;  ///< k
  int degree = 0;
  std::optional<std::string> radius = {};  ///< A point r; without d it must be rational.
  int digits = 10;
};

struct BasisHermiteResult : Answer {
  std::vector<BasisTerm> coefficients;  ///< Of r^ℓ, r^(ℓ+2), …, r^k; none if c is 0.
  BasisQuantity norm2;                  ///< E c(R)² for R ~ χ_d.
  BasisQuantity mean;                   ///< E c(R)
  std::optional<BasisQuantity> value;   ///< Certified at a point that is not rational.
};

/// The polynomial c = c_(k,ℓ) in He_k(r t) = Σ_ℓ c_(k,ℓ)(r) Q_ℓ(t).
[[nodiscard]] BasisHermiteResult basis_hermite(const BasisHermiteRequest& request,
                                               const Context& context = {});

struct BasisTensorRequest {
  std::optional<std::int64_t> d = {};
  int degree = 0;
  int digits = 10;
};

struct BasisTensorResult : Answer {
  std::vector<BasisQuantity> weights;  ///< w_0, w_1, …
  BasisQuantity reproducing_constant;  ///< E[Q_ℓ(⟨w, z⟩) H(z)] / H(w)
  BasisQuantity norm2;                 ///< ‖H(z)‖²
  BasisQuantity second_moment;         ///< E[H ⊗ H], over the projector on traceless tensors.
};

/// The harmonic tensor H_ℓ(z) = Σ w_j Sym(z^⊗(ℓ−2j) ⊗ I^⊗j), with ⟨H_ℓ(z), w^⊗ℓ⟩ = Q_ℓ(⟨w, z⟩).
[[nodiscard]] BasisTensorResult basis_tensor(const BasisTensorRequest& request,
                                             const Context& context = {});

struct BasisSmoothingRequest {
  std::optional<std::int64_t> d = {};
  int degree = 0;
  std::string lambda = "d^(1/4)";  ///< Not negative.
  std::optional<int> digits = {};  ///< 10 by default. Giving them raises the limit on work.
};

struct BasisSmoothingResult : Answer {
  BasisQuantity constant;                     ///< The limit of λ^ℓ m(λ) as λ → ∞.
  std::optional<BasisQuantity> value;         ///< m(λ), at a dimension.
  std::optional<BasisQuantity> small_lambda;  ///< Without one, the formulas for λ ≤ 1 and λ ≥ 1.
  std::optional<BasisQuantity> large_lambda;
};

/// m_ℓ(λ) = E P_ℓ(⟨w, w + λu⟩/‖w + λu‖) for u uniform on the unit sphere and P_ℓ = Q_ℓ/Q_ℓ(1):
/// what landscape smoothing multiplies the degree ℓ by.
///
/// Accuracy: exact where its hypergeometric series is short and ends, otherwise certified.
/// Throws NotReached past the limit on work.
[[nodiscard]] BasisSmoothingResult basis_smoothing(const BasisSmoothingRequest& request,
                                                   const Context& context = {});

}  // namespace gegen
