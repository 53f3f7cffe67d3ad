#include <algorithm>

#include "core/order.hpp"
#include "present/model.hpp"
#include "present/single_index/single_index.hpp"
#include "present/values.hpp"

namespace gegen::present {
namespace {

/// "0.9513889/d", "0.63662 d^(0 ± 3e-8)", or without its constant "order d^(-1)".
Node law_formula(const SignalAtLargeD& law, int digits) {
  const auto constant = at_most_digits(law.constant, digits);
  if (!law.power) return constant ? Node(Formula{"0", "0"}) : Node();
  const bool divides = constant && !law.power_error && *law.power < 0;
  const Formula power = to_formula({divides ? -*law.power : *law.power, 0, law.power_error});
  Formula formula{"order " + power.text, (law.is_bound ? "" : "\\asymp ") + power.latex};
  if (constant) {
    formula = {constant->decimal(), constant->decimal()};
    if (const auto mark = formula.latex.find('e'); mark != std::string::npos)
      formula.latex = formula.latex.replace(mark, 1, "\\times 10^{") + "}";
    if (*law.power != 0 || law.power_error) {
      formula.text += (divides ? "/" : " ") + power.text;
      formula.latex += (divides ? "/" : " ") + power.latex;
    }
  }
  return law.is_bound ? Formula{"≥ " + formula.text, "\\gtrsim " + formula.latex} : formula;
}

Node law_data(const SignalAtLargeD& law, int digits) {
  const Node formula = law_formula(law, digits);
  if (formula.is_null()) return {};
  Node data;
  data.set("formula", formula).set("constant", law.constant).set("power", law.power);
  data.set("method", law.power_error ? "measured" : "formula").set("order", law.order);
  if (law.power_error) data.set("power_error", law.power_error);
  if (law.is_bound) data.set("is_bound", true);
  return data;
}

}  // namespace

void plot_spectrum(const SpectrumResult& answer, const std::string& title, Result& result) {
  Series signal{.label = "", .style = Series::Style::line_points};
  Series samples{.label = "samples", .style = Series::Style::line_points};
  Series runtime{.label = "runtime", .style = Series::Style::line_points};
  for (const auto& row : answer.degrees) {
    if (!row.xi_norm2 || !row.samples || !row.runtime) continue;
    for (Series* series : {&signal, &samples, &runtime}) series->x.push_back(row.degree);
    signal.y.push_back(coordinate_of(*row.xi_norm2));
    samples.y.push_back(coordinate_of(*row.samples));
    runtime.y.push_back(coordinate_of(*row.runtime));
  }
  result.plots.push_back({title, "degree", "signal ‖ξ‖²", false, true, {signal}});
  result.plots.push_back({title, "degree", "cost of detection", false, true, {samples, runtime}});
  if (signal.x.size() < answer.degrees.size())
    result.plots[0].caption = "A degree without a point has no signal, or none that was resolved.";
  result.finish_plots = [title, lines = answer.against_d](std::vector<Plot>& plots) {
    Plot& plot = plots.emplace_back(Plot{title, "d", "cost by the large-d law", true, true});
    plot.caption = "Solid: samples. Dashed: runtime.";
    for (const auto& line : lines) {
      plot.series.push_back({.label = "degree " + std::to_string(line.degree),
                             .x = line.d,
                             .y = line.samples,
                             .colour = line.degree});
      plot.series.push_back(
          {.style = Series::Style::dashes, .x = line.d, .y = line.runtime, .colour = line.degree});
    }
  };
}

Table present_degrees(const SpectrumResult& answer, int digits, std::optional<int> few_digits,
                      Result& result) {
  Table shown{.columns = {"degree", "dimension", "‖ξ‖²", "samples", "runtime", "‖ξ‖² at large d"}};
  Table full{.columns = {"degree", "dimension", "xi_norm2", "samples", "runtime", "large_d"}};
  const bool has_bounds = std::ranges::any_of(
      answer.degrees, [](const DegreeSignal& row) { return row.lower_bound.has_value(); });
  if (has_bounds) {
    shown.columns.emplace_back("‖ξ‖² at least");
    full.columns.emplace_back("lower_bound");
  }
  Node rows = Node::List();
  for (const DegreeSignal& row : answer.degrees) {
    auto& cells = full.rows.emplace_back(std::vector<Node>{row.degree, row.dimension, row.xi_norm2,
                                                           row.samples, row.runtime,
                                                           law_formula(row.large_d, digits)});
    if (has_bounds) cells.emplace_back(row.lower_bound);
    Node data;
    for (std::size_t i = 0; i < cells.size(); ++i) data.set(full.columns[i], cells[i]);
    rows.push(data.set("large_d", law_data(row.large_d, digits)));
    if (few_digits && row.xi_norm2 && row.xi_norm2->decimal() == "0" &&
        row.xi_norm2->error() == "0")
      continue;
    const int most = few_digits.value_or(digits);
    const bool shorten = few_digits || row.dimension.decimal().size() > 30;
    shown.rows.push_back({row.degree, shorten ? row.dimension.shortened(most) : row.dimension,
                          at_most_digits(row.xi_norm2, most), at_most_digits(row.samples, most),
                          at_most_digits(row.runtime, most), law_formula(row.large_d, most)});
    if (has_bounds) shown.rows.back().emplace_back(row.lower_bound);
  }
  result.data.set("degrees", rows);
  result.csv = std::move(full);
  return shown;
}

Result present(const SpectrumRequest& request, const SpectrumResult& answer) {
  Result result = result_of(answer, request.model);
  result.data.set("d", request.d);
  result.blocks = {Heading{"Spectrum of " + model_title(request.model, request.d)},
                   present_degrees(answer, request.digits.value_or(10), std::nullopt, result)};
  plot_spectrum(answer, model_title(request.model, request.d), result);
  auto& entries = result.summary.emplace(Summary{"The signal at each degree"}).entries;
  for (const DegreeSignal& row : answer.degrees) {
    const std::string degree = std::to_string(row.degree);
    const std::string heading = "‖ξ_" + degree + "‖²";
    entries.push_back({"xi_norm2_" + degree, heading, row.xi_norm2, "‖ξ‖²"});
    if (row.lower_bound)
      entries.push_back({"lower_bound_" + degree, heading + " at least", row.lower_bound});
  }
  return result;
}

}  // namespace gegen::present
