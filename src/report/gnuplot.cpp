// Lays a figure out in ems, and leaves gnuplot the inside of each frame.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "core/files.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "report/figure.hpp"
#include "report/formats.hpp"

namespace gegen::report {
namespace drawing {
namespace {

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr std::array palette{"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                             "#E69F00", "#56B4E9", "#000000", "#999999"};

constexpr double ems_an_inch = 8.5;
constexpr double usual_panel_width = 42;
constexpr double usual_frame_height = 21;
constexpr double line_height = 1.35;
constexpr double key_sample_width = 5.5;
constexpr double slant = 0.707;  // The sine and the cosine of 45°.
constexpr std::size_t most_title_lines = 12;
constexpr std::size_t most_label_lines = 4;

using Lines = std::vector<std::string>;

double height_of(const Lines& lines) { return line_height * static_cast<double>(lines.size()); }

/// Within single quotes gnuplot substitutes nothing. Its SVG terminal passes "&#" on as it stands,
/// so a zero-width space parts the two.
std::string literal(const std::string& text) {
  std::string plain = join(split(join(split(text, "'"), "’"), "&#"), "&\u200b#");
  std::ranges::replace_if(
      plain, [](unsigned char c) { return c < ' '; }, ' ');
  return "'" + plain + "'";
}

/// In inches; `scale` shrinks the type. An SVG has 112 pixels an inch, and a PNG 160.
std::string terminal_for(const std::string& path, double width, double height, double scale) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  if (extension == ".svg")
    return fmt::format("svg size {:.0f},{:.0f} font 'sans,{:.2f}' background 'white'", 112 * width,
                       112 * height, 13 * scale);
  if (extension == ".png")
    return fmt::format(
        "pngcairo size {:.0f},{:.0f} font 'sans,14' fontscale {:.3f} linewidth 1.4 pointscale 1.8",
        160 * width, 160 * height, scale);
  if (extension == ".pdf")
    return fmt::format("pdfcairo size {:.3f}in,{:.3f}in font 'sans,12' fontscale {:.3f}", width,
                       height, 0.52 * scale);
  throw InputError("the name of a plot must end in .svg, .png or .pdf, not '" + path + "'");
}

/// The texts of a panel, broken into lines, and the room that they take around its frame.
struct PanelText {
  PanelText(const Plot& plot, double width, double frame_height)
      : title(wrapped(plot.title, width - 2, most_title_lines)),
        y_label(wrapped(plot.y_label, frame_height + 2, most_label_lines)),
        left(5.6 + height_of(y_label)),
        frame_width(width - left - 2.2),
        x_label(wrapped(plot.x_label, frame_width, most_label_lines)),
        caption(wrapped(plot.caption, width - 2, most_label_lines)) {
    add_names(plot.x_names);
    const auto add_key = [&](const std::string& label) {
      keys.push_back(wrapped(label, width - key_sample_width - 3, most_label_lines));
      for (const auto& line : keys.back()) key_width = std::max(key_width, text_width(line));
    };
    for (const Region& region : plot.regions) add_key(region.label);
    for (const Series& series : plot.series) add_key(series.label);
    double entries = 0;
    for (const Lines& key : keys) entries += static_cast<double>(key.size());
    key_columns =
        std::max(1.0, std::min(entries, std::floor((width - 2) / (key_width + key_sample_width))));
    key_rows = std::ceil(entries / key_columns);
    if (key_rows > 0) key_columns = std::ceil(entries / key_rows);
  }

  /// Under their ticks, or slanted if a word is wider than its share of the frame.
  void add_names(const Lines& all) {
    constexpr double longest = 16;
    const double slot = frame_width / static_cast<double>(std::max<std::size_t>(all.size(), 1));
    for (const std::string& name : all)
      for (const std::string& word : split(name, " "))
        are_names_slanted |= text_width(word) > slot - 0.5;
    for (const std::string& name : all) {
      const double to_edge = left + slot * (static_cast<double>(names.size()) + 0.5) - 1;
      const Lines& lines = names.emplace_back(
          are_names_slanted ? wrapped(name, std::min(longest, to_edge / slant), 1)
                            : wrapped(name, slot - 0.5, most_label_lines));
      if (lines.empty()) continue;
      ticks_height = std::max(ticks_height, are_names_slanted ? 1.2 + slant * text_width(lines[0])
                                                              : 0.6 + height_of(lines));
    }
  }

  [[nodiscard]] double above() const { return 1 + height_of(title); }
  [[nodiscard]] double key_depth() const { return ticks_height + height_of(x_label) + 0.5; }
  [[nodiscard]] double below() const {
    return key_depth() + key_rows * line_height + height_of(caption) + 0.4;
  }

  Lines title;
  Lines y_label;
  double left;
  double frame_width;
  Lines x_label;
  Lines caption;
  std::vector<Lines> names;
  bool are_names_slanted = false;
  double ticks_height = 2.2;
  std::vector<Lines> keys;  ///< For each region, and then each series.
  double key_width = 0;
  double key_columns = 1;
  double key_rows = 0;
};

/// Rows of panels, under the title that they share.
struct Page {
  Page(const std::vector<Plot>& plots, const std::string& shared_title, std::size_t columns,
       double page_width, double frame)
      : width(page_width),
        frame_height(frame),
        title(wrapped(shared_title, width - 2, most_title_lines)) {
    for (std::size_t i = 0; i < plots.size(); ++i) {
      if (i % columns == 0) above.push_back(0), below.push_back(0);
      const PanelText& text =
          panels.emplace_back(plots[i], width / static_cast<double>(columns), frame_height);
      above.back() = std::max(above.back(), text.above());
      below.back() = std::max(below.back(), text.below());
    }
    height = height_of(title);
    for (std::size_t row = 0; row < above.size(); ++row)
      height += above[row] + frame_height + below[row];
  }

  /// Ems from the top left corner, as gnuplot's coordinates.
  [[nodiscard]] std::string at(double x, double y) const {
    return fmt::format("screen {:.5f},{:.5f}", x / width, 1 - y / height);
  }

  [[nodiscard]] std::string centred(const Lines& lines, double x, double top) const {
    std::string script;
    for (std::size_t i = 0; i < lines.size(); ++i)
      script += fmt::format("set label {} at {} center\n", literal(lines[i]),
                            at(x, top + line_height * (static_cast<double>(i) + 0.5)));
    return script;
  }

  double width;
  double height = 0;
  double frame_height;
  Lines title;
  std::vector<PanelText> panels;
  std::vector<double> above;  ///< For each row.
  std::vector<double> below;
};

/// The page of these proportions, in the largest type that leaves its frames room.
Page fitted_page(const std::vector<Plot>& plots, const std::string& title, std::size_t columns,
                 FigureOptions::Size size) {
  constexpr double least_panel_width = 22;
  const double rows = std::ceil(static_cast<double>(plots.size()) / static_cast<double>(columns));
  double width =
      std::max(size.width * ems_an_inch, least_panel_width * static_cast<double>(columns));
  for (;; width *= 1.05) {
    const double height = width * size.height / size.width;
    const double texts =
        Page(plots, title, columns, width, 0.4 * height / rows).height - 0.4 * height;
    if (texts > 0.6 * height) continue;
    Page page(plots, title, columns, width, (height - texts) / rows);
    page.height = height;
    return page;
  }
}

std::string series_style(const Series& series, bool covers) {
  constexpr std::array styles{"lines", "points",           "linespoints",
                              "steps", "lines dashtype 2", "lines dashtype 3"};
  constexpr std::array markers{7, 4, 8, 12, 10};
  const auto number = static_cast<std::size_t>(series.colour.value_or(0));
  const bool has_markers =
      series.style == Series::Style::points || series.style == Series::Style::line_points;
  std::string style = series.y_error.empty() ? styles.at(static_cast<std::size_t>(series.style))
                      : series.style == Series::Style::line_points ? "yerrorlines"
                                                                   : "yerrorbars";
  // Chains often coincide, and dashes let the earlier one show.
  if (covers && series.style == Series::Style::steps)
    style += fmt::format(" dashtype {}", 2 + (number + 1) % 2);
  style += fmt::format(" linewidth 1.6 linecolor '{}'", palette.at(number % palette.size()));
  // All but the first marker are hollow, so that points which coincide still show.
  if (has_markers || !series.y_error.empty())
    style +=
        fmt::format(" pointtype {} pointsize {}", markers.at(number % markers.size()),
                    (series.x.size() > 25 ? 0.5 : 1) * (number % markers.size() == 0 ? 0.5 : 0.7));
  return style;
}

/// An entry of the legend: gnuplot's title for its first line, and labels for the others.
struct KeyPlace {
  std::string title = "notitle";
  std::string labels = {};
};

/// gnuplot's own legend guesses its width, and can leave the page.
std::vector<KeyPlace> key_places(const Page& page, const PanelText& text, double middle,
                                 double top) {
  const double column_width = text.key_width + key_sample_width;
  std::vector<KeyPlace> places;
  double count = 0;
  for (const Lines& key : text.keys) {
    KeyPlace& place = places.emplace_back();
    for (const std::string& line : key) {
      const double x = middle +
                       (std::floor(count / text.key_rows) - text.key_columns / 2) * column_width +
                       key_sample_width - 1;
      const double y = top + line_height * (std::fmod(count++, text.key_rows) + 0.5);
      if (&line == key.data()) place.title = "title ' ' at " + page.at(x - 0.3, y);
      place.labels += fmt::format("set label {} at {} left\n", literal(line), page.at(x, y));
    }
  }
  return places;
}

/// The data, as named blocks, since gnuplot 6 reads none from '-' within a multiplot.
struct Drawn {
  std::string blocks;
  std::size_t count = 0;
  std::vector<std::string> clauses;

  void add(const std::string& rows, const std::string& style, const KeyPlace& key) {
    blocks += fmt::format("$data{} << END\n{}END\n", ++count, rows);
    clauses.push_back(fmt::format("$data{} with {} {}", count, style, key.title));
  }
};

std::string plot_command(const Plot& plot, const std::vector<KeyPlace>& keys, Drawn& drawn) {
  std::string labels;
  for (const KeyPlace& key : keys) labels += key.labels;
  drawn.clauses.clear();
  auto key = keys.begin();
  for (const Region& region : plot.regions) {
    std::string corners;
    for (std::size_t i = 0; i < region.x.size(); ++i)
      corners += fmt::format("{} {}\n", region.x[i], region.low[i]);
    for (std::size_t i = region.x.size(); i-- > 0;)
      corners += fmt::format("{} {}\n", region.x[i], region.high[i]);
    drawn.add(corners,
              fmt::format("filledcurves closed fillstyle solid noborder fillcolor '#{:06x}'",
                          region.rgb & 0xffffffU),
              *key++);
  }
  for (const Series& series : plot.series) {
    std::string points;
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      const double y = series.y[i];
      points += fmt::format("{} {}", series.x[i], y);
      if (!series.y_error.empty())
        points +=
            fmt::format(" {} {}", std::max(y - series.y_error[i], plot.log_y ? 1e-300 : -1e300),
                        y + series.y_error[i]);
      points += "\n";
      if (!series.point_labels.empty())
        labels += fmt::format("set label {} at {:e},{:e} offset 0.5,0.6\n",
                              literal(series.point_labels[i]), series.x[i], y);
    }
    drawn.add(points, series_style(series, !drawn.clauses.empty()), *key++);
  }
  return labels + "plot " + join(drawn.clauses, ", ") + "\n";
}

/// The frame and all its texts, for a panel that begins at `left`, with its frame at `top`.
std::string frame_script(const Page& page, const PanelText& text, double left, double width,
                         double top) {
  const double start = left + text.left;
  const double middle = start + text.frame_width / 2;
  const double bottom = top + page.frame_height;
  const auto centre_for = [&](double room) {
    return std::max(left + width / 2, std::min(middle, left + width - 1 - room / 2));
  };
  const auto widest = [](const Lines& lines) {
    double most = 0;
    for (const auto& line : lines) most = std::max(most, text_width(line));
    return most;
  };
  std::string script = fmt::format(
      "set lmargin at screen {:.5f}\nset rmargin at screen {:.5f}\nset tmargin at screen {:.5f}\n"
      "set bmargin at screen {:.5f}\n",
      start / page.width, (start + text.frame_width) / page.width, 1 - top / page.height,
      1 - bottom / page.height);
  script +=
      page.centred(text.title, centre_for(widest(text.title)), top - 0.5 - height_of(text.title));
  script += page.centred(text.x_label, middle, bottom + text.ticks_height);
  script += page.centred(text.caption, centre_for(widest(text.caption)),
                         bottom + text.key_depth() + text.key_rows * line_height);
  for (std::size_t i = 0; i < text.y_label.size(); ++i)
    script +=
        fmt::format("set label {} at {} center rotate by 90\n", literal(text.y_label[i]),
                    page.at(left + 1 + line_height * static_cast<double>(i), (top + bottom) / 2));
  for (std::size_t i = 0; i < text.names.size(); ++i) {
    const double x = start + text.frame_width * (static_cast<double>(i) + 0.5) /
                                 static_cast<double>(text.names.size());
    if (!text.are_names_slanted) {
      script += page.centred(text.names[i], x, bottom + 0.4);
    } else if (!text.names[i].empty()) {
      script += fmt::format("set label {} at {} right rotate by 45\n", literal(text.names[i][0]),
                            page.at(x, bottom + 0.8));
    }
  }
  return script;
}

}  // namespace
}  // namespace drawing

void check_figure_path(const std::string& path) {
  static_cast<void>(run_gnuplot("set terminal " + drawing::terminal_for(path, 5, 4, 1) + "\n"));
}

}  // namespace gegen::report

void gegen::save_figure(const Result& result, const std::string& path,
                        const FigureOptions& options) {
  using namespace report::drawing;
  auto plots = figure(result, options);
  const bool shares_title =
      plots.size() > 1 &&
      std::ranges::count(plots, plots[0].title, &Plot::title) == std::ssize(plots);
  const std::string title = shares_title ? plots[0].title : "";
  for (Plot& plot : plots)
    if (shares_title) plot.title.clear();
  const std::size_t columns = plots.size() <= 3 ? plots.size() : 2;
  const Page page =
      options.size ? fitted_page(plots, title, columns, *options.size)
                   : Page(plots, title, columns, usual_panel_width * static_cast<double>(columns),
                          usual_frame_height);
  const auto [width, height] = options.size.value_or(
      FigureOptions::Size{page.width / ems_an_inch, page.height / ems_an_inch});
  const double panel_width = page.width / static_cast<double>(columns);
  Drawn drawn;
  std::string script = page.centred(page.title, page.width / 2, 0.4);
  double top = height_of(page.title);
  for (std::size_t i = 0; i < plots.size(); ++i) {
    const std::size_t row = i / columns;
    if (i % columns == 0)
      top += page.above[row] + (row > 0 ? page.frame_height + page.below[row - 1] : 0);
    const double left = panel_width * static_cast<double>(i % columns);
    script += frame_script(page, page.panels[i], left, panel_width, top);
    script += plots[i].regions.empty() ? "set grid linecolor '#cccccc'\nset tics back\n"
                                       : "unset grid\nset tics front\n";
    script += "unset logscale\nset format xy '%g'\n" +
              report::axis_script(plots[i], 'x', page.panels[i].frame_width) +
              report::axis_script(plots[i], 'y', page.frame_height) +
              "set tics nomirror\nunset mxtics\nunset mytics\n";
    const double key_top = top + page.frame_height + page.panels[i].key_depth();
    script +=
        plot_command(plots[i], key_places(page, page.panels[i], left + panel_width / 2, key_top),
                     drawn) +
        "unset label\n";
  }
  write_file(path, report::run_gnuplot(fmt::format(
                       "set encoding utf8\nset terminal {} noenhanced\n{}set border 3\nset key "
                       "Left reverse samplen 2.5\nset multiplot\n{}unset multiplot\n",
                       terminal_for(path, width, height, width * ems_an_inch / page.width),
                       drawn.blocks, script)));
}
