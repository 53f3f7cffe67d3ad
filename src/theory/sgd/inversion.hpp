#pragma once

#include "theory/sgd/diffusion.hpp"
#include "theory/sharp/sign_changes.hpp"

/// From the Laplace transforms of a diffusion back to its time. The noise of each reading is the
/// error of that step alone.
namespace gegen::theory {

/// E a_t², which is at least about 1/d.
[[nodiscard]] Reading mean_square_at(const Diffusion& diffusion, double t, double d);

/// The chance that an end has not been met by the time t.
[[nodiscard]] Reading chance_of_staying(const Diffusion& diffusion, double t);

/// The logarithm of the time by which this share of the runs has met an end. It is sought from a
/// guess, whose noise is the first step. Infinite past the horizon, which is a logarithm too.
[[nodiscard]] Reading log_exit_quantile(const Diffusion& diffusion, double share, Reading guess,
                                        double horizon);

}  // namespace gegen::theory
