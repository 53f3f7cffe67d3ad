#include "present/simulation/simulate.hpp"

#include <fmt/format.h>

#include "present/model.hpp"
#include "present/setup.hpp"
#include "present/simulation/runs.hpp"
#include "present/tables.hpp"

namespace gegen::present {
namespace {

Result simulation_head(const Answer& answer, const ModelSpec& model, const std::string& subject,
                       std::int64_t trials, std::uint64_t seed) {
  Result result = result_of(answer, model);
  result.data.set("algorithm", subject).set("trials", trials).set("seed", seed);
  result.blocks = {Heading{fmt::format("Simulation of {}: {}, {} trials", subject,
                                       model_title(model, std::nullopt), trials)}};
  return result;
}

Table table_of_trials(const SimulateRequest& request, const SimulateResult& answer, Node& list) {
  if (answer.detects) {
    Table table{.columns = {"d", "m", "trials", "signal-to-noise", "null mean", "null variance"},
                .keys = {"d", "m", "trials", "signal_to_noise", "null_mean", "null_variance"}};
    for (const auto& point : answer.points)
      add_row(table, list,
              {point.d, point.m, point.trials, point.signal_to_noise, point.null_mean,
               point.null_variance});
    return table;
  }
  if (answer.regresses) {
    Table table{.columns = {"d", "m", "trials", "mse", "training mse"},
                .keys = {"d", "m", "trials", "mse", "training_mse"}};
    for (const auto& point : answer.points)
      add_row(table, list, {point.d, point.m, point.trials, point.mse, point.training_mse});
    return table;
  }
  Table table{.columns = {"d", request.find_m ? "m at most" : "m", "trials", "overlap²", "10%",
                          "median", "90%", "reached", "hitting time", "10%", "90%"},
              .keys = {"d", "m", "trials", "overlap2", "q10", "median", "q90", "reached",
                       "hitting_time", "hitting_q10", "hitting_q90"}};
  for (const auto& point : answer.points) {
    const auto& overlap = point.overlap2_quantiles;
    const auto& time = point.hitting_time;
    add_row(table, list,
            {point.d, point.m, point.trials, point.overlap2, overlap.q10, overlap.median,
             overlap.q90, point.reached, time.median, time.q10, time.q90});
  }
  return table;
}

void plot_trials(const SimulateRequest& request, const SimulateResult& answer, Result& result) {
  if (request.find_m) {
    Series times;
    for (const auto& point : answer.points)
      add_sampled_point(times, static_cast<double>(point.d), point.hitting_time.median);
    result.plots = {{request.algorithm.name + ": " + request.model.text,
                     "d",
                     "median hitting time",
                     true,
                     true,
                     {times}}};
    return;
  }
  std::map<std::int64_t, Series> lines;
  for (const auto& point : answer.points)
    add_sampled_point(lines[point.d], static_cast<double>(point.m) / static_cast<double>(point.d),
                      answer.detects     ? point.signal_to_noise
                      : answer.regresses ? point.mse
                                         : point.overlap2);
  plot_learning_curves(lines, request.algorithm.name + ": " + request.model.text,
                       answer.detects     ? "signal-to-noise"
                       : answer.regresses ? "mse"
                                          : "overlap²",
                       answer.curve, answer.thresholds, result);
}

}  // namespace

Result present(const SimulateRequest& request, const SimulateResult& answer) {
  Result result = simulation_head(answer, request.model, request.algorithm.name, request.trials,
                                  request.randomness.seed);
  Node list;
  result.csv = without_empty_columns(table_of_trials(request, answer, list));
  result.data.set("points", list);
  result.blocks.emplace_back(*result.csv);
  if (answer.level) result.data.set("level", answer.level);
  if (request.find_m && answer.settings.size() > 1) result.data.set("exponent", answer.exponent);
  if (answer.exponent)
    result.blocks.emplace_back(
        Table{.columns = {"exponent in d"}, .rows = {{Node(answer.exponent)}}});
  plot_trials(request, answer, result);
  const char* measured = answer.detects ? "signal_to_noise" : answer.regresses ? "mse" : "overlap2";
  result.summary = {.entries = {{"exponent", "exponent in d", answer.exponent}},
                    .details = *result.csv,
                    .drawn_detail = request.find_m ? "hitting_time" : measured};

  Table choices{.title = "Settings",
                .columns = {"d", "degree", "rate", "start", "boost", "boost_degree"}};
  Node chosen;
  for (const auto& [d, degree, rate, start, boost, boost_degree] : answer.settings)
    add_row(choices, chosen, {d, degree, rate, start, boost, boost_degree});
  result.data.set("settings", chosen);
  if (!answer.regresses) result.blocks.emplace_back(without_empty_columns(choices));
  add_setup(answer.setup, result);
  return result;
}

Result present(const SampledSpectrumRequest& request, const SampledSpectrumResult& answer) {
  Result result =
      simulation_head(answer, request.model, "spectrum", request.trials, request.randomness.seed);
  Table table{.columns = {"degree", "‖ξ‖²", "bias", "μ", "λ²", "bias"},
              .keys = {"degree", "xi_norm2", "xi_norm2_bias", "mu", "lambda2", "lambda2_bias"}};
  Node list;
  for (const auto& row : answer.degrees)
    add_row(table, list,
            {row.degree, row.xi_norm2, to_few_digits(row.xi_norm2_bias, 1), row.mu, row.lambda2,
             row.lambda2_bias ? to_few_digits(*row.lambda2_bias, 1) : Node()});
  result.data.set("d", request.d).set("m", request.samples).set("degrees", list);
  result.blocks.emplace_back(without_empty_columns(table));
  return result;
}

}  // namespace gegen::present
