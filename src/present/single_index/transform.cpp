#include <fmt/format.h>

#include "present/model.hpp"
#include "present/single_index/single_index.hpp"
#include "present/tables.hpp"
#include "present/values.hpp"

namespace gegen::present {

Result present(const TransformRequest& request, const TransformResult& answer) {
  Result result = result_of(answer, request.model);
  Table long_form{.columns = {"y", "r", "xi"}};
  const bool has_weights = request.optimal_weights;
  const std::string shown_name = has_weights ? "weight" : "ξ";
  if (has_weights) long_form.columns.emplace_back("weight");
  Node points = Node::List();
  for (const auto& [y, r, xi, weight] : answer.points)
    add_row(long_form, points, has_weights ? Node::List{y, r, xi, weight} : Node::List{y, r, xi});
  result.data.set("d", request.d).set("degree", request.degree).set("points", points);
  result.summary = {.details = long_form, .drawn_detail = long_form.columns.back()};
  if (request.pairs) {
    result.blocks = {std::move(long_form)};
    return result;
  }

  Table shown{.columns = {"y"}};
  for (std::size_t i = 0; i < answer.labels.size(); ++i) {
    shown.rows.push_back({answer.labels[i]});
    if (!answer.exact_labels[i].empty()) shown.rows.back() = {answer.exact_labels[i]};
  }
  Plot plot{fmt::format("Best transformation at degree {}: {}", request.degree, request.model.text),
            "y", shown_name};
  for (std::size_t i = 0; i < answer.points.size(); ++i) {
    const auto& [y, r, xi, weight] = answer.points[i];
    const auto& value = has_weights ? weight : xi;
    const std::size_t row = i % answer.labels.size();
    if (row == 0) {
      const std::string label = r ? fmt::format("r = {}", *r) : "";
      shown.columns.push_back(r ? fmt::format("{} at {}", shown_name, label) : shown_name);
      plot.series.push_back({label, Series::Style::line_points});
    }
    shown.rows[row].emplace_back(value);
    // As at a jump, a value may be printed as 0 ± an error that the eye would see. It is no point.
    constexpr double visible_error = 1e-3;
    if (!value || (!value->reaches(1) && read_real_number(value->error()) > visible_error))
      continue;
    plot.series.back().x.push_back(y);
    plot.series.back().y.push_back(coordinate_of(*value));
  }
  const char* norm = answer.radii.empty() ? "" : ", r";
  const std::string formula =
      has_weights && request.degree == 2
          ? fmt::format("weight = 1 − 1/E[{} | y{}]", request.d ? "d g²/r²" : "g²", norm)
          : fmt::format("{}ξ(y{}) = E[{}_{}({}) | y{}]", has_weights ? "weight = " : "", norm,
                        request.d ? "Q" : "he", request.degree, request.d ? "g/r" : "g", norm);
  result.blocks = {Heading{formula + " for " + model_title(request.model, request.d)},
                   std::move(shown)};
  result.csv = std::move(long_form);
  result.plots.push_back(std::move(plot));
  return result;
}

}  // namespace gegen::present
