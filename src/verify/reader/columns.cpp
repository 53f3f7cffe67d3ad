#include "verify/reader/columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "verify/reader/claims.hpp"
#include "verify/reader/survey.hpp"

namespace gegen::verify::reader {
namespace {

/// More rivals than this for one role are not worth a sentence each.
constexpr std::size_t max_rivals = 3;

class Chooser {
 public:
  Chooser(const Table& table, const Table::Rows& rows, const Reading& reading, RunFile& file)
      : table_(table),
        rows_(rows),
        reading_(reading),
        file_(file),
        wide_(find_wide(table, reading, file)),
        claims_(table, reading, wide_) {}

  Layout choose() {
    choose_result();
    choose_samples();
    layout_.d = take("d");
    if (!layout_.d && !reading_.d) refuse_missing("d", "", "give its value with -d, or ");
    layout_.seed = take("seed");
    layout_.wide = wide_.runs;
    if (!layout_.wide) choose_summaries();
    return layout_;
  }

 private:
  [[nodiscard]] std::string label(std::size_t column) const { return shown(table_.name(column)); }

  [[noreturn]] void refuse_missing(const std::string& role, std::string_view other_roles,
                                   std::string_view other_remedy = "") const {
    if (!table_.header().is_written) {
      refuse_line(
          table_.header().line,
          fmt::format("the numbers have no header, and no column is known to be {}: {}number "
                      "the {} columns as in --columns d=1,m=2,{}=3",
                      role, other_remedy, table_.width(), quantities_of(reading_.measured)[0]));
    }
    refuse_line(
        table_.header().line,
        fmt::format("the header has no column {0}{1}: {2}name it with --columns {0}=NAME; {3}",
                    role, other_roles, other_remedy, table_.list_of_columns()));
  }

  /// The best column for a role. Says which others were passed over.
  std::optional<Column> take(const std::string& role) {
    const auto& claims = claims_.on(role);
    if (claims.empty()) return std::nullopt;
    claims_.require_clear(role);
    for (std::size_t i = 1; i < std::min(claims.size(), max_rivals + 1); ++i)
      report_rival(role, claims[0].column, claims[i]);
    return Column{role, claims[0].column};
  }

  void report_rival(const std::string& role, std::size_t chosen, const Claim& rival) {
    const bool agrees = agree(table_, rows_, chosen, rival.column);
    (agrees || rival.fit == Fit::weak ? file_.notes : file_.warnings)
        .push_back(
            fmt::format("The column {} is read as {}, and not {}, which {}.", label(chosen), role,
                        label(rival.column),
                        agrees ? "is the same"
                               : fmt::format("differs from it. For that one, give --columns {}={}",
                                             role, table_.typed_name(rival.column))));
  }

  void choose_samples() {
    const auto m = claims_.best("m");
    const auto alpha = claims_.best("alpha");
    if (!m && !alpha) refuse_missing("m", " (or alpha)");
    // Beside alpha, steps are an optimiser's, and in a file without d an N is the dimension.
    const bool prefers_alpha =
        alpha && (!m || (alpha->is_given() && !m->is_given()) || m->fit == Fit::weak ||
                  (m->fit == Fit::likely && !claims_.best("d")));
    if (prefers_alpha) {
      layout_.alpha = take("alpha");
      if (m && !alpha->is_given()) {
        file_.notes.push_back(
            fmt::format("m is read from {}, and not from {}. For that one, give --columns m={}.",
                        label(alpha->column), label(m->column), table_.typed_name(m->column)));
      }
      return;
    }
    const auto& claims = claims_.on("m");
    const auto n = std::ranges::find(claims, std::optional(Fit::likely), &Claim::fit);
    // Each letter is as often a width as the number of samples.
    if (m->fit == Fit::exact && n == claims.begin() + 1 && n != claims.end() &&
        name_key(table_.name(n->column)) == "n") {
      claims_.refuse_tie("m", m->column, n->column);
    }
    layout_.m = take("m");
    if (alpha && (alpha->is_given() || !m->is_given()))
      layout_.alpha = Column{"alpha", alpha->column};
    if (m->fit >= Fit::likely) report_guessed_samples(m->column);
  }

  void report_guessed_samples(std::size_t column) {
    const std::string guess = "The column " + label(column) + " is read as the number of samples";
    if (const auto other = varies(table_, rows_, column) ? std::nullopt : unexplained_count()) {
      file_.warnings.push_back(
          fmt::format("{}, but it never varies, while {} does. If that is the number of samples, "
                      "give --columns m={}.",
                      guess, label(*other), table_.typed_name(*other)));
    } else {
      file_.notes.push_back(guess + ", m.");
    }
  }

  /// A column of whole numbers that vary, and whose name does not say why.
  [[nodiscard]] std::optional<std::size_t> unexplained_count() const {
    for (std::size_t column = 0; column < table_.width(); ++column) {
      const auto meaning = meaning_of(table_.name(column), reading_.measured);
      if (column != layout_.value.index && (!meaning || meaning->role == "m") &&
          !names_no_setting(table_.name(column)) && holds_whole_numbers(table_, rows_, column) &&
          varies(table_, rows_, column)) {
        return column;
      }
    }
    return std::nullopt;
  }

  /// What the user named beats single runs, and those beat means.
  void choose_result() {
    std::map<std::tuple<bool, bool, std::optional<Fit>>, Cells> ranked;
    const Cells quantities = quantities_of(reading_.measured);
    for (const std::string& quantity : quantities) {
      for (const std::string& role : {quantity, quantity + "_mean"}) {
        if (const auto claim = claims_.best(role))
          ranked[{!claim->is_given(), role != quantity, claim->fit}].push_back(role);
      }
    }
    if (ranked.empty() && std::ranges::count(table_.header().names, "mean") > 0) {
      Cells options;
      for (const std::string& quantity : quantities)
        options.push_back("--columns " + quantity + "_mean=mean");
      refuse_line(table_.header().line,
                  "the column \"mean\" does not say of what: give " + join(options, " or "));
    }
    if (ranked.empty()) {
      const auto roles = roles_of(reading_.measured);
      Cells others;
      std::ranges::copy_if(roles, std::back_inserter(others), [&](const std::string& role) {
        return role != quantities[0] && is_result(role, reading_.measured);
      });
      refuse_missing(quantities[0], " (or " + join(others, ", ") + ")");
    }
    Cells roles = ranked.begin()->second;
    if (roles.size() == 2 && prefers_squares(roles)) std::swap(roles[0], roles[1]);
    layout_.value = *take(roles[0]);
    if (roles.size() == 2 && !layout_.has_means()) layout_.other_overlap = take(roles[1]);
    for (const auto& [rank, rivals] : ranked) {
      for (const std::string& role : rivals) {
        if (role == roles[0] || !std::get<0>(ranked.begin()->first) ||
            (layout_.other_overlap && role == layout_.other_overlap->role)) {
          continue;
        }
        file_.notes.push_back(fmt::format("The column {} is read, and not {}.",
                                          label(layout_.value.index),
                                          label(claims_.best(role)->column)));
      }
    }
  }

  /// Of overlap and overlap2, or of their means.
  [[nodiscard]] bool prefers_squares(const Cells& roles) const {
    const auto has_spread = [&](const std::string& quantity) {
      return claims_.best(quantity + "_std") || claims_.best(quantity + "_sem");
    };
    if (roles[0].ends_with("_mean") && has_spread("overlap") != has_spread("overlap2"))
      return has_spread("overlap2");
    const auto digits = [&](const std::string& role) {
      return precision_of(table_, rows_, claims_.best(role)->column).digits;
    };
    return digits(roles[1]) > digits(roles[0]);
  }

  void choose_summaries() {
    const bool is_named_mean = layout_.has_means();
    const std::string quantity = replaced(layout_.value.role, "_mean", "");
    const auto spread = spread_role(quantity);
    if (!is_named_mean && !holds_means(quantity, spread)) return;
    layout_.value.role = quantity + "_mean";
    layout_.other_overlap.reset();  // The mean of squares is not the square of the mean.
    if (spread) {
      layout_.spread = take(*spread);
      layout_.spread->role = quantity + (spread->ends_with("std") ? "_std" : "_sem");
    }
    layout_.runs = take("runs");
    if (!layout_.runs && !reading_.runs) {
      refuse_line(table_.header().line,
                  "the rows are means, but of how many runs? Give --runs N, or name the column "
                  "that counts them with --columns runs=NAME");
    }
    if (!is_named_mean) {
      file_.notes.push_back(fmt::format(
          "Each value of {} is read as the mean of several runs, as {} says.",
          label(layout_.value.index), layout_.runs ? label(layout_.runs->index) : "--runs"));
    }
  }

  [[nodiscard]] std::optional<std::string> spread_role(const std::string& quantity) const {
    const Cells roles{quantity + "_std", quantity + "_sem", "std", "sem"};
    for (const std::string& role : roles)
      if (claims_.best(role) && claims_.best(role)->is_given()) return role;
    for (const std::string& role : roles)
      if (claims_.best(role)) return role;
    return std::nullopt;
  }

  /// Whether a column named like a single run's result holds means. The number of trials is also
  /// saved as a setting beside each of them.
  bool holds_means(const std::string& quantity, const std::optional<std::string>& spread) {
    const auto runs = claims_.best("runs");
    if ((runs && runs->is_given()) || (spread && claims_.best(*spread)->is_given())) return true;
    if (!runs && !spread && !reading_.runs) return false;
    const std::string as_means = fmt::format("If they are means, give --columns {}_mean={}",
                                             quantity, table_.typed_name(layout_.value.index));
    const bool is_repeated = repeats(table_, rows_, (layout_.m ? layout_.m : layout_.alpha)->index,
                                     layout_.d ? std::optional(layout_.d->index) : std::nullopt);
    if (reading_.runs && is_repeated && !spread) {
      throw InputError(
          "--runs is for a file of means, but these rows seem to be single runs, as "
          "several have the same d and m. " +
          as_means);
    }
    if (reading_.runs) return true;
    if (runs && !claims_.is_tied("runs") && holds_counts(table_, rows_, runs->column)) {
      // Only the summaries of gegen simulate have a grade.
      if (std::ranges::count(table_.header().names, quantity + "_grade") > 0) return true;
      if (!is_repeated && (spread || (runs->fit != Fit::weak && !numbers_its_runs()))) return true;
    }
    const std::size_t beside = spread ? claims_.best(*spread)->column : runs->column;
    (spread ? file_.warnings : file_.notes)
        .push_back(fmt::format("The rows are read as single runs, despite the column {}. {}{}.",
                               label(beside), as_means, runs ? "" : " and --runs N"));
    return false;
  }

  /// Among all rows, since --where seed=0 leaves one at each point.
  [[nodiscard]] bool numbers_its_runs() const {
    for (std::size_t column = 0; column < table_.rows()[0].width; ++column)
      if (names_a_run(table_.name(column)) && varies(table_, table_.rows(), column)) return true;
    return false;
  }

  const Table& table_;
  const Table::Rows& rows_;
  const Reading& reading_;
  RunFile& file_;
  Wide wide_;
  Claims claims_;
  Layout layout_;
};

}  // namespace

std::vector<Column> Layout::columns() const {
  std::vector<Column> present;
  for (const auto& column : {d, m, alpha, std::optional(value), other_overlap, spread, runs})
    if (column) present.push_back(*column);
  return present;
}

Layout choose_columns(const Table& table, const Table::Rows& rows, const Reading& reading,
                      RunFile& file) {
  return Chooser(table, rows, reading, file).choose();
}

}  // namespace gegen::verify::reader
