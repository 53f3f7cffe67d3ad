#pragma once

#include "theory/matrix_bayes/diagram.hpp"

namespace gegen::theory::matrix_bayes {

struct StateValues {
  Quantity overlap2;
  Quantity mse;
  Quantity misclassification;
  std::vector<Quantity> overlaps;
};

/// What one learner reaches.
class States {
 public:
  States(Evolution& evolution, Measurer& measure, const std::vector<Stay>& stays, bool with_errors)
      : evolution_(evolution), measure_(measure), stays_(stays), with_errors_(with_errors) {}

  /// These two throw NotReached. The second is missing if no α reaches the target.
  [[nodiscard]] StateValues at(double alpha);
  [[nodiscard]] Quantity alpha_for(double overlap2);
  /// Round values of α, around those at which the curve rises.
  [[nodiscard]] std::vector<double> usual_alphas(std::size_t count) const;

 private:
  [[nodiscard]] StateValues on_leg(const Leg& leg, double alpha);
  [[nodiscard]] StateValues near_onset(const Leg& before, const Leg& leg,
                                       const numeric::Ball& onset, double alpha);
  [[nodiscard]] StateValues exact();
  /// The eigenvalues of Q once these directions are known exactly.
  [[nodiscard]] std::vector<double> overlaps_given(const Dense& active) const;
  /// The α at which a leg has this overlap², if it has.
  [[nodiscard]] std::optional<Quantity> alpha_on(const Leg& leg, double overlap2);

  Evolution& evolution_;
  Measurer& measure_;
  const std::vector<Stay>& stays_;
  bool with_errors_;
};

}  // namespace gegen::theory::matrix_bayes
