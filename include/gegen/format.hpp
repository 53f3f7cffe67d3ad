#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gegen/result.hpp"

namespace gegen {

enum class Format { text, json, csv, markdown, latex, html };

/// The version of the JSON output, run files and table specs.
inline constexpr int schema_version = 1;

/// Throws InputError for an unknown name.
[[nodiscard]] Format parse_format(std::string_view name);

/// The whole output, ending in a line break. LaTeX is a fragment that needs amsmath, amssymb and
/// booktabs.
[[nodiscard]] std::string render(const Result& result, Format format);

/// The title of each table that the text shows, or its columns if it has none.
[[nodiscard]] std::vector<std::string> table_names(const Result& result);

/// One table to render, without the headings and the notes. `which` is its number, from 1, or a
/// part of its name in any letter case. Its data are `title`, `columns` and `rows`.
/// Throws InputError, which lists the tables, unless exactly one matches.
[[nodiscard]] Result only_table(const Result& result, std::string_view which);

/// What is set here holds for every panel, and the rest is chosen from the result.
struct FigureOptions {
  struct Axis {
    std::optional<std::string> label = {};
    AxisRange range = {};
    std::optional<bool> is_logarithmic = {};
  };
  struct Size {
    double width;  ///< Of the whole figure, in inches, from 1 to 50.
    double height;
  };
  std::optional<std::string> title = {};  ///< An empty one leaves the titles out.
  Axis x = {};
  Axis y = {};
  std::optional<Size> size = {};
  std::optional<int> panel = {};  ///< Draw only this one, counted from 1.
};

/// The finished panels of the result's figure, less the points that their axes cannot show.
/// Throws InputError for a bad option, or if there is nothing to draw.
[[nodiscard]] std::vector<Plot> figure(const Result& result, const FigureOptions& options = {});

/// Draws the figure into a .svg, .png or .pdf file, with the program gnuplot.
/// Throws InputError if that is not installed.
void save_figure(const Result& result, const std::string& path, const FigureOptions& options = {});

}  // namespace gegen
