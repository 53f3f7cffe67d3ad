#include "present/low_degree.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "present/model.hpp"
#include "present/tables.hpp"
#include "present/values.hpp"

namespace gegen::present {
namespace {

/// Sets KEY, and beside it KEY_bounds, which is all that is known where the value is null.
void set_with_bounds(const std::string& key, const LowDegreeNumber& number, Node& data) {
  data.set(key, number.value)
      .set(key + "_bounds", Node()
                                .set("at_least", number.at_least)
                                .set("at_most", number.at_most)
                                .set("infinite", number.is_infinite));
}

std::string bounds_in_words(const LowDegreeNumber& number) {
  if (number.is_infinite) return "∞";
  const std::string& from = number.at_least->decimal();
  if (!number.at_most) return "at least " + from;
  const std::string& to = number.at_most->decimal();
  return from == "0" ? "at most " + to : from + " to " + to;
}

std::string low_degree_title(const LowDegreeRequest& request, const LowDegreeResult& answer) {
  return fmt::format("{}{}, group {}, {} null", model_title(request.model, request.d),
                     request.sparsity
                         ? fmt::format(", a direction of {0} entries ±1/√{0}", *request.sparsity)
                         : "",
                     answer.group, answer.null);
}

std::string low_degree_meaning(const LowDegreeRequest& request) {
  return fmt::format(
      "A test of sample-wise degree {0} is a sum of functions of at most {0} sample{1} each{2}.\n"
      "The best one moves its mean by √χ² deviations of the null, so below m_{0} samples none "
      "moves it by one.\n"
      "This bounds detection from below. A large χ² does not prove that a test works: rare events "
      "can inflate it.",
      request.degree, request.degree == 1 ? "" : "s",
      request.input_degree
          ? fmt::format(", here of degree at most {} in each input", *request.input_degree)
          : "");
}

/// A table names the grades of its values, but not those of its texts.
bool has_estimate_in_words(const LowDegreeResult& answer) {
  return std::ranges::any_of(answer.degrees, [](const LowDegreeRow& row) {
    const auto& bound = row.moment.at_least;
    return !row.moment.value && bound && bound->grade() == Grade::estimated;
  });
}

/// The values against the degree, and the bound on one side where only that is known.
Plot against_sample_degree(const LowDegreeResult& answer, bool of_chi2) {
  Series values{.label = of_chi2 ? "χ²" : "least samples", .style = Series::Style::line_points};
  Series bounds{.label = of_chi2 ? "at least" : "at most", .style = Series::Style::points};
  for (const LowDegreeRow& row : answer.degrees) {
    const LowDegreeNumber& number = of_chi2 ? *row.chi2 : row.samples;
    const auto& shown = number.value ? number.value : of_chi2 ? number.at_least : number.at_most;
    if (!shown || !(shown->to_double().value_or(0) > 0)) continue;
    Series& series = number.value ? values : bounds;
    series.x.push_back(row.degree);
    series.y.push_back(coordinate_of(*shown));
  }
  Plot plot{.x_label = "sample-wise degree",
            .y_label = of_chi2 ? "χ²" : "samples at which χ² reaches 1",
            .log_y = true};
  if (bounds.x.empty()) values.label.clear();
  for (Series& series : {std::ref(values), std::ref(bounds)})
    if (!series.x.empty()) plot.series.push_back(std::move(series));
  return plot;
}

Summary low_degree_summary(const LowDegreeResult& answer, int digits) {
  const LowDegreeRow& last = answer.degrees.back();
  Summary summary{"Low-degree lower bounds for detection: the least samples at which χ² reaches 1"};
  summary.entries.push_back(
      {"least_samples", "least samples", least_samples_cell(last, digits), "samples"});
  summary.entries.push_back(
      {"pair_samples", "pair samples", low_degree_cell(answer.pair_samples, digits), "samples"});
  if (last.chi2)
    summary.entries.push_back({"chi2", "χ²", low_degree_cell(*last.chi2, digits), "χ²"});
  summary.setup = {{"group", answer.group}, {"null", answer.null}};
  return summary;
}

}  // namespace

Node low_degree_cell(const LowDegreeNumber& number, int digits) {
  return number.value ? Node(at_most_digits(number.value, digits)) : Node(bounds_in_words(number));
}

Node least_samples_cell(const LowDegreeRow& row, int digits) {
  if (row.least_samples) return row.samples.value;
  // Bounds that are short say more than the few digits that they share.
  const auto& most = row.samples.at_most;
  if (most && std::ssize(most->decimal()) <= digits) return bounds_in_words(row.samples);
  return low_degree_cell(row.samples, digits);
}

void set_least_samples(const LowDegreeRow& row, Node& data) {
  data.set("least_samples", row.least_samples);
  set_with_bounds("samples", row.samples, data);
}

Result present(const LowDegreeRequest& request, const LowDegreeResult& answer) {
  const int digits = request.digits.value_or(10);
  const LowDegreeRow& last = answer.degrees.back();
  Result result = result_of(answer, request.model);
  result.data.set("d", request.d)
      .set("k", request.sparsity)
      .set("group", answer.group)
      .set("null", answer.null)
      .set("degree", request.degree)
      .set("input_degree", request.input_degree)
      .set("m", request.samples);
  set_least_samples(last, result.data);
  if (last.chi2) set_with_bounds("chi2", *last.chi2, result.data);
  set_with_bounds("pair_samples", answer.pair_samples, result.data);
  result.data.set("spectrum_degree", answer.spectrum_degree);

  Table headline{.columns = {"", "value"}};
  headline.rows.push_back(
      {fmt::format("m_{0}, the least samples with χ²(m, {0}) ≥ 1", request.degree),
       least_samples_cell(last, digits)});
  if (last.chi2)
    headline.rows.push_back({fmt::format("χ²({}, {})", *request.samples, request.degree),
                             low_degree_cell(*last.chi2, digits)});
  headline.rows.push_back(
      {"M = (E K²)^(−1/2), the pair samples", low_degree_cell(answer.pair_samples, digits)});

  Table table{.title = "By sample-wise degree t",
              .columns = {"t", "E K^t", "least samples", "χ²"},
              .keys = {"degree", "moment", "least_samples", "chi2"}};
  Node list = Node::List();
  for (const LowDegreeRow& row : answer.degrees) {
    Node data;
    data.set("degree", row.degree);
    set_with_bounds("moment", row.moment, data);
    set_least_samples(row, data);
    if (row.chi2) set_with_bounds("chi2", *row.chi2, data);
    list.push(std::move(data));
    table.rows.push_back({row.degree, low_degree_cell(row.moment, digits),
                          least_samples_cell(row, digits),
                          row.chi2 ? low_degree_cell(*row.chi2, digits) : Node()});
  }
  result.data.set("degrees", std::move(list));
  result.csv = without_empty_columns(std::move(table));
  result.blocks = {Heading{low_degree_title(request, answer)}, std::move(headline),
                   Paragraph{low_degree_meaning(request)}, *result.csv};
  if (has_estimate_in_words(answer))
    result.blocks.emplace_back(Paragraph{"The bounds that are given in words are estimated."});
  result.plots.push_back(against_sample_degree(answer, false));
  if (last.chi2) result.plots.push_back(against_sample_degree(answer, true));
  std::erase_if(result.plots, [](const Plot& plot) { return plot.series.empty(); });
  for (Plot& plot : result.plots) plot.title = low_degree_title(request, answer);
  result.summary = low_degree_summary(answer, request.digits.value_or(6));
  return result;
}

}  // namespace gegen::present
