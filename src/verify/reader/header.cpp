#include "verify/reader/header.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "verify/reader/names.hpp"

namespace gegen::verify::reader {
namespace {

constexpr std::size_t max_title_lines = 1000;
/// Among equals the first is taken, since "1, 2, 3" splits at its spaces too.
constexpr std::array delimiters{',', ';', '\t', '|', ' '};

/// A line, read as a header.
struct Candidate {
  Header header;
  Lines rest;
  int essentials = -1;
  bool is_commented = false;

  [[nodiscard]] bool is_spaced() const { return header.delimiter == ' '; }
};

std::size_t numbers_among(const Cells& cells) {
  return std::ranges::count_if(cells, [](const auto& cell) { return number_in(cell).has_value(); });
}

/// numpy.savetxt writes the header as a comment.
std::string_view uncommented(std::string_view line) {
  return is_comment(line) ? line.substr(line.find('#') + 1) : line;
}

/// pandas writes groupby().agg() as a line of quantities, one of "mean,std,count", and perhaps a
/// third that names the index.
void join_levels(Header& header, Lines& rest) {
  Lines ahead = rest;
  const Cells summaries = Splitter::cells_of(ahead.next(), header.delimiter);
  Cells& names = header.names;
  if (summaries.size() != names.size() || std::ranges::count(summaries, "mean") == 0 ||
      numbers_among(summaries) > 0 || std::ranges::count(summaries, "") == 0) {
    return;
  }
  for (std::size_t i = 0; i < names.size(); ++i)
    if (!summaries[i].empty()) names[i] += "_" + summaries[i];
  rest = ahead;
  const Cells index = Splitter::cells_of(ahead.next(), header.delimiter);
  const auto fills_gap = [](const auto& a, const auto& b) { return a.empty() != b.empty(); };
  if (!std::ranges::equal(names, index, fills_gap) || numbers_among(index) > 0) return;
  for (std::size_t i = 0; i < names.size(); ++i) names[i] += index[i];
  rest = ahead;
}

/// The second line of a printed groupby().agg().
bool is_summary_line(const Cells& cells) {
  return std::ranges::count(cells, "mean") > 0 && std::ranges::all_of(cells, [](const auto& cell) {
           return is_one_of(
               cell, "mean std sem var count size min max median sum first last 25% 50% 75%");
         });
}

/// pandas prints the names of a frame's index on a line of their own, under those of the columns.
void join_printed_index(Header& header, Lines& rest, const Reading& reading) {
  Lines ahead = rest;
  const std::string_view line = ahead.next();
  Cells names = Splitter::cells_of(line, ' ');
  if (names.empty() || is_comment(line) || is_decoration(line) || numbers_among(names) > 0 ||
      essentials_among(names, reading) == all_essentials) {
    return;
  }
  names.insert(names.end(), header.names.begin(), header.names.end());
  const Cells row = Splitter::cells_of(Lines(ahead).next(), ' ');
  // A row with too many words, but not too many numbers, has spaces in its text. Table says so.
  if (row.size() < names.size() || numbers_among(row) < 2 || numbers_among(row) > names.size())
    return;
  header.index_width = names.size() - header.names.size();
  header.names = std::move(names);
  rest = ahead;
}

/// pandas prints groupby().agg() of one quantity as its name, the summaries, and the index's names.
void join_printed_levels(Header& header, Lines& rest, const Reading& reading) {
  Lines ahead = rest;
  Header joined = header;
  joined.names = header.names.size() == 1 ? Splitter::cells_of(ahead.next(), ' ') : Cells{};
  if (!is_summary_line(joined.names)) return join_printed_index(header, rest, reading);
  for (std::string& name : joined.names) name.insert(0, header.names[0] + "_");
  join_printed_index(joined, ahead, reading);
  if (joined.index_width == 0) return;
  header = std::move(joined);
  header.has_printed_summaries = true;
  rest = ahead;
}

/// Any other printed groupby().agg() shows only by its spacing which summary is of what.
void refuse_printed_levels(Lines lines, const Header& header) {
  if (header.delimiter != ' ' || header.has_printed_summaries) return;
  std::string_view above;
  while (!lines.done() && lines.number() <= header.line) {
    const std::string_view line = lines.next();
    if ((!header.is_written || lines.number() >= header.line) && above.starts_with(' ') &&
        !is_decoration(above) && is_summary_line(Splitter::cells_of(line, ' '))) {
      refuse_line(lines.number(),
                  "pandas printed the names of these columns on two lines, which do not show what "
                  "each summary is of: save the frame with to_csv, or pass it to gegen.verify");
    }
    above = line;
  }
}

/// Under the delimiter that finds the most columns.
Candidate as_header(std::string_view line, const Lines& rest, const Reading& reading) {
  Candidate best{{}, rest};
  const auto consider = [&](std::string_view text, char delimiter) {
    Candidate next{{delimiter, Splitter::cells_of(text, delimiter), rest.number()}, rest};
    if (delimiter == ' ') {
      join_printed_levels(next.header, next.rest, reading);
    } else {
      join_levels(next.header, next.rest);
    }
    next.essentials = essentials_among(next.header.names, reading);
    next.is_commented = is_comment(line);
    if (next.essentials > best.essentials) best = std::move(next);
  };
  const std::string_view text = uncommented(line);
  const std::size_t comment = text.find(" # ");
  for (const char delimiter : delimiters) {
    // Between other delimiters, "# trials" may be a name.
    if (delimiter != ' ') consider(text, delimiter);
    if (delimiter == ' ' || comment != std::string::npos)
      consider(text.substr(0, comment), delimiter);
  }
  if (best.is_spaced() && best.essentials < all_essentials) consider(text, ' ');
  return best;
}

/// Three numbers or more, and nothing else.
bool looks_like_a_run(std::string_view line) {
  const auto separators =
      std::ranges::count_if(line, [](char c) { return c == ',' || c == ';' || c == '\t'; });
  return separators >= 2 && line.find_first_of("0123456789") != std::string_view::npos &&
         line.find_first_not_of("0123456789.,;+-eE\"\t ") == std::string_view::npos &&
         line.find_first_of("0123456789", line.find_first_of(",;\t")) != std::string_view::npos;
}

bool is_row_under(const Header& header, std::string_view line) {
  const Cells cells = Splitter::cells_of(line.substr(0, line.find(" #")), header.delimiter);
  const std::size_t numbers = numbers_among(cells);
  return numbers >= 2 && (numbers == cells.size() || cells.size() == header.names.size() ||
                          cells.size() == header.names.size() + 1);
}

/// Of two lines that could be the header the later is, unless it is a comment on the earlier.
bool supersedes(const Candidate& later, const Candidate& earlier) {
  return !later.is_commented || earlier.is_spaced() || (earlier.is_commented && !later.is_spaced());
}

/// The line that names all that is needed. A title can read as a header split at spaces ("overlap
/// against d and m"), so the search goes on past such a one.
std::optional<Candidate> complete_header(Lines lines, const Reading& reading) {
  std::optional<Candidate> found;
  bool has_rows = false;
  while (!lines.done() && lines.number() < max_title_lines) {
    const std::string_view line = lines.next();
    check_schema(line, lines.number());
    if (is_decoration(line)) continue;
    Candidate next = as_header(line, lines, reading);
    if (next.essentials == all_essentials) {
      if (!found || (has_rows ? !next.is_spaced() : supersedes(next, *found))) {
        lines = next.rest;
        found = std::move(next);
        has_rows = false;
      }
    } else if (!is_comment(line)) {
      if (looks_like_a_run(line) || (found && !found->is_spaced())) break;
      has_rows = has_rows || (found && is_row_under(found->header, line));
    }
  }
  return found;
}

/// The header that a line would have as the first row of a bare table of numbers.
std::optional<Header> numbered_header(std::string_view line, std::size_t number) {
  std::optional<Header> best;
  std::size_t most = 1;
  for (const char delimiter : delimiters) {
    Cells cells = Splitter::cells_of(line.substr(0, line.find(" #")), delimiter);
    const std::size_t numbers = numbers_among(cells);
    if (numbers <= most || (delimiter == ' ' && 2 * numbers < cells.size())) continue;
    most = numbers;
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = std::to_string(i + 1);
    best = Header{delimiter, std::move(cells), number, false};
  }
  return best;
}

/// Where no line names all that is needed: the line above the first numbers if it is as wide as
/// they are, else one that lacks a single column, else none.
Header likeliest_header(Lines& lines, const Reading& reading) {
  std::optional<Candidate> near;
  std::string_view above;
  Lines below_it = lines;
  while (!lines.done() && lines.number() < max_title_lines) {
    const Lines before = lines;
    const std::string_view line = lines.next();
    if (is_decoration(line)) continue;
    const auto bare = is_comment(line) ? std::nullopt : numbered_header(line, lines.number());
    if (bare) {
      const Cells names = Splitter::cells_of(uncommented(above), bare->delimiter);
      const std::size_t width = bare->names.size();
      if ((names.size() == width || (names.size() + 1 == width && !is_comment(above))) &&
          numbers_among(names) == 0 && !(near && near->rest.number() > below_it.number())) {
        lines = below_it;
        return {bare->delimiter, names, lines.number()};
      }
      if (near && (!near->is_spaced() || near->header.index_width > 0)) break;
      lines = before;
      return *bare;
    }
    Candidate next = as_header(line, lines, reading);
    above = line;
    below_it = lines;
    // The line that names a printed index is part of the header above it.
    if (near && near->header.index_width > 0 && lines.number() <= near->rest.number()) continue;
    if (next.essentials + 1 == all_essentials) near = std::move(next);
  }
  if (!near) {
    throw InputError("no line names the columns d, m (or alpha) and " +
                     quantities_of(reading.measured)[0] + ", and none holds a row of numbers");
  }
  lines = near->rest;
  return near->header;
}

void refuse_json(std::string_view text) {
  text = trim(text);
  if (text.starts_with('[')) text = trim(text.substr(1));
  if (text.starts_with('{') || text.starts_with('[')) {
    throw InputError(
        "this is JSON, not a table: save it as CSV, or in Python pass what json.load gives to "
        "gegen.verify");
  }
}

}  // namespace

Header find_header(Lines& lines, const Reading& reading) {
  // JSON is often one line, above the limit. A shorter line of it may be a table's title.
  if (Lines(lines.rest().substr(0, max_record_bytes)).next().size() == max_record_bytes)
    refuse_json(lines.rest());
  const Lines start = lines;
  const auto found = complete_header(lines, reading);
  if (found) {
    lines = found->rest;
  } else {
    refuse_json(lines.rest());
  }
  Header header = found ? found->header : likeliest_header(lines, reading);
  refuse_printed_levels(start, header);
  return header;
}

void require_text(std::string_view text) {
  if (text.starts_with("PK\x03\x04")) {
    throw InputError(text.find(".npy") != std::string::npos
                         ? "this is a NumPy .npz file: pass its path to gegen.verify in Python, or "
                           "save its arrays as the columns of a CSV file"
                         : "this is a workbook or a zip archive: save the table as CSV");
  }
  if (text.starts_with("\x93NUMPY")) {
    throw InputError(
        "this is a NumPy .npy file: write it with numpy.savetxt, and name its columns as in "
        "--columns d=1,m=2,overlap=3");
  }
  if (text.starts_with('\x80')) {
    throw InputError(
        "this is a Python pickle: load it and pass it to gegen.verify in Python, or save it as "
        "CSV");
  }
  if (text.find('\0') != std::string_view::npos)
    throw InputError("this is not a text file in UTF-8: save it as CSV");
}

}  // namespace gegen::verify::reader
