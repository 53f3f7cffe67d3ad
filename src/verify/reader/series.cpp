#include "verify/reader/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "core/text.hpp"
#include "verify/reader/names.hpp"

namespace gegen::verify::reader {
namespace {

/// Beyond this a double merges seeds that differ.
constexpr double max_exact_seed = 1e15;
/// Each costs a pass over the rows.
constexpr std::size_t max_seed_columns = 8;

/// 7 and 7.0 are one seed, but 1_10 and 11_0 are two. Empty for a missing value.
std::string seed_key(std::string_view cell) {
  if (is_one_of(lower_case(cell), "nan na <na> n/a none null")) return "";
  const auto number = cell.find('_') == std::string::npos ? number_in(cell) : std::nullopt;
  if (number && std::abs(*number) <= max_exact_seed && *number == std::floor(*number))
    return fmt::format("{}", *number);
  return std::string(cell);
}

bool has_one_run_a_point(const std::vector<Run>& runs) {
  std::set<std::pair<double, double>> seen;
  return std::ranges::all_of(runs,
                             [&](const Run& run) { return seen.emplace(run.d, run.m).second; });
}

}  // namespace

std::vector<std::size_t> series_in(const Table& table, const Table::Rows& rows,
                                   std::size_t column) {
  std::unordered_map<std::string, std::size_t> known;
  std::vector<std::size_t> series;
  std::size_t count = 0;
  for (const auto& row : rows) {
    const std::string key = seed_key(table.cell(row, column));
    std::size_t& number = known[key];
    if (number == 0 || key.empty()) number = ++count;
    series.push_back(number);
  }
  return series;
}

std::optional<std::size_t> find_seed_column(const Table& table, const Table::Rows& rows,
                                            const std::vector<Run>& runs,
                                            const std::set<std::size_t>& read) {
  std::optional<std::size_t> best;
  std::size_t most = 0;
  std::size_t tried = 0;
  for (std::size_t column = 0; column < table.width() && tried < max_seed_columns; ++column) {
    if (read.contains(column) || !identifies_a_run(table.name(column))) continue;
    ++tried;
    const auto series = series_in(table, rows, column);
    const std::size_t count = std::ranges::max(series);
    // A value that never recurs numbers the rows. One that all runs share seeds the whole script.
    if (count == rows.size() || (count == 1 && !has_one_run_a_point(runs))) continue;
    // Missing values are all different, yet tell nothing apart.
    const std::size_t missing = std::ranges::count_if(
        rows, [&](const auto& row) { return seed_key(table.cell(row, column)).empty(); });
    if (count - missing <= most) continue;
    most = count - missing;
    best = column;
  }
  return best;
}

}  // namespace gegen::verify::reader
