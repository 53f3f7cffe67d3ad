#include "present/sweep.hpp"

#include <algorithm>

#include "present/model.hpp"
#include "present/tables.hpp"

namespace gegen::present {

void append_named(Table& table, const Node::Map& cells) {
  std::vector<Node> row(table.columns.size());
  for (const auto& [name, cell] : cells) {
    const auto column =
        static_cast<std::size_t>(std::ranges::find(table.columns, name) - table.columns.begin());
    if (column == table.columns.size()) {
      table.columns.push_back(name);
      row.emplace_back();
      for (auto& earlier : table.rows) earlier.emplace_back();
    }
    row[column] = cell;
  }
  table.rows.push_back(std::move(row));
}

Node::Map named_cells(const Table& table, const std::vector<Node>& row) {
  Node::Map cells;
  for (std::size_t i = 0; i < row.size(); ++i) cells.emplace_back(table.columns[i], row[i]);
  return cells;
}

Result present(const TableResult& answer) {
  Result result = result_of(answer);
  if (!answer.title.empty()) result.blocks.emplace_back(Heading{answer.title});
  if (!answer.about.empty()) result.blocks.emplace_back(Paragraph{answer.about});
  Table whole;
  Node rows = Node::List();
  for (const Table& part : answer.parts) {
    result.blocks.emplace_back(part);
    for (const auto& row : part.rows) {
      Node::Map cells = named_cells(part, row);
      if (answer.parts.size() > 1) cells.insert(cells.begin(), {"part", part.title});
      append_named(whole, cells);
      rows.push(cells);
    }
  }
  result.data.set("title", answer.title)
      .set("sampled", answer.sampled)
      .set("columns", Node::List(whole.columns.begin(), whole.columns.end()))
      .set("rows", rows);
  result.csv = std::move(whole);
  result.plots = answer.plots;
  result.quoted = answer.quoted;
  return result;
}

Result present(const std::vector<BuiltInTable>& tables) {
  Table table{.columns = {"name", "title", "sampled"}};
  Node list;
  for (const auto& [name, title, sampled] : tables) add_row(table, list, {name, title, sampled});
  Result result;
  result.data.set("tables", list);
  result.blocks = {Heading{"The built-in tables"}, table};
  return result;
}

}  // namespace gegen::present
