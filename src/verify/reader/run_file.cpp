#include "verify/reader/run_file.hpp"

#include <fmt/core.h>

#include "core/files.hpp"
#include "gegen/errors.hpp"
#include "verify/reader/filter.hpp"
#include "verify/reader/rows.hpp"
#include "verify/reader/survey.hpp"

namespace gegen::verify {

RunFile parse_run_file(std::string_view text, const Reading& reading) {
  RunFile file;
  const reader::Table table(text, reading, file.notes);
  const auto selected = reader::rows_where(table, reading.where, file.notes);
  const reader::Layout layout = reader::choose_columns(table, selected, reading, file);
  const auto rows = reader::read_runs(table, selected, layout, reading, file);

  file.is_overlap = reader::is_among(layout.value.role, "overlap overlap_mean");
  const auto precision = reader::precision_of(table, rows, layout.value.index);
  file.decimals = precision.decimals;
  file.digits = precision.digits;
  std::vector<std::size_t> read;
  for (const auto& [role, index] : layout.columns()) {
    file.columns.emplace_back(role, reader::printable(table.name(index)));
    // An alpha beside m may be a parameter that has nothing to do with it.
    if (role != "alpha" || !layout.m) read.push_back(index);
  }
  reader::warn_of_mixtures(table, rows, read, file);
  return file;
}

RunFile read_run_file(const std::string& path, const Reading& reading) {
  const std::string text = read_file(path, max_run_file_bytes);
  try {
    return parse_run_file(text, reading);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path, error.what()));
  }
}

}  // namespace gegen::verify
