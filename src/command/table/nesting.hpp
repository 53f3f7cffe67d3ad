#pragma once

#include <string_view>

namespace gegen::command {

/// Throws InputError, with the line, if TOML text nests deeper than any spec can. The parser sets
/// no limit on the parts of a dotted key, and follows the tables that they make by recursion.
void require_shallow(std::string_view toml);

}  // namespace gegen::command
