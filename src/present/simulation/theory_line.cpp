#include "present/simulation/theory_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.hpp"

namespace gegen::present {
namespace {

/// The curve of a figure has three digits, so it is asked for this far on either side of a jump.
constexpr double beside_a_jump = 2e-3;

}  // namespace

TheorySpan span_of_theory(const Plot& plot, std::vector<double> thresholds) {
  std::erase_if(thresholds, [](double alpha) { return !(alpha > 0 && std::isfinite(alpha)); });
  std::vector<double> points;
  for (const Series& series : plot.series)
    points.insert(points.end(), series.x.begin(), series.x.end());
  auto [first, last] = std::ranges::minmax(points);
  // Many points show which stretch is wanted.
  const bool are_few = points.size() < 5;
  first /= 1.1, last *= 1.1;
  for (const double alpha : thresholds)
    first = std::min(first, alpha / 1.5), last = std::max(last, alpha * 1.5);
  constexpr double least_ratio = 25;
  if (const double lack = least_ratio * first / last; are_few && lack > 1) {
    // More happens above a threshold than below it.
    first /= std::pow(lack, thresholds.empty() ? 0.5 : 0.3);
    last = least_ratio * first;
  }
  const auto& [low, high] = plot.x_range;
  if (high) last = *high, first = std::min(first, last / 2);
  if (low)
    first = *low > 0 ? *low : std::min(first, last / 1e3),
    last = high.value_or(std::max(last, 2 * first));
  return {std::clamp(first, 1e-12, 1e15), std::clamp(last, 1e-12, 1e18)};
}

Series theory_line(const TheoryAt& theory, TheorySpan span, bool is_logarithmic,
                   std::vector<double> breaks) {
  constexpr int steps = 160;
  std::erase_if(breaks, [&](double x) { return !(x > span.first && x < span.last); });
  // Where a point is computed, and where it is drawn.
  std::vector<std::pair<double, double>> places;
  const auto add = [&](double x, double drawn) {
    const auto is_near = [&](double at) { return std::abs(x / at - 1) < 0.9 * beside_a_jump; };
    if (std::ranges::none_of(breaks, is_near)) places.emplace_back(x, drawn);
  };
  for (int i = 0; i <= steps; ++i) {
    const double share = static_cast<double>(i) / steps;
    const double x = is_logarithmic ? span.first * std::pow(span.last / span.first, share)
                                    : std::lerp(span.first, span.last, share);
    add(x, x);
  }
  for (const double at : breaks)
    for (const double side : {-1, 1}) {
      add(at * (1 + side * beside_a_jump), at);
      // A curve may leave a threshold as a square root does.
      for (const double further : {3, 7, 15})
        if (const double x = at * (1 + side * further * beside_a_jump);
            x > span.first && x < span.last)
          add(x, x);
    }
  std::ranges::sort(places);
  Series line{.label = "theory"};
  std::vector<double> computed;
  for (const auto& [x, drawn] : places) computed.push_back(x), line.x.push_back(drawn);
  line.y = theory(computed);
  return line.y.empty() ? Series() : line;
}

void mark_thresholds(const std::vector<double>& thresholds, TheorySpan span, int colour,
                     Plot& plot) {
  std::vector<std::string> places;
  for (const double alpha : thresholds) {
    if (!(alpha >= span.first && alpha <= span.last)) continue;
    places.push_back(fmt::format("{:.3g}", alpha));
    plot.series.push_back(
        {.style = Series::Style::dots, .x = {alpha, alpha}, .y = {0, 1}, .colour = colour});
  }
  if (!places.empty())
    plot.series.back().label =
        fmt::format("threshold{} α = {}", places.size() > 1 ? "s" : "", join(places, ", "));
}

}  // namespace gegen::present
