#include "verify/reader/hashes.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "verify/reader/names.hpp"

namespace gegen::verify::reader {
namespace {

/// "run12" and "run7" have one form, and so have all numbers.
std::string form_of(std::string_view cell) {
  if (number_in(cell)) return "0";
  std::string form;
  for (const unsigned char c : cell) {
    if (!ascii::is_digit(c)) {
      form += static_cast<char>(c);
    } else if (!form.ends_with('0')) {
      form += '0';
    }
  }
  return form;
}

/// RRGGBB or RRGGBBAA.
bool is_hex_colour(std::string_view text) {
  return (text.size() == 6 || text.size() == 8) && std::ranges::all_of(text, ascii::is_hex_digit);
}

bool is_first_read(const Header& header, const Reading& reading) {
  const std::string& name = header.names[0];
  for (const auto& [role, given] : reading.columns)
    if (given == "1" || name_key(given) == name_key(name)) return role != "seed";
  return meaning_of(name, reading.measured) ||
         quantity_of_runs(replaced(form_of(name), "0", "*"), reading.measured);
}

}  // namespace

HashedRows::HashedRows(const Header& header, const Reading& reading)
    : header_(&header), is_first_unread_(header.is_written && !is_first_read(header, reading)) {}

Cells HashedRows::cells_of(std::string_view line) const {
  if (!is_first_unread_ || line.size() < 2 || line[0] != '#' ||
      std::string_view(" \t#").find(line[1]) != std::string::npos) {
    return {};
  }
  const std::size_t width = header_->names.size();
  const char delimiter = header_->delimiter;
  Cells cells = Splitter::cells_of(without_comment(line, delimiter, width), delimiter);
  const auto is_number = [](const auto& cell) { return number_in(cell).has_value(); };
  // Every row has at least its samples and its result.
  if (cells.size() != width || std::ranges::count_if(cells, is_number) < 2) return {};
  return cells;
}

void HashedRows::add_plain(std::string_view cell) {
  plain_forms_.insert(form_of(cell));
  has_plain_hex_ = has_plain_hex_ || is_hex_colour(cell);
}

HashedRows::Verdict HashedRows::judge(std::string_view cell) const {
  if (plain_forms_.empty()) return Verdict::row;
  cell.remove_prefix(1);
  if (plain_forms_.contains(form_of(cell))) return Verdict::comment;
  if (is_hex_colour(cell)) return has_plain_hex_ ? Verdict::unclear : Verdict::row;
  return number_in(cell) ? Verdict::row : Verdict::unclear;
}

}  // namespace gegen::verify::reader
