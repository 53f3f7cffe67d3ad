#include <fmt/core.h>

#include "core/text.hpp"
#include "present/model.hpp"
#include "present/multi_index/multi_index.hpp"
#include "present/tables.hpp"
#include "present/values.hpp"

namespace gegen::present {

Node search_caveat(const BestDegree& best) {
  std::vector<std::string> caveats;
  if (!best.search_complete) caveats.emplace_back("the search is not complete");
  if (!best.within_error.empty())
    caveats.push_back("degree " + listed(best.within_error) + " may be as good");
  return caveats.empty() ? Node() : Node(join(caveats, "; "));
}

Result present(const AlignRequest& request, const AlignResult& answer) {
  Result result = result_of(answer, request.model);
  const auto search_data = [](const BestDegree& best) {
    return Node::Map{
        {"degree", best.degree},
        {"search_complete", best.search_complete},
        {"within_error", Node::List(best.within_error.begin(), best.within_error.end())}};
  };
  result.data.set("d", request.d).set("group", answer.group).set("hidden", answer.hidden);
  result.data.set("samples", answer.samples)
      .set("sample_optimal", search_data(answer.sample_optimal))
      .set("runtime", answer.runtime)
      .set("runtime_optimal", search_data(answer.runtime_optimal));
  const Table best{
      .title = "Alignment complexities",
      .columns = {"", "degree", "value"},
      .rows = {{"Align_m = min √n/‖Γ‖_F", answer.sample_optimal.degree, answer.samples},
               {"Align_T = min n/‖Γ‖_op", answer.runtime_optimal.degree, answer.runtime}}};
  Table table{
      .title = "Γ by irreducible",
      .columns = {"degree", "dimension", "trace", "Frobenius", "operator", "samples", "runtime"},
      .keys = {"degree", "dimension", "trace", "frobenius", "operator", "samples", "runtime"}};
  Node list = Node::List();
  Series samples{"samples", Series::Style::line_points};
  Series runtime{"runtime", Series::Style::line_points};
  for (const auto& row : answer.irreducibles) {
    add_row(table, list,
            {row.degree, row.dimension, row.trace, row.frobenius, row.operator_norm, row.samples,
             row.runtime});
    const auto draw = [&](Series& series, const std::optional<Value>& cost) {
      if (!cost) return;
      series.x.push_back(row.degree);
      series.y.push_back(coordinate_of(*cost));
    };
    draw(samples, row.samples);
    draw(runtime, row.runtime);
  }
  result.data.set("irreps", list);
  result.plots.push_back({request.model.text, "degree", "cost", false, true, {samples, runtime}});
  result.csv = table;
  result.summary = {best.title,
                    {{"samples", "Align_m", answer.samples, "cost"},
                     {"sample_degree", "degree", answer.sample_optimal.degree},
                     {"sample_caveat", "caveat", search_caveat(answer.sample_optimal)},
                     {"runtime", "Align_T", answer.runtime, "cost"},
                     {"runtime_degree", "degree", answer.runtime_optimal.degree},
                     {"runtime_caveat", "caveat", search_caveat(answer.runtime_optimal)}}};
  result.blocks = {
      Heading{fmt::format("{}, {} group{}", model_title(request.model, request.d), answer.group,
                          request.given ? ", given " + *request.given : "")},
      best, table};
  return result;
}

}  // namespace gegen::present
