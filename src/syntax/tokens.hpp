#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gegen::syntax {

struct Token {
  enum class Kind { number, name, text, sign, end };
  Kind kind;
  std::string text;
  int column;              ///< Counted in characters from 1, through all lines.
  int indent = -1;         ///< Of its line, if it is the first there and no bracket is open.
  bool has_point = false;  ///< Whether a number was typed with a point or an exponent.
  bool is_spaced = false;  ///< Whether a blank comes before it.
};

/// Whether the text has a sign that only MATLAB has, such as .^ or @(.
[[nodiscard]] bool looks_like_matlab(std::string_view source);

/// Splits typed or pasted text, ending with an `end` token. Typographic signs become plain ones,
/// superscripts become powers with **, and comments are dropped.
[[nodiscard]] std::vector<Token> tokenize(std::string_view source);

/// Throws InputError with the cause, the column, and the text with a caret under that column.
[[noreturn]] void fail_at(std::string_view source, int column, const std::string& cause);

}  // namespace gegen::syntax
