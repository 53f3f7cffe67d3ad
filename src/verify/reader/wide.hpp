#pragma once

// A run file with a column for each run.

#include <set>

#include "verify/reader/families.hpp"
#include "verify/reader/table.hpp"

namespace gegen::verify::reader {

struct Wide {
  std::optional<Family> runs;  ///< None if a row holds one result.
  std::string role;            ///< Of each of their columns.
  /// Columns whose own names mean nothing: among overlap_0, overlap_1, …, overlap_2 is no square.
  std::set<std::size_t> numbered;
};

/// The family that the user named, or else the one whose name says what it holds, unless a single
/// column does. Warns of runs that stay unread. Throws InputError, with the option to give, if only
/// a family can hold the results and it is not known to.
[[nodiscard]] Wide find_wide(const Table& table, const Reading& reading, RunFile& file);

}  // namespace gegen::verify::reader
