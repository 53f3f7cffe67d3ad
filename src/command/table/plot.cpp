#include "command/table/plot.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "command/sweep/lists.hpp"
#include "core/text.hpp"
#include "present/sweep/sweep.hpp"
#include "present/values.hpp"
#include "report/formats.hpp"

namespace gegen::command {
namespace {

using TableRow = std::vector<Node>;

std::size_t place_of_column(const Table& table, const std::string& name) {
  return std::ranges::find(table.columns, name) - table.columns.begin();
}

double plotted_number(const Node& cell) {
  const auto* value = cell.get_if<Value>();
  return (value != nullptr ? value->to_double()
                           : read_real_number(evaluated(report::cell_text(cell))))
      .value_or(NAN);
}

/// "model = abs(g), sigma = 0.5"
std::string name_of_line(const Table& table, const TableRow& row,
                         const std::vector<std::size_t>& columns) {
  std::vector<std::string> words;
  for (const std::size_t column : columns)
    words.push_back(table.columns[column] + " = " + report::cell_text(row[column]));
  return join(words, ", ");
}

std::vector<std::size_t> columns_of_lines(const Table& table, const PlotSpec& spec,
                                          const std::set<std::string>& settings) {
  std::vector<std::size_t> columns;
  if (!spec.by.empty()) columns.push_back(place_of_column(table, spec.by));
  const std::size_t x = place_of_column(table, spec.x);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    if (!settings.contains(table.columns[column])) continue;
    std::map<std::pair<std::string, std::string>, std::string> met;
    const auto parts_two_rows = [&](const TableRow& row) {
      const std::string own = report::cell_text(row[column]);
      return !row[x].is_null() &&
             met.try_emplace({name_of_line(table, row, columns), report::cell_text(row[x])}, own)
                     .first->second != own;
    };
    if (std::ranges::any_of(table.rows, parts_two_rows)) columns.push_back(column);
  }
  return columns;
}

}  // namespace

Plot plot_of_columns(const Table& table, const PlotSpec& spec,
                     const std::set<std::string>& settings) {
  Plot plot{table.title, spec.x, spec.y.size() == 1 ? spec.y[0] : "", spec.log_x, spec.log_y};
  const auto columns = columns_of_lines(table, spec, settings);
  for (const auto& y : spec.y)
    for (const auto& row : table.rows) {
      const double x = plotted_number(row[place_of_column(table, spec.x)]);
      if (std::isnan(x)) continue;
      std::vector<std::string> words{spec.y.size() > 1 ? y : "", name_of_line(table, row, columns)};
      std::erase(words, "");
      auto series = std::ranges::find(plot.series, join(words, ", "), &Series::label);
      if (series == plot.series.end())
        series = plot.series.insert(series, {join(words, ", "), Series::Style::line_points});
      const Node& cell = row[place_of_column(table, y)];
      const auto* value = cell.get_if<Value>();
      series->x.push_back(x);
      series->y.push_back(plotted_number(cell));
      series->y_error.push_back(value == nullptr ? 0 : present::bar_of(*value));
    }
  for (Series& series : plot.series) {
    present::order_points(series);
    if (!series.y_error.empty()) series.style = Series::Style::points;
  }
  return plot;
}

}  // namespace gegen::command
