#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "present/phases.hpp"
#include "present/simulation/bayes.hpp"
#include "present/simulation/theory_line.hpp"

namespace gegen::present {
namespace {

/// Black.
constexpr int curve_colour = 6;

/// Where the learner's curve jumps or has a corner.
std::vector<double> breaks_of(const Phases& phases, bool is_amp) {
  std::vector<double> breaks{is_amp ? phases.weak : phases.weak_information,
                             is_amp ? phases.exact_amp : phases.exact_information};
  if (is_amp) breaks.insert(breaks.end(), phases.later_onsets.begin(), phases.later_onsets.end());
  for (const auto& hard : phases.hard)
    breaks.push_back(is_amp ? hard.algorithmic : hard.information);
  return breaks;
}

/// Shades the phases from `first` to `last`, with a line at each threshold: dotted if it is among
/// the learner's own breaks, and else dashed.
void mark_phases(const Phases& phases, const std::vector<double>& breaks, double first, double last,
                 Plot& plot) {
  // Beyond the range of overlaps, so that a curve at 0 or 1 is clear of the frame.
  constexpr double bottom = -0.04;
  constexpr double top = 1.04;
  for (const auto& [phase, low, high] : phase_stretches(phases, phases.hard.size())) {
    if (std::max(low, first) >= std::min(high, last)) continue;
    Region& region = plot.regions.emplace_back(region_of(phase));
    region.x = {std::max(low, first), std::min(high, last)};
    region.low = {bottom, bottom};
    region.high = {top, top};
  }
  std::set<double> marked;
  for (const ThresholdLine& line : threshold_lines) {
    std::string label = line.label;
    for (const double alpha : line.values(phases))
      if (alpha >= first && alpha <= last && marked.insert(alpha).second)
        plot.series.push_back({.label = std::exchange(label, ""),
                               .style = std::ranges::count(breaks, alpha) > 0
                                            ? Series::Style::dots
                                            : Series::Style::dashes,
                               .x = {alpha, alpha},
                               .y = {bottom, top},
                               .colour = line.colour});
  }
}

}  // namespace

void plot_phases(const CurveRequest& request, const CurveResult& answer, Result& result) {
  result.finish_plots = [phases = *result.summary->phases, draw = answer.overlap2_to_draw,
                         d = request.d.value_or(2),
                         is_amp = request.algorithm.name == "amp"](std::vector<Plot>& plots) {
    Plot& plot = plots[0];
    if (plot.series[0].x.empty()) return;
    std::vector<double> thresholds;
    for (const ThresholdLine& line : threshold_lines)
      for (const double alpha : line.values(phases)) thresholds.push_back(alpha);
    const TheorySpan span = span_of_theory(plot, thresholds);
    const auto breaks = breaks_of(phases, is_amp);
    plot.series[0].colour = curve_colour;
    mark_phases(phases, breaks, span.first, span.last, plot);
    if (!draw) return;
    Series line =
        theory_line([&](const auto& alphas) { return draw(d, alphas); }, span, plot.log_x, breaks);
    if (line.x.empty()) return;
    line.colour = curve_colour;
    plot.series[0].label.clear();
    plot.series.push_back(line);
  };
}

}  // namespace gegen::present
