#pragma once

#include "theory/matrix_bayes/states.hpp"

namespace gegen::theory::matrix_bayes {

/// Widens the errors by what the rare side of each far wall may add, where no sample or node lies.
/// It is an estimate: a state beside a threshold may move by more.
void allow_for_far_walls(const Link& link, double alpha, StateValues& state);

}  // namespace gegen::theory::matrix_bayes
