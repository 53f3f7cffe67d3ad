#include "present/evaluate.hpp"

#include <algorithm>

#include "present/model.hpp"
#include "present/tables.hpp"

namespace gegen::present {

Result present(const EvaluateRequest& request, const EvaluateResult& answer) {
  Result result = result_of(answer);
  Table table;
  for (int k = 1; k <= std::max(answer.indices, 1); ++k)
    table.columns.push_back(answer.indices > 1 ? "g" + std::to_string(k) : "g");
  table.columns.emplace_back("value");
  table.keys = table.columns;
  Node points = Node::List();
  for (const auto& [at, value] : answer.points) {
    const Node::List coordinates(at.begin(), at.end());
    points.push(Node().set("at", coordinates).set("value", value));
    table.rows.emplace_back(coordinates).emplace_back(value);
  }
  result.data.set("model", request.model)
      .set("reading", answer.reading)
      .set("indices", answer.indices)
      .set("points", points);
  result.summary = Summary{.entries = {{"reading", "read as", answer.reading}}, .details = table};
  result.blocks = {Paragraph{"The model is read as " + answer.reading}};
  result.quoted.formulas = {answer.reading};
  if (answer.points.empty()) {
    result.csv = Table{.columns = {"reading"}, .rows = {{answer.reading}}};
  } else {
    result.csv = table;
    result.blocks.emplace_back(with_exact_columns(std::move(table)));
  }
  return result;
}

}  // namespace gegen::present
