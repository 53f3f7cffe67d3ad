#pragma once

#include <vector>

#include "gegen/result.hpp"

namespace gegen::present {

/// Adds a row to a table, and to a list as a map by the table's keys.
void add_row(Table& table, Node& list, std::vector<Node> cells);

[[nodiscard]] Table without_empty_columns(Table table);

/// After each column whose decimals round short closed forms, a column of those.
[[nodiscard]] Table with_exact_columns(Table table);

}  // namespace gegen::present
