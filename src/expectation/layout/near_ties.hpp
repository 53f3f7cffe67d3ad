#pragma once

#include <vector>

#include "expectation/layout/layout.hpp"

namespace gegen::expectation {

/// Sets the `ties` of the branches. Two turns whose labels differ by ε leave a layer of labels that
/// only one of them gives. Its probability is about √ε, which is far above the rounding that hides
/// it. A gap that is too small to be found here has a layer within the turn's fence.
void mark_near_ties(std::vector<Segment>& segments, const calculus::Scope& scope, Budget& budget);

}  // namespace gegen::expectation
