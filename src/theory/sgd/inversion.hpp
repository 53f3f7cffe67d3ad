#pragma once

#include "theory/sgd/diffusion.hpp"
#include "theory/sharp/sign_changes.hpp"

/// From the Laplace transforms of a diffusion back to its time. The noise of each reading is the
/// error of that step alone.
namespace gegen::theory {

/// Reads E a_t² at one time, from the refinements of a diffusion.
class MeanSquare {
 public:
  /// The inversion is tuned on a rough one.
  MeanSquare(const Diffusion& rough, double t, double d);
  [[nodiscard]] Reading read(const Diffusion& diffusion) const;

 private:
  double t_;
  double damping_;
  /// An escape at the time log d rises within a time 1. More terms would only follow the cells.
  int most_terms_;
  double later_ = 1;  ///< At least E a² at the time 3t.
};

/// The chance that an end has not been met by the time t.
[[nodiscard]] Reading chance_of_staying(const Diffusion& diffusion, double t);

/// The logarithm of the time by which this share of the runs has met an end. It is sought from a
/// guess, whose noise is the first step. Infinite past the horizon, which is a logarithm too.
[[nodiscard]] Reading log_exit_quantile(const Diffusion& diffusion, double share, Reading guess,
                                        double horizon);

}  // namespace gegen::theory
