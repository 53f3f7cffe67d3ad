#include "verify/reader/wide.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "verify/reader/names.hpp"

namespace gegen::verify::reader {
namespace {

/// overlap2, overlap4, … are taken for moments up to this power.
constexpr double max_moment = 8;
/// How far a rounded square may be from the true one, relative to its root.
constexpr double moment_rounding = 2e-3;

/// Consecutive, or from 0 or 1 with fewer gaps than runs. In overlap_100, overlap_200, … the number
/// is more likely an m, a d or a time.
bool is_numbered_like_runs(const Family& family) {
  const double first = family.numbers.front();
  const double span = family.numbers.back() - first + 1;
  const auto size = static_cast<double>(family.numbers.size());
  return names_a_run(family.pattern) || span == size || (first <= 1 && span < 2 * size);
}

class WideFinder {
 public:
  WideFinder(const Table& table, const Reading& reading, RunFile& file)
      : table_(table), reading_(reading), file_(file), names_(table.header().names) {
    const Cells roles = roles_of(reading.measured);
    for (const auto& [role, name] : reading.columns) {
      if (is_result(role, reading.measured)) {
        given_.emplace_back(role, name);
      } else if (std::ranges::count(roles, role) > 0) {
        names_[table.column(name, "--columns")].clear();
      }
    }
    families_ = families_among(names_);
    for (const Family& family : families_) {
      if (quantity(family) && !has_powers(family))
        wide_.numbered.insert(family.columns.begin(), family.columns.end());
    }
  }

  Wide find() {
    for (const auto& [role, name] : given_) take_given(role, name);
    if (given_.empty() && table_.header().is_written) take_by_name();
    if (wide_.runs && reading_.runs) {
      throw InputError("--runs is for a file of means, but each of the columns " +
                       span(*wide_.runs) + " is one run");
    }
    // Short rows leave cells empty at no cost in bytes.
    if (wide_.runs && wide_.runs->columns.size() * table_.rows().size() > max_run_file_bytes)
      throw InputError("the table is over the limit of 64 MB once its empty cells are counted");
    return wide_;
  }

 private:
  [[nodiscard]] std::optional<std::string> quantity(const Family& family) const {
    return quantity_of_runs(family.pattern, reading_.measured);
  }

  [[nodiscard]] std::string span(const Family& family) const {
    return shown(table_.name(family.columns.front())) +
           (family.columns.size() == 2 ? " and " : " to ") +
           shown(table_.name(family.columns.back()));
  }

  [[nodiscard]] static std::string option(const std::string& role, const Family& family) {
    return fmt::format("--columns '{}={}'", role, printable(family.pattern));
  }

  /// The member whose own name is that of a squared overlap.
  [[nodiscard]] std::optional<std::size_t> square_in(const Family& family) const {
    const auto two = std::ranges::find(family.numbers, 2);
    if (two == family.numbers.end()) return std::nullopt;
    const std::size_t column = family.columns[two - family.numbers.begin()];
    const auto meaning = meaning_of(names_[column], reading_.measured);
    return meaning && meaning->role == "overlap2" ? std::optional(column) : std::nullopt;
  }

  /// overlap2, overlap4, …, or an overlap1 whose square overlap2 is.
  [[nodiscard]] bool has_moments(const Family& family) const {
    if (!square_in(family) || family.numbers.back() > max_moment) return false;
    if (family.numbers[0] != 1) return family.numbers[0] == 2;
    return std::ranges::all_of(table_.rows(), [&](const auto& row) {
      const double root = number_in(table_.cell(row, family.columns[0])).value_or(NAN);
      const double square = number_in(table_.cell(row, family.columns[1])).value_or(NAN);
      return std::abs(root * root - square) <= moment_rounding * std::abs(root);
    });
  }

  /// Whether the 2 may be an exponent: among moments, or beside only overlap0 or overlap1.
  [[nodiscard]] bool has_powers(const Family& family) const {
    return has_moments(family) || (family.columns.size() == 2 && square_in(family));
  }

  void take_given(const std::string& role, const std::string& name) {
    auto called = std::ranges::find(families_, name, &Family::pattern);
    if (called == families_.end())
      called = std::ranges::find_if(families_, [&](const auto& f) { return f.is_called(name); });
    if (called == families_.end() || std::ranges::count(names_, name) > 0) {
      warn_of_siblings(role, table_.column(name, "--columns"));
      return;
    }
    if (role.ends_with("_mean") || given_.size() > 1) {
      throw InputError(
          fmt::format("--columns: {} names a column for each run, so it cannot be a mean, or one "
                      "of two results",
                      shown(name)));
    }
    wide_.runs = *called;
    wide_.role = role;
  }

  void warn_of_siblings(const std::string& role, std::size_t column) {
    if (!table_.header().is_written || role.ends_with("_mean") || given_.size() > 1) return;
    for (const Family& family : families_) {
      if (std::ranges::count(family.columns, column) == 0 || has_powers(family)) continue;
      warn_of_unread(column, role, family);
      return;
    }
  }

  void warn_of_unread(std::size_t read, const std::string& role, const Family& family) {
    file_.warnings.push_back(
        fmt::format("Only the column {} is read. If each of the columns {} is a run, give {}.",
                    shown(table_.name(read)), span(family), option(role, family)));
  }

  /// The first column outside the families whose name is that of a run's result, or of a mean.
  [[nodiscard]] std::optional<std::size_t> single_result(bool is_mean) const {
    for (std::size_t column = 0; column < names_.size(); ++column) {
      if (wide_.numbered.contains(column)) continue;
      const auto meaning = meaning_of(names_[column], reading_.measured);
      if (meaning && is_result(meaning->role, reading_.measured) &&
          meaning->role.ends_with("_mean") == is_mean) {
        return column;
      }
    }
    return std::nullopt;
  }

  void take_by_name() {
    if (families_.empty()) return;
    const auto single = single_result(false);
    for (const Family& family : families_) {
      const auto role = quantity(family);
      if (!role) continue;
      if (has_powers(family)) {
        if (single && single == square_in(family) && !has_moments(family))
          warn_of_pair(family, *single);
      } else if (is_numbered_like_runs(family)) {
        if (single) return warn_of_unread(*single, *role, family);
        take(family, *role);
      }
    }
    if (!wide_.runs && !single && !single_result(true)) refuse_unknown();
  }

  void take(const Family& family, const std::string& role) {
    if (wide_.runs && wide_.role == role) {
      refuse_line(table_.header().line,
                  fmt::format("two sets of columns could be the runs: choose with {} or {}",
                              option(role, *wide_.runs), option(role, family)));
    }
    if (wide_.runs) return;
    wide_.runs = family;
    wide_.role = role;
    file_.notes.push_back(fmt::format("Each of the {} columns {} is read as the {} of one run.",
                                      family.columns.size(), span(family), role));
  }

  void warn_of_pair(const Family& family, std::size_t square) {
    file_.warnings.push_back(fmt::format(
        "The columns {} are ambiguous. {} is read as a squared overlap, which --columns "
        "overlap2={} confirms. If they are two runs, give {}.",
        span(family), shown(table_.name(square)), table_.typed_name(square),
        option("overlap", family)));
  }

  /// Suggests the family that is named like a result, or else the largest one of numbers.
  void refuse_unknown() const {
    if (std::ranges::count(names_, "mean") > 0) return;
    const auto rank = [&](const Family& family) {
      const bool is_numeric =
          number_in(table_.cell(table_.rows()[0], family.columns[0])).has_value();
      return std::pair(quantity(family).has_value(), is_numeric ? family.columns.size() : 0);
    };
    const Family& family = *std::ranges::max_element(families_, {}, rank);
    if (rank(family).second == 0) return;
    const Cells roles =
        quantity(family) ? Cells{*quantity(family)} : quantities_of(reading_.measured);
    Cells options;
    for (const std::string& role : roles) options.push_back(option(role, family));
    refuse_line(
        table_.header().line,
        fmt::format("the header has no column {0}. If each of the columns {1} is a run, "
                    "give {2}; else name one with --columns {0}=NAME; {3}",
                    roles[0], span(family), join(options, " or "), table_.list_of_columns()));
  }

  const Table& table_;
  const Reading& reading_;
  RunFile& file_;
  Cells names_;  ///< Empty for a column that the user gave a role other than a result.
  Named given_;  ///< The results that the user named.
  std::vector<Family> families_;
  Wide wide_;
};

}  // namespace

Wide find_wide(const Table& table, const Reading& reading, RunFile& file) {
  return WideFinder(table, reading, file).find();
}

}  // namespace gegen::verify::reader
