#pragma once

// The rows of a run file as runs.

#include "verify/reader/columns.hpp"

namespace gegen::verify::reader {

/// Fills file.runs, and returns the rows that they came from: all but those with m = 0.
/// Throws InputError, with its line, for a bad cell.
[[nodiscard]] Table::Rows read_runs(const Table& table, const Table::Rows& rows,
                                    const Layout& layout, const Reading& reading, RunFile& file);

}  // namespace gegen::verify::reader
