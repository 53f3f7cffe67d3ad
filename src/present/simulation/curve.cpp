#include "present/simulation/curve.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/text.hpp"
#include "present/model.hpp"
#include "present/tables.hpp"

namespace gegen::present {
namespace {

Table curve_facts(const CurveRequest& request, const CurveResult& answer, Result& result) {
  Node& data = result.data;
  Table facts{.columns = {"", "value"}};
  // A sweep may vary the target, so its headings leave that out.
  const auto fact = [&](const std::string& key, const std::string& words, const Node& value,
                        const std::string& target = "") {
    facts.rows.push_back({words + target, value});
    data.set(key, value);
    const std::string heading = words + (target.empty() ? "" : " needed");
    const bool is_computed = value.get_if<Value>() != nullptr;
    result.summary->entries.push_back({key, heading, value, is_computed ? heading : ""});
  };
  if (const auto& online = answer.online) {
    data.set("threshold", nullptr);
    fact("activation", "activation", online->activation);
    fact("rate", "rate", online->rate);
    fact("start", "start", online->start);
    fact("largest_rate", "largest rate that reaches the target", online->largest_rate);
    fact("final_overlap", "overlap at which the drift ends", online->final_overlap);
  } else {
    data.set("degree", answer.degree);
    result.summary->entries.push_back({"degree", "degree", answer.degree});
    fact("threshold", "threshold in α", answer.threshold);
  }
  if (const auto target = answer.target_overlap2) {
    const std::string goal =
        fmt::format(" for overlap {:.4g} (overlap² {:.4g})", std::sqrt(*target), *target);
    data.set("target_overlap2", *target);
    result.summary->entries.push_back(
        {"target_overlap2", "target overlap²", read_real_number(fmt::format("{:.14g}", *target))});
    fact("alpha_needed", "α", answer.alpha_needed, goal);
    if (request.d) fact("samples_needed", "samples", answer.samples_needed, goal);
  }
  return facts;
}

void add_transitions(const CurveResult& answer, Result& result) {
  Table table{.title = "Transitions", .columns = {"α", "overlap"}, .keys = {"alpha", "overlap"}};
  Node list = Node::List();
  for (const auto& [alpha, gains_overlap] : answer.transitions)
    add_row(table, list, {alpha, gains_overlap ? "appears" : "vanishes"});
  result.data.set("transitions", list);
  if (table.rows.size() <= 1) return;
  result.blocks.emplace_back(table);
  result.summary->entries.push_back({"transitions", "transitions", table.rows.size()});
}

void add_curve_points(const CurveRequest& request, const CurveResult& answer, Result& result) {
  Table table{.columns = {"α", "overlap²"}, .keys = {"alpha", "overlap2"}};
  if (request.d) table.columns.emplace_back("m"), table.keys.emplace_back("m");
  Node list;
  Series line{.label = "theory", .style = Series::Style::line_points};
  for (const auto& [alpha, overlap2] : answer.points) {
    std::vector<Node> cells{alpha, overlap2};
    if (request.d)
      cells.emplace_back(
          read_real_number(fmt::format("{:.14g}", alpha * static_cast<double>(*request.d))));
    add_row(table, list, cells);
    if (overlap2) line.x.push_back(alpha), line.y.push_back(overlap2->to_double().value_or(0));
  }
  result.data.set("points", list);
  result.csv = table;
  if (!request.alphas.empty() || !request.samples.empty()) {
    result.summary->details = table;
    result.summary->drawn_detail = "overlap2";
  }
  result.blocks.emplace_back(table);
  result.plots.push_back({request.model.text, "α = m/d", "overlap²", true, false, {line}});
}

void add_drift(const CurveResult::Online& online, Result& result) {
  Table table{
      .title = "Drift", .columns = {"overlap", "drift a step"}, .keys = {"overlap", "drift"}};
  Node list = Node::List();
  for (const auto& [overlap, drift] : online.drift) add_row(table, list, {overlap, drift});
  result.data.set("drift", list);
  if (!table.rows.empty()) result.blocks.emplace_back(table);
}

}  // namespace

Result present(const CurveRequest& request, const CurveResult& answer) {
  Result result = result_of(answer, request.model);
  result.data.set("algorithm", request.algorithm.name)
      .set("d", request.d)
      .set("weights", answer.weights);
  result.summary = {"Sharp predictions, constants included"};
  result.blocks = {Heading{fmt::format("Sharp curve of {}, with {}: {}", answer.method,
                                       answer.weights, model_title(request.model, request.d))},
                   curve_facts(request, answer, result)};
  add_transitions(answer, result);
  add_curve_points(request, answer, result);
  if (answer.online) add_drift(*answer.online, result);
  return result;
}

}  // namespace gegen::present
