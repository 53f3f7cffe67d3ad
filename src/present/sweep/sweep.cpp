#include "present/sweep/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "core/text.hpp"
#include "present/model.hpp"
#include "present/plan.hpp"
#include "report/formats.hpp"

namespace gegen::present {
namespace {

using Line = std::vector<Summary::Entry>;

/// Without the lines that point at a column.
Node problem_of(const Result& result) {
  if (result.data.is_null()) return split(result.notes.at(0), "\n")[0];
  if (result.status == Status::done) return {};
  return result.status == Status::verification_failed ? "a check failed"
                                                      : "not fully reached: see the notes";
}

std::vector<Line> lines_of(const SweepPage::Row& row) {
  const Summary& summary = row.result.summary.value();
  const Table& details = summary.details;
  std::vector<Line> lines(std::max<std::size_t>(details.rows.size(), 1), summary.entries);
  const auto& keys = details.keys.empty() ? details.columns : details.keys;
  for (std::size_t line = 0; line < details.rows.size(); ++line)
    for (std::size_t i = 0; i < details.rows[line].size(); ++i)
      lines[line].push_back({keys[i], details.columns[i], details.rows[line][i]});
  return lines;
}

/// Lines whose entries differ. A new column goes after the one that it follows in its own line.
class MergedLines {
 public:
  void add(const Line& line) {
    auto& cells = lines_.emplace_back();
    auto next = columns_.begin();
    for (const auto& [key, heading, cell, panel] : line) {
      const auto known = std::ranges::find(columns_, key, &Column::key);
      next = known != columns_.end() ? known : columns_.insert(next, {key, heading});
      if (!cell.is_null()) next->is_filled = true, cells.emplace(key, cell);
      ++next;
    }
  }

  /// Without the columns that are empty throughout.
  [[nodiscard]] Table table() const {
    Table table{.rows = std::vector<std::vector<Node>>(lines_.size())};
    for (const Column& column : columns_) {
      if (!column.is_filled) continue;
      table.keys.push_back(column.key);
      table.columns.push_back(column.heading);
      for (std::size_t i = 0; i < lines_.size(); ++i)
        table.rows[i].push_back(lines_[i].contains(column.key) ? lines_[i].at(column.key) : Node());
    }
    return table;
  }

 private:
  struct Column {
    std::string key;
    std::string heading;
    bool is_filled = false;
  };
  std::vector<Column> columns_;
  std::vector<std::map<std::string, Node>> lines_;
};

/// Puts the swept values before each line, whose row is given. A result that only repeats one of
/// them goes, and a swept value whose name is taken by another result gets a prefix.
Table with_swept_values(Table table, const SweepPage& page,
                        const std::vector<const SweepPage::Row*>& rows,
                        Node SweepPage::Point::*form) {
  for (std::size_t axis = page.axes.size(); axis-- > 0;) {
    std::string key = page.axes[axis].key;
    const auto point = [&](std::size_t i) { return page.axes[axis].values[rows[i]->places[axis]]; };
    if (const auto same = std::ranges::find(table.keys, key); same != table.keys.end()) {
      const auto column = same - table.keys.begin();
      bool repeats = true;
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const Node& cell = table.rows[i][column];
        repeats = repeats && (rows[i]->result.data.is_null() ||
                              report::cell_text(cell) == report::cell_text(point(i).datum));
      }
      if (repeats) {
        table.keys.erase(same);
        table.columns.erase(table.columns.begin() + column);
        for (auto& cells : table.rows) cells.erase(cells.begin() + column);
      } else {
        key.insert(0, "at_");
      }
    }
    table.keys.insert(table.keys.begin(), key);
    table.columns.insert(table.columns.begin(), key);
    for (std::size_t i = 0; i < rows.size(); ++i)
      table.rows[i].insert(table.rows[i].begin(), point(i).*form);
  }
  return table;
}

/// What the rows share stands once. The rest gets a column, unless it has one.
void add_sweep_setup(SweepPage& page, Result& result) {
  std::optional<Setup> shared;
  for (const auto& row : page.rows) {
    if (row.result.data.is_null()) continue;
    const Setup& own = row.result.summary->setup;
    if (!shared) shared = own;
    std::erase_if(*shared, [&](const auto& item) { return std::ranges::count(own, item) == 0; });
  }
  for (auto& row : page.rows) {
    auto& entries = row.result.summary->entries;
    for (const auto& item : row.result.summary->setup)
      if (std::ranges::count(*shared, item) == 0 &&
          std::ranges::count(page.axes, item.first, &SweepPage::Axis::key) == 0 &&
          std::ranges::count(entries, item.first, &Summary::Entry::key) == 0)
        entries.push_back({item.first, item.first, item.second});
  }
  if (!shared || shared->empty()) return;
  result.blocks.emplace_back(report::setup_paragraph(*shared));
  result.summary = {.setup = *shared};
}

void add_sweep_table(const SweepPage& page, Result& result) {
  MergedLines merged;
  std::vector<const SweepPage::Row*> rows;
  std::string caption;
  for (const auto& row : page.rows) {
    if (caption.empty()) caption = row.result.summary->caption;
    for (const Line& line : lines_of(row)) merged.add(line), rows.push_back(&row);
  }
  Table table = merged.table();
  table.title = caption;
  const auto add_column = [&](const char* key, const auto& cell_of) {
    if (std::ranges::all_of(page.rows, [&](const auto& row) { return cell_of(row).is_null(); }))
      return;
    table.keys.emplace_back(key), table.columns.emplace_back(key);
    for (std::size_t i = 0; i < rows.size(); ++i) table.rows[i].push_back(cell_of(*rows[i]));
  };
  add_column("out", [](const SweepPage::Row& row) { return row.file.empty() ? Node() : row.file; });
  add_column("problem", [](const SweepPage::Row& row) { return problem_of(row.result); });
  result.csv = with_swept_values(table, page, rows, &SweepPage::Point::datum);
  result.blocks.emplace_back(with_swept_values(table, page, rows, &SweepPage::Point::cell));
}

/// "d = 10, 100" if one axis picks out just these rows among those with an answer; else each row.
std::string rows_in_words(const SweepPage& page, const std::vector<const SweepPage::Row*>& rows) {
  for (std::size_t i = 0; i < page.axes.size(); ++i) {
    std::set<std::size_t> places;
    for (const auto* row : rows) places.insert(row->places[i]);
    const auto is_picked = [&](const SweepPage::Row& row) {
      return !row.result.data.is_null() && places.contains(row.places[i]);
    };
    if (std::ranges::count_if(page.rows, is_picked) != std::ssize(rows)) continue;
    std::vector<std::string> values;
    for (const auto place : places)
      values.push_back(report::cell_text(page.axes[i].values[place].cell));
    return page.axes[i].key + " = " + join(values, ", ");
  }
  std::vector<std::string> labels;
  for (const auto* row : rows) labels.push_back(page.label(*row));
  return join(labels, "; ");
}

/// Each note once, with its rows unless all have it.
void add_sweep_notes(const SweepPage& page, Result& result) {
  std::map<std::string, std::vector<const SweepPage::Row*>> rows_with;
  std::size_t answered = 0;
  for (const auto& row : page.rows) {
    if (row.result.data.is_null()) continue;
    ++answered;
    const auto& notes = row.result.notes;
    for (auto note = notes.begin(); note != notes.end(); ++note) {
      if (std::find(notes.begin(), note, *note) != note) continue;
      if (!rows_with.contains(*note)) result.notes.push_back(*note);
      rows_with[*note].push_back(&row);
    }
  }
  for (std::string& note : result.notes)
    if (const auto& rows = rows_with.at(note); rows.size() < answered)
      note = fmt::format("At {}: {}", rows_in_words(page, rows), note);
  if (answered < page.rows.size())
    result.notes.push_back(fmt::format("{} of {} rows failed; each says why under \"problem\".",
                                       page.rows.size() - answered, page.rows.size()));
}

void add_sweep_plan(const SweepPage& page, Result& result) {
  Table table = plan_table();
  std::vector<const SweepPage::Row*> rows;
  bool was_asked_for = false;
  for (const auto& row : page.rows) {
    const Node* plan = row.result.data.find("plan");
    if (plan == nullptr) continue;
    was_asked_for = true;
    for (const Node& integral : std::get<Node::List>(plan->content()))
      table.rows.push_back(plan_cells(integral)), rows.push_back(&row);
  }
  if (was_asked_for)
    result.blocks.push_back(
        plan_block(with_swept_values(table, page, rows, &SweepPage::Point::cell)));
}

/// Takes the row's data, which is most of a sweep's memory.
Node entry_of(const SweepPage& page, SweepPage::Row& row) {
  Node at;
  for (std::size_t i = 0; i < page.axes.size(); ++i)
    at.set(page.axes[i].key, page.axes[i].values[row.places[i]].datum);
  Result& result = row.result;
  Node::Map entry{{"at", at}};
  if (auto* data = std::get_if<Node::Map>(&result.data.content()))
    std::ranges::move(*data, std::back_inserter(entry));
  if (!row.file.empty()) entry.emplace_back("out", row.file);
  entry.emplace_back("status", static_cast<int>(result.status));
  entry.emplace_back("problem", problem_of(result));
  entry.emplace_back("notes", Node::List(result.notes.begin(), result.notes.end()));
  return entry;
}

}  // namespace

std::string SweepPage::label(const Row& row, const Axis* without) const {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < axes.size(); ++i)
    if (&axes[i] != without)
      parts.push_back(axes[i].key + " = " + report::cell_text(axes[i].values[row.places[i]].cell));
  return join(parts, ", ");
}

Result present(SweepPage page) {
  Result result;
  for (auto& row : page.rows) {
    Result& own = row.result;
    if (!own.summary) own.summary = {.details = own.csv.value_or(Table())};
    result.status = std::max(result.status, own.status);
    add_quotations(own.quoted, result.quoted);
  }
  std::vector<std::string> fixed = page.settings;
  if (!page.subject.empty()) fixed.insert(fixed.begin(), page.subject);
  result.blocks = {
      Heading{"Sweep of " + page.command + (fixed.empty() ? "" : ": " + join(fixed, ", "))}};
  add_sweep_setup(page, result);
  add_sweep_table(page, result);
  add_sweep_plan(page, result);
  add_sweep_notes(page, result);
  plot_sweep(page, result);
  Node entries;
  for (auto& row : page.rows) entries.push(entry_of(page, row));
  result.data.set("sweep", std::move(entries));
  return result;
}

}  // namespace gegen::present
