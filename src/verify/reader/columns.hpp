#pragma once

// Which column of a run file plays which role.

#include "verify/reader/families.hpp"
#include "verify/reader/table.hpp"

namespace gegen::verify::reader {

struct Column {
  std::string role;
  std::size_t index = 0;
};

struct Layout {
  std::optional<Column> d;
  std::optional<Column> m;
  std::optional<Column> alpha;  ///< Gives m if there is no such column, and else is held to it.
  Column value;
  std::optional<Column> other_overlap;  ///< The square or the root of `value`, to check it by.
  std::optional<Column> spread;         ///< A standard deviation, or the standard error.
  std::optional<Column> runs;
  std::optional<Column> seed;  ///< If the user named one.
  std::optional<Family> wide;  ///< A column for each run, of which `value` is the first.

  [[nodiscard]] bool has_means() const { return value.role.ends_with("_mean"); }
  /// The column `value`, or all those of a wide file.
  [[nodiscard]] std::vector<std::size_t> results() const {
    return wide ? wide->columns : std::vector{value.index};
  }
  /// Those that are there, from d to runs.
  [[nodiscard]] std::vector<Column> columns() const;
};

/// Chooses by the names, by what the user said, and where those leave a doubt by the `rows`. Adds
/// each choice that could have gone otherwise to the file's notes or warnings.
[[nodiscard]] Layout choose_columns(const Table& table, const Table::Rows& rows,
                                    const Reading& reading, RunFile& file);

}  // namespace gegen::verify::reader
