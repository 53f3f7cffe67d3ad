#pragma once

// Whether a line that begins with # is a comment, or a row whose first cell is "#7" or "#ff0000".

#include <unordered_set>

#include "verify/reader/header.hpp"

namespace gegen::verify::reader {

class HashedRows {
 public:
  enum class Verdict { comment, row, unclear };

  HashedRows(const Header& header, const Reading& reading);

  /// The cells of the line if it can be a row: the first column is not read, no space follows the
  /// #, and there are as many cells as in the header, with numbers among them. Else none.
  [[nodiscard]] Cells cells_of(std::string_view line) const;

  /// Notes the first cell of a row that does not begin with #.
  void add_plain(std::string_view cell);

  /// Of the first cell of a line that can be a row. It is commented out if, without the #, it looks
  /// like a plain row's. It is a row if it is a number or a colour unlike those, or there are none.
  [[nodiscard]] Verdict judge(std::string_view cell) const;

 private:
  const Header* header_;
  bool is_first_unread_;
  std::unordered_set<std::string> plain_forms_;
  bool has_plain_hex_ = false;
};

}  // namespace gegen::verify::reader
