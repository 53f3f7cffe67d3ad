#include "verify/reader/rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gegen/errors.hpp"
#include "verify/reader/tally.hpp"

namespace gegen::verify::reader {
namespace {

/// How far an overlap computed in float may pass 1.
constexpr double overlap_rounding = 1e-5;
/// Loose enough for an overlap and its square that were both rounded to two decimals.
constexpr double square_tolerance = 0.02;
/// Doubles hold every whole number up to here.
constexpr double max_whole = 1e15;

void check_option(std::optional<double> value, std::string_view option, double least) {
  if (value && !(*value >= least && *value <= max_whole && *value == std::floor(*value)))
    throw InputError(fmt::format("{} must be a whole number from {} to 1e15", option, least));
}

class RowReader {
 public:
  RowReader(const Table& table, const Layout& layout, const Reading& reading)
      : table_(table),
        layout_(layout),
        reading_(reading),
        results_(layout.results()),
        value_(layout.value) {}

  /// Adds nothing if m = 0.
  void read(const Table::Row& row, std::vector<Run>& runs) {
    row_ = row;
    const auto is_filled = [&](std::size_t column) { return !table_.cell(row, column).empty(); };
    const auto first = std::ranges::find_if(results_, is_filled);
    value_.index = first == results_.end() ? results_[0] : *first;
    Run run;
    run.d = dimension();
    run.m = samples(run.d);
    if (run.m == 0) return unstarted_.add(row.line);
    run.value = result(value_);
    if (layout_.wide) return read_wide(run, runs);
    if (layout_.other_overlap) check_square(run.value);
    if (layout_.has_means()) {
      run.count = count();
      run.deviation = deviation(run.count);
    }
    runs.push_back(run);
  }

  void report(RunFile& file) const {
    unstarted_.report(file.notes, "Rows with m = 0 were left out");
    rounded_.report(file.notes, "Rows in which alpha·d was rounded to a whole m");
    absent_.report(file.warnings, "Empty cells among the runs were left out",
                   " If those runs failed, the rest are a biased sample.");
    if (!layout_.m || !layout_.alpha) return;
    disagreeing_.report(
        file.warnings,
        fmt::format("Rows in which {} is not {} times d", shown(table_.name(layout_.m->index)),
                    shown(table_.name(layout_.alpha->index))),
        fmt::format(" The former is read as m; for the latter, give only --columns alpha={}.",
                    table_.typed_name(layout_.alpha->index)));
  }

 private:
  void read_wide(Run run, std::vector<Run>& runs) {
    for (const std::size_t column : results_) {
      value_.index = column;
      ++run.series;
      if (cell(value_).empty()) {
        absent_.add(row_.line);
      } else {
        run.value = result(value_);
        runs.push_back(run);
      }
    }
  }

  [[nodiscard]] std::string_view cell(const Column& column) const {
    return table_.cell(row_, column.index);
  }

  [[nodiscard]] std::string label(const Column& column) const {
    const std::string& name = table_.name(column.index);
    if (name_key(name) == name_key(column.role)) return column.role;
    return fmt::format("{} (the column {})", column.role, shown(name));
  }

  [[noreturn]] void refuse_cell(const Column& column, std::string_view cause) const {
    refuse_line(row_.line, fmt::format("{} is {}, {}", label(column), shown(cell(column)), cause));
  }

  [[nodiscard]] double number(const Column& column) const {
    if (cell(column).empty()) refuse_line(row_.line, label(column) + " is missing");
    const auto value = number_in(cell(column));
    if (!value || !std::isfinite(*value)) refuse_cell(column, "which is not a finite number");
    return *value;
  }

  /// "1,000" and "1.000" are a thousand in one country and 1 in another. They are read as decimals
  /// only where a result beside them has the same mark.
  [[nodiscard]] double ungrouped(const Column& column) const {
    const double value = number(column);
    const std::string_view text = cell(column);
    const std::size_t mark = text.find_first_of(".,");
    if (mark > 3 || text.size() != mark + 4 || text.find_first_of("eE") != std::string::npos)
      return value;
    const auto beside = [&](char c) {
      return cell(value_).find(c) != std::string::npos ||
             (layout_.other_overlap && cell(*layout_.other_overlap).find(c) != std::string::npos);
    };
    // An alpha has decimals as a rule, so only the other mark puts it in doubt.
    const bool is_decimal = beside(text[mark]) || text[0] == '0' ||
                            (column.role == "alpha" && !beside('.') && !beside(','));
    if (!is_decimal) refuse_cell(column, "which is ambiguous: write it without a separator");
    return value;
  }

  [[nodiscard]] double whole(const Column& column, double least) const {
    const auto value = nearly_whole(ungrouped(column));
    if (!value || *value < least || *value > max_whole)
      refuse_cell(column, fmt::format("but must be a whole number from {} to 1e15", least));
    return *value;
  }

  [[nodiscard]] double dimension() const {
    if (!layout_.d) return *reading_.d;
    const double d = whole(*layout_.d, 2);
    if (reading_.d && d != *reading_.d) {
      refuse_cell(*layout_.d,
                  fmt::format("but -d is {0}. To pick the rows of one dimension, give --where "
                              "{1}={0} in its place",
                              *reading_.d, table_.typed_name(layout_.d->index)));
    }
    return d;
  }

  double samples(double d) {
    if (layout_.m) {
      const double m = whole(*layout_.m, 0);
      if (layout_.alpha && !alpha_gives(m, d)) disagreeing_.add(row_.line);
      return m;
    }
    const double product = ungrouped(*layout_.alpha) * d;
    if (product != 0 && !(product >= 0.5 && product <= max_whole))
      refuse_cell(*layout_.alpha, "but alpha·d must lie between 1 and 1e15");
    if (!nearly_whole(product)) rounded_.add(row_.line);
    return std::round(product);
  }

  /// Up to the rounding of alpha as it is written, and that of m, which int() takes downwards. An
  /// alpha written as 3 is no rounding of 3.4.
  [[nodiscard]] bool alpha_gives(double m, double d) const {
    const std::string_view text = cell(*layout_.alpha);
    const double last_place = std::pow(10.0, -std::max(written_precision(text).decimals, 1));
    return std::abs(number_in(text).value_or(NAN) * d - m) <= 1 + last_place * d / 2 + 1e-6 * m;
  }

  [[nodiscard]] double result(const Column& column) const {
    const double value = number(column);
    if (reading_.measured == Measured::statistic) return value;
    if (reading_.measured == Measured::mse) return not_negative(column);
    const double least = column.role.starts_with("overlap2") ? 0 : -1;
    if (value < least - overlap_rounding || value > 1 + overlap_rounding)
      refuse_cell(column, fmt::format("but must lie between {} and 1", least));
    return std::abs(std::clamp(value, least, 1.0));
  }

  [[nodiscard]] double not_negative(const Column& column) const {
    const double value = number(column);
    if (value < 0) refuse_cell(column, "but cannot be negative");
    return value;
  }

  void check_square(double value) const {
    double other = result(*layout_.other_overlap);
    if (layout_.value.role == "overlap2") std::swap(value, other);
    if (std::abs(value * value - other) > square_tolerance)
      refuse_line(row_.line, "overlap2 is not the square of overlap");
  }

  [[nodiscard]] double count() const {
    if (!layout_.runs) return *reading_.runs;
    const double runs = whole(*layout_.runs, 1);
    if (reading_.runs && runs != *reading_.runs)
      refuse_cell(*layout_.runs, fmt::format("but --runs is {}", *reading_.runs));
    return runs;
  }

  [[nodiscard]] double deviation(double count) const {
    // One run has none: pandas writes nothing there, R writes NA and NumPy 0.
    if (!layout_.spread || count == 1) return NAN;
    const double spread = not_negative(*layout_.spread);
    const double deviation =
        layout_.spread->role.ends_with("_sem") ? spread * std::sqrt(count) : spread;
    if (std::isinf(deviation)) refuse_cell(*layout_.spread, "which is too large");
    return deviation;
  }

  const Table& table_;
  const Layout& layout_;
  const Reading& reading_;
  std::vector<std::size_t> results_;
  Column value_;  ///< The result in hand.
  Table::Row row_;
  Tally unstarted_;
  Tally rounded_;
  Tally disagreeing_;
  Tally absent_;
};

}  // namespace

Table::Rows read_runs(const Table& table, const Table::Rows& rows, const Layout& layout,
                      const Reading& reading, RunFile& file) {
  check_option(reading.d, "-d", 2);
  check_option(reading.runs, "--runs", 1);
  RowReader row_reader(table, layout, reading);
  Table::Rows kept;
  kept.reserve(rows.size());
  file.runs.reserve(rows.size());
  for (const auto& row : rows) {
    row_reader.read(row, file.runs);
    kept.resize(file.runs.size(), row);
  }
  if (kept.empty()) refuse_line(rows[0].line, "m is 0 in this row and in every other");
  row_reader.report(file);
  return kept;
}

}  // namespace gegen::verify::reader
