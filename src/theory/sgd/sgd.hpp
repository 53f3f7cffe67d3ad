#pragma once

#include <array>
#include <optional>
#include <vector>

#include "theory/sharp/curve.hpp"

/// Online SGD on the sphere, for Gaussian input (docs/dynamics.md).
namespace gegen::theory {

enum class Loss {
  correlation,  ///< −T σ(h)
  squared,      ///< (T − σ(h))²/2
};

struct SgdSetting {
  /// In the limit a rate stands for c in η = c/d, and a step for d of them.
  Dimension d;
  Loss loss;
  syntax::Expr activation;  ///< Of the index.
  Transform transform;      ///< If not typed, ζ_degree(y).
  int degree;
  /// By default, half the largest that reaches the target; from a random start, the best.
  std::optional<double> rate;
  std::optional<double> start;  ///< Nothing for a uniform one.
};

/// What a random start leaves to chance, at a finite d.
struct Escape {
  static constexpr std::array levels{0.1, 0.5, 0.9};
  std::array<Quantity, 3> hitting_time;  ///< Its quantiles at those levels, in steps.
  std::vector<Quantity> failure;         ///< The chance that the target was not met by each α.
  Quantity best_rate;                    ///< Of the least median hitting time.
  bool is_past_plateau =
      false;                   ///< Whether only chance meets the target. The times are then rough.
  bool may_be_faster = false;  ///< At a higher rate, where the steps are heavy.
};

struct SgdCurve {
  Curve curve;             ///< It has no threshold. From a random start it needs the median α.
  double rate = 0;         ///< NaN if none was given and none could be chosen.
  Quantity largest_rate;   ///< At which the drift stays positive from the start to the target.
  Quantity final_overlap;  ///< Where the drift ends; for a random start, that from the target.
  std::vector<std::pair<double, Quantity>> drift;
  std::optional<Escape> escape = {};
  bool has_heavy_steps = false;  ///< Then the drift and the diffusion are poor guides.
};

/// From a given start, the solution of da/dm = drift(a); the question must then have an overlap.
/// From a random one, that of the Fokker–Planck equation.
[[nodiscard]] SgdCurve sgd_curve(const model::Model& model, const SgdSetting& setting,
                                 const CurveQuestion& question);

}  // namespace gegen::theory
