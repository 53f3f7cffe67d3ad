#pragma once

// What the cells of a column have in common. A cell that is no number is never an error here.

#include "verify/reader/table.hpp"

namespace gegen::verify::reader {

[[nodiscard]] bool varies(const Table& table, const Table::Rows& rows, std::size_t column);

[[nodiscard]] bool agree(const Table& table, const Table::Rows& rows, std::size_t a, std::size_t b);

/// Whether two rows have the same number in the column `a`, and in `b` too.
[[nodiscard]] bool repeats(const Table& table, const Table::Rows& rows, std::size_t a,
                           std::optional<std::size_t> b);

[[nodiscard]] bool holds_whole_numbers(const Table& table, const Table::Rows& rows,
                                       std::size_t column);

/// Whole numbers from 1 that are not just the numbers of the rows.
[[nodiscard]] bool holds_counts(const Table& table, const Table::Rows& rows, std::size_t column);

/// The most decimals, and the most digits.
[[nodiscard]] WrittenPrecision precision_of(const Table& table, const Table::Rows& rows,
                                            std::size_t column);

}  // namespace gegen::verify::reader
