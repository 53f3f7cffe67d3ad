#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "present/deepsets.hpp"
#include "present/model.hpp"
#include "present/tables.hpp"

namespace gegen::present {
namespace {

const char* loss_key(DeepSetsLoss loss) {
  return loss == DeepSetsLoss::full ? "full" : "correlation";
}

/// Six decimals, if they are right.
std::string angle_text(const std::optional<Value>& theta) {
  if (!theta) return "an angle that was not reached";
  const auto number = theta->to_double();
  const bool is_sharp = number && read_real_number(theta->error()).value_or(0) < 5e-7;
  return "θ = " + (is_sharp ? fmt::format("{:.6f}", *number) : theta->decimal());
}

void add_flow_theorem(const DeepSetsTheorem& theorem, int s, Result& result) {
  Table conditions{.title = "Conditions of Theorem 4.2, with the constant 1",
                   .columns = {"condition", "holds"}};
  Node list;
  for (const auto& condition : theorem.conditions)
    add_row(conditions, list, {condition.statement, condition.holds});
  Table growth{
      .title = s == 1 ? "The time is bounded as r₀ → 0; up to a constant factor, the theorem's "
                        "bound is log(1/ε)"
                      : fmt::format(
                            "As r₀ → 0 the time grows like {}; up to a constant factor, the "
                            "theorem's bound is 2^(s²) r₀^{} + log(1/ε)",
                            s == 2 ? "log(1/r₀)" : "r₀^(" + theorem.growth_exponent.exact() + ")",
                            theorem.bound_exponent),
      .columns = {"r₀", "time", "bound"},
      .keys = {"r0", "time", "bound"}};
  Node rows = Node::List();
  for (const auto& [r0, time, bound] : theorem.growth) add_row(growth, rows, {r0, time, bound});
  result.data.set("conditions", list)
      .set("growth_exponent", theorem.growth_exponent.to_double())
      .set("bound_exponent", theorem.bound_exponent)
      .set("growth", rows);
  result.blocks.emplace_back(conditions);
  if (!growth.rows.empty()) result.blocks.emplace_back(growth);
}

void add_trajectory(const DeepSetsFlowResult& flow, Result& result) {
  Table table{.columns = {"t", "r", "cos", "v"}};
  Node list = Node::List();
  for (const auto& [t, r, cos, v] : flow.trajectory) add_row(table, list, {t, r, cos, v});
  result.data.set("trajectory", list);
  if (flow.trajectory.empty()) return;
  Plot plot{"DeepSets flow",           "time", "", flow.curve.back()[0] > 300, false,
            {{"r"}, {"cos sθ"}, {"v"}}};
  for (const auto& point : flow.curve)
    for (std::size_t line = 0; line < plot.series.size(); ++line)
      plot.series[line].x.push_back(point[0]), plot.series[line].y.push_back(point[line + 1]);
  result.csv = table;
  result.plots.push_back(plot);
}

/// The three digits that a run in single precision is shown to.
double three_digits(double datum) {
  return read_real_number(fmt::format("{:.3g}", std::abs(datum) < 1e-30 ? 0 : datum))
      .value_or(datum);
}

/// The columns are step, r, cos and v, and then the flow's r, cos and v.
void add_descent_series(const Table& table, std::size_t column, int run, Plot& plot) {
  Series data{.label = run == 0 ? "descent" : "", .colour = run};
  Series flow{.label = run == 0 ? "flow" : "", .style = Series::Style::dashes, .colour = run};
  for (const auto& row : table.rows) {
    data.x.push_back(row[0].number()), data.y.push_back(row[column].number());
    if (const auto* value = row[column + 3].get_if<Value>())
      flow.x.push_back(row[0].number()), flow.y.push_back(value->to_double().value_or(0));
  }
  plot.series.insert(plot.series.end(), {data, flow});
}

}  // namespace

Result present(const DeepSetsFlowRequest& request, const DeepSetsFlowResult& answer) {
  Result result = result_of(answer);
  std::vector<std::string> lines;
  const std::optional<Value> time = answer.end ? answer.end->t : std::nullopt;
  if (!request.until)
    lines.push_back(
        !answer.end ? "The accuracy is never reached: " + answer.never + "."
                    : fmt::format("Accuracy {} is reached at {}.", request.epsilon.value_or("0.01"),
                                  time ? "time " + time->decimal() : "a time that was not found"));
  result.data.set("s", answer.s)
      .set("loss", loss_key(request.loss))
      .set("methods_agree", answer.methods_agree);
  if (answer.methods_agree) {
    result.data.set("time_by_ode", answer.time_by_ode);
    lines.emplace_back(
        *answer.methods_agree
            ? "The certified quadrature and the ODE solver agree within their errors."
            : "The ODE solver disagrees with the certified quadrature, whose result is shown; do "
              "not trust the trajectory.");
  }
  result.data.set("time", time);
  const DeepSetsState last = answer.end.value_or(DeepSetsState());
  const bool disagree = answer.methods_agree && !*answer.methods_agree;
  result.summary = {
      .entries = {{"time", "time", time, request.until ? "" : "time"},
                  {"r", "r", last.r, request.until ? "state" : ""},
                  {"cos", "cos sθ", last.cos, request.until ? "state" : ""},
                  {"v", "v", last.v, request.until ? "state" : ""},
                  {"never", "never reached, as", answer.end ? Node() : Node(answer.never)},
                  {"caveat", "caveat", disagree ? Node("the ODE solver disagrees") : Node()}}};
  Table points{.columns = {"", "time", "r", "cos sθ", "v"}};
  const auto add_point = [&](const char* name, const std::optional<DeepSetsState>& state) {
    result.data.set(name, nullptr);
    if (!state) return;
    const auto& [t, r, cos, v] = *state;
    result.data.set(name, Node().set("t", t).set("r", r).set("cos", cos).set("v", v));
    points.rows.push_back({name, t, r, cos, v});
  };
  add_point("start", answer.start);
  add_point("dip", answer.dip);
  add_point("final", answer.end);
  add_point("limit", answer.limit);
  if (answer.ends_in) {
    constexpr std::array kinds{"global minimum", "local minimum", "saddle"};
    const char* kind = kinds.at(static_cast<std::size_t>(*answer.ends_in));
    result.data.set("ends_in", kind).set("limit_theta", answer.limit_theta);
    result.summary->entries.push_back({"ends_in", "ends in", kind});
    lines.push_back(
        fmt::format("The flow ends in a {}, at {}.", kind, angle_text(answer.limit_theta)));
  }
  result.blocks = {
      Heading{fmt::format("DeepSets flow on {}, s = {}, δ = {}",
                          request.loss == DeepSetsLoss::full ? "the full loss" : "the loss L",
                          answer.s, request.delta)},
      Paragraph{join(lines, "\n")}, points};
  if (answer.theorem) add_flow_theorem(*answer.theorem, answer.s, result);
  add_trajectory(answer, result);
  return result;
}

Result present(const DeepSetsSimulateRequest& request, const DeepSetsSimulateResult& answer) {
  Result result = result_of(answer);
  result.plots = {{"r under L", "step"},
                  {"cos sθ under L", "step"},
                  {"v under L", "step"},
                  {"r under the full loss", "step"}};
  Table whole{.columns = {"run", "loss", "step", "r", "cos", "v", "flow_r", "flow_cos", "flow_v"}};
  Table summary{
      .columns = {"run", "loss", "δ", "r₀", "cos sθ₀", "r", "cos sθ", "v", "r of the flow"}};
  Node runs;
  for (const auto& run : answer.runs) {
    Table table{.columns = {whole.columns.begin() + 2, whole.columns.end()}};
    Node trajectory;
    for (const auto& [step, r, cos, v, flow] : run.trajectory) {
      add_row(
          table, trajectory,
          {step, three_digits(r), three_digits(cos), three_digits(v), flow.r, flow.cos, flow.v});
      auto& row = whole.rows.emplace_back(table.rows.back());
      row.insert(row.begin(), {run.number, loss_key(run.loss)});
    }
    const bool full = run.loss == DeepSetsLoss::full;
    for (std::size_t column = 1; column <= (full ? 1 : 3); ++column)
      add_descent_series(table, column, run.number, result.plots[full ? 3 : column - 1]);
    const auto& first = table.rows.front();
    const auto& last = table.rows.back();
    const auto& predicted = run.trajectory.back().flow.r;
    summary.rows.push_back({run.number, loss_key(run.loss), three_digits(run.delta), first[1],
                            first[2], last[1], last[2], last[3],
                            predicted ? Node(predicted->shortened(3)) : Node()});
    runs.push(Node()
                  .set("run", run.number)
                  .set("loss", loss_key(run.loss))
                  .set("delta", three_digits(run.delta))
                  .set("diverged", run.diverged)
                  .set("final", trajectory.at(std::to_string(table.rows.size() - 1)))
                  .set("trajectory", trajectory));
  }
  std::erase_if(result.plots, [](const Plot& plot) { return plot.series.empty(); });
  result.data.set("N", request.n)
      .set("M", answer.width)
      .set("rows", answer.rows)
      .set("samples", request.samples)
      .set("steps", request.steps)
      .set("rate", request.rate)
      .set("seed", request.model.seed)
      .set("s", answer.s)
      .set("runs", runs);
  result.csv = std::move(whole);
  result.summary = {.details = summary, .drawn_detail = "r"};
  result.summary->details.keys = {"run", "loss", "delta", "r0", "cos0", "r", "cos", "v", "flow_r"};
  result.blocks = {
      Heading{fmt::format("DeepSets descent: N = {}, M = {}, {} samples, {} steps at rate {}",
                          request.n, answer.width, request.samples, request.steps, request.rate)},
      summary};
  result.notes.emplace_back(
      "Each run is one random outcome, in single precision: its numbers are data, shown to 3 "
      "digits, and not estimates. The flow is the population ODE from the same start.");
  return result;
}

}  // namespace gegen::present
