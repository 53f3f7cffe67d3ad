#include "core/text.hpp"
#include "report/formats.hpp"

namespace gegen::report {
namespace {

std::string line(const std::vector<std::string>& cells) {
  return "| " + join(cells, " | ") + " |\n";
}

std::string table_markdown(const Table& table) {
  std::vector<std::string> header;
  std::vector<std::string> rule;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    header.push_back(escape_markdown(table.columns[column]));
    rule.emplace_back(is_numeric(table, column) ? "--:" : "---");
  }
  std::string text = table.title.empty() ? "" : escape_markdown(table.title) + "\n\n";
  text += line(header) + line(rule);
  for (const auto& row : table.rows) {
    std::vector<std::string> cells;
    cells.reserve(row.size());
    for (const auto& cell : row) cells.push_back(escape_markdown(cell_text(cell)));
    text += line(cells);
  }
  const auto legend = grade_legend(table);
  return legend.empty() ? text : text + "\n" + escape_markdown(legend) + "\n";
}

}  // namespace

std::string escape_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&#$~").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\n' || c == '\r' ? ' ' : c;
  }
  return escaped;
}

std::string to_markdown(const Result& result) {
  std::vector<std::string> parts;
  for (const auto& block : result.blocks) {
    if (const auto* heading = std::get_if<Heading>(&block))
      parts.push_back("## " + escape_markdown(heading->text) + "\n");
    if (const auto* table = std::get_if<Table>(&block)) parts.push_back(table_markdown(*table));
    if (const auto* paragraph = std::get_if<Paragraph>(&block)) {
      auto lines = split(paragraph->text, "\n");
      for (auto& text : lines) text = escape_markdown(trim(text));
      parts.push_back(join(lines, "\\\n") + "\n");
    }
  }
  for (const auto& note : result.notes) parts.push_back("Note: " + escape_markdown(note) + "\n");
  return join(parts, "\n");
}

}  // namespace gegen::report
