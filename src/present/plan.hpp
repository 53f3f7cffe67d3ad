#pragma once

#include <vector>

#include "gegen/context.hpp"
#include "gegen/result.hpp"

namespace gegen::present {

/// The table of --explain without its rows, the row for an entry of `plan`, and the finished block.
[[nodiscard]] Table plan_table();
[[nodiscard]] std::vector<Node> plan_cells(const Node& integral);
[[nodiscard]] Block plan_block(Table table);

/// Adds what --explain prints: a table, and `plan` in the data.
void add_plan(const std::vector<Integration>& plan, Result& result);

}  // namespace gegen::present
