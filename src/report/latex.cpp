#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "report/formats.hpp"

namespace gegen::report {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

// clang-format off
constexpr auto in_text = std::to_array<Spelling>({
    {"\\", "\\textbackslash{}"}, {"{", "\\{"}, {"}", "\\}"}, {"$", "\\$"}, {"&", "\\&"},
    {"#", "\\#"}, {"%", "\\%"}, {"_", "\\_"}, {"^", "\\textasciicircum{}"},
    {"~", "\\textasciitilde{}"}, {"<", "\\textless{}"}, {">", "\\textgreater{}"},
    {"|", "\\textbar{}"}, {"[", "{[}"}, {"]", "{]}"}, {"*", "{*}"}, {"–", "--"}, {"—", "---"},
    {"…", "\\ldots{}"}, {"’", "'"}, {"\n", " "}, {"\r", " "}, {"\t", " "}, {"\u00a0", "~"}});
constexpr auto in_math = std::to_array<Spelling>({
    {"L̂", "\\hat L"}, {"α", "\\alpha"}, {"β", "\\beta"}, {"γ", "\\gamma"}, {"δ", "\\delta"},
    {"ε", "\\varepsilon"}, {"ζ", "\\zeta"}, {"η", "\\eta"}, {"θ", "\\theta"}, {"κ", "\\kappa"},
    {"λ", "\\lambda"}, {"μ", "\\mu"}, {"ν", "\\nu"}, {"ξ", "\\xi"}, {"π", "\\pi"}, {"ρ", "\\rho"},
    {"σ", "\\sigma"}, {"τ", "\\tau"}, {"φ", "\\varphi"}, {"χ", "\\chi"}, {"ψ", "\\psi"},
    {"Γ", "\\Gamma"}, {"Δ", "\\Delta"}, {"Σ", "\\Sigma"}, {"Φ", "\\Phi"}, {"Π", "\\Pi"},
    {"ℓ", "\\ell"}, {"‖", "\\|"}, {"√", "\\surd"}, {"±", "\\pm"}, {"−", "-"}, {"×", "\\times"},
    {"·", "\\cdot"}, {"⋅", "\\cdot"}, {"∗", "*"}, {"÷", "\\div"}, {"≤", "\\le"}, {"≥", "\\ge"},
    {"≠", "\\ne"}, {"≈", "\\approx"}, {"≍", "\\asymp"}, {"→", "\\to"}, {"∞", "\\infty"},
    {"⟨", "\\langle"}, {"⟩", "\\rangle"}, {"⊗", "\\otimes"}, {"⊕", "\\oplus"}, {"─", "-"},
    {"⊂", "\\subset"}, {"⊃", "\\supset"},
    {"∈", "\\in"}, {"∅", "\\emptyset"}, {"†", "^\\dagger"}, {"′", "'"}, {"⁻", "^-"},
    {"⁰", "^0"}, {"¹", "^1"}, {"²", "^2"}, {"³", "^3"}, {"⁴", "^4"}, {"⁵", "^5"}, {"⁶", "^6"},
    {"⁷", "^7"}, {"⁸", "^8"}, {"⁹", "^9"}, {"₀", "_0"}, {"₁", "_1"}, {"₂", "_2"}, {"₃", "_3"},
    {"₄", "_4"}, {"₅", "_5"}, {"₆", "_6"}, {"₇", "_7"}, {"₈", "_8"}, {"₉", "_9"}, {"₊", "_+"},
    {"₋", "_-"}});
// clang-format on

/// 1.5e-7 as 1.5\times10^{-7}.
std::string number_latex(const std::string& decimal) {
  const auto parts = split(decimal, "e");
  return parts.size() == 1 ? decimal : parts[0] + "\\times10^{" + parts[1] + "}";
}

std::string cell_latex(const Node& cell) {
  if (const auto* formula = cell.get_if<Formula>())
    return formula->latex.empty() ? "" : "$" + formula->latex + "$";
  if (cell.get_if<Value>() == nullptr && cell.get_if<double>() == nullptr &&
      cell.get_if<std::int64_t>() == nullptr)
    return escape_latex(cell_text(cell));
  auto parts = split(cell_text(cell), " ± ");
  for (auto& part : parts) part = number_latex(part);
  return "$" + join(parts, " \\pm ") + "$";
}

std::string table_latex(const Table& table) {
  std::string alignment;
  std::vector<std::string> header;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    alignment += is_numeric(table, column) ? 'r' : 'l';
    header.push_back(escape_latex(table.columns[column]));
  }
  std::string text = table.title.empty() ? "" : "\\noindent " + escape_latex(table.title) + "\n\n";
  text += "\\noindent\\begin{tabular}{" + alignment + "}\n\\toprule\n" + join(header, " & ") +
          " \\\\\n\\midrule\n";
  for (const auto& row : table.rows) {
    std::vector<std::string> cells(row.size());
    std::ranges::transform(row, cells.begin(), cell_latex);
    // \relax keeps a cell's opening parenthesis or bracket from being read as an argument.
    text += "\\relax " + join(cells, " & ") + " \\\\\n";
  }
  text += "\\bottomrule\n\\end{tabular}\n";
  const auto legend = grade_legend(table);
  return legend.empty() ? text
                        : text + "\n\\noindent{\\footnotesize " + escape_latex(legend) + "}\n";
}

}  // namespace

std::string escape_latex(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const auto starts = [&](const Spelling& spelling) { return text.starts_with(spelling.first); };
    std::size_t length = 1;
    if (const auto* plain = std::ranges::find_if(in_text, starts); plain != in_text.end()) {
      escaped += plain->second;
      length = plain->first.size();
    } else if (const auto* math = std::ranges::find_if(in_math, starts); math != in_math.end()) {
      escaped.append("\\ensuremath{").append(math->second).append("}");
      length = math->first.size();
    } else {
      escaped += text.front();
    }
    text.remove_prefix(length);
  }
  return escaped;
}

std::string to_latex(const Result& result) {
  std::vector<std::string> parts;
  for (const auto& block : result.blocks) {
    if (const auto* heading = std::get_if<Heading>(&block))
      parts.push_back("\\noindent\\textbf{" + escape_latex(heading->text) + "}\n");
    if (const auto* table = std::get_if<Table>(&block)) parts.push_back(table_latex(*table));
    if (const auto* paragraph = std::get_if<Paragraph>(&block))
      for (const auto& line : split(paragraph->text, "\n"))
        parts.push_back("\\noindent " + escape_latex(trim(line)) + "\n");
  }
  for (const auto& note : result.notes)
    parts.push_back("\\noindent Note: " + escape_latex(note) + "\n");
  return join(parts, "\n");
}

}  // namespace gegen::report
