#include "verify/reader/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "core/ascii.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "verify/reader/hashes.hpp"
#include "verify/reader/tally.hpp"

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

Table::Table(std::string_view text, const Reading& reading, RunFile& file) {
  if (text.size() > max_run_file_bytes) throw InputError("the table is over the limit of 64 MB");
  require_text(text);
  const std::string plain = replaced(replaced(text, "\uFEFF", ""), "\u00A0", " ");
  Lines lines(plain);
  header_ = find_header(lines, reading);
  Cells& names = header_.names;
  if (header_.delimiter == ' ' && (std::ranges::any_of(names, is_ellipsis) || names.back() == "\\"))
    refuse_cut_frame(header_.line);
  note_title(Lines(plain), header_, file.notes);
  sort_out(read_rows(lines), reading, file);
  if (has_row_names()) {
    names.emplace(names.begin());
    file.notes.emplace_back(
        "The header is one cell short, so each row's first cell is taken as its name.");
  }
  check_widths();
}

Table::Comments Table::read_rows(Lines& lines) {
  Cells keys = header_.names;
  std::ranges::transform(keys, keys.begin(), name_key);
  Splitter splitter(header_.delimiter);
  Comments comments;
  std::string_view first_line;
  while (!lines.done()) {
    const std::string_view line = lines.next();
    const std::size_t number = lines.number();
    if (is_comment(line)) {
      check_schema(line, number);
      comments.emplace_back(number, line);
      continue;
    }
    if (is_decoration(line)) continue;
    const Cells& cells = splitter.record(without_comment(line, header_.delimiter, width()), lines);
    if (std::ranges::all_of(cells, &std::string::empty)) continue;
    if (std::ranges::all_of(cells, is_ellipsis)) refuse_cut_frame(number);
    // Files joined end to end repeat their header.
    if (header_.is_written && std::ranges::equal(cells, keys, {}, name_key)) continue;
    if (rows_.empty()) first_line = line;
    if (header_.index_width > 0 && cells.size() < width()) {
      add_row(with_index(cells, line, first_line), number);
    } else {
      add_row(cells, number);
    }
  }
  return comments;
}

// The cells of the index that are blank are those that the first row has left of this row's start.
Cells Table::with_index(const Cells& cells, std::string_view line,
                        std::string_view first_line) const {
  const std::size_t blanks =
      Splitter::cells_of(first_line.substr(0, line.find_first_not_of(' ')), ' ').size();
  if (blanks >= header_.index_width || blanks + cells.size() != width()) return cells;
  Cells filled;
  for (std::size_t i = 0; i < blanks; ++i) filled.emplace_back(cell(rows_.back(), i));
  filled.insert(filled.end(), cells.begin(), cells.end());
  return filled;
}

void Table::sort_out(const Comments& comments, const Reading& reading, RunFile& file) {
  if (comments.empty()) return;
  HashedRows hashed(header_, reading);
  for (const Row& row : rows_) hashed.add_plain(cell(row, 0));
  Tally skipped;
  Tally unclear;
  Tally taken;
  for (const auto& [number, line] : comments) {
    const Cells cells = hashed.cells_of(line);
    const auto verdict = cells.empty() ? HashedRows::Verdict::comment : hashed.judge(cells[0]);
    if (verdict == HashedRows::Verdict::row) {
      add_row(cells, number);
      taken.add(number);
    } else {
      (verdict == HashedRows::Verdict::unclear ? unclear : skipped).add(number);
    }
  }
  if (rows_.empty()) {
    refuse_line(skipped.first_line,
                "there are no runs under the header, as every line begins with #, which makes it a "
                "comment. If the # belongs to a cell, put that in quotation marks");
  }
  if (taken.count > 0) std::ranges::sort(rows_, {}, &Row::line);
  skipped.report(file.notes, "Lines that begin with # were skipped");
  taken.report(file.notes, "Lines that begin with # were read as rows",
               " To make one a comment, put a space after the #.");
  unclear.report(file.warnings, "Lines that begin with # were skipped, though they may be rows",
                 " If the # belongs to the first cell, put that in quotation marks; if not, put a "
                 "space after the #.");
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
  if (!header_.is_written || header_.index_width > 0 || rows_.empty() ||
      !std::ranges::all_of(rows_, is_one_wider))
    return false;
  if (header_.delimiter == ',' && cells_.find('.') == std::string::npos) return false;
  if (is_one_of(cell(rows_[0], 0), "0 1")) return true;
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
  // Under a printed frame's header every row has a cell more, so the widest shows the fault.
  const auto widest = std::ranges::max_element(rows_, {}, &Row::width);
  for (const Row& row : rows_) {
    if (row.width < width() && header_.index_width > 0) {
      refuse_line(row.line,
                  "the row is short, and its spacing does not show that pandas left part of the "
                  "index blank: call reset_index() before printing, or save the frame with to_csv");
    }
    const bool is_spaced = header_.delimiter == ' ';
    if (row.width <= width() || (is_spaced && row.width < widest->width)) continue;
    const char* const cause = header_.delimiter == ','
                                  ? "; decimal commas need quotes or semicolons"
                              : is_spaced ? "; spaces part the cells, so a text with a space needs "
                                            "quotes. Save a pandas frame with to_csv"
                                          : "";
    refuse_line(row.line, fmt::format("{} cells under a {} of {}{}", row.width,
                                      header_.is_written ? "header" : "first row", width(), cause));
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
    return ascii::is_letter_or_digit(c) || c > '~' ||
           std::string_view("_.+-/").find(c) != std::string::npos;
  });
}

}  // namespace gegen::verify::reader
