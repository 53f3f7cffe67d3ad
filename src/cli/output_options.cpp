#include "cli/output_options.hpp"

#include "core/text.hpp"
#include "gegen/errors.hpp"

namespace gegen::cli {
namespace {

AxisRange read_range(const std::string& text) {
  const auto ends = split(text, ":");
  const auto is_end = [](const std::string& end) {
    return trim(end).empty() || read_real_number(trim(end));
  };
  if (ends.size() != 2 || !is_end(ends[0]) || !is_end(ends[1]))
    throw InputError("a range is LOW:HIGH, of which one may be left out, not '" + text + "'");
  return {read_real_number(trim(ends[0])), read_real_number(trim(ends[1]))};
}

bool read_scale(const std::string& text) {
  if (!is_one_of(text, "log linear"))
    throw InputError("a scale is log or linear, not '" + text + "'");
  return text == "log";
}

FigureOptions::Size read_size(const std::string& text) {
  const double unit = text.ends_with("cm") ? 1 / 2.54 : 1;
  const bool has_unit = text.ends_with("cm") || text.ends_with("in");
  const auto sides = split(text.substr(0, text.size() - (has_unit ? 2 : 0)), "x");
  const auto width = read_real_number(trim(sides.front()));
  const auto height = read_real_number(trim(sides.back()));
  if (sides.size() != 2 || !width || !height)
    throw InputError("a size is WIDTHxHEIGHT, as in 3.4x2.6 for inches or 8x6cm, not '" + text +
                     "'");
  return {unit * *width, unit * *height};
}

int read_panel(const std::string& text) {
  const auto number = read_whole_number(text);
  if (!number || *number < 1 || *number > 1'000'000)
    throw InputError("a panel is a whole number from 1, not '" + text + "'");
  return static_cast<int>(*number);
}

}  // namespace

const std::vector<OutputOption>& output_options() {
  using Text = const std::string&;
  static const std::vector<OutputOption> all{
      {"--format", "text (default), json, csv, markdown, latex or html",
       [](Text text, Invocation& to) { to.format = parse_format(text); }},
      {"--table", "print only this table: its number, or a part of its title",
       [](Text text, Invocation& to) { to.table = text; }},
      {"--plot", "also draw the result into FILE.svg, .png or .pdf",
       [](Text text, Invocation& to) { to.plot = text; }},
      {"--plot-title", "its title; \"\" for none",
       [](Text text, Invocation& to) { to.figure.title = text; }},
      {"--plot-size", "its size: 3.4x2.6 in inches, or 8x6cm",
       [](Text text, Invocation& to) { to.figure.size = read_size(text); }},
      {"--plot-panel", "draw only this panel, counted from 1",
       [](Text text, Invocation& to) { to.figure.panel = read_panel(text); }},
      {"--plot-xrange", "LOW:HIGH, of which one may be left out",
       [](Text text, Invocation& to) { to.figure.x.range = read_range(text); }},
      {"--plot-yrange", "the same for y",
       [](Text text, Invocation& to) { to.figure.y.range = read_range(text); }},
      {"--plot-xscale", "log or linear",
       [](Text text, Invocation& to) { to.figure.x.is_logarithmic = read_scale(text); }},
      {"--plot-yscale", "the same for y",
       [](Text text, Invocation& to) { to.figure.y.is_logarithmic = read_scale(text); }},
      {"--plot-xlabel", "the text under the axis",
       [](Text text, Invocation& to) { to.figure.x.label = text; }},
      {"--plot-ylabel", "the same for y",
       [](Text text, Invocation& to) { to.figure.y.label = text; }}};
  return all;
}

}  // namespace gegen::cli
