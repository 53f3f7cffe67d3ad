#include "present/simulation/bayes.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "present/phases.hpp"
#include "present/tables.hpp"
#include "present/values.hpp"
#include "report/formats.hpp"

namespace gegen::present {
namespace {

using Thresholds = CurveResult::Thresholds;

struct ThresholdRow {
  const char* key;
  const char* heading;
  const char* meaning;
  std::optional<Value> alpha;
};

std::vector<ThresholdRow> threshold_rows(const Thresholds& all) {
  const auto first = all.hard_phases.empty() ? Thresholds::HardPhase() : all.hard_phases.front();
  return {
      {"weak_information", "weak, in principle", "some estimate has an overlap",
       all.weak_information},
      {"weak", "weak", "AMP has an overlap", all.weak},
      {"spinodal", "spinodal", "a better state exists", first.spinodal},
      {"information", "information", "that state is the best: the hard phase begins",
       first.information},
      {"algorithmic", "algorithmic", "AMP finds it: the hard phase ends", first.algorithmic},
      {"exact_information", "exact, in principle", "some estimate is exact", all.exact_information},
      {"exact_amp", "exact, by AMP", "AMP is exact", all.exact_amp}};
}

void add_hard_phases(const Thresholds& thresholds, Result& result) {
  Table table{.title = "Hard phases",
              .columns = {"spinodal", "information", "algorithmic", "the better state is"},
              .keys = {"spinodal", "information", "algorithmic", "recovery"}};
  Node list = Node::List();
  for (const auto& [spinodal, information, algorithmic, is_exact] : thresholds.hard_phases)
    add_row(table, list, {spinodal, information, algorithmic, is_exact ? "exact" : "partial"});
  result.data.set("hard_phases", list);
  if (table.rows.size() <= 1) return;
  result.blocks.emplace_back(table);
  result.summary->entries.push_back({"hard_phases", "hard phases", table.rows.size()});
  for (std::size_t i = 1; i < table.rows.size(); ++i)
    for (const std::size_t column : {1, 2})
      result.summary->entries.push_back({fmt::format("{}_{}", table.keys[column], i + 1),
                                         fmt::format("{} {}", table.columns[column], i + 1),
                                         table.rows[i][column], alpha_label});
}

void add_onsets(const Thresholds& thresholds, Result& result) {
  Table table{.title = "Where AMP finds directions",
              .columns = {"α", "new directions"},
              .keys = {"alpha", "directions"}};
  Node list = Node::List();
  for (const auto& [alpha, directions] : thresholds.onsets)
    add_row(table, list, {alpha, directions});
  result.data.set("onsets", list);
  if (table.rows.size() > 1 || (!table.rows.empty() && thresholds.onsets[0].directions > 1))
    result.blocks.emplace_back(table);
  for (std::size_t i = 1; i < thresholds.onsets.size(); ++i)
    result.summary->entries.push_back({fmt::format("onset_{}", i + 1),
                                       fmt::format("onset {}", i + 1), thresholds.onsets[i].alpha,
                                       alpha_label});
}

Phases phases_of(const Thresholds& all) {
  const auto place = [&](const std::optional<Value>& alpha) -> double {
    if (!alpha) return all.are_complete ? INFINITY : NAN;
    return alpha->reaches(1) || alpha->error() == "0" ? coordinate_of(*alpha) : NAN;
  };
  Phases phases{place(all.weak), place(all.weak_information), place(all.exact_information),
                place(all.exact_amp)};
  for (const auto& [spinodal, information, algorithmic, is_exact] : all.hard_phases)
    phases.hard.push_back({place(spinodal), place(information), place(algorithmic)});
  for (std::size_t i = 1; i < all.onsets.size(); ++i)
    phases.later_onsets.push_back(place(all.onsets[i].alpha));
  return phases;
}

void add_gap_in_words(const Thresholds& all, Result& result) {
  if (!all.are_complete || all.weak || !all.weak_information) return;
  result.blocks.emplace_back(Paragraph{fmt::format(
      "In principle {}·d samples suffice for some overlap. AMP needs more than any fixed multiple "
      "of d, and so, by conjecture, does every efficient method.",
      report::value_text(all.weak_information->shortened(5)))});
}

}  // namespace

void add_thresholds(const CurveResult& answer, Result& result) {
  const Thresholds& thresholds = *answer.thresholds;
  const auto rows = threshold_rows(thresholds);
  const auto in_samples = threshold_rows(answer.threshold_samples.value_or(Thresholds()));
  const auto cell = [&](const std::optional<Value>& value) {
    return value ? Node(value) : thresholds.are_complete ? Node("never") : Node();
  };
  Table table{.title = "Thresholds", .columns = {"", "α", "above it"}};
  if (answer.threshold_samples) table.columns.insert(table.columns.end() - 1, "samples");
  Node alphas;
  Node samples;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto& [key, heading, meaning, alpha] = rows[i];
    alphas.set(key, alpha);
    samples.set(key, in_samples[i].alpha);
    result.summary->entries.push_back({key, heading, alpha, alpha_label});
    if (thresholds.hard_phases.empty() && is_one_of(key, "spinodal information algorithmic"))
      continue;
    auto& cells = table.rows.emplace_back(std::vector<Node>{heading, cell(alpha), meaning});
    if (answer.threshold_samples) cells.insert(cells.end() - 1, cell(in_samples[i].alpha));
  }
  result.data.set("thresholds", alphas).set("thresholds_are_complete", thresholds.are_complete);
  if (answer.threshold_samples) result.data.set("threshold_samples", samples);
  result.summary->phases = phases_of(thresholds);
  result.blocks.emplace_back(table);
  add_gap_in_words(thresholds, result);
  add_hard_phases(thresholds, result);
  add_onsets(thresholds, result);
}

}  // namespace gegen::present
