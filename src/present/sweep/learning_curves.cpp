// The learning curves of a sweep's rows in one panel, with a colour for each.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "present/phases.hpp"
#include "present/sweep/sweep.hpp"

namespace gegen::present {
namespace {

struct RowCurve {
  std::string label;
  Plot points;
  std::function<void(std::vector<Plot>&)> finish;

  /// With its theory, on the scale of `frame` and over this range.
  [[nodiscard]] Plot finished(const Plot& frame, const AxisRange& range) const {
    std::vector<Plot> own{points};
    own[0].log_x = frame.log_x;
    own[0].x_range = range;
    if (finish) finish(own);
    return own[0];
  }
};

bool is_upright(const Series& series) {
  return series.style != Series::Style::points && series.x.size() == 2 &&
         series.x[0] == series.x[1];
}

/// The learner's own thresholds are dotted. A row with several d has a colour for each.
void add_row_curve(const std::string& label, const Plot& own, int& colours, Plot& panel) {
  std::map<int, int> colour_of;
  std::set<int> named;
  for (const Series& series : own.series)
    if (!is_upright(series) && !series.x.empty() && !colour_of.contains(series.colour.value_or(0)))
      colour_of[series.colour.value_or(0)] = colours++;
  for (Series series : own.series) {
    if (series.x.empty() || (is_upright(series) && series.style != Series::Style::dots)) continue;
    const auto known = colour_of.find(series.colour.value_or(0));
    series.colour = known != colour_of.end() ? known->second : colours - 1;
    const auto comma = series.label.find(", ");
    const bool names_d = colour_of.size() > 1 && comma != std::string::npos;
    const bool is_first = !is_upright(series) && named.insert(*series.colour).second;
    series.label = is_first ? label + (names_d ? series.label.substr(comma) : "") : "";
    if (is_upright(series)) series.y = {0, 1};
    panel.series.push_back(std::move(series));
  }
}

void draw_row_curves(const std::vector<RowCurve>& rows, Plot& panel) {
  std::vector<Plot> finished;
  std::vector<double> xs;
  for (const RowCurve& row : rows)
    for (const Series& series : finished.emplace_back(row.finished(panel, panel.x_range)).series)
      xs.insert(xs.end(), series.x.begin(), series.x.end());
  if (xs.empty()) return;
  const auto [first, last] = std::ranges::minmax(xs);
  const AxisRange shared{panel.x_range.low.value_or(first), panel.x_range.high.value_or(last)};
  panel.series.clear();
  int colours = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    // Each row chose a stretch around its own thresholds. All lines should span the panel.
    const bool spans = std::ranges::any_of(finished[i].series, [&](const Series& series) {
      return series.style == Series::Style::line && !series.x.empty() &&
             series.x.front() <= *shared.low && series.x.back() >= *shared.high;
    });
    add_row_curve(rows[i].label, spans ? finished[i] : rows[i].finished(panel, shared), colours,
                  panel);
  }
  for (const auto& [style, words] : {std::pair(Series::Style::line, "Lines: theory."),
                                     {Series::Style::dashes, "Dashed: simulated."},
                                     {Series::Style::dots, "Dotted: thresholds."}})
    if (std::ranges::count(panel.series, style, &Series::style) > 0)
      panel.caption += std::string(panel.caption.empty() ? "" : " ") + words;
}

}  // namespace

bool has_learning_curve(const SweepPage::Row& row) {
  const auto& plots = row.result.plots;
  return plots.size() == 1 && (plots[0].x_label == alpha_label || plots[0].x_label == "m");
}

void add_learning_curves(const SweepPage& page, bool rows_are_curves, Result& result) {
  // There are eight colours. Points that were asked for are worth a crowded panel.
  const std::size_t most = rows_are_curves ? 24 : 8;
  std::vector<const SweepPage::Row*> all;
  for (const auto& row : page.rows)
    if (has_learning_curve(row)) all.push_back(&row);
  std::vector<RowCurve> rows;
  const std::size_t count = std::min(all.size(), most);
  for (std::size_t i = 0; i < count; ++i) {
    const auto& row = *all[count == 1 ? 0 : i * (all.size() - 1) / (count - 1)];
    rows.push_back({page.label(row), row.result.plots[0], row.result.finish_plots});
    // Values of α that nobody asked for only clutter the panel.
    if (row.result.summary->drawn_detail.empty() && page.command.starts_with("curve"))
      rows.back().finish = [finish = row.result.finish_plots](std::vector<Plot>& plots) {
        finish(plots);
        if (plots[0].series[0].label.empty()) plots[0].series.erase(plots[0].series.begin());
      };
  }
  const Plot& first = rows.at(0).points;
  Plot panel{page.subject.empty() ? first.title : page.title(), first.x_label, first.y_label, true};
  if (count < all.size()) panel.caption = fmt::format("{} of the {} rows.", count, all.size());
  result.plots.push_back(std::move(panel));
  result.finish_plots = [rows](std::vector<Plot>& plots) { draw_row_curves(rows, plots.back()); };
}

}  // namespace gegen::present
