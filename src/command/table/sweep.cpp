#include "present/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "command/sweep/lists.hpp"
#include "command/table/plot.hpp"
#include "command/table/spec.hpp"
#include "core/control.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "present/model.hpp"
#include "present/sweep/sweep.hpp"
#include "report/formats.hpp"

namespace gegen::command {
namespace {

using present::append_named;
using present::named_cells;

/// As Node::find, but * stands for every entry of a list, and an exponent keeps its grade.
std::optional<Node> cell_at(const Node& data, const std::string& path) {
  if (const auto star = path.find(".*."); star != std::string::npos) {
    const Node* list = data.find(path.substr(0, star));
    if (list == nullptr || list->get_if<Node::List>() == nullptr) return std::nullopt;
    Node cells = Node::List();
    for (const Node& entry : *list->get_if<Node::List>())
      cells.push(cell_at(entry, path.substr(star + 3)));
    return cells;
  }
  const Node* cell = data.find(path);
  if (cell == nullptr) {
    const auto dot = path.rfind('.');
    const auto parent =
        dot == std::string::npos ? std::nullopt : cell_at(data, path.substr(0, dot));
    return parent && parent->is_null() ? parent : std::nullopt;
  }
  if (cell->get_if<Node::Map>() != nullptr) return cell_at(*cell, "formula");
  const Node* grade = data.find(path + "_proof.grade");
  if (grade == nullptr) grade = data.find(path + "_grade");
  if (grade == nullptr || cell->is_null() || report::cell_text(*grade) == "certified") return *cell;
  return report::cell_text(*cell) + " (" + report::cell_text(*grade) + ")";
}

/// The results of some cases, which are computed side by side: each case's own, and those of
/// columns with other options.
class CaseResults {
 public:
  CaseResults(const PartSpec& part, std::size_t first, std::size_t end, int threads) : part_(part) {
    auto columns = part.columns;
    if (columns.empty() || !part.rows.empty()) columns.insert(columns.begin(), ColumnSpec());
    std::vector<Job> jobs;
    for (std::size_t i = first; i < end; ++i)
      for (const ColumnSpec& column : columns) {
        Job job = job_for(part, part.cases[i], column);
        if (places_.try_emplace({&part.cases[i], job.command, job.arguments}, jobs.size()).second)
          jobs.push_back(std::move(job));
      }
    results_ = run_jobs(jobs, threads, [&](std::size_t done) {
      const double share = static_cast<double>(done) / static_cast<double>(jobs.size());
      report_progress("table",
                      std::lerp(static_cast<double>(first), static_cast<double>(end), share) /
                          static_cast<double>(part.cases.size()));
    });
  }

  [[nodiscard]] const Result& of(const CaseSpec& one, const ColumnSpec& column) const {
    const Job job = job_for(part_, one, column);
    return results_.at(places_.at({&one, job.command, job.arguments}));
  }

 private:
  const PartSpec& part_;
  std::map<std::tuple<const CaseSpec*, std::string, Arguments>, std::size_t> places_;
  std::vector<Result> results_;
};

/// The results that the rows of one case have used, and what went wrong in those.
class CaseRuns {
 public:
  CaseRuns(const CaseResults& results, const CaseSpec& one) : results_(results), case_(one) {}

  const Result& result_for(const ColumnSpec& column) {
    const Result& result = results_.of(case_, column);
    status = std::max(status, result.status);
    const std::string why =
        result.status == Status::verification_failed ? "a check failed" : join(result.notes, " ");
    if (result.status != Status::done && std::ranges::count(problems, why) == 0)
      problems.push_back(why);
    if (!phases && result.summary) phases = result.summary->phases;
    present::add_quotations(result.quoted, quoted);
    return result;
  }

  Quotations quoted;
  Status status = Status::done;
  std::vector<std::string> problems;
  std::optional<Phases> phases;  ///< Of the first result that has any.

 private:
  const CaseResults& results_;
  const CaseSpec& case_;
};

/// Puts a case's settings before the cells of a row. A parameter goes by its bare name, unless
/// another column has that.
void prepend_settings(Settings settings, Settings& row) {
  for (auto& [name, value] : settings) {
    if (!name.starts_with(parameter_prefix)) continue;
    const std::string bare = name.substr(parameter_prefix.size());
    constexpr auto key = &Settings::value_type::first;
    if (std::ranges::count(row, bare, key) + std::ranges::count(settings, bare, key) == 0)
      name = bare;
  }
  row.insert(row.begin(), settings.begin(), settings.end());
}

class PartTable {
 public:
  PartTable(const PartSpec& part, int threads, TableResult& result)
      : part_(part), table_{.title = part.title} {
    // Enough to keep any machine busy, and few enough for their whole results to be held.
    constexpr std::size_t cases_at_once = 1024;
    std::vector<Node> problems;
    std::optional<CaseResults> results;
    for (std::size_t i = 0; i < part.cases.size(); ++i) {
      if (i % cases_at_once == 0)
        results.emplace(part, i, std::min(i + cases_at_once, part.cases.size()), threads);
      const CaseSpec& one = part.cases[i];
      CaseRuns runs(*results, one);
      auto rows = part.columns.empty() ? own_rows(runs.result_for({})) : chosen_rows(runs);
      if (rows.empty()) rows.emplace_back();
      for (Settings& row : rows) {
        for (auto& [name, cell] : row)
          if (const auto* value = cell.get_if<Value>(); value != nullptr && part.round)
            cell = value->shortened(*part.round);
        row.insert(row.end(), one.text.begin(), one.text.end());
        prepend_settings(one.options, row);
        for (std::size_t k = 0; k < one.options.size(); ++k) settings_.insert(row[k].first);
        append_named(table_, row);
        problems.push_back(runs.problems.empty() ? Node() : Node(join(runs.problems, " ")));
        phases_.push_back(runs.phases);
      }
      result.status = std::max(result.status, runs.status);
      present::add_quotations(runs.quoted, result.quoted);
    }
    if (!std::ranges::all_of(problems, &Node::is_null)) {
      table_.columns.emplace_back("problem");
      for (std::size_t i = 0; i < problems.size(); ++i) table_.rows[i].push_back(problems[i]);
    }
    for (const auto& [path, found] : paths_found_)
      if (!found)
        refuse(
            fmt::format(
                "No result has a number or text at {}; --format json shows the keys of a command.",
                path),
            result);
    if (part.plot) add_plot(*part.plot, result);
  }

  [[nodiscard]] const Table& table() const { return table_; }

 private:
  static void refuse(const std::string& note, TableResult& result) {
    result.notes.push_back(note);
    result.status = Status::bad_input;
  }

  static std::vector<Settings> own_rows(const Result& result) {
    const Table table = report::main_table(result);
    std::vector<Settings> rows;
    for (const auto& row : table.rows) rows.push_back(named_cells(table, row));
    return rows;
  }

  std::vector<Settings> chosen_rows(CaseRuns& runs) {
    std::size_t count = 1;
    if (!part_.rows.empty()) {
      const Node& data = runs.result_for({}).data;
      const Node* list = data.find(part_.rows);
      const auto* entries = list == nullptr ? nullptr : list->get_if<Node::List>();
      if (!data.is_null()) paths_found_[part_.rows] |= entries != nullptr;
      count = entries == nullptr ? 0 : entries->size();
    }
    std::vector<Settings> rows(count);
    for (std::size_t i = 0; i < count; ++i)
      for (const ColumnSpec& column : part_.columns) {
        const Node& data = runs.result_for(column).data;
        auto cell = part_.rows.empty()
                        ? std::nullopt
                        : cell_at(data, fmt::format("{}.{}.{}", part_.rows, i, column.path));
        if (!cell) cell = cell_at(data, column.path);
        if (!data.is_null()) paths_found_[column.path] |= cell.has_value();
        rows[i].emplace_back(column.heading, cell);
      }
    return rows;
  }

  void add_plot(const PlotSpec& spec, TableResult& result) const {
    auto needed = spec.y;
    needed.insert(needed.end(), {spec.x, spec.by.empty() ? spec.x : spec.by});
    for (const auto& name : needed)
      if (std::ranges::count(table_.columns, name) == 0)
        return refuse("The plot needs a column " + name + ", which the table lacks.", result);
    if (spec.shows_phases) return add_phase_diagrams(spec, result);
    result.plots.push_back(plot_of_columns(table_, spec, settings_));
  }

  void add_phase_diagrams(const PlotSpec& spec, TableResult& result) const {
    present::SweepPage page{.command = part_.command, .subject = part_.title, .axes = {{spec.x}}};
    if (!spec.by.empty()) page.axes.push_back({spec.by});
    for (std::size_t i = 0; i < table_.rows.size(); ++i) {
      auto& row = page.rows.emplace_back();
      row.result.summary = {.phases = phases_[i]};
      for (auto& [key, values] : page.axes) {
        const auto column = std::ranges::find(table_.columns, key) - table_.columns.begin();
        const std::string text = report::cell_text(table_.rows[i].at(column));
        const auto known = std::ranges::find(
            values, text, [](const auto& point) { return report::cell_text(point.cell); });
        row.places.push_back(known - values.begin());
        if (known == values.end())
          values.push_back(
              {text, text, key == spec.x ? read_real_number(evaluated(text)) : std::nullopt});
      }
    }
    const auto plots = present::phase_diagrams(page);
    if (plots.empty())
      return refuse(
          "A plot of phases needs curve amp or curve bayes, at two or more numbers in the column " +
              spec.x + ".",
          result);
    result.plots.insert(result.plots.end(), plots.begin(), plots.end());
  }

  const PartSpec& part_;
  Table table_;
  std::vector<std::optional<Phases>> phases_;  ///< For each row.
  std::map<std::string, bool> paths_found_;
  std::set<std::string> settings_;  ///< The columns that show what a case was given.
};

}  // namespace

TableResult run_table_spec(const TableSpec& spec, int threads) {
  TableResult result{{}, spec.title, spec.about, spec.sampled, {}, {}};
  for (const PartSpec& part : spec.parts)
    result.parts.push_back(PartTable(part, threads, result).table());
  return result;
}

}  // namespace gegen::command
