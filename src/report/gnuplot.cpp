#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "core/files.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "gegen/format.hpp"
#include "report/formats.hpp"

namespace gegen::report {
namespace {

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr std::array palette{"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                             "#E69F00", "#56B4E9", "#000000", "#999999"};

/// Within single quotes gnuplot substitutes nothing. Its SVG terminal passes "&#" on as it stands,
/// so a zero-width space parts the two.
std::string literal(const std::string& text) {
  std::string plain = join(split(join(split(text, "'"), "’"), "&#"), "&\u200b#");
  std::ranges::replace_if(
      plain, [](unsigned char c) { return c < ' '; }, ' ');
  return "'" + plain + "'";
}

/// The size is in panels of the usual size.
std::string terminal_for(const std::string& path, double columns, double rows) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  if (extension == ".svg")
    return fmt::format("svg size {:.0f},{:.0f} font 'sans,13' background 'white'", 560 * columns,
                       400 * rows);
  if (extension == ".png")
    return fmt::format("pngcairo size {:.0f},{:.0f} font 'sans,14' linewidth 1.4", 784 * columns,
                       560 * rows);
  if (extension == ".pdf")
    return fmt::format("pdfcairo size {}in,{}in font 'sans,12'", 4.9 * columns, 3.5 * rows);
  throw InputError("the name of a plot must end in .svg, .png or .pdf, not '" + path + "'");
}

/// A little more than the points need, with whole ticks where they are whole numbers.
std::string axis(char name, std::vector<double> values, bool logarithmic, bool is_shaded) {
  const bool whole =
      !is_shaded && std::ranges::all_of(values, [](double x) { return x == std::round(x); });
  if (logarithmic)
    std::ranges::transform(values, values.begin(), [](double x) { return std::log10(x); });
  auto [low, high] = std::ranges::minmax(values);
  const double span = high - low;
  const double margin = span > 1e-9 * std::abs(high) ? (is_shaded ? 0 : 0.06 * span)
                                                     : std::max(0.5, 0.1 * std::abs(high));
  low -= margin, high += margin;
  if (!logarithmic)
    return fmt::format("set {0}range [{1}:{2}]\nset {0}tics {3}\n", name, low, high,
                       whole && span < 8 ? "1" : "autofreq");
  std::string script = fmt::format("set logscale {0}\nset {0}range [{1:e}:{2:e}]\n", name,
                                   std::pow(10, low), std::pow(10, high));
  if (span > 2.5) return script;
  // So short a stretch may hold no tick of a decade, and is nearly linear.
  if (high - low < 0.35)
    return fmt::format("set {}range [{:e}:{:e}]\n", name, std::pow(10, low), std::pow(10, high));
  std::vector<std::string> ticks;
  for (int decade = static_cast<int>(std::floor(low)); decade <= high; ++decade)
    for (const int digit :
         span > 0.8 ? std::vector{1, 2, 5} : std::vector{1, 2, 3, 4, 5, 6, 7, 8, 9})
      ticks.push_back(fmt::format("{}e{}", digit, decade));
  return script + fmt::format("set {}tics ({})\n", name, join(ticks, ","));
}

/// The corners of its polygon.
std::string outline(const Region& region) {
  std::string data;
  for (std::size_t i = 0; i < region.x.size(); ++i)
    data += fmt::format("{} {}\n", region.x[i], region.low[i]);
  for (std::size_t i = region.x.size(); i-- > 0;)
    data += fmt::format("{} {}\n", region.x[i], region.high[i]);
  return data + "e\n";
}

std::string panel(const Plot& plot) {
  constexpr std::array styles{"lines", "points",           "linespoints",
                              "steps", "lines dashtype 2", "lines dashtype 3"};
  std::string script = fmt::format(
      "unset label\nunset logscale\nset xtics autofreq\nset ytics autofreq\nset grid linecolor "
      "'#cccccc'\nset format xy '%g'\nset border 3\nset tics nomirror\nset key below height "
      "1\nunset mxtics\nunset mytics\nset title {}\nset xlabel {}\nset ylabel {}\n",
      literal(plot.title), literal(plot.x_label), literal(plot.y_label));
  std::vector<double> xs;
  std::vector<double> ys;
  std::vector<std::string> clauses;
  std::string data;
  script += plot.regions.empty() ? "set tics back\n" : "unset grid\nset tics front\n";
  for (const Region& region : plot.regions) {
    clauses.push_back(fmt::format(
        "'-' with filledcurves closed fillstyle solid noborder fillcolor '#{:06x}' title {}",
        region.rgb & 0xffffffU, literal(region.label)));
    data += outline(region);
    xs.insert(xs.end(), region.x.begin(), region.x.end());
    ys.insert(ys.end(), region.low.begin(), region.low.end());
    ys.insert(ys.end(), region.high.begin(), region.high.end());
  }
  for (const Series& series : plot.series) {
    const bool bars = !series.y_error.empty();
    const char* colour =
        palette.at(static_cast<std::size_t>(series.colour.value_or(0)) % palette.size());
    // Chains often coincide, and dashes let the earlier one show.
    const bool covers = series.style == Series::Style::steps && !clauses.empty();
    clauses.push_back(fmt::format(
        "'-' with {}{} linewidth 1.6 linecolor '{}'{} title {}",
        bars ? "yerrorbars" : styles.at(static_cast<std::size_t>(series.style)),
        covers ? " dashtype 2" : "", colour,
        bars || series.style == Series::Style::points || series.style == Series::Style::line_points
            ? " pointtype 7 pointsize 0.6"
            : "",
        literal(series.label)));
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      const double error = bars ? series.y_error[i] : 0;
      data +=
          fmt::format("{} {}{}\n", series.x[i], series.y[i], bars ? fmt::format(" {}", error) : "");
      xs.push_back(series.x[i]);
      ys.insert(ys.end(), {series.y[i] + error, plot.log_y ? series.y[i] : series.y[i] - error});
      if (!series.point_labels.empty())
        script += fmt::format("set label {} at {:e},{:e} offset 0.5,{} textcolor '{}'\n",
                              literal(series.point_labels[i]), series.x[i], series.y[i],
                              clauses.size() % 2 == 1 ? 0.6 : -0.7, colour);
    }
    data += "e\n";
  }
  const bool is_shaded = !plot.regions.empty();
  return script + axis('x', xs, plot.log_x, is_shaded) + axis('y', ys, plot.log_y, is_shaded) +
         "plot " + join(clauses, ", ") + "\n" + data;
}

/// What gnuplot prints for this script.
std::string run_gnuplot(const std::string& script) {
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const File input(std::tmpfile(), std::fclose);
  const File output(std::tmpfile(), std::fclose);
  if (!input || !output || std::fputs(script.c_str(), input.get()) < 0 ||
      std::fseek(input.get(), 0, SEEK_SET) != 0)
    throw InputError("cannot write a temporary file for gnuplot");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(input.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output.get()), STDOUT_FILENO);
  std::string program = "gnuplot";
  std::string no_startup_files = "--default-settings";
  const std::array<char*, 3> words{program.data(), no_startup_files.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw InputError(
        "plots need the program gnuplot: install it, on Debian with apt install gnuplot-nox");
  int status = -1;
  waitpid(child, &status, 0);
  if (status != 0) throw InputError("gnuplot could not draw the plot");
  std::string picture(static_cast<std::size_t>(lseek(fileno(output.get()), 0, SEEK_END)), '\0');
  picture.resize(
      std::max<ssize_t>(0, pread(fileno(output.get()), picture.data(), picture.size(), 0)));
  return picture;
}

}  // namespace

void check_figure_path(const std::string& path) {
  static_cast<void>(run_gnuplot("set terminal " + terminal_for(path, 1, 1) + "\n"));
}

}  // namespace gegen::report

void gegen::save_figure(const Result& result, const std::string& path) {
  const auto plots = figure(result);
  const std::size_t columns = plots.size() <= 3 ? plots.size() : 2;
  const std::size_t rows = (plots.size() + columns - 1) / columns;
  const auto has_long_legend = [](const Plot& plot) {
    return !plot.regions.empty() || plot.series.size() > 6;
  };
  const double height = std::ranges::any_of(plots, has_long_legend) ? 1.25 : 1;
  std::string script = fmt::format(
      "set encoding utf8\nset terminal {} noenhanced\nset multiplot layout {},{}\n",
      report::terminal_for(path, static_cast<double>(columns), height * static_cast<double>(rows)),
      rows, columns);
  for (const Plot& plot : plots) script += report::panel(plot);
  write_file(path, report::run_gnuplot(script + "unset multiplot\n"));
}
