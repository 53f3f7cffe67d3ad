#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gegen::syntax {

struct Token {
  enum class Kind { number, name, sign, end };
  Kind kind;
  std::string text;
  int column;  ///< Counted in characters from 1.
};

/// Splits typed or pasted text, ending with an `end` token. Typographic signs become plain ones,
/// superscripts become powers, ** becomes ^, and module prefixes such as np. are dropped.
[[nodiscard]] std::vector<Token> tokenize(std::string_view source);

/// Throws InputError with the cause, the column, and the text with a caret under that column.
[[noreturn]] void fail_at(std::string_view source, int column, const std::string& cause);

}  // namespace gegen::syntax
