#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/c_locale.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "gegen/format.hpp"
#include "report/formats.hpp"

namespace gegen::report {

namespace {

/// The last digit tells the error, except of a sampled value or a zero that is not proved.
bool shows_error(const Value& value) {
  return value.error() != "0" && (value.grade() == Grade::sampled || value.decimal() == "0");
}

/// Empty if the table has no ±. That of a formula is the estimated error of a fitted power.
std::string plus_minus_legend(const Table& table) {
  std::set<Grade> grades;
  for (const auto& row : table.rows)
    for (const Node& cell : row) {
      if (const auto* value = cell.get_if<Value>(); value != nullptr && shows_error(*value))
        grades.insert(value->grade());
      if (const auto* formula = cell.get_if<Formula>();
          formula != nullptr && formula->text.find(" ± ") != std::string::npos)
        grades.insert(Grade::estimated);
    }
  if (grades.empty()) return "";
  if (grades.contains(Grade::sampled))
    return fmt::format("± is {}{}", sampled_error_words, grades.size() > 1 ? " if sampled" : "");
  return grades.contains(Grade::estimated) ? "± is an estimated bound on the error"
                                           : "± is a proved bound on the error";
}

}  // namespace

std::size_t character_count(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(
      text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }));
}

std::string setup_words(const Setup& setup) {
  std::vector<std::string> parts;
  for (const auto& [key, words] : setup) parts.push_back(fmt::format("{} {}", key, words));
  return join(parts, "; ");
}

Paragraph setup_paragraph(const Setup& setup) { return {"Setup: " + setup_words(setup) + "."}; }

std::string value_text(const Value& value) {
  if (!shows_error(value)) return value.decimal();
  const double error = nearest_double(value.error());
  return value.decimal() + " ± " +
         (error >= 1e-4 && error < 1e6 ? fmt::format("{}", error) : value.error());
}

std::string cell_text(const Node& cell) {
  if (const auto* value = cell.get_if<Value>()) return value_text(*value);
  if (const auto* text = cell.get_if<std::string>()) return *text;
  if (const auto* formula = cell.get_if<Formula>()) return formula->text;
  if (const auto* integers = cell.get_if<Integers>()) return integers->joined;
  if (const auto* whole = cell.get_if<std::int64_t>()) return std::to_string(*whole);
  if (const auto* number = cell.get_if<double>()) return fmt::format("{}", *number);
  if (const auto* flag = cell.get_if<bool>()) return *flag ? "yes" : "no";
  if (const auto* list = cell.get_if<Node::List>()) {
    std::vector<std::string> items;
    for (const auto& item : *list) items.push_back(cell_text(item));
    return "(" + join(items, ", ") + ")";
  }
  return "–";
}

bool is_numeric(const Table& table, std::size_t column) {
  return std::ranges::any_of(table.rows, [&](const std::vector<Node>& row) {
    const Node& cell = row.at(column);
    return cell.get_if<Value>() != nullptr || cell.get_if<std::int64_t>() != nullptr ||
           cell.get_if<double>() != nullptr;
  });
}

std::string grade_legend(const Table& table) {
  std::map<Grade, std::vector<std::string>> columns;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::set<Grade> grades;
    for (const auto& row : table.rows)
      if (const auto* value = row.at(column).get_if<Value>()) grades.insert(value->grade());
    if (!grades.empty())
      columns[*grades.rbegin()].push_back(table.columns[column] +
                                          (grades.size() > 1 ? " (or better)" : ""));
  }
  std::vector<std::string> parts;
  for (const auto& [grade, names] : columns)
    parts.push_back(fmt::format("{}: {}", to_string(grade), join(names, ", ")));
  if (auto meaning = plus_minus_legend(table); !meaning.empty())
    parts.push_back(std::move(meaning));
  return parts.empty() ? "" : "[" + join(parts, "; ") + "]";
}

}  // namespace gegen::report

namespace gegen {

Format parse_format(std::string_view name) {
  const std::vector<std::string> names{"text", "json", "csv", "markdown", "latex", "html"};
  const auto known = std::ranges::find(names, lower_case(name));
  if (known == names.end())
    throw InputError(
        fmt::format("the format must be one of {}, not '{}'", join(names, ", "), name));
  return static_cast<Format>(known - names.begin());
}

std::string render(const Result& result, Format format) {
  switch (format) {
    case Format::json: return report::to_json(result);
    case Format::csv: return report::to_csv(result);
    case Format::markdown: return report::to_markdown(result);
    case Format::latex: return report::to_latex(result);
    case Format::html: return report::to_html(result);
    default: return report::to_text(result);
  }
}

}  // namespace gegen
