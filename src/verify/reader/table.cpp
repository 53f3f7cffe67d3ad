#include "verify/reader/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "core/text.hpp"
#include "gegen/errors.hpp"

namespace gegen::verify::reader {
namespace {

constexpr std::size_t max_listed_columns = 30;

bool is_ellipsis(const std::string& cell) { return cell == "..." || cell == ".."; }

[[noreturn]] void refuse_cut_frame(std::size_t line) {
  refuse_line(line,
              "pandas cut this frame short with \"...\", or wrapped it, as it printed it: save it "
              "with to_csv or to_string");
}

void note_title(Lines lines, const Header& header, Cells& notes) {
  std::size_t count = 0;
  while (lines.number() + 1 < header.line) {
    const std::string_view line = lines.next();
    if (!is_comment(line) && !is_decoration(line)) ++count;
  }
  if (count == 0) return;
  notes.push_back(fmt::format("Lines above the table were skipped: {}. It begins on line {}.",
                              count, header.line));
}

}  // namespace

Table::Table(std::string_view text, const Reading& reading, Cells& notes) {
  if (text.size() > max_run_file_bytes) throw InputError("the table is over the limit of 64 MB");
  require_text(text);
  const std::string plain = replaced(replaced(text, "\uFEFF", ""), "\u00A0", " ");
  Lines lines(plain);
  header_ = find_header(lines, reading);
  Cells& names = header_.names;
  if (header_.delimiter == ' ' && (std::ranges::any_of(names, is_ellipsis) || names.back() == "\\"))
    refuse_cut_frame(header_.line);
  note_title(Lines(plain), header_, notes);
  read_rows(lines, notes);
  if (has_row_names()) {
    names.emplace(names.begin());
    notes.emplace_back(
        "The header is one cell short, so each row's first cell is taken as its name.");
  }
  check_widths();
}

void Table::read_rows(Lines& lines, Cells& notes) {
  Cells keys = header_.names;
  std::ranges::transform(keys, keys.begin(), name_key);
  Splitter splitter(header_.delimiter);
  std::size_t comments = 0;
  std::size_t first_comment = 0;
  while (!lines.done()) {
    const std::string_view line = lines.next();
    const std::size_t number = lines.number();
    if (is_comment(line)) {
      check_schema(line, number);
      if (comments++ == 0) first_comment = number;
      continue;
    }
    if (is_decoration(line)) continue;
    const Cells& cells = splitter.record(without_comment(line, header_.delimiter, width()), lines);
    if (std::ranges::all_of(cells, &std::string::empty)) continue;
    if (std::ranges::all_of(cells, is_ellipsis)) refuse_cut_frame(number);
    // Files joined end to end repeat their header.
    if (header_.is_written && std::ranges::equal(cells, keys, {}, name_key)) continue;
    add_row(cells, number);
  }
  if (comments == 0) return;
  notes.push_back(fmt::format("Lines that begin with # were skipped: {}, the first being line {}.",
                              comments, first_comment));
}

void Table::add_row(const Cells& cells, std::size_t line) {
  std::uint32_t width = cells.size();
  while (cells[width - 1].empty()) --width;
  rows_.push_back(
      {static_cast<std::uint32_t>(line), static_cast<std::uint32_t>(ends_.size() - 1), width});
  for (std::size_t i = 0; i < width; ++i) {
    cells_ += cells[i];
    ends_.push_back(cells_.size());
  }
}

// R and pandas leave the row names out of the header. A decimal comma or a column without a name
// also gives a cell too many, so the first cells must look like names: all different, or counted
// from 0 or 1.
bool Table::has_row_names() const {
  const auto is_one_wider = [&](const Row& row) { return row.width == width() + 1; };
  if (!header_.is_written || rows_.empty() || !std::ranges::all_of(rows_, is_one_wider))
    return false;
  if (header_.delimiter == ',' && cells_.find('.') == std::string::npos) return false;
  if (is_among(cell(rows_[0], 0), "0 1")) return true;
  std::unordered_set<std::string_view> seen;
  return std::ranges::all_of(rows_,
                             [&](const Row& row) { return seen.insert(cell(row, 0)).second; });
}

std::string_view Table::cell(const Row& row, std::size_t column) const {
  if (column >= row.width) return {};
  const std::size_t i = row.first_cell + column;
  return {cells_.data() + ends_[i], ends_[i + 1] - ends_[i]};
}

void Table::check_widths() const {
  for (const Row& row : rows_) {
    if (row.width < width() && header_.has_printed_index) {
      refuse_line(row.line,
                  "pandas left part of the index blank: call reset_index() before printing, or "
                  "save the frame with to_csv");
    }
    if (row.width <= width()) continue;
    refuse_line(
        row.line,
        fmt::format("{} cells under a {} of {}{}", row.width,
                    header_.is_written ? "header" : "first row", width(),
                    header_.delimiter == ',' ? "; decimal commas need quotes or semicolons" : ""));
  }
}

std::size_t Table::column(const std::string& given, std::string_view option) const {
  const std::string key = name_key(given);
  std::vector<std::size_t> same;
  std::vector<std::size_t> alike;
  for (std::size_t i = 0; i < width(); ++i) {
    if (name(i) == given) same.push_back(i);
    if (!key.empty() && name_key(name(i)) == key) alike.push_back(i);
  }
  const auto& found = same.empty() ? alike : same;
  if (found.size() == 1) return found[0];
  if (found.size() > 1) {
    throw InputError(fmt::format("{}: both the columns {} and {} are named {}: give the number",
                                 option, found[0] + 1, found[1] + 1, shown(given)));
  }
  const auto number = read_whole_number(given);
  if (number && *number >= 1 && *number <= std::ssize(header_.names)) return *number - 1;
  throw InputError(
      fmt::format("{}: there is no column {}; {}", option, shown(given), list_of_columns()));
}

std::string Table::typed_name(std::size_t column) const {
  const bool serves =
      needs_no_quoting(name(column)) && std::ranges::count(header_.names, name(column)) == 1;
  return serves ? name(column) : std::to_string(column + 1);
}

std::string Table::list_of_columns() const {
  if (!header_.is_written) return fmt::format("the file has {} columns and no header", width());
  return "the columns are " + shown_list(header_.names, max_listed_columns);
}

bool needs_no_quoting(std::string_view text) {
  return !text.empty() && printable(text) == text && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c > '~' ||
           std::string_view("_.+-/").find(c) != std::string::npos;
  });
}

}  // namespace gegen::verify::reader
