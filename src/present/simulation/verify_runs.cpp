#include <fmt/core.h>

#include "present/model.hpp"
#include "present/setup.hpp"
#include "present/simulation/runs.hpp"
#include "present/simulation/verify.hpp"
#include "present/tables.hpp"

namespace gegen::present {

Result present(const VerifyRunsRequest& request, const VerifyRunsResult& answer) {
  const std::string& name = request.algorithm.name;
  Result result = result_of(answer, request.model);
  result.data.set("algorithm", name).set("runs", answer.runs);
  Table table{
      .columns = {"d", "m", "runs", "predicted", "overlap²", "z", "allowance", "band", "verdict"},
      .keys = {"d", "m", "runs", "predicted", "overlap2", "z", "allowance", "band", "verdict"}};
  Node list;
  std::map<std::int64_t, Series> lines;
  for (const auto& [d, m, runs, predicted, overlap2, check] : answer.points) {
    std::vector<Node> cells{d, m, runs, predicted, overlap2};
    if (check) add_judgement(*check, cells);
    cells.resize(table.columns.size());
    add_row(table, list, cells);
    add_sampled_point(lines[d], static_cast<double>(m) / static_cast<double>(d), overlap2);
  }
  result.data.set("points", list).set("exponent", nullptr).set("informative", answer.informative);
  result.blocks = {
      Heading{fmt::format("Runs of {} against {}", name, model_title(request.model, std::nullopt))},
      table};
  if (answer.exponent) {
    Node fit;
    result.blocks.emplace_back(
        table_of_checks(fmt::format("Samples at which overlap² crosses {}", answer.level),
                        {*answer.exponent}, fit));
    result.data.set("exponent", fit.at("0"));
  }
  plot_learning_curves(lines, name + ": " + request.model.text, "overlap²", answer.curve, result);
  add_verdict(answer, result);
  add_setup(answer.setup, result);
  return result;
}

}  // namespace gegen::present
