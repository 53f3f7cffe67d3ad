#include "report/latex.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"
#include "report/formats.hpp"

namespace gegen::report {
namespace {

std::string cell_latex(const Node& cell, const Typesetter& typeset) {
  if (const auto* formula = cell.get_if<Formula>())
    return formula->latex.empty() ? "" : "$" + formula->latex + "$";
  if (cell.get_if<Value>() == nullptr && cell.get_if<double>() == nullptr &&
      cell.get_if<std::int64_t>() == nullptr)
    return typeset(cell_text(cell));
  auto parts = split(cell_text(cell), " ± ");
  for (auto& part : parts) part = number_latex(part);
  return "$" + join(parts, " \\pm ") + "$";
}

/// Widths in characters of half an em.
struct ColumnWidth {
  double natural = 0;
  double least = 0;  ///< Only a heading and a text can be broken into lines.
  double given = 0;
};

double width_of_longest_word(const std::string& text) {
  std::size_t most = 0;
  for (const auto& word : split(text, " ")) most = std::max(most, character_count(word));
  return static_cast<double>(most);
}

double width_of_cell(const Node& cell) {
  const std::string text = cell_text(cell);
  const auto count = static_cast<double>(character_count(text));
  // A formula drops its signs of multiplication, and stacks its fractions in small type.
  if (const auto* formula = cell.get_if<Formula>())
    return formula->latex.find("\\frac") == std::string::npos ? count : 0.6 * count;
  // "×10" takes more room than "e".
  return cell.get_if<Value>() != nullptr && text.find('e') != std::string::npos ? count + 3.5
                                                                                : count;
}

ColumnWidth width_of_column(const Table& table, std::size_t column) {
  constexpr double narrowest_text = 14;
  const std::string& heading = table.columns[column];
  ColumnWidth width{width_of_cell(heading), width_of_longest_word(heading)};
  for (const auto& row : table.rows) {
    const double own = width_of_cell(row.at(column));
    const auto* text = row[column].get_if<std::string>();
    width.natural = std::max(width.natural, own);
    width.least = std::max(
        width.least, text == nullptr
                         ? own
                         : std::min(own, std::max(narrowest_text, width_of_longest_word(*text))));
  }
  width.given = width.natural;
  return width;
}

/// Chooses a size of type at which the table fits the line of LaTeX's article, and then narrows its
/// widest texts. Returns the commands for that size.
std::string fit_to_line(std::vector<ColumnWidth>& widths) {
  struct Size {
    const char* commands;
    double line;
    double gap;
  };
  constexpr std::array sizes{Size{"", 68, 2.4},
                             Size{"\\footnotesize\\setlength{\\tabcolsep}{3pt}", 80, 1.4},
                             Size{"\\scriptsize\\setlength{\\tabcolsep}{2pt}", 87, 1}};
  const auto excess = [&](const Size& size, double ColumnWidth::*part) {
    double all = -size.line;
    for (const ColumnWidth& width : widths) all += width.*part + size.gap;
    return all;
  };
  if (excess(sizes[0], &ColumnWidth::natural) <= 0) return "";
  const Size& size = sizes.at(excess(sizes[1], &ColumnWidth::least) <= 0 ? 1 : 2);
  const auto slack = [](const ColumnWidth& width) { return width.given - width.least; };
  while (excess(size, &ColumnWidth::given) > 0) {
    ColumnWidth& loosest = *std::ranges::max_element(widths, {}, slack);
    if (slack(loosest) < 1) break;
    loosest.given -= std::ceil(slack(loosest) / 8);
  }
  return size.commands;
}

std::string table_latex(const Table& table, const Typesetter& typeset) {
  std::vector<ColumnWidth> widths;
  std::string alignment;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    widths.push_back(width_of_column(table, column));
    alignment += is_numeric(table, column) ? 'r' : 'l';
  }
  const std::string size = fit_to_line(widths);
  const auto line = [&](const std::vector<Node>& row, char anchor) {
    std::vector<std::string> cells;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string latex = cell_latex(row[i], typeset);
      const bool fits = width_of_cell(row[i]) <= widths.at(i).given;
      cells.push_back(fits ? latex
                           : fmt::format("\\parbox[{}]{{{:.1f}em}}{{\\ragged{} {}\\strut}}", anchor,
                                         widths[i].given / 2,
                                         alignment[i] == 'r' ? "left" : "right", latex));
    }
    // \relax keeps a cell's opening parenthesis or bracket from being read as an argument.
    const std::string all = join(cells, " & ");
    const bool is_tall =
        all.find("\\frac") != std::string::npos || all.find("\\begin") != std::string::npos;
    return "\\relax " + all + (is_tall ? " \\\\[4pt]\n" : " \\\\\n");
  };
  std::string text = table.title.empty()
                         ? ""
                         : "\\noindent " + typeset(table.title) + "\n\\nopagebreak\\smallskip\n\n";
  text += "\\noindent{" + size + "\\begin{tabular}{" + alignment + "}\n\\toprule\n" +
          line({table.columns.begin(), table.columns.end()}, 'b') + "\\midrule\n";
  for (const auto& row : table.rows) text += line(row, 't');
  text += "\\bottomrule\n\\end{tabular}}\n";
  if (const auto legend = grade_legend(table); !legend.empty())
    text += "\n\\nopagebreak\\noindent{\\footnotesize[" +
            typeset(std::string_view(legend).substr(1, legend.size() - 2)) + "]}\n";
  return text;
}

std::string paragraph_latex(const std::string& text, const Typesetter& typeset) {
  std::vector<std::string> lines;
  for (const auto& line : split(text, "\n"))
    lines.push_back(
        (line.starts_with("    ") ? "\\noindent\\hangindent=2em\\quad " : "\\noindent ") +
        typeset(trim(line)) + "\n");
  return join(lines, "\n");
}

}  // namespace

std::string to_latex(const Result& result) {
  const Typesetter typeset(result.quoted);
  std::vector<std::string> parts;
  for (const auto& block : result.blocks) {
    if (const auto* heading = std::get_if<Heading>(&block))
      parts.push_back("\\noindent\\textbf{\\boldmath " + typeset(heading->text) +
                      "}\\par\\nopagebreak\n");
    if (const auto* table = std::get_if<Table>(&block))
      parts.push_back(table_latex(*table, typeset));
    if (const auto* paragraph = std::get_if<Paragraph>(&block))
      parts.push_back(paragraph_latex(paragraph->text, typeset));
  }
  for (const auto& note : result.notes) parts.push_back("\\noindent Note: " + typeset(note) + "\n");
  return join(parts, "\n\\medskip\n");
}

}  // namespace gegen::report
