#include "command/single_index/degree_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/validate.hpp"
#include "basis/harmonics.hpp"
#include "core/limits.hpp"
#include "core/order.hpp"
#include "theory/single_index/complexity.hpp"

namespace gegen::command {
namespace {

using numeric::Ball;
using theory::Cost;
using theory::LargeDLaw;

/// A number of three digits that is not above the bound.
Value rounded_down(const Ball& bound) {
  const auto exponent =
      static_cast<long>(std::floor(bound.log2_magnitude() * std::log10(2.0) - 1e-6)) - 2;
  const auto mantissa =
      static_cast<long>((bound / pow(Ball(10), exponent)).to_double() * (1 - 1e-12));
  return Value::rounded(fmt::format("{}e{}", mantissa, exponent), "0", Grade::certified, 4)
      .with_reason("a lower bound, from a two-valued function of the label");
}

/// "0.9513889/d"
Node law_formula(const LargeDLaw& law, int digits) {
  if (law.constant.is_proved_zero()) return Formula{"0", "0"};
  const auto constant = law.constant.value(digits);
  if (!constant && !law.slope_error) return {};
  const Formula power =
      to_formula(Order{constant ? std::abs(law.power) : std::round(law.power * 100) / 100});
  if (!constant) return Formula{"order " + power.text, "\\asymp " + power.latex};
  std::string latex = constant->decimal();
  if (const auto mark = latex.find('e'); mark != std::string::npos)
    latex = latex.replace(mark, 1, "\\times 10^{") + "}";
  if (law.power == 0) return Formula{constant->decimal(), latex};
  const std::string sign = law.power < 0 ? "/" : " ";
  return Formula{constant->decimal() + sign + power.text, latex + sign + power.latex};
}

Node law_data(const LargeDLaw& law, int digits) {
  const Node formula = law_formula(law, digits);
  if (formula.is_null()) return {};
  Node data;
  data.set("formula", formula).set("constant", law.constant.value(digits));
  data.set("power", law.constant.is_proved_zero() ? Node() : Node(law.power));
  data.set("method", law.slope_error ? "measured" : "formula").set("order", law.order);
  if (law.slope_error) data.set("power_error", *law.slope_error);
  return data;
}

/// The first degrees that have a signal, by their large-d laws, for two decades either side of d.
Plot costs_against_d(const DegreeTable& table) {
  Plot plot{"Costs by the large-d law: samples solid, runtime dashed", "d", "cost", true, true};
  for (const auto& [degree, law] : table.laws) {
    if (!law.constant.ball().is_positive() || plot.series.size() >= 6) continue;
    for (const Cost cost : {Cost::samples, Cost::runtime}) {
      Series& line = plot.series.emplace_back(
          cost == Cost::samples ? Series{.label = fmt::format("degree {}", degree)}
                                : Series{.style = Series::Style::dashes});
      line.colour = degree;
      for (int step = -8; step <= 8; ++step) {
        const double d = std::round(static_cast<double>(table.d) * std::pow(10.0, step / 4.0));
        if (d < 10 || d > 1e18) continue;
        line.x.push_back(d);
        line.y.push_back(cost_of(cost, std::llround(d), degree, law.constant).ball().to_double() /
                         std::pow(d, law.power));
      }
    }
  }
  return plot;
}

void add_plots(const DegreeTable& table, Result& result) {
  Series spectrum{.label = "", .style = Series::Style::line_points};
  Series samples{.label = "samples", .style = Series::Style::line_points};
  Series runtime{.label = "runtime", .style = Series::Style::line_points};
  for (const auto& [degree, value] : table.xi_norm2) {
    if (!value.ball().is_positive()) continue;
    for (Series* series : {&spectrum, &samples, &runtime}) series->x.push_back(degree);
    spectrum.y.push_back(value.ball().to_double());
    samples.y.push_back(cost_of(Cost::samples, table.d, degree, value).ball().to_double());
    runtime.y.push_back(cost_of(Cost::runtime, table.d, degree, value).ball().to_double());
  }
  result.plots.push_back({"Spectrum", "degree", "‖ξ‖²", false, true, {spectrum}});
  result.plots.push_back({"Costs of detection", "degree", "cost", false, true, {samples, runtime}});
  result.finish_plots = [table](std::vector<Plot>& plots) {
    plots.push_back(costs_against_d(table));
  };
}

}  // namespace

Node cell(const Quantity& quantity, int digits) { return quantity.value(digits); }

std::string listed(const std::vector<int>& degrees) {
  return fmt::format("{}", fmt::join(degrees, ", "));
}

std::map<int, Value> certify_if_asked(const Request& request, const model::Model& model,
                                      Dimension d, std::map<int, Quantity>& values,
                                      Result& result) {
  if (!request.flag("certify") || values.empty()) return {};
  std::vector<int> degrees;
  std::vector<Quantity> estimates;
  for (const auto& [degree, value] : values) {
    if (degree == 0) continue;
    degrees.push_back(degree);
    estimates.push_back(value);
  }
  Budget budget = main_budget(request);
  const auto certificate =
      theory::certify(model, d, degrees, estimates, read_digits(request, limits::digits), budget);
  std::map<int, Value> bounds;
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    values[degrees[i]] = estimates[i];
    if (const auto& bound = certificate.lower_bounds[i]) bounds[degrees[i]] = rounded_down(*bound);
  }
  if (!bounds.empty())
    result.notes.emplace_back(
        "The label takes infinitely many values, so the values stay estimated; the lower bounds "
        "beside them are certified.");
  if (!certificate.shortfall.empty()) {
    result.notes.push_back("Not everything was certified: " + certificate.shortfall + ".");
    result.status = Status::accuracy_not_reached;
  }
  return bounds;
}

std::optional<theory::Exponents> gaussian_side(const model::Model& model, Budget& budget) {
  model::Model gaussian = model;
  gaussian.input = {};
  if (!analysis::has_limit(gaussian)) return std::nullopt;
  try {
    if (model.input.kind != model::InputLaw::Kind::gaussian)
      analysis::validate(gaussian, std::nullopt);
  } catch (const InputError&) {
    return std::nullopt;
  }
  return theory::Exponents(gaussian, budget);
}

void add_laws(const Request& request, const model::Model& model,
              std::optional<theory::Exponents>& hermite, DegreeTable& table, Result& result) {
  std::vector<int> degrees;
  for (const auto& row : table.xi_norm2) degrees.push_back(row.first);
  const bool by_formula = hermite && analysis::has_limit(model);
  Budget budget = by_formula ? side_budget(request) : Budget::to_try(2 * work::side);
  std::vector<LargeDLaw> laws(degrees.size(), {Quantity::missing("the timeout passed")});
  try {
    laws = by_formula ? laws_from_hermite(*hermite, model.norm_seen, degrees, table.digits, budget)
                      : theory::measured_laws(model, degrees, budget);
  } catch (const TimedOut&) {
    // The answer stands without this column.
  }
  std::map<std::string, std::vector<int>> missing;
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    table.laws[degrees[i]] = laws[i];
    if (!laws[i].constant.ball().is_finite())
      missing[laws[i].constant.reason()].push_back(degrees[i]);
  }
  if (std::ranges::any_of(laws, [](const LargeDLaw& law) { return law.slope_error.has_value(); }))
    result.notes.emplace_back(
        "The large-d laws are estimated, from the slope in d between 1e5 and 1e7.");
  for (const auto& [reason, where] : missing)
    result.notes.push_back(
        fmt::format("No large-d constant at degree {}: {}.", listed(where), reason));
}

Table report_degrees(const DegreeTable& table, int shown_digits, bool compact, Result& result) {
  Table shown{.columns = {"degree", "dimension", "‖ξ‖²", "samples", "runtime", "‖ξ‖² at large d"}};
  Table full{.columns = {"degree", "dimension", "xi_norm2", "samples", "runtime", "large_d"}};
  if (!table.lower_bounds.empty()) {
    shown.columns.emplace_back("‖ξ‖² at least");
    full.columns.emplace_back("lower_bound");
  }
  Node rows = Node::List();
  std::map<std::string, std::vector<int>> zeros;
  for (const auto& entry : table.xi_norm2) {
    const int degree = entry.first;
    const Quantity& value = entry.second;
    const LargeDLaw& law = table.laws.at(degree);
    const Value dimension = Value::integer(basis::harmonic_dimension(table.d, degree).get_str());
    const auto row = [&](int digits, const Value& n) {
      std::vector<Node> cells{degree,
                              n,
                              cell(value, digits),
                              cell(cost_of(Cost::samples, table.d, degree, value), digits),
                              cell(cost_of(Cost::runtime, table.d, degree, value), digits),
                              law_formula(law, digits)};
      if (!table.lower_bounds.empty())
        cells.push_back(table.lower_bounds.contains(degree) ? Node(table.lower_bounds.at(degree))
                                                            : Node());
      return cells;
    };
    full.rows.push_back(row(table.digits, dimension));
    Node data;
    for (std::size_t i = 0; i < full.columns.size(); ++i)
      data.set(full.columns[i], full.rows.back()[i]);
    rows.push(data.set("large_d", law_data(law, table.digits)));
    if (!compact || !value.is_proved_zero())
      shown.rows.push_back(row(shown_digits, compact ? dimension.shortened(shown_digits)
                                             : dimension.decimal().size() > 30
                                                 ? dimension.shortened(shown_digits)
                                                 : dimension));
    require_digits(value, table.digits, fmt::format("‖ξ‖² at degree {}", degree), result);
    if (value.ball().is_finite() && value.ball().contains_zero())
      zeros[value.value(1)->reason()].push_back(degree);
  }
  for (const auto& [reason, where] : zeros)
    result.notes.push_back(
        fmt::format("No signal, and so no costs, at degree {} ({}).", listed(where), reason));
  result.data.set("degrees", rows);
  result.csv = std::move(full);
  add_plots(table, result);
  return shown;
}

std::string report_exponent(const std::string& key, const theory::Exponent& exponent,
                            Result& result) {
  result.data.set(key, exponent.value);
  result.data.set(key + "_proof", Node()
                                      .set("grade", exponent.proved ? "certified" : "estimated")
                                      .set("reason", exponent.reason));
  std::string name = key;
  std::ranges::replace(name, '_', ' ');
  if (!exponent.value) result.notes.push_back(fmt::format("No {}: {}.", name, exponent.reason));
  if (exponent.value && !exponent.proved)
    result.notes.push_back(fmt::format("The {} is not proved: {}.", name, exponent.reason));
  if (!exponent.reached) result.status = Status::accuracy_not_reached;
  if (!exponent.value) return name + (exponent.reached ? ": none" : ": not reached");
  return fmt::format("{} {} ({})", name, *exponent.value,
                     exponent.proved ? "proved" : "not proved");
}

}  // namespace gegen::command
