#pragma once

#include "expectation/joint/independent_sum.hpp"
#include "theory/groups/orthogonal/measured_span.hpp"
#include "theory/groups/orthogonal/stage.hpp"

/// Chooses among the ways to measure Γ (docs/architecture.md).
namespace gegen::theory {

/// No way applies to so many harmonics.
class TooManyHarmonics : public NotReached {
 public:
  TooManyHarmonics() : NotReached("its degree has too many harmonics to sample") {}
};

/// By quadrature, to the digits if it can, and otherwise by whichever way gives the least error.
[[nodiscard]] MeasuredGamma measure_gamma(Stage& stage, Dimension d, int degree, int digits,
                                          Budget& budget);
/// Several degrees by one quadrature, which costs little more than that of the last. It gives those
/// that come within a digit of `alone`, the Γ of an earlier degree, or that reach the digits if
/// those are insisted on.
[[nodiscard]] std::map<int, MeasuredGamma> measure_together(Stage& stage, Dimension d, int first,
                                                            int last, int digits,
                                                            const MeasuredMatrix& alone,
                                                            Budget& budget);
[[nodiscard]] MeasuredGamma sampled_gamma(Stage& stage, Dimension d, int degree, Budget& budget);

/// Quadrature rules for the label, with the means of harmonics, in the limit and with nothing
/// known.
class LabelRules {
 public:
  /// The model has the symmetries of the stage's. Throws NotReached if no quadrature applies.
  LabelRules(Stage& stage, const model::Model& model, int degree, bool needs_labels);

  [[nodiscard]] expectation::LabelRule rule(const expectation::JointAccuracy& accuracy,
                                            const expectation::Guide& guide, Budget& budget) const;
  [[nodiscard]] const HarmonicSet& harmonics() const { return harmonics_; }
  [[nodiscard]] const expectation::Plan& plan() const {
    return sum_ ? sum_->plan : nested_.value().plan;
  }
  /// Those that come in good time.
  [[nodiscard]] int usual_digits() const;

 private:
  HarmonicSet harmonics_{};
  std::optional<expectation::SumProblem> sum_;
  std::optional<expectation::JointProblem> nested_;
};

/// The directions in which a probe is seen to have a signal.
class SignalSearch {
 public:
  explicit SignalSearch(Stage& stage) : stage_(stage) {}

  /// It tries no finer way once it has `most` directions. Returns the grade of the way too.
  [[nodiscard]] std::pair<MeasuredSpan, Grade> find(const Probe& probe, long most, Budget& budget);

 private:
  Stage& stage_;
  /// By the order, whether it is at this d, and the way. Nothing where that failed.
  std::map<std::tuple<int, bool, int>, std::optional<MeasuredGamma>> measured_;
};

}  // namespace gegen::theory
