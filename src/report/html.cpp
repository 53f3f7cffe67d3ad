#include "core/text.hpp"
#include "report/formats.hpp"

namespace gegen::report {
namespace {

std::string element(const std::string& tag, std::string_view text) {
  std::string html = "<" + tag + ">";
  for (const char c : text)
    html += c == '&'    ? "&amp;"
            : c == '<'  ? "&lt;"
            : c == '>'  ? "&gt;"
            : c == '\n' ? "<br>"
                        : std::string(1, c);
  return html + "</" + tag + ">";
}

std::string table_html(const Table& table) {
  std::string html =
      "<table>" + (table.title.empty() ? "" : element("caption", table.title)) + "\n<tr>";
  for (const auto& name : table.columns) html += element("th", name);
  for (const auto& row : table.rows) {
    html += "</tr>\n<tr>";
    for (const auto& cell : row) html += element("td", cell_text(cell));
  }
  const auto legend = grade_legend(table);
  return html + "</tr>\n</table>" + (legend.empty() ? "" : element("small", legend));
}

}  // namespace

std::string to_html(const Result& result) {
  // The classes keep a notebook from reading dollar signs as mathematics.
  std::vector<std::string> parts{R"(<div class="tex2jax_ignore mathjax_ignore">)"};
  for (const auto& block : result.blocks) {
    if (const auto* heading = std::get_if<Heading>(&block))
      parts.push_back(element("h4", heading->text));
    if (const auto* paragraph = std::get_if<Paragraph>(&block))
      parts.push_back(element("p", paragraph->text));
    if (const auto* table = std::get_if<Table>(&block)) parts.push_back(table_html(*table));
  }
  for (const auto& note : result.notes) parts.push_back(element("p", "Note: " + note));
  return join(parts, "\n") + "\n</div>\n";
}

}  // namespace gegen::report
