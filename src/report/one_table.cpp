#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "gegen/format.hpp"
#include "report/formats.hpp"

namespace gegen {
namespace {

std::vector<const Table*> shown_tables(const Result& result) {
  std::vector<const Table*> tables;
  for (const Block& block : result.blocks)
    if (const auto* table = std::get_if<Table>(&block)) tables.push_back(table);
  return tables;
}

}  // namespace

std::size_t report::place_of_table(const std::vector<std::string>& names, std::string_view which) {
  if (names.empty()) throw InputError("this result has no table to choose");
  const std::string wanted = lower_case(trim(which));
  const auto number = read_whole_number(wanted);
  if (number && *number >= 1 && *number <= std::ssize(names)) return *number - 1;
  std::vector<std::size_t> equal;
  std::vector<std::size_t> partial;
  std::string list;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string name = lower_case(names[i]);
    if (name == wanted) equal.push_back(i);
    if (!number && name.find(wanted) != std::string::npos) partial.push_back(i);
    list += fmt::format("\n  {}  {}", i + 1, names[i]);
  }
  if (equal.size() == 1) return equal[0];
  if (partial.size() == 1) return partial[0];
  throw InputError(fmt::format("{} '{}'. Give a number, or a part of one title:{}",
                               partial.empty() ? "there is no table" : "several tables match",
                               which, list));
}

std::vector<std::string> table_names(const Result& result) {
  std::vector<std::string> names;
  for (const Table* table : shown_tables(result)) {
    auto columns = table->columns;
    if (!columns.empty() && columns[0].empty() && !table->rows.empty())
      columns[0] = report::cell_text(table->rows[0].at(0));
    names.push_back(table->title.empty() ? join(columns, ", ") : table->title);
  }
  return names;
}

Result only_table(const Result& result, std::string_view which) {
  const std::size_t place = report::place_of_table(table_names(result), which);
  const Table table = *shown_tables(result)[place];
  Result one;
  one.data.set("title", table.title)
      .set("columns", Node::List(table.columns.begin(), table.columns.end()))
      .set("rows", Node::List(table.rows.begin(), table.rows.end()));
  one.blocks = {table};
  one.status = result.status;
  one.command = result.command;
  one.quoted = result.quoted;
  return one;
}

}  // namespace gegen
