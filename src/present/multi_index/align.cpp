#include <fmt/format.h>

#include "core/text.hpp"
#include "present/model.hpp"
#include "present/multi_index/multi_index.hpp"
#include "present/tables.hpp"
#include "present/values.hpp"
#include "report/formats.hpp"

namespace gegen::present {

Node search_caveat(const BestDegree& best) {
  std::vector<std::string> caveats;
  if (!best.search_complete) caveats.emplace_back("the search is not complete");
  if (!best.within_error.empty())
    caveats.push_back("degree " + listed(best.within_error) + " may be as good");
  return caveats.empty() ? Node() : Node(join(caveats, "; "));
}

std::string group_title(const ModelSpec& model, std::optional<std::int64_t> d,
                        const std::string& group, const std::string& null, bool reads_signs) {
  // Generators can fill a page.
  constexpr std::size_t longest = 80;
  const std::size_t end = group.size() > longest ? group.find_last_of(",; ", longest) : longest;
  const bool is_cut = group.size() > longest && end != std::string::npos;
  const std::string name = is_cut ? group.substr(0, end) + " …" : group;
  return fmt::format("{}, {}, {} null{}", model_title(model, d),
                     group.find(':') == std::string::npos ? name + " group" : "group " + name, null,
                     reads_signs ? ", with x as the signs of a Gaussian input" : "");
}

Node other_input(bool reads_signs) { return reads_signs ? Node("signs of a Gaussian") : Node(); }

namespace {

Node irreducible_cell(const BestDegree& best) {
  return best.irreducible ? Node(best.irreducible) : Node(best.degree);
}

void add_irreducibles(const AlignRequest& request, const AlignResult& answer, Result& result) {
  const bool has_names = !answer.method.empty();
  Table table{.title = has_names ? "Γ on the strongest irreducibles" : "Γ by irreducible",
              .columns = {"degree", "irreducible", "count", "dimension", "trace", "Frobenius",
                          "operator", "samples", "runtime"},
              .keys = {"degree", "name", "count", "dimension", "trace", "frobenius", "operator",
                       "samples", "runtime"}};
  Node list = Node::List();
  Series samples{"samples", Series::Style::line_points};
  Series runtime{"runtime", Series::Style::line_points};
  for (const auto& row : answer.irreducibles) {
    add_row(table, list,
            {has_names ? Node() : Node(row.degree), row.name, row.count, row.dimension, row.trace,
             row.frobenius, row.operator_norm, row.samples, row.runtime});
    const auto draw = [&](Series& series, const std::optional<Value>& cost) {
      if (!cost) return;
      series.x.push_back(has_names ? static_cast<double>(table.rows.size()) : row.degree);
      series.y.push_back(coordinate_of(*cost));
    };
    draw(samples, row.samples);
    draw(runtime, row.runtime);
  }
  // Without the degree, or else without the name and the count.
  const auto drop = [&](auto& cells) {
    cells.erase(cells.begin() + (has_names ? 0 : 1), cells.begin() + (has_names ? 1 : 3));
  };
  drop(table.columns), drop(table.keys);
  for (auto& cells : table.rows) drop(cells);
  result.data.set("irreps", list);
  result.plots.push_back({group_title(request.model, request.d, answer.group, answer.null, false),
                          has_names ? "irreducible" : "degree",
                          "cost",
                          false,
                          true,
                          {samples, runtime}});
  if (has_names) {
    // The irreducibles have no order that a line could follow.
    Plot& plot = result.plots.back();
    for (const auto& cells : table.rows) plot.x_names.push_back(report::cell_text(cells[0]));
    for (Series& series : plot.series) series.style = Series::Style::points;
  }
  result.csv = table;
  if (!has_names || !table.rows.empty()) result.blocks.emplace_back(table);
}

}  // namespace

Result present(const AlignRequest& request, const AlignResult& answer) {
  Result result = result_of(answer, request.model);
  const auto search_data = [](const BestDegree& best) {
    return Node::Map{
        {"degree", best.degree},
        {"search_complete", best.search_complete},
        {"within_error", Node::List(best.within_error.begin(), best.within_error.end())},
        {"irreducible", best.irreducible}};
  };
  result.data.set("d", request.d).set("group", answer.group).set("null", answer.null);
  result.data.set("reads_signs", answer.reads_signs).set("hidden", answer.hidden);
  result.data.set("samples", answer.samples)
      .set("sample_optimal", search_data(answer.sample_optimal))
      .set("runtime", answer.runtime)
      .set("runtime_optimal", search_data(answer.runtime_optimal))
      .set("pair_samples", answer.pair_samples)
      .set("invariant_signal", answer.invariant_signal)
      .set("method", answer.method.empty() ? Node() : Node(answer.method));
  const auto least_of = [](const char* name, const BestDegree& found, const char* formula) {
    return std::string(name) + (found.search_complete ? " = min " : " ≤ the least found ") +
           formula;
  };
  Table best{.title = "Alignment complexities",
             .columns = {"", answer.method.empty() ? "degree" : "irreducible", "value"},
             .rows = {{least_of("Align_m", answer.sample_optimal, "√n/‖Γ‖_F"),
                       irreducible_cell(answer.sample_optimal), answer.samples},
                      {least_of("Align_T", answer.runtime_optimal, "n/‖Γ‖_op"),
                       irreducible_cell(answer.runtime_optimal), answer.runtime},
                      {"pair samples = (E K²)^(−1/2)", "all", answer.pair_samples}}};
  if (answer.null == "independent")
    best.rows.push_back({"signal of invariant tests", "trivial", answer.invariant_signal});
  result.summary = {best.title,
                    {{"input_read", "input", other_input(answer.reads_signs)},
                     {"samples", "Align_m", answer.samples, "cost"},
                     {"sample_degree", "degree", answer.sample_optimal.degree},
                     {"sample_caveat", "caveat", search_caveat(answer.sample_optimal)},
                     {"runtime", "Align_T", answer.runtime, "cost"},
                     {"runtime_degree", "degree", answer.runtime_optimal.degree},
                     {"runtime_caveat", "caveat", search_caveat(answer.runtime_optimal)},
                     {"pair_samples", "pair samples", answer.pair_samples, "cost"}}};
  result.summary->setup = {{"null", answer.null}};
  result.blocks = {
      Heading{group_title(request.model, request.d, answer.group, answer.null, answer.reads_signs) +
              (request.given ? ", given " + *request.given : "")},
      best,
      Paragraph{std::string("Align_m is what pairs of samples need within one irreducible, and the "
                            "pair samples what they need with all.\n") +
                (answer.group == "orthogonal"
                     ? "Align_T bounds the number of statistical queries."
                     : "Align_m is no lower bound on samples: lowdegree gives those. Align_T "
                       "bounds the number of statistical queries.")}};
  add_irreducibles(request, answer, result);
  if (!answer.method.empty())
    result.blocks.emplace_back(Paragraph{"Method: " + answer.method + "."});
  return result;
}

}  // namespace gegen::present
