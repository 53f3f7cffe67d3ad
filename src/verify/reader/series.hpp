#pragma once

// Which rows of a run file belong to one run, by its seed or its number.

#include <set>

#include "verify/reader/table.hpp"

namespace gegen::verify::reader {

/// A number from 1 for each row, which rows with one value in the column share. A row with no value
/// there shares it with none. No cell is an error.
[[nodiscard]] std::vector<std::size_t> series_in(const Table& table, const Table::Rows& rows,
                                                 std::size_t column);

/// Of the columns that are named like a seed, and in which a value recurs, the one that tells the
/// most runs apart. runs[i] came from rows[i].
[[nodiscard]] std::optional<std::size_t> find_seed_column(const Table& table,
                                                          const Table::Rows& rows,
                                                          const std::vector<Run>& runs,
                                                          const std::set<std::size_t>& read);

}  // namespace gegen::verify::reader
