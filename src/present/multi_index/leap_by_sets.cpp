#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "present/model.hpp"
#include "present/multi_index/multi_index.hpp"
#include "present/values.hpp"

namespace gegen::present {
namespace {

std::string coordinate_names(const std::vector<int>& coordinates) {
  std::vector<std::string> names;
  for (const int coordinate : coordinates) names.push_back(fmt::format("x{}", coordinate));
  return names.empty() ? "nothing" : join(names, ", ");
}

/// Returns the chain's data, and adds it to the table and the plot.
Node record_sets(const LeapChain& chain, int digits, Table& table, Plot& plot) {
  Node list = Node::List();
  Series series{chain.name, Series::Style::line_points};
  std::vector<int> known;
  for (const LeapStep& step : chain.steps) {
    list.push(Node()
                  .set("known", Node::List(known.begin(), known.end()))
                  .set("cost", step.cost)
                  .set("directions", step.coordinates.size())
                  .set("basis", Node::List(step.coordinates.begin(), step.coordinates.end())));
    table.rows.push_back({chain.name, coordinate_names(known), at_most_digits(step.cost, digits)});
    if (step.cost)
      series.x.push_back(static_cast<double>(known.size())),
          series.y.push_back(coordinate_of(*step.cost));
    known.insert(known.end(), step.coordinates.begin(), step.coordinates.end());
    std::ranges::sort(known);
  }
  if (!series.x.empty()) plot.series.push_back(series);
  return list;
}

}  // namespace

Summary leap_summary(const LeapResult& answer) {
  Summary summary{"Leap complexities: the cost of the hardest step"};
  if (answer.reads_signs) summary.entries.push_back({"input_read", "input", other_input(true)});
  if (answer.on_hypercube || answer.reads_signs)
    summary.setup = {{"null", answer.null},
                     {"steps", answer.by_sets ? "from every set" : "along the chain"}};
  return summary;
}

Result present_by_sets(const LeapRequest& request, const LeapResult& answer, int digits) {
  Result result = result_of(answer, request.model);
  result.data.set("d", request.d).set("group", answer.group).set("null", answer.null);
  result.data.set("reads_signs", false).set("directions", answer.directions);
  result.summary = leap_summary(answer);
  result.plots.push_back(
      {request.model.text, "coordinates known", "cost of the next step", false, true});
  Table leaps{.title = result.summary->caption, .columns = {"", "value"}};
  Table steps{.title = "The dearest set of known coordinates, after the dearest of its subsets",
              .columns = {"chain", "known", "cost"}};
  const auto add = [&](const char* key, const std::string& stem, const char* heading,
                       const char* meaning, const LeapChain& chain) {
    const auto shown = at_most_digits(chain.complexity, digits);
    result.data.set(key, chain.complexity)
        .set(stem + "_chain", record_sets(chain, digits, steps, result.plots[0]));
    result.summary->entries.push_back({key, heading, shown, "cost"});
    leaps.rows.push_back({meaning, shown});
  };
  add("samples", "sample", "samples", "samples, by pairs within one irreducible", answer.samples);
  add("runtime", "runtime", "runtime", "runtime, in statistical queries", answer.runtime);
  add("pair_samples", "pair", "pair samples", "samples, by pairs with all irreducibles",
      answer.pairs);
  result.csv = steps;
  result.blocks = {
      Heading{group_title(request.model, request.d, answer.group, answer.null, false)}, leaps,
      Paragraph{
          "Neither count of samples is a lower bound: tests of higher degree can need fewer."}};
  if (!steps.rows.empty()) result.blocks.emplace_back(steps);
  return result;
}

}  // namespace gegen::present
