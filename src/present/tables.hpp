#pragma once

#include <vector>

#include "gegen/result.hpp"

namespace gegen::present {

/// Adds a row to a table, and to a list as a map by the table's keys.
void add_row(Table& table, Node& list, std::vector<Node> cells);

[[nodiscard]] Table without_empty_columns(Table table);

}  // namespace gegen::present
