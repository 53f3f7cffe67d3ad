#include "present/tables.hpp"

#include <algorithm>

namespace gegen::present {

void add_row(Table& table, Node& list, std::vector<Node> cells) {
  Node row;
  for (std::size_t i = 0; i < cells.size(); ++i)
    row.set((table.keys.empty() ? table.columns : table.keys)[i], cells[i]);
  list.push(std::move(row));
  table.rows.push_back(std::move(cells));
}

Table without_empty_columns(Table table) {
  for (auto i = std::ssize(table.columns); i-- > 0;) {
    if (!std::ranges::all_of(table.rows, [&](const auto& row) { return row[i].is_null(); }))
      continue;
    table.columns.erase(table.columns.begin() + i);
    if (!table.keys.empty()) table.keys.erase(table.keys.begin() + i);
    for (auto& row : table.rows) row.erase(row.begin() + i);
  }
  return table;
}

}  // namespace gegen::present
