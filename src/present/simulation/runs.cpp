#include "present/simulation/runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace gegen::present {
namespace {

/// A little wider than the runs. It has no points if the theory has no answer.
Series theory_line(const Series& runs, std::int64_t d, const CurveToDraw& curve) {
  constexpr int steps = 80;
  if (runs.x.empty()) return {};
  const auto [low, high] = std::ranges::minmax(runs.x);
  Series line{.label = fmt::format("theory, d = {}", d), .colour = runs.colour};
  for (int i = 0; i <= steps; ++i)
    line.x.push_back(low / 1.2 * std::pow(1.44 * high / low, static_cast<double>(i) / steps));
  line.y = curve(d, line.x);
  return line.y.empty() ? Series() : line;
}

}  // namespace

Node to_few_digits(double number, int digits) {
  return std::isfinite(number) ? Node(read_real_number(fmt::format("{:.{}g}", number, digits)))
                               : Node();
}

void add_sampled_point(Series& runs, double x, const std::optional<Value>& value) {
  if (!value) return;
  runs.style = Series::Style::points;
  runs.x.push_back(x);
  runs.y.push_back(value->to_double().value_or(NAN));
  runs.y_error.push_back(2 * value->standard_error().value_or(0));
}

void plot_learning_curves(const std::map<std::int64_t, Series>& runs, const std::string& title,
                          const std::string& y_label, const CurveToDraw& curve, Result& result) {
  Plot plot{title, "α = m/d", y_label, true};
  std::vector<std::int64_t> dimensions;
  for (const auto& [d, points] : runs) {
    Series& series = plot.series.emplace_back(points);
    series.label = fmt::format("runs, d = {}", d);
    series.colour = static_cast<int>(dimensions.size());
    dimensions.push_back(d);
  }
  result.plots = {plot};
  if (!curve) return;
  result.finish_plots = [=](std::vector<Plot>& plots) {
    auto& series = plots[0].series;
    for (std::size_t i = 0; i < dimensions.size(); ++i)
      series.push_back(theory_line(series[i], dimensions[i], curve));
  };
}

}  // namespace gegen::present
