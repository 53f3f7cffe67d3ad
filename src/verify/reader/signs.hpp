#pragma once

// Means of overlaps that were averaged with their signs, and so say nothing of |overlap|.

#include "verify/reader/columns.hpp"

namespace gegen::verify::reader {

/// Throws InputError if the runs behind a mean overlap plainly had both signs, and else warns of
/// negative means. file.runs[i] came from rows[i].
void check_signs(const Table& table, const Table::Rows& rows, const Layout& layout, RunFile& file);

}  // namespace gegen::verify::reader
