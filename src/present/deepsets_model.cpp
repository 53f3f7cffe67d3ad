#include <fmt/format.h>

#include "present/deepsets.hpp"
#include "present/model.hpp"
#include "present/tables.hpp"
#include "present/values.hpp"

namespace gegen::present {
namespace {

Result deepsets_model_head(const Answer& answer, const DeepSetsSpec& model,
                           const DeepSetsExponent& exponent, double epsilon) {
  Result result = result_of(answer);
  result.data.set("link", model.link)
      .set("activation", model.activation)
      .set("seed", model.seed)
      .set("epsilon", epsilon)
      .set("information_exponent", exponent.s)
      .set("information_exponent_proof", Node()
                                             .set("grade", std::string(to_string(exponent.grade)))
                                             .set("reason", exponent.reason));
  result.quoted.formulas = {model.link};
  result.blocks = {
      Heading{fmt::format("DeepSets model: link {}, information exponent {}{}", model.link,
                          exponent.s, exponent.grade <= Grade::certified ? "" : " (not proved)")}};
  return result;
}

/// Adds a row, and returns its data.
Node quantile_row(const std::string& name, const DeepSetsQuantiles& quantiles, Table& table) {
  const auto& [q10, median, q90] = quantiles;
  table.columns = {"", "10%", "median", "90%"};
  table.rows.push_back({name, q10, median, q90});
  return Node().set("q10", q10).set("median", median).set("q90", q90);
}

}  // namespace

Result present(const DeepSetsModelRequest& request, const DeepSetsModelResult& answer) {
  Result result = deepsets_model_head(answer, request.model, answer.exponent, answer.epsilon);
  Node teacher;
  for (const auto& entry : answer.teacher)
    teacher.push(Node().set("re", entry.real()).set("im", entry.imag()));
  result.data.set("N", request.n)
      .set("M", answer.width)
      .set("rows", answer.rows)
      .set("weights", Node::List(answer.weights.begin(), answer.weights.end()))
      .set("teacher", teacher)
      .set("row_scales", Node::List(answer.row_scales.begin(), answer.row_scales.end()));
  Table facts{.title = fmt::format("N = {}, M = {}, seed {}: A_km = c_k √k a_m^k, cut to {} rows",
                                   request.n, answer.width, request.model.seed, answer.rows),
              .columns = {"quantity", "value"}};
  const auto fact = [&](const char* key, const std::string& words, const Node& value) {
    result.data.set(key, value);
    facts.rows.push_back({words, value});
  };
  fact("delta", "δ = 1 − ‖P_A h*‖²", answer.delta);
  fact("condition_number", "condition number of A", answer.condition_number);
  fact("sigma_plus", "σ₊", answer.sigma_plus);
  fact("sigma_minus", "σ₋", answer.sigma_minus);
  fact("tail", "Σ k|c_k|² over k > N", answer.tail);
  Table assumptions{.title = "Assumptions; the two on orders in N are read with the constant 1",
                    .columns = {"source", "condition", "holds"}};
  Node list;
  for (const auto& [source, statement, holds] : answer.assumptions)
    add_row(assumptions, list, {source, statement, holds});
  result.data.set("assumptions", list);
  fact("r0", "r₀ of this seed", answer.r0);
  fact("cos0", "cos sθ₀", answer.cos0);
  fact("time", fmt::format("time to accuracy {}", answer.epsilon), answer.time);
  const std::string where = request.student.empty() ? " at the start" : " of the student";
  fact("loss", "L" + where, answer.loss);
  fact("full_loss", "L̂" + where, answer.full_loss);
  fact("squared_loss", "E|F − F_w|²" + where, answer.squared_loss);
  fact("chance_of_phase", "chance of cos sθ₀ ≥ 1/2, as θ₀ is uniform", answer.chance_of_phase);
  fact("chance_of_success", "chance of reaching the accuracy at all", answer.chance_of_success);
  fact("chance_in_time", fmt::format("chance of reaching it by time {:.4g}", answer.time_limit),
       answer.chance_in_time);
  Table law{.title = "Over Gaussian starts w₀; θ₀ is uniform and independent of r₀"};
  result.data.set("r0_quantiles", quantile_row("r₀", answer.r0_quantiles, law));
  result.data.set("time_quantiles", quantile_row("time", answer.time_quantiles, law));
  result.blocks.insert(result.blocks.end(), {with_exact_columns(facts), law, assumptions});
  result.summary = {
      .entries = {{"delta", "δ", answer.delta, "δ"},
                  {"condition_number", "condition number", answer.condition_number},
                  {"time", "time of this seed", answer.time, "time"},
                  {"median_time", "median time", answer.time_quantiles.median, "time"},
                  {"chance_in_time", "chance in time", answer.chance_in_time}}};
  if (!request.student.empty())
    result.summary->entries.push_back({"loss", "L of the student", answer.loss, "L"});
  return result;
}

Result present(const DeepSetsSurveyRequest& request, const DeepSetsSurveyResult& answer) {
  Result result = deepsets_model_head(answer, request.model, answer.exponent, answer.epsilon);
  Table trials{.title = "Each seed",
               .columns = {"N", "seed", "δ", "r₀", "time"},
               .keys = {"N", "seed", "delta", "r0", "time"}};
  Table sizes{.columns = {"N", "median δ", "median time", "never", "chance in time"},
              .keys = {"N", "median_delta", "median_time", "never", "chance_in_time"}};
  Node list;
  Series medians{.style = Series::Style::points};
  for (const auto& size : answer.sizes) {
    Node seeds = Node::List();
    for (const auto& [seed, delta, r0, time] : size.trials) {
      trials.rows.push_back({size.n, seed, delta, r0, time});
      seeds.push(Node().set("seed", seed).set("delta", delta).set("r0", r0).set("time", time));
    }
    Table table{.title =
                    fmt::format("N = {}, M = {}: {} seeds, of which {} never reach accuracy {}",
                                size.n, size.width, request.seeds, size.never, answer.epsilon)};
    Node row;
    row.set("N", size.n)
        .set("M", size.width)
        .set("never", size.never)
        .set("chance_in_time", size.chance_in_time);
    row.set("delta", quantile_row("δ", size.delta, table));
    row.set("r0", quantile_row("r₀", size.r0, table));
    row.set("time", quantile_row("time", size.time, table));
    list.push(row.set("trials", std::move(seeds)));
    sizes.rows.push_back(
        {size.n, size.delta.median, size.time.median, size.never, size.chance_in_time});
    result.blocks.emplace_back(table);
    const auto& median = size.time.median;
    if (!median || !(median->to_double() > 0)) continue;
    medians.x.push_back(size.n);
    medians.y.push_back(median->to_double().value_or(0));
    medians.y_error.push_back(bar_of(*median));
  }
  result.csv = trials;
  result.summary = {.entries = {{"time_exponent", "power of N", answer.time_exponent}},
                    .details = sizes,
                    .drawn_detail = "median_time"};
  result.data.set("seeds", request.seeds)
      .set("sizes", list)
      .set("time_exponent", answer.time_exponent)
      .set("bound_exponent", answer.bound_exponent);
  if (answer.time_exponent) {
    result.blocks.emplace_back(Table{"The median time as a power of N",
                                     {"fitted", "bound of Corollary 4.7"},
                                     {{answer.time_exponent, answer.bound_exponent}}});
    result.plots.push_back(
        {"DeepSets: time to accuracy", "N", "median time", true, true, {medians}});
  }
  result.blocks.emplace_back(std::move(trials));
  return result;
}

}  // namespace gegen::present
