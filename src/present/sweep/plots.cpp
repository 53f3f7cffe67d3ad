#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "core/c_locale.hpp"
#include "core/text.hpp"
#include "present/phases.hpp"
#include "present/sweep/sweep.hpp"
#include "present/values.hpp"
#include "report/formats.hpp"

namespace gegen::present {
namespace {

/// Nothing for a text, and for a value of which no digit is known.
std::optional<double> height_of(const Node& cell) {
  if (const auto* value = cell.get_if<Value>()) {
    constexpr double invisible = 1e-9;
    const bool is_unknown = value->decimal() == "0" && value->grade() != Grade::sampled &&
                            nearest_double(value->error()) > invisible;
    return is_unknown ? std::nullopt : std::optional(coordinate_of(*value));
  }
  if (cell.get_if<double>() == nullptr && cell.get_if<std::int64_t>() == nullptr)
    return std::nullopt;
  return cell.number();
}

bool is_numeric_axis(const SweepPage::Axis& axis) {
  return std::ranges::all_of(axis.values,
                             [](const auto& point) { return point.number.has_value(); });
}

/// The numeric one with the most values, and of those the last.
std::size_t horizontal_axis(const SweepPage& page) {
  const auto rank = [&](std::size_t i) {
    const auto& axis = page.axes[i];
    return std::pair(axis.values.size() > 1 && is_numeric_axis(axis), axis.values.size());
  };
  std::size_t best = 0;
  for (std::size_t i = 1; i < page.axes.size(); ++i)
    if (rank(i) >= rank(best)) best = i;
  return best;
}

bool all_zero(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return value == 0; });
}

void choose_scales(Plot& plot) {
  // Such as the odd degrees of an even link, which would bar a logarithmic axis.
  if (!std::ranges::all_of(plot.series, all_zero, &Series::y))
    std::erase_if(plot.series, [&](const Series& series) { return all_zero(series.y); });
  std::vector<double> xs;
  std::vector<double> ys;
  for (Series& series : plot.series) {
    order_points(series);
    xs.insert(xs.end(), series.x.begin(), series.x.end());
    ys.insert(ys.end(), series.y.begin(), series.y.end());
  }
  plot.log_x = plot.x_names.empty() && suits_logarithm(xs);
  plot.log_y = suits_logarithm(ys);
}

/// The drawn detail counts as an entry where no row has more than one.
std::vector<Summary::Entry> drawn_entries(const Summary& summary, bool with_detail) {
  std::vector<Summary::Entry> entries;
  for (const auto& entry : summary.entries)
    if (!entry.panel.empty()) entries.push_back(entry);
  const Table& details = summary.details;
  const auto& keys = details.keys.empty() ? details.columns : details.keys;
  const auto column = std::ranges::find(keys, summary.drawn_detail) - keys.begin();
  if (with_detail && column < std::ssize(keys) && !details.rows.empty()) {
    const std::string& heading = details.columns[column];
    entries.push_back({keys[column], heading, details.rows[0][column], heading});
  }
  return entries;
}

std::vector<Plot> plots_against_axis(const SweepPage& page, bool with_detail) {
  const std::size_t across = horizontal_axis(page);
  const auto& axis = page.axes[across];
  const bool is_numeric = is_numeric_axis(axis);
  std::vector<Plot> plots;
  for (const auto& row : page.rows) {
    const auto& point = axis.values[row.places[across]];
    for (const auto& [key, heading, cell, panel] :
         drawn_entries(*row.result.summary, with_detail)) {
      const auto height = height_of(cell);
      if (!height) continue;
      auto plot = std::ranges::find(plots, panel, &Plot::y_label);
      if (plot == plots.end()) plot = plots.insert(plot, {page.title(), axis.key, panel});
      std::vector<std::string> words{heading == panel ? "" : heading, page.label(row, &axis)};
      std::erase(words, "");
      auto series = std::ranges::find(plot->series, join(words, ", "), &Series::label);
      if (series == plot->series.end())
        series = plot->series.insert(
            series,
            {join(words, ", "), is_numeric ? Series::Style::line_points : Series::Style::points});
      const auto* value = cell.get_if<Value>();
      series->x.push_back(is_numeric ? *point.number : static_cast<double>(row.places[across] + 1));
      series->y.push_back(*height);
      series->y_error.push_back(value == nullptr ? 0 : bar_of(*value));
    }
  }
  for (Plot& plot : plots)
    for (const auto& point : axis.values)
      if (!is_numeric) plot.x_names.push_back(report::cell_text(point.cell));
  std::ranges::for_each(plots, choose_scales);
  return plots;
}

std::vector<Plot> overlaid_plots(const SweepPage& page) {
  std::vector<Plot> plots;
  for (const auto& row : page.rows)
    for (std::size_t i = 0; i < row.result.plots.size(); ++i) {
      const Plot& own = row.result.plots[i];
      if (i == plots.size())
        plots.push_back({page.subject.empty() ? own.title : page.title(), own.x_label, own.y_label,
                         own.log_x, own.log_y});
      for (Series series : own.series) {
        const bool has_several = own.series.size() > 1;
        if (!has_several || !series.label.empty())
          series.label = page.label(row) + (has_several ? ", " + series.label : "");
        // A row that pairs its series by colour keeps them in one.
        if (series.colour) series.colour = static_cast<int>(&row - page.rows.data());
        plots[i].series.push_back(std::move(series));
      }
    }
  return plots;
}

}  // namespace

bool suits_logarithm(std::vector<double> values) {
  std::ranges::sort(values);
  if (values.empty() || !(values.front() > 0) || values.back() < 50 * values.front()) return false;
  return values[(values.size() - 1) / 2] < 0.25 * values.back();
}

void order_points(Series& series) {
  std::vector<std::size_t> order(series.x.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return series.x[i]; });
  for (auto* values : {&series.x, &series.y, &series.y_error}) {
    const auto before = *values;
    for (std::size_t i = 0; i < order.size(); ++i) (*values)[i] = before[order[i]];
  }
  if (all_zero(series.y_error)) series.y_error.clear();
}

void plot_sweep(const SweepPage& page, Result& result) {
  const bool rows_are_curves = std::ranges::any_of(page.rows, [](const SweepPage::Row& row) {
    return !row.result.summary->drawn_detail.empty() && row.result.summary->details.rows.size() > 1;
  });
  auto& plots = result.plots = phase_diagrams(page);
  const bool has_diagrams = !plots.empty();
  for (Plot& plot : plots_against_axis(page, !rows_are_curves))
    if (!has_diagrams || plot.y_label != alpha_label) plots.push_back(std::move(plot));
  if (std::ranges::none_of(page.rows, has_learning_curve)) {
    if (rows_are_curves) std::ranges::move(overlaid_plots(page), std::back_inserter(plots));
    return;
  }
  // A diagram of phases is the whole answer, unless values of α were asked for.
  const auto has_points = [](const auto& row) { return !row.result.summary->drawn_detail.empty(); };
  if (!has_diagrams || std::ranges::any_of(page.rows, has_points))
    add_learning_curves(page, rows_are_curves, result);
}

}  // namespace gegen::present
