#pragma once

#include <vector>

#include "calculus/pieces.hpp"

namespace gegen::calculus {

/// As feature_cuts, less those that halving left behind on its way to a narrow feature.
[[nodiscard]] std::vector<Ball> needed_feature_cuts(const Piece& piece, const Program& program,
                                                    Budget& budget);

}  // namespace gegen::calculus
