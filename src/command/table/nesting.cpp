#include "command/table/nesting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "gegen/errors.hpp"

namespace gegen::command {
namespace {

/// The longest key that means anything, part.columns.HEADING.options.NAME, has five.
constexpr int most_key_parts = 16;
/// The parser's own limit, on values within lists and inline tables.
constexpr int most_brackets = 255;

/// The place of the last character of the string that opens at `at`.
std::size_t end_of_string(std::string_view toml, std::size_t at) {
  const char quote = toml[at];
  const std::string three(3, quote);
  const std::string_view mark = toml.substr(at, toml.substr(at).starts_with(three) ? 3 : 1);
  for (at += mark.size(); at < toml.size() && !toml.substr(at).starts_with(mark); ++at)
    if (quote == '"' && toml[at] == '\\') ++at;
  // Quotes just before a closing triple belong to the text.
  return mark.size() == 1 ? at : std::min(toml.find_first_not_of(quote, at), toml.size()) - 1;
}

}  // namespace

// Up to its first error, where the parser stops, this reads strings and comments as the parser
// does. Outside them a value has at most one dot, so a longer run of dots is a key.
void require_shallow(std::string_view toml) {
  int parts = 1;
  int brackets = 0;
  for (std::size_t at = 0; at < toml.size(); ++at) {
    const char c = toml[at];
    if (c == '"' || c == '\'') at = end_of_string(toml, at);
    if (c == '#') at = std::min(toml.find('\n', at), toml.size()) - 1;
    if (c == '.') ++parts;
    if (c == '=' || c == ',' || c == '\n') parts = 1;
    if (c == '[' || c == '{') ++brackets;
    if (c == ']' || c == '}') --brackets;
    if (parts <= most_key_parts && brackets <= most_brackets) continue;
    throw InputError(fmt::format(
        "line {}: {}", 1 + std::ranges::count(toml.substr(0, at), '\n'),
        parts > most_key_parts
            ? fmt::format("a dotted key is past the limit of {} parts (text needs quotes)",
                          most_key_parts)
            : fmt::format("lists and tables are nested past the limit of {}", most_brackets)));
  }
}

}  // namespace gegen::command
