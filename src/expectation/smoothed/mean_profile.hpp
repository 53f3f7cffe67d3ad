#pragma once

#include "calculus/pieces.hpp"
#include "expectation/smoothed/profile.hpp"

namespace gegen::expectation {

/// The pieces on which the mean of a label is smooth, as far out as its square matters.
class MeanLayout {
 public:
  /// For a model in the limit with a finite E y².
  MeanLayout(const model::Model& model, Budget& budget);

  struct Fit {
    Profile mean;     ///< E[y | g], perhaps less a constant.
    double variance;  ///< E Var(y | g)
    double size;      ///< Of the changes of the mean, within a factor of ten or so.

    [[nodiscard]] double variance_of_mean(const Legendre& legendre) const;
  };
  /// Lengthens the reach of the pass for a label that grows fast.
  [[nodiscard]] Fit fit(SmoothedPass& pass) const;
  /// Whether the mean may have a jump or a pole.
  [[nodiscard]] bool may_jump() const { return may_jump_; }

 private:
  Problem problem_;
  double extra_reach_;
  std::vector<calculus::Piece> pieces_;
  std::vector<calculus::Program> programs_;
  std::vector<std::vector<numeric::Ball>> cuts_;
  bool may_jump_ = false;
};

}  // namespace gegen::expectation
