#include <fmt/core.h>

#include "present/model.hpp"
#include "present/single_index/single_index.hpp"
#include "present/tables.hpp"
#include "present/values.hpp"

namespace gegen::present {

Result present(const TransformRequest& request, const TransformResult& answer) {
  Result result = result_of(answer, request.model);
  Table long_form{.columns = {"y", "r", "xi"}};
  Node points = Node::List();
  for (const auto& [y, r, xi] : answer.points) add_row(long_form, points, {y, r, xi});
  result.data.set("d", request.d).set("degree", request.degree).set("points", points);
  result.summary = {.details = long_form, .drawn_detail = "xi"};
  if (request.pairs) {
    result.blocks = {std::move(long_form)};
    return result;
  }

  Table shown{.columns = {"y"}};
  for (std::size_t i = 0; i < answer.labels.size(); ++i) {
    shown.rows.push_back({answer.labels[i]});
    if (!answer.exact_labels[i].empty()) shown.rows.back() = {answer.exact_labels[i]};
  }
  Plot plot{fmt::format("Best transformation, degree {}", request.degree), "y", "ξ"};
  for (std::size_t i = 0; i < answer.points.size(); ++i) {
    const auto& [y, r, xi] = answer.points[i];
    const std::size_t row = i % answer.labels.size();
    if (row == 0) {
      const std::string label = r ? fmt::format("r = {}", *r) : "";
      shown.columns.push_back(r ? "ξ at " + label : "ξ");
      plot.series.push_back({label, Series::Style::line_points});
    }
    shown.rows[row].emplace_back(xi);
    if (!xi) continue;
    plot.series.back().x.push_back(y);
    plot.series.back().y.push_back(coordinate_of(*xi));
  }
  const char* norm = answer.radii.empty() ? "" : ", r";
  result.blocks = {
      Heading{fmt::format("ξ(y{}) = E[{}_{}({}) | y{}] for {}", norm, request.d ? "Q" : "he",
                          request.degree, request.d ? "g/r" : "g", norm,
                          model_title(request.model, request.d))},
      std::move(shown)};
  result.csv = std::move(long_form);
  result.plots.push_back(std::move(plot));
  return result;
}

}  // namespace gegen::present
