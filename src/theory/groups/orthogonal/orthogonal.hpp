#pragma once

#include "theory/equivariant/stabiliser.hpp"

namespace gegen::theory {

/// O(d), with nothing known yet.
[[nodiscard]] std::shared_ptr<Stabiliser> orthogonal_group(const GroupProblem& problem,
                                                           Budget& budget);

}  // namespace gegen::theory
