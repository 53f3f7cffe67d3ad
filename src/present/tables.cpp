#include "present/tables.hpp"

#include <algorithm>

#include "report/latex.hpp"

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

Table with_exact_columns(Table table) {
  constexpr std::size_t longest = 30;
  for (auto i = std::ssize(table.columns); i-- > 0;) {
    std::vector<Node> forms;
    for (const auto& row : table.rows) {
      const auto* value = row[i].get_if<Value>();
      const bool has_form = value != nullptr && value->exact().size() <= longest &&
                            value->exact().find_first_of("/(") != std::string::npos;
      forms.push_back(has_form ? Node(report::formula_of(value->exact())) : Node());
    }
    if (std::ranges::all_of(forms, &Node::is_null)) continue;
    table.columns.insert(table.columns.begin() + i + 1, "exactly");
    if (!table.keys.empty())
      table.keys.insert(table.keys.begin() + i + 1, table.keys[i] + "_exact");
    for (std::size_t k = 0; k < forms.size(); ++k)
      table.rows[k].insert(table.rows[k].begin() + i + 1, forms[k]);
  }
  return table;
}

}  // namespace gegen::present
