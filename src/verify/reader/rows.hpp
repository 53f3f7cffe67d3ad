#pragma once

// The rows of a run file as runs.

#include "verify/reader/columns.hpp"

namespace gegen::verify::reader {

/// Fills file.runs, and returns the row that each came from. Rows with m = 0 give none. In a wide
/// file a row gives one for each cell that is filled, with the place of its column as the series.
/// Throws InputError, with its line, for a bad cell.
[[nodiscard]] Table::Rows read_runs(const Table& table, const Table::Rows& rows,
                                    const Layout& layout, const Reading& reading, RunFile& file);

}  // namespace gegen::verify::reader
