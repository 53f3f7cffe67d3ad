#pragma once

#include <string>
#include <string_view>

#include "gegen/result.hpp"

namespace gegen {

enum class Format { text, json, csv, markdown, latex, html };

/// The version of the JSON output, run files and table specs.
inline constexpr int schema_version = 1;

/// Throws InputError for an unknown name.
[[nodiscard]] Format parse_format(std::string_view name);

/// The whole output, ending in a line break. LaTeX is a fragment that needs booktabs and amsmath.
[[nodiscard]] std::string render(const Result& result, Format format);

/// The finished panels of the result's figure, less the points that their axes cannot show.
/// Throws InputError if there is nothing to draw.
[[nodiscard]] std::vector<Plot> figure(const Result& result);

/// Draws the figure into a .svg, .png or .pdf file, with the program gnuplot.
/// Throws InputError if that is not installed.
void save_figure(const Result& result, const std::string& path);

}  // namespace gegen
