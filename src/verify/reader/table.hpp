#pragma once

// A run file as a table of cells, with no meaning yet.

#include <cstdint>

#include "verify/reader/header.hpp"

namespace gegen::verify::reader {

class Table {
 public:
  struct Row {
    std::uint32_t line = 0;
    std::uint32_t first_cell = 0;
    std::uint32_t width = 0;  ///< Up to the last cell that holds something.
  };
  using Rows = std::vector<Row>;

  /// Tells `file` what it skips or assumes. No row is wider than the header.
  Table(std::string_view text, const Reading& reading, RunFile& file);

  [[nodiscard]] const Header& header() const { return header_; }
  [[nodiscard]] const std::string& name(std::size_t column) const { return header_.names[column]; }
  [[nodiscard]] std::size_t width() const { return header_.names.size(); }
  [[nodiscard]] const Rows& rows() const { return rows_; }

  /// Empty past the end of the row.
  [[nodiscard]] std::string_view cell(const Row& row, std::size_t column) const;

  /// The column that `option` gives by its name, or by its number from 1.
  [[nodiscard]] std::size_t column(const std::string& given, std::string_view option) const;

  /// How to give the column in an option: by its name if that needs no quoting, else by number.
  [[nodiscard]] std::string typed_name(std::size_t column) const;

  /// A clause for a message: what the columns are.
  [[nodiscard]] std::string list_of_columns() const;

 private:
  /// Each is a number and a text.
  using Comments = std::vector<std::pair<std::size_t, std::string_view>>;

  [[nodiscard]] Comments read_rows(Lines& lines);
  void sort_out(const Comments& comments, const Reading& reading, RunFile& file);
  [[nodiscard]] Cells with_index(const Cells& cells, std::string_view line,
                                 std::string_view first_line) const;
  void add_row(const Cells& cells, std::size_t line);
  [[nodiscard]] bool has_row_names() const;
  void check_widths() const;

  Header header_;
  Rows rows_;
  std::string cells_;                   ///< End to end, as a string each would cost 32 bytes.
  std::vector<std::uint32_t> ends_{0};  ///< Cell i runs from ends_[i] to ends_[i + 1].
};

/// Whether the text can stand in a command line, and in a list NAME=VALUE,…, as it is.
[[nodiscard]] bool needs_no_quoting(std::string_view text);

}  // namespace gegen::verify::reader
