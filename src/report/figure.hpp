#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gegen/format.hpp"

namespace gegen::report {

/// Throws InputError for a size or a range that no figure can have.
void check_figure_options(const FigureOptions& options);

/// About how wide gnuplot's sans-serif type is, in ems. It errs on the wide side.
[[nodiscard]] double text_width(std::string_view text);

/// Lines no wider than `width` ems, broken at blanks if possible. Past `most`, the last ends in
/// "…".
[[nodiscard]] std::vector<std::string> wrapped(std::string_view text, double width,
                                               std::size_t most);

/// What gnuplot prints for this script. Throws InputError if it is missing or fails.
[[nodiscard]] std::string run_gnuplot(const std::string& script);

/// The commands that set the range and the ticks of the axis 'x' or 'y', which is `length` ems
/// long.
[[nodiscard]] std::string axis_script(const Plot& plot, char name, double length);

}  // namespace gegen::report
