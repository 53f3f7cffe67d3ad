#include "present/simulation/curve.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "present/model.hpp"
#include "present/phases.hpp"
#include "present/setup.hpp"
#include "present/simulation/bayes.hpp"
#include "present/simulation/theory_line.hpp"
#include "present/tables.hpp"
#include "present/values.hpp"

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
    data.set("threshold", nullptr).set("heavy_steps", online->has_heavy_steps);
    fact("activation", "activation", online->activation);
    const std::string unit = request.d ? "" : " × d";
    fact("rate", "rate" + unit, online->rate);
    fact("start", "start", online->has_random_start ? Node("random") : Node(online->start));
    if (const auto& escape = online->escape) {
      fact("best_rate", "rate of the least median hitting time", escape->best_rate);
      fact("largest_rate", "largest rate whose drift leads from 1/√d to the target",
           online->largest_rate);
      fact("final_overlap", "overlap at which the drift from the target ends",
           online->final_overlap);
      fact("hitting_q10", "samples until the target is met: 10% of runs", escape->q10);
      fact("hitting_time", "samples until the target is met: median", escape->median);
      fact("hitting_q90", "samples until the target is met: 90% of runs", escape->q90);
    } else {
      fact("largest_rate", "largest rate" + unit + " that reaches the target",
           online->largest_rate);
      fact("final_overlap", "overlap at which the drift ends", online->final_overlap);
    }
  } else if (const auto& kernel = answer.kernel) {
    fact("ridge", "ridge", kernel->ridge);
    if (answer.target_overlap2)
      fact("target_mse", "mse that the target overlap leaves", kernel->target_mse);
  } else if (answer.thresholds) {
    data.set("threshold", answer.threshold);
  } else {
    data.set("degree", answer.degree);
    result.summary->entries.push_back({"degree", "degree", answer.degree});
    fact("threshold", "threshold in α", answer.threshold);
  }
  if (const auto target = answer.target_overlap2) {
    const std::string goal = fmt::format(
        " for overlap {0:.{2}g} (overlap² {1:.{2}g})", std::sqrt(*target), *target,
        // Near 1, the digits that count are those of the distance from it.
        std::clamp(static_cast<int>(2 - std::log10(std::max(1 - *target, 1e-13))), 4, 15));
    data.set("target_overlap2", *target);
    result.summary->entries.push_back(
        {"target_overlap2", "target overlap²", read_real_number(fmt::format("{:.14g}", *target))});
    const std::string median = answer.online && answer.online->escape ? "median " : "";
    fact("alpha_needed", median + "α", answer.alpha_needed, goal);
    if (request.d) fact("samples_needed", median + "samples", answer.samples_needed, goal);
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
  const bool has_overlap = !answer.kernel || answer.target_overlap2;
  const bool has_failure = answer.online && answer.online->escape;
  Table table;
  Node list;
  Series line{.label = "theory", .style = Series::Style::points, .colour = 0};
  for (const auto& [alpha, overlap2, failure, mse, misclassification, overlaps] : answer.points) {
    std::vector<Node> cells;
    const auto cell = [&](const std::string& key, const std::string& heading, Node value) {
      if (table.rows.empty()) table.keys.emplace_back(key), table.columns.emplace_back(heading);
      cells.push_back(std::move(value));
    };
    const auto m = read_real_number(
        fmt::format("{:.14g}", alpha * static_cast<double>(request.d.value_or(1))));
    cell("alpha", "α", alpha);
    if (has_overlap) cell("overlap2", has_failure ? "mean overlap²" : "overlap²", overlap2);
    if (request.d) cell("m", "m", m);
    if (has_failure) cell("failure", "chance that the target is not met yet", failure);
    if (answer.kernel || answer.thresholds) cell("mse", "mse", mse);
    if (answer.has_classes) cell("misclassification", "misclassified", misclassification);
    Node entry;
    for (std::size_t k = 0; k < cells.size(); ++k) entry.set(table.keys[k], cells[k]);
    Node eigenvalues;
    for (std::size_t k = 0; k < overlaps.size(); ++k) {
      cell(fmt::format("overlap2_{}", k + 1), fmt::format("q{}", k + 1), overlaps[k]);
      eigenvalues.push(overlaps[k]);
    }
    if (!overlaps.empty()) entry.set("overlaps", eigenvalues);
    list.push(entry);
    table.rows.push_back(cells);
    if (const auto& drawn = answer.kernel ? mse : overlap2)
      line.x.push_back(answer.kernel ? *m : alpha),
          line.y.push_back(drawn->to_double().value_or(0));
  }
  result.data.set("points", list);
  result.csv = table;
  if (!request.alphas.empty() || !request.samples.empty()) {
    result.summary->details = table;
    result.summary->drawn_detail = answer.kernel ? "mse" : "overlap2";
  }
  result.blocks.emplace_back(table);
  result.plots.push_back({request.algorithm.name + ": " + request.model.text +
                              (request.d ? fmt::format(", d = {}", *request.d) : ""),
                          answer.kernel ? "m" : alpha_label,
                          answer.kernel ? "mse" : "overlap²",
                          true,
                          false,
                          {line}});
}

void plot_theory(const CurveRequest& request, const CurveResult& answer, Result& result) {
  std::vector<double> thresholds;
  for (const auto& transition : answer.transitions)
    if (transition.alpha) thresholds.push_back(coordinate_of(*transition.alpha));
  if (thresholds.empty() && answer.threshold) thresholds = {coordinate_of(*answer.threshold)};
  const std::int64_t d = request.d.value_or(2);
  // A kernel's curve is drawn against m.
  const double unit = answer.kernel ? static_cast<double>(d) : 1;
  const TheoryAt theory = [d, unit,
                           draw = answer.kernel ? answer.mse_to_draw : answer.overlap2_to_draw](
                              std::vector<double> places) {
    for (double& place : places) place /= unit;
    return draw(d, places);
  };
  result.finish_plots = [=, is_kernel = answer.kernel.has_value()](std::vector<Plot>& plots) {
    Plot& plot = plots[0];
    if (plot.series[0].x.empty()) return;
    TheorySpan span = span_of_theory(plot, thresholds);
    if (is_kernel) span.first = std::max(span.first, 1.0);
    Series line = theory_line(theory, span, plot.log_x, thresholds);
    line.colour = 0;
    if (!line.x.empty()) plot.series[0].label.clear();
    plot.series.push_back(line);
    mark_thresholds(thresholds, span, 0, plot);
  };
}

void add_kernel_degrees(const CurveResult::Kernel& kernel, Result& result) {
  Table table{.title = "The kernel and the label, by degree",
              .columns = {"degree", "dimension", "eigenvalue", "label's energy"},
              .keys = {"degree", "dimension", "eigenvalue", "energy"}};
  Node list = Node::List();
  for (const auto& [degree, dimension, eigenvalue, energy] : kernel.degrees)
    add_row(table, list, {degree, dimension, eigenvalue, energy});
  result.data.set("degrees", list);
  if (!table.rows.empty()) result.blocks.emplace_back(table);
}

void add_drift(const CurveResult::Online& online, bool is_limit, Result& result) {
  Table table{.title = "Drift",
              .columns = {"overlap", is_limit ? "drift for each unit of α" : "drift a step"},
              .keys = {"overlap", "drift"}};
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
      .set("weights", answer.weights)
      .set("warning", answer.warning.empty() ? Node() : Node(answer.warning));
  result.summary = {"Sharp predictions, constants included"};
  result.blocks = {Heading{fmt::format("Sharp curve of {}, with {}: {}{}", answer.method,
                                       answer.weights, model_title(request.model, request.d),
                                       answer.warning.empty() ? "" : " (" + answer.warning + ")")}};
  if (answer.thresholds) add_thresholds(answer, result);
  if (const Table facts = curve_facts(request, answer, result); !facts.rows.empty())
    result.blocks.emplace_back(facts);
  add_transitions(answer, result);
  if (!answer.warning.empty())
    result.summary->entries.push_back({"warning", "warning", answer.warning});
  add_curve_points(request, answer, result);
  (answer.thresholds ? plot_phases : plot_theory)(request, answer, result);
  if (answer.online) add_drift(*answer.online, !request.d, result);
  if (answer.kernel) add_kernel_degrees(*answer.kernel, result);
  add_setup(answer.setup, result);
  return result;
}

}  // namespace gegen::present
