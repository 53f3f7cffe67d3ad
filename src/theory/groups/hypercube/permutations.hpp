#pragma once

#include "theory/equivariant/stabiliser.hpp"

namespace gegen::theory {

/// The groups of the hypercube, with nothing known yet.
[[nodiscard]] std::shared_ptr<Stabiliser> permutation_group(const GroupProblem& problem,
                                                            Budget& budget);
[[nodiscard]] std::shared_ptr<Stabiliser> signed_permutation_group(const GroupProblem& problem,
                                                                   Budget& budget);

}  // namespace gegen::theory
