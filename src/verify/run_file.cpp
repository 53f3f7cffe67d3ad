#include "verify/run_file.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "core/files.hpp"
#include "gegen/errors.hpp"

namespace gegen::verify {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t max_title_lines = 1000;
constexpr std::size_t max_record_bytes = std::size_t{1} << 20U;
/// How far an overlap computed in float may pass 1.
constexpr double rounding = 1e-5;

[[noreturn]] void refuse(std::size_t line, const std::string& cause) {
  throw InputError(fmt::format("line {}: {}", line, cause));
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

/// A cell as it may be shown in a message: short, and in printable ASCII.
std::string shown(const std::string& cell) {
  std::string text = cell.substr(0, 40);
  std::ranges::replace_if(
      text, [](char c) { return c < ' ' || c > '~'; }, '?');
  return '"' + text + '"';
}

/// The lines of a text, which may end in LF, CRLF or CR.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}
  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] std::size_t number() const { return number_; }

  std::string_view next() {
    const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
    ++number_;
    if (line.size() > max_record_bytes)
      refuse(number_, "the line is longer than the limit of 1 MB");
    return line;
  }

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

/// libcsv, fed a line at a time. With a space as delimiter, a run of spaces counts as one.
class Splitter {
 public:
  enum class State { complete, in_quotes, misquoted };

  explicit Splitter(char delimiter) : delimiter_(delimiter) {
    csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL);
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
    csv_set_blk_size(&parser_, 1U << 12U);
    if (delimiter == '\t')
      csv_set_space_func(&parser_, [](unsigned char c) { return c == ' ' ? 1 : 0; });
    if (delimiter == ' ')
      csv_set_space_func(&parser_, [](unsigned char c) { return c == '\t' ? 1 : 0; });
  }
  Splitter(const Splitter&) = delete;
  Splitter(Splitter&&) = delete;
  Splitter& operator=(const Splitter&) = delete;
  Splitter& operator=(Splitter&&) = delete;
  ~Splitter() { csv_free(&parser_); }

  State feed(std::string_view line) {
    if (complete_) cells.clear();
    complete_ = false;
    const std::string ended = std::string(line) + '\n';
    if (csv_parse(&parser_, ended.data(), ended.size(), on_cell, on_record, this) < ended.size()) {
      return State::misquoted;
    }
    return complete_ ? State::complete : State::in_quotes;
  }

  Cells cells;

 private:
  static void on_cell(void* text, std::size_t size, void* self) {
    auto& splitter = *static_cast<Splitter*>(self);
    if (size == 0 && splitter.delimiter_ == ' ') return;
    splitter.cells.emplace_back(size == 0 ? "" : static_cast<const char*>(text), size);
  }
  static void on_record(int /*terminator*/, void* self) {
    static_cast<Splitter*>(self)->complete_ = true;
  }

  csv_parser parser_{};
  char delimiter_;
  bool complete_ = true;
};

/// "Overlap ^ 2", "overlap_squared" and "overlap²" are all "overlap2".
std::string column_name(const std::string& cell) {
  std::string name;
  for (const char c : replaced(cell, "²", "2")) {
    if (c >= 'A' && c <= 'Z') {
      name += static_cast<char>(c - 'A' + 'a');
    } else if (std::string_view(" \t_^*#").find(c) == std::string_view::npos) {
      name += c;
    }
  }
  return replaced(name, "squared", "2");
}

struct Header {
  char delimiter = ',';
  Cells names;

  [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) return std::nullopt;
    return static_cast<std::size_t>(found - names.begin());
  }

  /// Which of the three kinds of column it lacks.
  [[nodiscard]] Cells missing() const {
    Cells kinds;
    if (!column("d")) kinds.emplace_back("d");
    if (!column("m") && !column("n")) kinds.emplace_back("m (or n)");
    if (!column("overlap") && !column("overlap2")) kinds.emplace_back("overlap (or overlap2)");
    return kinds;
  }
};

Cells column_names(Cells cells) {
  std::ranges::transform(cells, cells.begin(), column_name);
  return cells;
}

/// The line as a header, under the delimiter that finds the most columns.
Header as_header(std::string_view line) {
  if (line.starts_with('#')) line.remove_prefix(1);  // as numpy.savetxt writes it
  Header best;
  for (const char delimiter : {',', ';', '\t', ' '}) {
    Splitter splitter(delimiter);
    if (splitter.feed(line) != Splitter::State::complete) continue;
    const Header header{delimiter, column_names(splitter.cells)};
    if (header.missing().size() < best.missing().size()) best = header;
  }
  return best;
}

void check_schema(std::string_view line, std::size_t number) {
  const std::string text = column_name(std::string(line));
  if (text.starts_with("schema:") && text.substr(0, text.find_first_of(",;")) != "schema:1") {
    refuse(number, "this version of gegen reads run files of schema 1 only");
  }
}

void check_unambiguous(const Header& header, std::size_t line) {
  for (const char* name : {"d", "m", "n", "overlap", "overlap2"}) {
    if (std::ranges::count(header.names, name) > 1) {
      refuse(line, fmt::format("there is more than one column named {}", name));
    }
  }
  if (header.column("m") && header.column("n")) {
    refuse(line, "either of the columns m and n could be the number of samples: rename the other");
  }
}

/// Three numbers or more, and nothing else.
bool looks_like_a_run(std::string_view line) {
  const auto separators =
      std::ranges::count_if(line, [](char c) { return c == ',' || c == ';' || c == '\t'; });
  return separators >= 2 && line.find_first_of("0123456789") != std::string_view::npos &&
         line.find_first_not_of("0123456789.,;+-eE\"\t ") == std::string_view::npos &&
         line.find_first_of("0123456789", line.find_first_of(",;\t")) != std::string_view::npos;
}

/// A title can read as a header split at spaces ("overlap against d and m"), so that delimiter is
/// taken only if no line serves with another.
Header find_header(Lines& lines) {
  std::optional<std::pair<Header, Lines>> spaced;
  std::string nearest = "no line names the columns d, m (or n), and overlap (or overlap2)";
  while (!lines.done() && lines.number() < max_title_lines) {
    const std::string_view line = lines.next();
    check_schema(line, lines.number());
    Header header = as_header(line);
    const Cells missing = header.missing();
    if (missing.empty() && header.delimiter != ' ') return header;
    if (missing.empty()) spaced.emplace(header, lines);
    if (missing.size() == 1) {
      nearest = fmt::format("line {}: the header has no column {}", lines.number(), missing[0]);
    }
    if (looks_like_a_run(line)) {
      throw InputError(fmt::format("{} (the numbers start on line {})", nearest, lines.number()));
    }
  }
  if (!spaced) throw InputError(nearest);
  lines = spaced->second;
  return spaced->first;
}

/// One row, read under the header.
struct Record {
  const Header* header;
  const Cells* cells;
  std::size_t line;

  [[nodiscard]] const std::string& cell(std::string_view name) const {
    const std::size_t column = header->column(name).value_or(cells->size());
    if (column >= cells->size() || (*cells)[column].empty()) {
      refuse(line, fmt::format("{} is missing", name));
    }
    return (*cells)[column];
  }

  [[nodiscard]] double number(std::string_view name) const {
    std::string text = replaced(replaced(replaced(cell(name), "−", "-"), "_", ""), ",", ".");
    text.erase(text.find_last_not_of(' ') + 1);
    text.erase(0, text.find_first_not_of(" +"));
    double value = 0;
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, value);
    if (error != std::errc() || end != last || !std::isfinite(value)) {
      refuse(line, fmt::format("{} is {}, which is not a finite number", name, shown(cell(name))));
    }
    return value;
  }

  /// "1,000" and "1.000" are a thousand in one country and 1 in another. They are read as decimals
  /// only where the overlap beside them has the same mark, and the result could be meant.
  [[nodiscard]] double whole(std::string_view name, std::string_view overlap_name) const {
    const std::string& text = cell(name);
    const std::size_t mark = text.find_first_of(".,");
    const double value = number(name);
    if (mark <= 3 && text.size() == mark + 4 && text.find_first_of("eE") == std::string::npos &&
        cell(overlap_name).find(text[mark]) == std::string::npos) {
      refuse(line, fmt::format("{} is {}, which is ambiguous: write it without a separator", name,
                               shown(text)));
    }
    const double least = name == "d" ? 2 : 1;
    if (value != std::floor(value) || value < least || value > 1e15) {
      refuse(line, fmt::format("{} is {}, but must be a whole number from {} to 1e15", name,
                               shown(text), least));
    }
    return value;
  }

  [[nodiscard]] double squared_overlap(std::string_view name) const {
    const double value = number(name);
    const double least = name == "overlap" ? -1 : 0;
    if (value < least - rounding || value > 1 + rounding) {
      refuse(line, fmt::format("{} is {}, but must lie between {} and 1", name, shown(cell(name)),
                               least));
    }
    return std::clamp(name == "overlap" ? value * value : value, 0.0, 1.0);
  }

  [[nodiscard]] Run run() const {
    const std::size_t width = header->names.size();
    if (cells->size() > width &&
        std::any_of(cells->begin() + static_cast<std::ptrdiff_t>(width), cells->end(),
                    [](const std::string& text) { return !text.empty(); })) {
      refuse(line,
             fmt::format(
                 "{} cells under a header of {}{}", cells->size(), width,
                 header->delimiter == ',' ? "; decimal commas need quotes or semicolons" : ""));
    }
    const std::string_view name = header->column("overlap") ? "overlap" : "overlap2";
    const Run run{whole("d", name), whole(header->column("m") ? "m" : "n", name),
                  squared_overlap(name)};
    // Loose enough for columns rounded to two decimals.
    if (header->column("overlap2") && std::abs(squared_overlap("overlap2") - run.overlap2) > 0.02) {
      refuse(line, "overlap2 is not the square of overlap");
    }
    return run;
  }
};

/// Completes the record that begins with `line`: a quoted cell may span lines.
void split_record(Splitter& splitter, std::string_view line, Lines& lines) {
  const std::size_t first = lines.number();
  std::size_t size = line.size();
  for (auto state = splitter.feed(line); state != Splitter::State::complete;
       state = splitter.feed(line)) {
    if (state == Splitter::State::misquoted)
      refuse(lines.number(), "a quotation mark is out of place");
    if (lines.done() || size > max_record_bytes) refuse(first, "a quotation mark is never closed");
    line = lines.next();
    size += line.size() + 1;
  }
}

}  // namespace

RunFile parse_run_file(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError("this is not a text file in UTF-8: save it as CSV");
  }
  const std::string plain = replaced(replaced(text, "\uFEFF", ""), "\u00A0", " ");
  Lines lines(plain);
  const Header header = find_header(lines);
  check_unambiguous(header, lines.number());

  RunFile file;
  Splitter splitter(header.delimiter);
  std::vector<std::size_t> comments;
  while (!lines.done()) {
    const std::string_view line = lines.next();
    const std::size_t number = lines.number();
    if (line.starts_with('#')) {
      check_schema(line, number);
      comments.push_back(number);
      continue;
    }
    split_record(splitter, line, lines);
    const Cells& cells = splitter.cells;
    const bool empty = std::ranges::all_of(cells, &std::string::empty);
    if (empty || column_names(cells) == header.names) continue;  // files joined end to end
    file.runs.push_back(Record{&header, &cells, number}.run());
  }
  if (file.runs.empty()) throw InputError("there are no runs under the header");
  if (!comments.empty()) {
    file.notes.push_back(
        fmt::format("Lines that begin with # were skipped: {}, the first being line {}.",
                    comments.size(), comments[0]));
  }
  return file;
}

RunFile read_run_file(const std::string& path) {
  const std::string text = read_file(path, max_run_file_bytes);
  try {
    return parse_run_file(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path, error.what()));
  }
}

}  // namespace gegen::verify
