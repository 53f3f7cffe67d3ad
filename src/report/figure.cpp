#include "report/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "gegen/errors.hpp"
#include "report/formats.hpp"

namespace gegen {
namespace {

constexpr double largest_coordinate = 1e300;

Series visible_part(const Series& series, const Plot& plot) {
  const auto fits = [](double x, bool logarithmic) {
    return std::abs(x) < largest_coordinate && (!logarithmic || x > 1 / largest_coordinate);
  };
  Series part{.label = series.label, .style = series.style, .colour = series.colour};
  for (std::size_t i = 0; i < series.x.size(); ++i) {
    if (!fits(series.x[i], plot.log_x) || !fits(series.y[i], plot.log_y)) continue;
    part.x.push_back(series.x[i]);
    part.y.push_back(series.y[i]);
    if (!series.y_error.empty()) part.y_error.push_back(series.y_error[i]);
    if (!series.point_labels.empty()) part.point_labels.push_back(series.point_labels[i]);
  }
  return part;
}

/// On a logarithmic axis a region that begins at 0 begins below all else.
void lift_above_zero(std::vector<Region>& regions,
                     std::initializer_list<std::vector<double> Region::*> parts) {
  double least = largest_coordinate;
  for (const auto part : parts)
    for (const Region& region : regions)
      for (const double value : region.*part) least = value > 0 ? std::min(least, value) : least;
  for (const auto part : parts)
    for (Region& region : regions)
      for (double& value : region.*part) value = value > 0 ? value : least / 100;
}

void set_axis(const FigureOptions::Axis& asked, std::string& label, AxisRange& range,
              bool& is_logarithmic) {
  label = asked.label.value_or(label);
  if (asked.range.low || asked.range.high) range = asked.range;
  // A range that takes in 0 needs a linear axis.
  is_logarithmic = asked.is_logarithmic.value_or(is_logarithmic) && range.low.value_or(1) > 0 &&
                   range.high.value_or(1) > 0;
}

void set_options(const FigureOptions& options, std::vector<Plot>& plots) {
  for (Plot& plot : plots) {
    plot.title = options.title.value_or(plot.title);
    set_axis(options.x, plot.x_label, plot.x_range, plot.log_x);
    set_axis(options.y, plot.y_label, plot.y_range, plot.log_y);
  }
}

void tidy(Plot& plot) {
  for (Series& series : plot.series) series = visible_part(series, plot);
  std::erase_if(plot.series, [](const Series& series) { return series.x.empty(); });
  for (int i = 0; i < std::ssize(plot.series); ++i)
    plot.series[i].colour = plot.series[i].colour.value_or(i);
  if (plot.log_x) lift_above_zero(plot.regions, {&Region::x});
  if (plot.log_y) lift_above_zero(plot.regions, {&Region::low, &Region::high});
  std::erase_if(plot.regions, [](const Region& region) { return region.low == region.high; });
  std::set<std::string> labels;
  for (Region& region : plot.regions)
    if (!labels.insert(region.label).second) region.label.clear();
  if (std::ranges::any_of(plot.series, [](const Series& one) { return !one.y_error.empty(); }))
    plot.caption +=
        fmt::format("{}Bars: ± {}.", plot.caption.empty() ? "" : " ", report::sampled_error_words);
}

}  // namespace

void report::check_figure_options(const FigureOptions& options) {
  for (const auto& [name, axis] : {std::pair('x', options.x), std::pair('y', options.y)}) {
    const double low = axis.range.low.value_or(-largest_coordinate);
    const double high = axis.range.high.value_or(largest_coordinate);
    if (!(-largest_coordinate <= low && low < high && high <= largest_coordinate))
      throw InputError(fmt::format("the range of {} must rise, between finite ends", name));
    if (axis.is_logarithmic.value_or(false) && std::min(axis.range.low.value_or(1), high) <= 0)
      throw InputError(fmt::format("a logarithmic range of {} must lie above 0", name));
  }
  const auto fits_a_page = [](double inches) { return inches >= 1 && inches <= 50; };
  if (options.size && !(fits_a_page(options.size->width) && fits_a_page(options.size->height)))
    throw InputError("each side of a figure must be from 1 to 50 inches");
}

std::vector<Plot> figure(const Result& result, const FigureOptions& options) {
  report::check_figure_options(options);
  std::vector<Plot> plots = result.plots;
  // Before, so that a theory curve spans the range, and after, for the panels that are added.
  set_options(options, plots);
  if (result.finish_plots) result.finish_plots(plots);
  set_options(options, plots);
  std::ranges::for_each(plots, tidy);
  std::erase_if(plots,
                [](const Plot& plot) { return plot.series.empty() && plot.regions.empty(); });
  if (plots.empty()) throw InputError("this result of " + result.command + " has nothing to plot");
  if (!options.panel) return plots;
  if (*options.panel >= 1 && *options.panel <= std::ssize(plots))
    return {plots[*options.panel - 1]};
  std::string list;
  for (std::size_t i = 0; i < plots.size(); ++i)
    list +=
        fmt::format("\n  {}  {} against {}", i + 1,
                    plots[i].y_label.empty() ? plots[i].title : plots[i].y_label, plots[i].x_label);
  throw InputError(fmt::format("there is no panel {}. The panels are:{}", *options.panel, list));
}

}  // namespace gegen
