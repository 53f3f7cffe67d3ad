#pragma once

#include <string>
#include <string_view>

#include "gegen/result.hpp"

namespace gegen {

enum class Format { text, json, csv, markdown, latex };

/// The version of the JSON output, run files and table specs.
inline constexpr int schema_version = 1;

/// Throws InputError for an unknown name.
[[nodiscard]] Format parse_format(std::string_view name);

/// The whole output, ending in a line break. LaTeX is a fragment that needs booktabs and amsmath.
[[nodiscard]] std::string render(const Result& result, Format format);

}  // namespace gegen
