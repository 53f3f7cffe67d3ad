#pragma once

#include "command/sweep/grid.hpp"

namespace gegen::command {

/// Runs the command on every row of the grid, `threads` at once (0: all). A row that fails says
/// why and sets the status. If all fail for one reason, that is thrown.
[[nodiscard]] Result run_sweep(const Grid& grid, int threads);

}  // namespace gegen::command
