#include "core/text.hpp"

#include <algorithm>

#include "report/formats.hpp"

namespace gegen::report {
namespace {

std::string table_text(const Table& table) {
  std::vector<std::vector<std::string>> cells{table.columns};
  for (const auto& row : table.rows) {
    cells.emplace_back();
    for (const auto& cell : row) cells.back().push_back(cell_text(cell));
  }
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::size_t widest = 0;
    for (const auto& row : cells) widest = std::max(widest, character_count(row.at(column)));
    const bool right = is_numeric(table, column);
    for (auto& row : cells) {
      auto& cell = row[column];
      cell.insert(right ? 0 : cell.size(), widest - character_count(cell), ' ');
    }
  }
  std::vector<std::string> lines;
  if (!table.title.empty()) lines.push_back(table.title);
  for (const auto& row : cells) {
    std::string line = "  " + join(row, "  ");
    lines.push_back(line.erase(line.find_last_not_of(' ') + 1));
  }
  if (const auto legend = grade_legend(table); !legend.empty()) lines.push_back("  " + legend);
  return join(lines, "\n");
}

}  // namespace

std::string to_text(const Result& result) {
  std::string text;
  bool after_heading = false;
  for (const auto& block : result.blocks) {
    if (!text.empty() && !after_heading) text += "\n";
    after_heading = std::holds_alternative<Heading>(block);
    if (const auto* heading = std::get_if<Heading>(&block)) text += heading->text;
    if (const auto* paragraph = std::get_if<Paragraph>(&block)) text += paragraph->text;
    if (const auto* table = std::get_if<Table>(&block)) text += table_text(*table);
    text += "\n";
  }
  if (!result.notes.empty()) text += "\n";
  for (const auto& note : result.notes) text += "Note: " + note + "\n";
  return text;
}

}  // namespace gegen::report
