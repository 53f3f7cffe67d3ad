#pragma once

// The lines of a run file, and the cells of a line.

#include "verify/reader/cells.hpp"

namespace gegen::verify::reader {

inline constexpr std::size_t max_record_bytes = std::size_t{1} << 20U;

/// The lines of a text, which may end in LF, CRLF or CR.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}
  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }
  /// Of the line last given.
  [[nodiscard]] std::size_t number() const { return number_; }
  std::string_view next();

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

/// The records of RFC 4180, a line at a time. Blanks around a cell are dropped. With a space as
/// delimiter, a run of spaces counts as one.
class Splitter {
 public:
  explicit Splitter(char delimiter) : delimiter_(delimiter) {}

  /// The record that begins with `line`. A quoted cell may go on in the next `lines`.
  const Cells& record(std::string_view line, Lines& lines);

  /// The cells of a line by itself. None if it is misquoted.
  [[nodiscard]] static Cells cells_of(std::string_view line, char delimiter);

 private:
  enum class State { complete, in_quotes, misquoted };

  State feed(std::string_view line);

  Cells cells_;
  char delimiter_;
  bool complete_ = true;
};

[[nodiscard]] bool is_comment(std::string_view line);

/// Blank, or drawn by a printer of tables: a rule, a code fence, or pandas' "[5 rows x 3 columns]".
[[nodiscard]] bool is_decoration(std::string_view line);

/// A row of `width` cells, without the comment that follows it. "run #3" and "#ff0000" are cells.
[[nodiscard]] std::string_view without_comment(std::string_view line, char delimiter,
                                               std::size_t width);

/// Refuses a line "# schema: 2", which a later version of gegen would write.
void check_schema(std::string_view line, std::size_t number);

}  // namespace gegen::verify::reader
