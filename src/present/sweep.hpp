#pragma once

#include "gegen/table.hpp"

namespace gegen::present {

/// Appends a row to a table, which gains the columns that it lacks.
void append_named(Table& table, const Node::Map& cells);
/// A row of the table, by its columns.
[[nodiscard]] Node::Map named_cells(const Table& table, const std::vector<Node>& row);

[[nodiscard]] Result present(const TableResult& answer);
[[nodiscard]] Result present(const std::vector<BuiltInTable>& tables);

}  // namespace gegen::present
