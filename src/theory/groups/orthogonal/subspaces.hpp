#pragma once

#include "theory/equivariant/stabiliser.hpp"
#include "theory/groups/orthogonal/frame.hpp"

namespace gegen::theory {

/// The stabiliser in O(d) of a known subspace, for a link of any number of indices. `given` is in
/// the frame's coordinates.
[[nodiscard]] std::shared_ptr<Stabiliser> subspace_stabiliser(Frame frame, Dimension d, Query query,
                                                              const ExactSpace& given);

/// Entries of an exact unit vector, for output.
[[nodiscard]] std::vector<Quantity> exact_entries(const ExactVector& vector);

}  // namespace gegen::theory
