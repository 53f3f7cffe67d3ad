#pragma once

#include "expectation/joint/label_nodes.hpp"
#include "expectation/joint/label_source.hpp"

namespace gegen::expectation {

struct BandGoal {
  double tolerance;
  double seconds;                                   ///< After so much work no band is split.
  std::span<const numeric::Cut<double>> cuts = {};  ///< As JointAccuracy::label_cuts, in order.
};

/// The rule for the label, given what the learner sees of the input. The means are those of the
/// harmonics after the first. Bands of labels are split, the worst first, until their errors add up
/// to the tolerance.
[[nodiscard]] LabelRule rule_for_label(std::span<const std::unique_ptr<LabelSource>> sources,
                                       const LabelSource::Setting& setting, const BandGoal& goal,
                                       const Guide& guide);

}  // namespace gegen::expectation
