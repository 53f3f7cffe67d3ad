#pragma once

// Where the table of a run file begins, and what its columns are called.

#include "verify/reader/lines.hpp"
#include "verify/reader/run_file.hpp"

namespace gegen::verify::reader {

struct Header {
  char delimiter = ',';
  Cells names;           ///< As the file spells them; "1", "2", … if it has no header.
  std::size_t line = 0;  ///< The first of the header, or else of the rows.
  bool is_written = true;
  /// The columns of an index that pandas printed. It leaves a repeated value of them blank.
  std::size_t index_width = 0;
  bool has_printed_summaries = false;  ///< The names end in those of a line "mean std count".
};

/// Leaves `lines` before the first row. The header may lack columns that the reading needs.
[[nodiscard]] Header find_header(Lines& lines, const Reading& reading);

/// Throws InputError, with what to do, for a NumPy file, a workbook, a pickle or other binary data.
void require_text(std::string_view text);

}  // namespace gegen::verify::reader
