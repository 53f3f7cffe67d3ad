#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gegen::verify {

inline constexpr std::size_t max_run_file_bytes = std::size_t{64} << 20U;

struct Run {
  double d = 0;
  double m = 0;
  double overlap2 = 0;

  bool operator==(const Run&) const = default;
};

struct RunFile {
  std::vector<Run> runs;
  std::vector<std::string> notes;  ///< On lines under the header that hold no run.
};

/// Reads a table with the columns d, m (or n), and overlap or overlap2; docs/simulation.md lists
/// the dialects. Throws InputError, with the line and the cause, for a bad cell or an ambiguous
/// file.
[[nodiscard]] RunFile parse_run_file(std::string_view text);

[[nodiscard]] RunFile read_run_file(const std::string& path);

}  // namespace gegen::verify
