#include "verify/reader/run_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "verify/reader/filter.hpp"
#include "verify/reader/rows.hpp"
#include "verify/reader/series.hpp"
#include "verify/reader/signs.hpp"
#include "verify/reader/survey.hpp"

namespace gegen::verify {
namespace {

using reader::Layout;
using reader::Table;

/// The rows that gave runs, each once, with the first run that it gave.
struct FirstRuns {
  Table::Rows rows;
  std::vector<Run> runs;
};

FirstRuns first_runs(const Table::Rows& sources, const std::vector<Run>& runs) {
  FirstRuns first;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (i > 0 && sources[i].line == sources[i - 1].line) continue;
    first.rows.push_back(sources[i]);
    first.runs.push_back(runs[i]);
  }
  return first;
}

/// Lists the columns in the file, and returns those whose meaning is known.
std::set<std::size_t> list_columns(const Table& table, const Layout& layout, RunFile& file) {
  const auto results = layout.results();
  std::set<std::size_t> read(results.begin(), results.end());
  for (const auto& [role, index] : layout.columns()) {
    const bool is_family = layout.wide && index == layout.value.index;
    file.columns.emplace_back(
        role, reader::printable(is_family ? layout.wide->pattern : table.name(index)));
    // An alpha beside m may be a parameter that has nothing to do with it.
    if (role != "alpha" || !layout.m) read.insert(index);
  }
  return read;
}

/// In a wide file, each column has a series for each seed.
void number_series(const Table& table, const Table::Rows& rows, const Table::Rows& sources,
                   const Layout& layout, std::size_t column, std::vector<Run>& runs) {
  const auto seeds = reader::series_in(table, rows, column);
  const std::size_t width = layout.results().size();
  for (std::size_t i = 0, row = 0; i < runs.size(); ++i) {
    if (sources[i].line != rows[row].line) ++row;
    runs[i].series = (seeds[row] - 1) * width + (layout.wide ? runs[i].series : 1);
  }
}

/// Files joined end to end have several lines of settings.
std::vector<std::string> priors_named_in(std::string_view text) {
  constexpr std::string_view option = " --prior '";
  constexpr std::size_t most_priors = 8;
  std::vector<std::string> priors;
  for (reader::Lines lines(text); !lines.done() && priors.size() < most_priors;) {
    const std::string_view line = lines.next();
    if (!line.starts_with("# gegen simulate ")) continue;
    const std::size_t start = line.rfind(option);
    if (start == std::string_view::npos) continue;
    const std::string_view rest = line.substr(start + option.size());
    const std::string prior = reader::printable(rest.substr(0, rest.find('\'')));
    if (std::ranges::count(priors, prior) == 0) priors.push_back(prior);
  }
  return priors;
}

}  // namespace

RunFile parse_run_file(std::string_view text, const Reading& reading) {
  RunFile file;
  const Table table(text, reading, file);
  const auto selected = reader::rows_where(table, reading.where, file.notes);
  const Layout layout = reader::choose_columns(table, selected, reading, file);
  const auto sources = reader::read_runs(table, selected, layout, reading, file);
  reader::check_signs(table, sources, layout, file);

  const FirstRuns first = layout.wide ? first_runs(sources, file.runs) : FirstRuns{};
  const auto& rows = layout.wide ? first.rows : sources;
  const auto& runs = layout.wide ? first.runs : file.runs;
  file.is_overlap = is_one_of(layout.value.role, "overlap overlap_mean");
  for (const std::size_t column : layout.results()) {
    const auto precision = reader::precision_of(table, rows, column);
    file.decimals = std::max(file.decimals, precision.decimals);
    file.digits = std::max(file.digits, precision.digits);
  }
  auto read = list_columns(table, layout, file);
  if (const auto seed =
          layout.seed ? layout.seed->index : reader::find_seed_column(table, rows, runs, read)) {
    number_series(table, rows, sources, layout, *seed, file.runs);
    file.columns.emplace_back("seed", reader::printable(table.name(*seed)));
    read.insert(*seed);
  } else if (layout.wide) {
    file.columns.emplace_back("seed", reader::printable(layout.wide->pattern));
  }
  reader::warn_of_mixtures(table, rows, runs, read, file);
  file.priors = priors_named_in(text);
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
