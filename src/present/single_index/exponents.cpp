#include <fmt/core.h>

#include <algorithm>

#include "present/model.hpp"
#include "present/single_index/single_index.hpp"
#include "present/tables.hpp"

namespace gegen::present {

std::string present_exponent(const std::string& name, const LinkExponent& exponent,
                             Result& result) {
  result.data.set(name + "_exponent", exponent.value)
      .set(name + "_exponent_proof", Node()
                                         .set("grade", exponent.proved ? "certified" : "estimated")
                                         .set("reason", exponent.reason));
  if (!exponent.value) return name + " exponent: " + (exponent.reached ? "none" : "not reached");
  return fmt::format("{} exponent {} ({})", name, *exponent.value,
                     exponent.proved ? "proved" : "not proved");
}

Result present(const ExponentsRequest& request, const ExponentsResult& answer) {
  Result result = result_of(answer, request.model);
  const std::string generative = present_exponent("generative", answer.generative, result);
  const std::string information = present_exponent("information", answer.information, result);
  Table table{.columns = {"k", "μ_k", "λ_k²"}, .keys = {"degree", "mu", "lambda2"}};
  if (std::ranges::any_of(answer.hermite,
                          [](const HermiteTerm& term) { return term.lower_bound.has_value(); })) {
    table.columns.emplace_back("λ_k² at least");
    table.keys.emplace_back("lower_bound");
  }
  Node rows;
  for (const auto& [k, mu, lambda2, lower_bound] : answer.hermite) {
    std::vector<Node> cells{k, mu, lambda2, lower_bound};
    cells.resize(table.keys.size());
    add_row(table, rows, std::move(cells));
  }
  result.data.set("hermite", rows);
  result.blocks = {
      Heading{"Exponents of " + request.model.text},
      Paragraph{fmt::format("  {}\n    {}\n  {}\n    {}", information, answer.information.reason,
                            generative, answer.generative.reason)},
      std::move(table)};
  return result;
}

}  // namespace gegen::present
