#include "present/simulation/runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "present/simulation/theory_line.hpp"
#include "present/values.hpp"

namespace gegen::present {

Node to_few_digits(double number, int digits) {
  return std::isfinite(number) ? Node(read_real_number(fmt::format("{:.{}g}", number, digits)))
                               : Node();
}

void add_sampled_point(Series& runs, double x, const std::optional<Value>& value) {
  if (!value) return;
  runs.style = Series::Style::points;
  runs.x.push_back(x);
  runs.y.push_back(value->to_double().value_or(NAN));
  runs.y_error.push_back(bar_of(*value));
}

void plot_learning_curves(const std::map<std::int64_t, Series>& runs, const std::string& title,
                          const std::string& y_label, const CurveToDraw& curve,
                          const ThresholdsToDraw& thresholds, Result& result) {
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
    Plot& drawn = plots[0];
    if (std::ranges::all_of(drawn.series, [](const Series& one) { return one.x.empty(); })) return;
    std::vector<std::vector<double>> breaks;
    std::vector<double> all;
    for (const std::int64_t d : dimensions) {
      breaks.push_back(thresholds ? thresholds(d) : std::vector<double>());
      all.insert(all.end(), breaks.back().begin(), breaks.back().end());
    }
    const TheorySpan whole = span_of_theory(drawn, all);
    for (int i = 0; i < std::ssize(dimensions); ++i) {
      const std::int64_t d = dimensions[i];
      const TheorySpan span{std::max(whole.first, 1 / static_cast<double>(d)), whole.last};
      Series line = theory_line([&](const auto& alphas) { return curve(d, alphas); }, span,
                                drawn.log_x, breaks[i]);
      line.label = fmt::format("theory, d = {}", d);
      line.colour = i;
      drawn.series.push_back(line);
      if (i == 0 || breaks[i] != breaks[i - 1]) mark_thresholds(breaks[i], span, i, drawn);
    }
  };
}

}  // namespace gegen::present
