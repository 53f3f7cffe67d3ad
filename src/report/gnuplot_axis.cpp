#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"
#include "report/figure.hpp"

namespace gegen::report {
namespace {

/// The coordinates that the axis must show. Those of y count only within the range of x.
std::vector<double> coordinates_on(const Plot& plot, bool is_x) {
  std::vector<double> all;
  std::vector<double> within;
  const auto add = [&](double x, double y) {
    all.push_back(is_x ? x : y);
    if (x >= plot.x_range.low.value_or(x) && x <= plot.x_range.high.value_or(x))
      within.push_back(all.back());
  };
  for (const Region& region : plot.regions)
    for (std::size_t i = 0; i < region.x.size(); ++i)
      add(region.x[i], region.low[i]), add(region.x[i], region.high[i]);
  for (const Series& series : plot.series)
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      const double y = series.y[i];
      const double error = series.y_error.empty() ? 0 : series.y_error[i];
      add(series.x[i], y + error);
      add(series.x[i], plot.log_y && y - error < y / 10 ? y : y - error);
    }
  return within.empty() ? all : within;
}

/// "0.5", "2000" or "2×10⁵"
std::string tick_words(int digit, int decade, bool is_plain) {
  if (is_plain || decade == 0 || decade == 1)
    return fmt::format("{:g}", digit * std::pow(10.0, decade));
  constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string words = digit == 1 ? "10" : fmt::format("{}×10", digit);
  for (const char c : std::to_string(decade)) words += c == '-' ? "⁻" : raised.at(c - '0');
  return words;
}

/// From 10^low to 10^high, with as many ticks as have room.
std::string logarithmic_ticks(double low, double high, double room) {
  const double span = high - low;
  const bool is_plain = low > -4 && high < 4.3;
  const auto digits = span * 20 < room                ? std::vector{1, 2, 3, 4, 5, 6, 7, 8, 9}
                      : span < 0.9                    ? std::vector{1, 2, 3, 5, 7}
                      : span * 3.3 < room && span < 3 ? std::vector{1, 2, 5}
                      : span < 1.7                    ? std::vector{1, 3}
                                                      : std::vector{1};
  const int stride = static_cast<int>(std::ceil(span / room));
  std::vector<std::string> ticks;
  for (int decade = static_cast<int>(std::floor(low)); decade <= high; ++decade)
    for (const int digit : digits)
      if (decade % stride == 0)
        ticks.push_back(
            fmt::format("'{}' {}e{}", tick_words(digit, decade, is_plain), digit, decade));
  return "(" + join(ticks, ",") + ")";
}

/// 1, 2 or 5 times a power of ten, with at most `room` steps in the span.
double linear_step(double span, double room) {
  const double unit = std::pow(10.0, std::floor(std::log10(span / room)));
  for (const double factor : {1, 2, 5})
    if (factor * unit * room >= span) return factor * unit;
  return 10 * unit;
}

}  // namespace

std::string axis_script(const Plot& plot, char name, double length) {
  const bool is_x = name == 'x';
  if (is_x && !plot.x_names.empty()) {
    return fmt::format("set xrange [{:e}:{:e}]\nset xtics 1\nset format x ''\n",
                       plot.x_range.low.value_or(0.5),
                       plot.x_range.high.value_or(static_cast<double>(plot.x_names.size()) + 0.5));
  }
  const bool logarithmic = is_x ? plot.log_x : plot.log_y;
  const AxisRange& asked = is_x ? plot.x_range : plot.y_range;
  const bool is_shaded = !plot.regions.empty();
  const auto place = [&](double value) { return logarithmic ? std::log10(value) : value; };
  const auto values = coordinates_on(plot, is_x);
  const bool whole =
      !is_shaded && std::ranges::all_of(values, [](double x) { return x == std::round(x); });
  double low = place(asked.low.value_or(std::ranges::min(values)));
  double high = place(asked.high.value_or(std::ranges::max(values)));
  // Differences beyond the digits of a tick are rounding.
  const bool is_level = high - low <= 1e-5 * (logarithmic ? 1 : std::abs(high));
  const double margin = !is_level              ? (is_shaded ? 0 : 0.05 * (high - low))
                        : logarithmic || whole ? std::max(0.5, 0.1 * std::abs(high))
                                               : 0.1 * std::max(std::abs(low), std::abs(high));
  if (!asked.low) low = std::min(low, high) - margin;
  if (!asked.high) high = std::max(low + (asked.low ? 0 : margin), high) + margin;
  if (!(low < high)) high = low + 1;
  const double first = logarithmic ? std::pow(10, low) : low;
  const double last = logarithmic ? std::pow(10, high) : high;
  const bool has_long_ticks =
      std::max(std::abs(first), std::abs(last)) > 2e4 || last - first < 1e-2;
  const double room = std::max(2.0, length / (!is_x ? 2.6 : has_long_ticks ? 5.5 : 3.8));
  const std::string range = fmt::format("set {}range [{:.17e}:{:.17e}]\n", name, first, last);
  // So short a stretch may hold no tick of a decade, and is nearly linear.
  if (logarithmic && high - low >= 0.45)
    return fmt::format("set logscale {0}\n{1}set {0}tics {2}\n", name, range,
                       logarithmic_ticks(low, high, room));
  return fmt::format(
      "{}set {}tics {:e}\n", range, name,
      std::max(whole && last - first >= 1 ? 1.0 : 0.0, linear_step(last - first, room)));
}

}  // namespace gegen::report
