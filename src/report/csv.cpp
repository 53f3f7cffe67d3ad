#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "core/text.hpp"
#include "report/formats.hpp"

namespace gegen::report {
namespace {

/// A spreadsheet would run text that starts like a formula, so that gets an apostrophe first.
std::string text_field(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

void append_cell(std::vector<std::string>& fields, const Node& cell, bool graded) {
  if (const auto* value = cell.get_if<Value>()) {
    fields.insert(fields.end(),
                  {value->decimal(), value->error(), std::string(to_string(value->grade()))});
    return;
  }
  const bool number = cell.get_if<double>() != nullptr || cell.get_if<std::int64_t>() != nullptr ||
                      cell.get_if<Integers>() != nullptr;
  fields.push_back(cell.is_null() ? "" : number ? cell_text(cell) : text_field(cell_text(cell)));
  if (graded) fields.insert(fields.end(), 2, "");
}

/// One row of the plain entries of the data, for a result that has no table.
Table summary_table(const Node& data) {
  Table table{.rows = {{}}};
  if (const auto* map = data.get_if<Node::Map>())
    for (const auto& [key, node] : *map) {
      if (node.get_if<Node::Map>() != nullptr || node.get_if<Node::List>() != nullptr) continue;
      table.columns.push_back(key);
      table.rows[0].push_back(node);
    }
  return table;
}

}  // namespace

Table main_table(const Result& result) {
  const auto first = std::ranges::find_if(
      result.blocks, [](const Block& block) { return std::holds_alternative<Table>(block); });
  Table table = result.csv                     ? *result.csv
                : first != result.blocks.end() ? std::get<Table>(*first)
                                               : summary_table(result.data);
  if (!table.keys.empty()) table.columns = table.keys;
  return table;
}

std::string to_csv(const Result& result) {
  const Table table = main_table(result);
  const auto& names = table.columns;
  std::vector<bool> graded;
  std::vector<std::string> fields;
  for (std::size_t column = 0; column < names.size(); ++column) {
    graded.push_back(std::ranges::any_of(table.rows, [&](const std::vector<Node>& row) {
      return column < row.size() && row[column].get_if<Value>() != nullptr;
    }));
    fields.push_back(text_field(names[column]));
    if (graded.back())
      fields.insert(fields.end(),
                    {text_field(names[column] + "_error"), text_field(names[column] + "_grade")});
  }
  std::string text = join(fields, ",") + "\n";
  for (const auto& row : table.rows) {
    fields.clear();
    for (std::size_t column = 0; column < row.size(); ++column)
      append_cell(fields, row[column], graded[column]);
    text += join(fields, ",") + "\n";
  }
  return text;
}

}  // namespace gegen::report
