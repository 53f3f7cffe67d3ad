#pragma once

#include <string>
#include <vector>

#include "model/prior.hpp"
#include "theory/sharp/curve.hpp"

/// What approximate message passing reaches, and what any algorithm could, for Gaussian input as
/// d → ∞ at α = m/d (docs/bayes.md).
namespace gegen::theory {

enum class Learner {
  amp,    ///< The fixed point of state evolution from an uninformed start.
  bayes,  ///< The fixed point of the largest potential.
};

/// From `information` to `algorithmic` the best overlap is above AMP's. The better state exists
/// from `spinodal` on. `algorithmic` is missing if AMP never reaches it.
struct HardPhase {
  Quantity spinodal;
  Quantity information;
  Quantity algorithmic;
  bool ends_in_exact_recovery = false;
};

/// An α at which the matrix of overlaps gains rank.
struct Onset {
  Quantity alpha;
  int directions;  ///< How many it gains.
};

/// None depends on the learner. One that is infinite is missing. So is one that was not reached,
/// which alone has a reason.
struct Thresholds {
  Quantity weak;              ///< Above it AMP has some overlap.
  Quantity weak_information;  ///< Above it the best estimate has some.
  Quantity exact_information;
  Quantity exact_amp;
  std::vector<HardPhase> hard_phases = {};  ///< By rising α.
  std::vector<Onset> onsets = {};           ///< Of AMP. The first is at `weak`.
  bool are_all_found = true;                ///< If not, further onsets and hard phases may exist.
};

struct BayesCurve {
  /// Its threshold is the α above which the learner has some overlap. With several indices its
  /// overlap² is the mean of `overlaps`.
  Curve curve;
  Thresholds thresholds = {};
  // The next three have an entry for each α, or are empty: if only the points were asked for, if
  // the labels are no classes, or if there is one index.
  std::vector<Quantity> mse = {};  ///< On a fresh label, noise included.
  std::vector<Quantity> misclassification = {};
  std::vector<std::vector<Quantity>> overlaps = {};  ///< The eigenvalues of Q, falling.
  std::string warning = {};  ///< A few words for the headline, on which a note says more.
};

/// For a model of at most one index, with Gaussian input, that is free of r and d. If the question
/// has no α, it gains some where the curve rises.
[[nodiscard]] BayesCurve bayes_curve(const model::Model& model, const model::Prior& prior,
                                     Learner learner, CurveQuestion& question);

}  // namespace gegen::theory
