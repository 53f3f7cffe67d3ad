#include "present/planted.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "present/model.hpp"
#include "present/setup.hpp"
#include "present/tables.hpp"
#include "present/values.hpp"

namespace gegen::present {
namespace {

struct PlantedWords {
  std::string title;
  std::string data;
  std::string strength = "λ";
  std::string signal = "λ²";
};

PlantedWords planted_words(const PlantedRequest& request) {
  const std::string sparse = request.k ? "Sparse spiked " : "Spiked ";
  switch (request.kind) {
    case PlantedKind::wigner:
      return {sparse + "Wigner matrix",
              "λ x⊗x + W, with W symmetric and normal, of variance 1/n and 2/n on the diagonal"};
    case PlantedKind::wishart:
      return {sparse + "Wishart model",
              "m samples of N(0, I + β x⊗x), with β > −1, whose sign does not change χ²", "β",
              "β²"};
    case PlantedKind::tensor:
      return {fmt::format("{}tensor of order {}", sparse, *request.order),
              "λ x⊗…⊗x + Z, with Z standard normal and not symmetrised"};
    case PlantedKind::submatrix:
      return {"Planted submatrix",
              fmt::format("λ 1_S⊗1_{} + Z, with Z standard normal and not symmetrised",
                          request.symmetric ? "S" : "T")};
    case PlantedKind::clique:
      return {"Planted clique",
              "a graph on n vertices, with all edges within S and each other one with chance q",
              "p", "s"};
    default:
      return {"Planted subgraph",
              "a graph on n vertices, whose edges have the chance p within S and else q", "p", "s"};
  }
}

bool is_planted_graph(const PlantedRequest& request) {
  return request.kind == PlantedKind::clique || request.kind == PlantedKind::subgraph;
}

Setup planted_setup(const PlantedRequest& request, const PlantedWords& words) {
  const bool is_submatrix = request.kind == PlantedKind::submatrix;
  const bool is_graph = is_planted_graph(request);
  const char* prior = is_submatrix && !request.symmetric ? "S and T independent, uniform k-sets"
                      : is_submatrix || is_graph         ? "S a uniform k-set"
                      : request.k                        ? "x with k entries ±1/√k, uniform"
                                                         : "x a uniform unit vector";
  return {
      {"data", words.data},
      {"prior", prior},
      {"null", is_graph ? "every edge with chance q" : words.strength + " = 0"},
      {"counting", is_graph ? "the degree in edges" : "the total degree in the data's entries"}};
}

std::string planted_title(const PlantedRequest& request, const PlantedResult& answer,
                          const PlantedWords& words) {
  std::string title = fmt::format("{}, n = {}", words.title, request.d);
  if (request.k) title += fmt::format(", k = {}", *request.k);
  if (request.m) title += fmt::format(", m = {}", *request.m);
  if (const auto typed = request.strength ? request.strength : request.p) {
    title += fmt::format(", {} = {}", words.strength, trim(*typed));
    if (!read_real_number(trim(*typed))) title += " ≈ " + answer.strength->decimal();
  }
  if (is_planted_graph(request)) title += fmt::format(", q = {}", trim(request.q.value_or("1/2")));
  return title;
}

/// Each column that has values, against the degree. χ² is the norm less 1, and is not drawn.
std::vector<Plot> planted_plots(const std::string& title, const Table& degrees) {
  std::vector<Plot> plots;
  const bool has_gap = std::ranges::count(degrees.keys, "critical_gap") > 0;
  for (std::size_t column = 1; column < degrees.keys.size(); ++column) {
    const std::string& key = degrees.keys[column];
    if (key == "chi2" || (has_gap && key == "critical_strength")) continue;
    const bool fits_doubles = std::ranges::all_of(degrees.rows, [&](const auto& row) {
      const auto* value = row[column].template get_if<Value>();
      return value == nullptr || std::abs(value->log10()) < 300;
    });
    Series series{.style = Series::Style::line_points};
    for (const auto& row : degrees.rows)
      if (const auto* value = row[column].get_if<Value>()) {
        series.x.push_back(row[0].number());
        series.y.push_back(fits_doubles ? coordinate_of(*value) : value->log10());
      }
    const auto [low, high] = std::ranges::minmax(series.y);
    plots.push_back({title,
                     "degree",
                     (fits_doubles ? "" : "log10 of ") + degrees.columns[column],
                     false,
                     fits_doubles && high > 10 * low,
                     {series}});
  }
  return plots;
}

void add_planted_degrees(const PlantedResult& answer, const PlantedWords& words,
                         const std::string& title, Result& result) {
  Table table{
      .title = "Polynomials up to each degree; a threshold is where χ² = ‖L‖² − 1 reaches 1",
      .columns = {"degree", "χ²", "‖L‖²", "critical " + words.strength, "critical p − q", "least m",
                  "least k"},
      .keys = {"degree", "chi2", "norm2", "critical_strength", "critical_gap", "least_samples",
               "least_k"}};
  Node list = Node::List();
  for (const auto& row : answer.degrees)
    add_row(table, list,
            {row.degree, row.chi2, row.norm2, row.critical_strength, row.critical_gap,
             row.least_samples, row.least_k});
  result.summary = {"At the last degree; a threshold is where χ² reaches 1"};
  for (std::size_t column = 1; column < table.keys.size(); ++column) {
    const std::string& key = table.keys[column];
    const std::string& heading = table.columns[column];
    result.data.set(key, table.rows.back()[column]);
    if (key != "norm2")
      result.summary->entries.push_back({key, heading, table.rows.back()[column], heading});
  }
  result.data.set("degrees", list);
  result.csv = table;
  table = without_empty_columns(table);
  if (table.columns.size() == 1) return;
  result.plots = planted_plots(title, table);
  result.blocks.emplace_back(with_exact_columns(table));
  result.blocks.emplace_back(
      Paragraph{"The best such polynomial moves by √χ² of its deviations under the null. A large "
                "χ² does not prove that a test works, as rare events can inflate it."});
}

void add_planted_growth(const PlantedResult& answer, Result& result) {
  Table table{.title = "Orders of growth as n → ∞: derived, not proved",
              .columns = {"threshold", "regime", "left out"}};
  Node list = Node::List();
  for (const auto& growth : answer.growth) {
    table.rows.push_back(
        {growth.formula, growth.regime,
         growth.omits_logarithms ? "constants; powers of log n in the last term" : "constants"});
    Node products = Node::List();
    for (const auto& [n, k, m, degree] : growth.least_of)
      products.push(Node::Map{{"n", n}, {"k", k}, {"m", m}, {"degree", degree}});
    list.push(Node::Map{{"of", growth.of},
                        {"order", growth.formula},
                        {"least_of", products},
                        {"regime", growth.regime},
                        {"omits_logarithms", growth.omits_logarithms},
                        {"proved", false}});
  }
  result.data.set("growth", list);
  result.blocks.emplace_back(table);
}

void add_planted_irreducibles(const PlantedResult& answer, const PlantedWords& words, int digits,
                              Result& result) {
  Table table{.title = fmt::format("Γ by irreducible of the {} group, for the leading term of one "
                                   "observation's kernel",
                                   answer.group),
              .columns = {join(answer.index_names, ", "), "dimension", "Γ/" + words.signal, "Γ",
                          "samples", "runtime"},
              .keys = {"name", "dimension", "unit_gamma", "gamma", "samples", "runtime"}};
  const auto add = [&](const PlantedIrrep& row, const std::string& name, Node& list) {
    add_row(table, list,
            {name, row.dimension, row.unit_gamma, row.gamma, row.samples, row.runtime});
    std::get<Node::List>(list.content())
        .back()
        .set("index", Node::List(row.index.begin(), row.index.end()));
    table.rows.back()[1] = row.dimension.shortened(digits);
  };
  Node trivial;
  Node others = Node::List();
  if (answer.trivial) add(*answer.trivial, "trivial", trivial);
  for (const auto& row : answer.irreducibles) add(row, listed(row.index), others);
  result.data.set("group", answer.group.empty() ? Node() : answer.group)
      .set("samples", answer.samples)
      .set("runtime", answer.runtime)
      .set("trivial", answer.trivial ? trivial.at("0") : Node())
      .set("irreps", others);
  result.summary->entries.push_back({"samples", "Align_m", answer.samples});
  result.summary->entries.push_back({"runtime", "Align_T", answer.runtime});
  if (table.rows.empty()) return;
  result.blocks.emplace_back(with_exact_columns(without_empty_columns(table)));
  if (words.signal == "s") result.blocks.emplace_back(Paragraph{"s = (p − q)²/(q(1 − q))."});
  if (!answer.samples) return;
  result.blocks.emplace_back(
      Table{.title = "Alignments of that term, without the trivial irreducible",
            .columns = {"", "value"},
            .rows = {{"Align_m = min √dimension/Γ", answer.samples},
                     {"Align_T = min dimension/Γ", answer.runtime}}});
  result.blocks.emplace_back(
      Paragraph{"Align_m counts the observations that pairs need within one irreducible. It is no "
                "lower bound on samples."});
}

}  // namespace

Result present(const PlantedRequest& request, const PlantedResult& answer) {
  Result result = result_of(answer);
  const PlantedWords words = planted_words(request);
  const std::string title = planted_title(request, answer, words);
  result.data.set("kind", std::string(to_string(request.kind)))
      .set("d", request.d)
      .set("k", request.k)
      .set("m", request.m)
      .set("order", request.order)
      .set("symmetric", request.kind == PlantedKind::submatrix ? Node(request.symmetric) : Node())
      .set("q", is_planted_graph(request) ? Node(request.q.value_or("1/2")) : Node())
      .set("strength", answer.strength)
      .set("degree", request.degree);
  result.blocks = {Heading{title}};
  add_planted_degrees(answer, words, title, result);
  add_planted_growth(answer, result);
  add_planted_irreducibles(answer, words, request.digits, result);
  add_setup(planted_setup(request, words), result);
  return result;
}

}  // namespace gegen::present
