#pragma once

#include "theory/sgd/step.hpp"

namespace gegen::theory {

struct BestRate {
  Quantity rate;  ///< Missing, with the reason, if the median has no minimum.
  /// Its value; or else the last rate to which the median fell, one at which the pull outweighs the
  /// push, or 0.
  double to_take = 0;
};

/// The largest rate at which the drift at the target points outwards, on one side at least.
[[nodiscard]] double holding_rate(const StepSeries& series, double target);

/// The first minimum in the rate of the median time at which |a| reaches the target.
[[nodiscard]] BestRate best_rate(const StepSeries& series, double d, double target, Budget& budget);

/// Sets the curve and the escape, but for its best rate, at the result's rate. Without a target in
/// the question there are only the mean overlaps.
void follow_random_start(const StepSeries& series, double d, const CurveQuestion& question,
                         SgdCurve& result, Budget& budget);

}  // namespace gegen::theory
