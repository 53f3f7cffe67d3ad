#pragma once

// One experiment out of a file that holds several.

#include <set>

#include "verify/reader/table.hpp"

namespace gegen::verify::reader {

/// The rows that meet every condition, of which there is at least one. A note counts the others.
[[nodiscard]] Table::Rows rows_where(const Table& table, const Named& conditions, Cells& notes);

/// Warns of each column, outside those `read`, that seems to tell experiments apart.
/// runs[i] came from rows[i].
void warn_of_mixtures(const Table& table, const Table::Rows& rows, const std::vector<Run>& runs,
                      const std::set<std::size_t>& read, RunFile& file);

}  // namespace gegen::verify::reader
