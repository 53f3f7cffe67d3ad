#include "verify/reader/filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "gegen/errors.hpp"
#include "verify/reader/names.hpp"

namespace gegen::verify::reader {
namespace {

/// A column with more values is taken for an outcome of the runs, unless its name says otherwise.
constexpr std::size_t few_values = 12;
/// The longest sweep of a named parameter that is told from an outcome.
constexpr std::size_t max_swept_values = 200;
constexpr std::size_t max_mixture_warnings = 5;

/// The different values of a column.
struct Levels {
  Cells values;
  std::vector<std::size_t> of_row;
};

/// Stops at the first value beyond `most`.
Levels levels_of(const Table& table, const Table::Rows& rows, std::size_t column,
                 std::size_t most) {
  Levels levels;
  Cells& values = levels.values;
  std::unordered_map<std::string_view, std::size_t> spelled;
  for (const auto& row : rows) {
    const std::string_view cell = table.cell(row, column);
    const auto [entry, is_new] = spelled.try_emplace(cell);
    if (is_new) {
      const auto is_same = [&](const std::string& value) { return same_value(value, cell); };
      entry->second = std::ranges::find_if(values, is_same) - values.begin();
      if (entry->second == values.size()) values.emplace_back(cell);
      if (values.size() > most) break;
    }
    levels.of_row.push_back(entry->second);
  }
  return levels;
}

/// Whether two runs have the same key and different levels.
template <class Key>
bool varies_within(const Levels& levels, const std::vector<Run>& runs, const Key& key_of) {
  std::map<decltype(key_of(runs[0])), std::size_t> first;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::size_t level = levels.of_row[i];
    if (first.try_emplace(key_of(runs[i]), level).first->second != level) return true;
  }
  return false;
}

/// 0, 1, 2, … or 1, 2, 3, …, each at most once at a point: the number of a trial, by any name.
bool counts_trials(const Levels& levels, const std::vector<Run>& runs) {
  std::set<double> numbers;
  for (const std::string& value : levels.values) {
    const auto number = number_in(value);
    if (!number || !nearly_whole(*number) || *number < 0) return false;
    numbers.insert(*number);
  }
  const double least = *numbers.begin();
  if (least > 1 || *numbers.rbegin() - least + 1 != static_cast<double>(numbers.size()))
    return false;
  std::set<std::tuple<double, double, std::size_t>> seen;
  for (std::size_t i = 0; i < runs.size(); ++i)
    if (!seen.emplace(runs[i].d, runs[i].m, levels.of_row[i]).second) return false;
  return true;
}

/// Judged by its values alone. Those of a setting recur, which those of an outcome seldom do.
bool acts_as_setting(const Levels& levels, const std::vector<Run>& runs) {
  std::vector<std::size_t> uses(levels.values.size());
  for (const std::size_t level : levels.of_row) ++uses[level];
  return 2 * static_cast<std::size_t>(std::ranges::count(uses, 1)) < uses.size() &&
         varies_within(levels, runs, [](const Run& run) { return std::pair(run.d, run.m); }) &&
         !counts_trials(levels, runs);
}

std::string where_option(const Table& table, std::size_t column, const std::string& cell) {
  const std::string value = number_in(cell) ? replaced(cell, ",", ".") : cell;
  const std::string condition = table.typed_name(column) + "=";
  if (needs_no_quoting(value)) return "--where " + condition + value;
  const bool is_quotable = printable(value) == value && value.find('\'') == std::string::npos;
  return fmt::format("--where '{}{}'", condition, is_quotable ? value : "VALUE");
}

/// The columns that at least half the rows fill. Remarks are rarer, and this bounds the work by the
/// number of cells.
std::vector<std::size_t> filled_columns(const Table& table, const Table::Rows& rows) {
  std::vector<std::size_t> filled(table.width());
  for (const auto& row : rows)
    for (std::size_t column = 0; column < row.width; ++column)
      if (!table.cell(row, column).empty()) ++filled[column];
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < filled.size(); ++column) {
    if (2 * filled[column] >= rows.size() ||
        (filled[column] > 0 && names_a_setting(table.name(column)))) {
      columns.push_back(column);
    }
  }
  return columns;
}

}  // namespace

Table::Rows rows_where(const Table& table, const Named& conditions, Cells& notes) {
  Table::Rows rows = table.rows();
  if (rows.empty()) throw InputError("there are no runs under the header");
  for (const auto& condition : conditions) {
    const std::size_t column = table.column(condition.first, "--where");
    const std::string& value = condition.second;
    const auto differs = [&](const auto& row) {
      return !same_value(table.cell(row, column), value);
    };
    if (std::ranges::all_of(rows, differs)) {
      throw InputError(
          fmt::format("--where: no row{} has {} in the column {}, whose values are {}",
                      rows.size() < table.rows().size() ? " that is left" : "", shown(value),
                      shown(table.name(column)),
                      shown_list(levels_of(table, rows, column, few_values).values, few_values)));
    }
    const std::size_t left_out = std::erase_if(rows, differs);
    notes.push_back(fmt::format("Rows whose {} is not {} were left out: {} of {}.",
                                shown(table.name(column)), shown(value), left_out,
                                rows.size() + left_out));
  }
  return rows;
}

void warn_of_mixtures(const Table& table, const Table::Rows& rows, const std::vector<Run>& runs,
                      const std::set<std::size_t>& read, RunFile& file) {
  std::size_t count = 0;
  for (const std::size_t column : filled_columns(table, rows)) {
    const std::string& name = table.name(column);
    if (read.contains(column) || names_no_setting(name)) continue;
    const bool is_named = names_a_setting(name);
    const std::size_t most =
        is_named ? std::clamp(rows.size() / 2, few_values, max_swept_values) : few_values;
    const Levels levels = levels_of(table, rows, column, most);
    if (levels.values.size() < 2 || levels.values.size() > most) continue;
    if (!is_named && !acts_as_setting(levels, runs)) continue;
    const std::string values = shown_list(levels.values, few_values);
    if (names_a_rate(name) && !varies_within(levels, runs, [](const Run& run) { return run.d; })) {
      file.notes.push_back(fmt::format(
          "The column {} changes with d ({}), so --rate must be an expression in d that gives it.",
          shown(name), values));
    } else {
      file.warnings.push_back(
          fmt::format("The file seems to mix experiments: the column {} has the values {}. They "
                      "are judged as one; pick one with {}.",
                      shown(name), values, where_option(table, column, levels.values[0])));
    }
    if (++count == max_mixture_warnings) return;
  }
}

}  // namespace gegen::verify::reader
