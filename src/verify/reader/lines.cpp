#include "verify/reader/lines.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/spirit/home/x3/auxiliary/eoi.hpp>
#include <boost/spirit/home/x3/binary.hpp>
#include <boost/spirit/home/x3/char.hpp>
#include <boost/spirit/home/x3/core.hpp>
#include <boost/spirit/home/x3/directive/raw.hpp>
#include <boost/spirit/home/x3/operator.hpp>
#include <boost/spirit/home/x3/string.hpp>
#include <utility>

#include "core/text.hpp"

namespace gegen::verify::reader {
namespace {

/// Longer cells are not tried as numbers, so that a line full of # takes linear time.
constexpr std::size_t max_number_bytes = 64;

bool is_blank(char c) { return c == ' ' || c == '\t'; }

}  // namespace

std::string_view Lines::next() {
  const auto end = std::ranges::find_if(rest_, [](char c) { return c == '\r' || c == '\n'; });
  const std::string_view line(rest_.begin(), end);
  rest_.remove_prefix(line.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
  ++number_;
  if (line.size() > max_record_bytes)
    refuse_line(number_, "the line is longer than the limit of 1 MB");
  return line;
}

Splitter::State Splitter::feed(std::string_view line) {
  namespace x3 = boost::spirit::x3;
  std::string resumed;
  if (complete_) {
    cells_.clear();
    if (delimiter_ == '|') {  // Markdown's outer bars part no cells.
      line = trim(line);
      if (line.starts_with('|')) line.remove_prefix(1);
      if (line.ends_with('|')) line.remove_suffix(1);
    }
    if (line.find_first_not_of(delimiter_ == '\t' ? " " : " \t") == std::string::npos)
      return State::complete;
  } else {
    line = resumed = '"' + std::string(line);
  }

  const auto add = [&](const auto& match) {
    auto text = boost::copy_range<std::string>(x3::_attr(match));
    boost::replace_all(text, "\"\"", "\"");
    if (std::exchange(complete_, true))
      cells_.push_back(std::move(text));
    else
      cells_.back() += '\n' + text;
  };
  const auto leave_open = [&](const auto&) { complete_ = false; };
  const auto blanks = *((x3::lit(' ') | '\t') - delimiter_);
  const auto quoted =
      '"' >> x3::raw[*("\"\"" | (x3::byte_ - '"'))][add] >> ('"' | x3::eoi[leave_open]);
  const auto word = +(x3::byte_ - (x3::lit('"') | ' ' | '\t' | delimiter_));
  const auto plain = x3::raw[-(word % blanks)][add];
  const auto* place = line.data();
  const auto* end = place + line.size();
  if (!x3::parse(place, end, ((blanks >> (quoted | plain) >> blanks) % delimiter_) >> x3::eoi))
    return State::misquoted;
  if (!complete_) return State::in_quotes;
  if (delimiter_ == ' ') std::erase(cells_, "");
  return State::complete;
}

const Cells& Splitter::record(std::string_view line, Lines& lines) {
  const std::size_t first = lines.number();
  std::size_t size = line.size();
  for (auto state = feed(line); state != State::complete; state = feed(line)) {
    if (state == State::misquoted) refuse_line(lines.number(), "a quotation mark is out of place");
    if (lines.done() || size > max_record_bytes)
      refuse_line(first, "a quotation mark is never closed");
    line = lines.next();
    size += line.size() + 1;
  }
  return cells_;
}

Cells Splitter::cells_of(std::string_view line, char delimiter) {
  Splitter splitter(delimiter);
  if (splitter.feed(line) != State::complete) return {};
  return std::move(splitter.cells_);
}

bool is_comment(std::string_view line) {
  return line.starts_with('#') || trim(line).starts_with("# ");
}

bool is_decoration(std::string_view line) {
  line = trim(line);
  if (line.starts_with('[')) return line.ends_with(" columns]");
  if (line.starts_with("```")) return line.find_first_of(",;\t| ") == std::string::npos;
  return line.empty() || (line.find_first_not_of("-=:+| ") == std::string::npos &&
                          line.find_first_of("-=") != std::string::npos && line.size() > 2);
}

std::string_view without_comment(std::string_view line, char delimiter, std::size_t width) {
  if (line.find('#') == std::string::npos) return line;
  bool in_quotes = false;
  std::size_t cells_before = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') in_quotes = !in_quotes;
    if (in_quotes) continue;
    if (line[i] == delimiter) {
      if (i > start || (delimiter != ' ' && (delimiter != '|' || i > 0))) ++cells_before;
      start = i + 1;
    }
    if (line[i] != '#' || i == 0 || cells_before + 1 < width) continue;
    const std::string_view cell = line.substr(start, i - start);
    const bool stands_alone = is_blank(line[i - 1]) && i + 1 < line.size() && is_blank(line[i + 1]);
    const bool ends_value =
        cell.size() <= max_number_bytes && (trim(cell).ends_with('"') || number_in(trim(cell)));
    if (cells_before >= width || stands_alone || ends_value) return line.substr(0, i);
  }
  return line;
}

void check_schema(std::string_view line, std::size_t number) {
  const std::string text = name_key(line);
  if (text.starts_with("schema:") && text.substr(0, text.find_first_of(",;")) != "schema:1")
    refuse_line(number, "this version of gegen reads run files of schema 1 only");
}

}  // namespace gegen::verify::reader
