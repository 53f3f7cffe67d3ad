#include "sim/kernels/cgroups.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <vector>

#include "core/c_locale.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"

namespace gegen::sim {
namespace {

/// One empty line if the file cannot be read.
std::vector<std::string> lines_of_system_file(const std::string& path) {
  try {
    return split(read_file(path, std::size_t{1} << 26U), "\n");
  } catch (const InputError&) {
    return {""};
  }
}

bool lists_memory(const std::string& controllers) {
  return std::ranges::count(split(controllers, ","), "memory") > 0;
}

/// mountinfo writes a space or a backslash as three octal digits behind a backslash.
std::string unescaped_path(std::string path) {
  for (std::size_t i = 0; i + 3 < path.size(); ++i)
    if (int code = 0; path[i] == '\\') {
      std::from_chars(&path[i + 1], &path[i + 4], code, 8);
      path.replace(i, 4, 1, static_cast<char>(code));
    }
  return path;
}

/// From lines of the form NUMBER:CONTROLLERS:PATH. Version 2 names no controller.
std::string own_cgroup(const std::string& root, bool is_version_2) {
  for (const std::string& line : lines_of_system_file(root + "/proc/self/cgroup"))
    if (const auto parts = split(line, ":");
        parts.size() >= 3 && (is_version_2 ? parts[1].empty() : lists_memory(parts[1])))
      return join({parts.begin() + 2, parts.end()}, ":");
  return "/";
}

}  // namespace

double cgroup_memory_limit(const std::string& root) {
  double least = HUGE_VAL;
  // A line is: ID PARENT DEVICE TOP FOLDER OPTIONS... - TYPE SOURCE OPTIONS. The group TOP is seen
  // at FOLDER, and in a container it need not be the top of all.
  for (const std::string& line : lines_of_system_file(root + "/proc/self/mountinfo")) {
    const auto halves = split(line, " - ");
    const auto place = split(halves.front(), " ");
    const auto kind = split(halves.back(), " ");
    if (place.size() < 5 || kind.size() < 3) continue;
    const bool is_version_2 = kind[0] == "cgroup2";
    if (!is_version_2 && !(kind[0] == "cgroup" && lists_memory(kind[2]))) continue;
    const std::filesystem::path below_top = std::filesystem::path(own_cgroup(root, is_version_2))
                                                .lexically_relative(unescaped_path(place[3]));
    std::filesystem::path folder = root + unescaped_path(place[4]);
    for (const auto& step : "." / below_top) {
      if (step == "..") break;  // The process is outside what this mount shows.
      folder /= step;
      const auto file = folder / (is_version_2 ? "memory.max" : "memory.limit_in_bytes");
      least = std::min(least, read_double(lines_of_system_file(file)[0]).value_or(HUGE_VAL));
    }
  }
  return least;
}

}  // namespace gegen::sim
