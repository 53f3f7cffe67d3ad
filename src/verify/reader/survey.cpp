#include "verify/reader/survey.hpp"

#include <algorithm>
#include <set>

namespace gegen::verify::reader {
namespace {

std::optional<double> whole_in(std::string_view cell) {
  return nearly_whole(number_in(cell).value_or(NAN));
}

}  // namespace

bool varies(const Table& table, const Table::Rows& rows, std::size_t column) {
  return std::ranges::any_of(rows, [&](const auto& row) {
    return !same_value(table.cell(row, column), table.cell(rows[0], column));
  });
}

bool agree(const Table& table, const Table::Rows& rows, std::size_t a, std::size_t b) {
  return std::ranges::all_of(
      rows, [&](const auto& row) { return same_value(table.cell(row, a), table.cell(row, b)); });
}

bool repeats(const Table& table, const Table::Rows& rows, std::size_t a,
             std::optional<std::size_t> b) {
  const auto number = [&](const Table::Row& row, std::size_t column) {
    const double value = number_in(table.cell(row, column)).value_or(0);
    return std::isnan(value) ? 0 : nearly_whole(value).value_or(value);
  };
  std::set<std::pair<double, double>> seen;
  return !std::ranges::all_of(rows, [&](const auto& row) {
    return seen.emplace(number(row, a), b ? number(row, *b) : 0).second;
  });
}

bool holds_whole_numbers(const Table& table, const Table::Rows& rows, std::size_t column) {
  return std::ranges::all_of(
      rows, [&](const auto& row) { return whole_in(table.cell(row, column)).has_value(); });
}

bool holds_counts(const Table& table, const Table::Rows& rows, std::size_t column) {
  bool is_index = true;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double count = whole_in(table.cell(rows[i], column)).value_or(0);
    if (count < 1) return false;
    is_index = is_index && count == static_cast<double>(i + 1);
  }
  return !is_index;
}

WrittenPrecision precision_of(const Table& table, const Table::Rows& rows, std::size_t column) {
  WrittenPrecision most;
  for (const auto& row : rows) {
    const auto [decimals, digits] = written_precision(table.cell(row, column));
    most = {std::max(most.decimals, decimals), std::max(most.digits, digits)};
  }
  return most;
}

}  // namespace gegen::verify::reader
