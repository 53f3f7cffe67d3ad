#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "present/model.hpp"
#include "present/single_index/single_index.hpp"
#include "present/tables.hpp"
#include "report/latex.hpp"

namespace gegen::present {

std::string present_exponent(const std::string& name, const LinkExponent& exponent,
                             Result& result) {
  result.data.set(name + "_exponent", exponent.value)
      .set(name + "_exponent_proof",
           Node()
               .set("grade", exponent.proved ? "certified" : "estimated")
               .set("reason", exponent.reason)
               .set("steps", Node::List(exponent.steps.begin(), exponent.steps.end())));
  const char* proof = exponent.proved ? "proved" : "not proved";
  auto& entries = result.summary->entries;
  entries.push_back({name + "_exponent", name + " exponent", exponent.value});
  entries.push_back({name + "_exponent_proof", "",
                     exponent.value     ? proof
                     : exponent.reached ? (exponent.proved ? "none" : "none, not proved")
                                        : "not reached"});
  if (!exponent.value) return name + " exponent: " + (exponent.reached ? "none" : "not reached");
  return fmt::format("{} exponent {} ({})", name, *exponent.value, proof);
}

std::string proof_lines(const std::string& claim, const LinkExponent& exponent) {
  constexpr std::ptrdiff_t kept_at_each_end = 12;
  auto lines = exponent.steps;
  if (const auto more = std::ssize(lines) - 2 * kept_at_each_end; more > 1) {
    const auto gap = lines.erase(lines.begin() + kept_at_each_end, lines.end() - kept_at_each_end);
    lines.insert(gap, fmt::format("… and {} more steps, which --format json lists", more));
  }
  if (!exponent.value) lines.push_back(exponent.reason);
  return "  " + claim + "\n    " + join(lines, "\n    ");
}

Result present(const ExponentsRequest& request, const ExponentsResult& answer) {
  Result result = result_of(answer, request.model);
  auto& entries = result.summary.emplace().entries;
  const auto term_at = [&](const LinkExponent& exponent) {
    for (const HermiteTerm& term : answer.hermite)
      if (term.degree == exponent.value) return term;
    return HermiteTerm();
  };
  const std::string generative = present_exponent("generative", answer.generative, result);
  entries.push_back({"lambda2", "λ_k² there", term_at(answer.generative).lambda2,
                     "λ_k² at the generative exponent"});
  const std::string information = present_exponent("information", answer.information, result);
  entries.push_back(
      {"mu", "μ_k there", term_at(answer.information).mu, "μ_k at the information exponent"});
  for (auto& entry : entries)
    if (entry.key.ends_with("_exponent")) entry.panel = "exponent";
  Table table{.columns = {"k", "μ_k", "λ_k²"}, .keys = {"degree", "mu", "lambda2"}};
  if (std::ranges::any_of(answer.hermite,
                          [](const HermiteTerm& term) { return term.lower_bound.has_value(); })) {
    table.columns.emplace_back("λ_k² at least");
    table.keys.emplace_back("lower_bound");
  }
  table.columns.insert(table.columns.end(), {"μ_k exactly", "λ_k² exactly"});
  table.keys.insert(table.keys.end(), {"mu_exact", "lambda2_exact"});
  const auto formula = [](const std::optional<std::string>& form) {
    return form ? Node(report::formula_of(*form)) : Node();
  };
  Node rows;
  for (const auto& [k, mu, lambda2, lower_bound, mu_exact, lambda2_exact] : answer.hermite) {
    std::vector<Node> cells{k, mu, lambda2, lower_bound};
    cells.resize(table.keys.size() - 2);
    cells.insert(cells.end(), {formula(mu_exact), formula(lambda2_exact)});
    add_row(table, rows, std::move(cells));
  }
  result.data.set("hermite", rows);
  result.csv = table;
  while (table.keys.back().ends_with("_exact") &&
         std::ranges::all_of(table.rows, [](const auto& row) { return row.back().is_null(); })) {
    table.keys.pop_back(), table.columns.pop_back();
    for (auto& row : table.rows) row.pop_back();
  }
  result.blocks = {Heading{"Exponents of " + request.model.text},
                   Paragraph{proof_lines(information, answer.information) + "\n" +
                             proof_lines(generative, answer.generative)},
                   std::move(table)};
  return result;
}

}  // namespace gegen::present
