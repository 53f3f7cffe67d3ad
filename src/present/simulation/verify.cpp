#include "present/simulation/verify.hpp"

#include <fmt/format.h>

#include "present/model.hpp"
#include "present/simulation/runs.hpp"
#include "present/tables.hpp"

namespace gegen::present {

const char* verdict_word(Verdict verdict) {
  if (verdict == Verdict::inconclusive) return "inconclusive";
  return verdict == Verdict::pass ? "pass" : "fail";
}

Table table_of_checks(const std::string& title, const std::vector<JudgedCheck>& checks,
                      Node& list) {
  Table table{.title = title,
              .columns = {"subject", "quantity", "predicted", "simulated", "z", "allowance", "band",
                          "verdict"}};
  table.keys = table.columns;
  table.columns.insert(table.columns.end(), {"rival", "its claim"});
  table.keys.insert(table.keys.end(), {"rival", "rival_claim"});
  for (const auto& check : checks) {
    std::vector<Node> cells{check.subject,
                            check.quantity,
                            check.predicted,
                            check.simulated,
                            to_few_digits(check.z, 2),
                            to_few_digits(check.allowance, 2),
                            to_few_digits(check.band, 2),
                            verdict_word(check.verdict)};
    if (check.rival) cells.insert(cells.end(), {to_few_digits(*check.rival, 4), check.rival_claim});
    cells.resize(table.columns.size());
    add_row(table, list, cells);
  }
  return table;
}

void add_verdict(const Verification& answer, Result& result) {
  result.data.set("verdict", verdict_word(answer.verdict))
      .set("false_alarm_rate", answer.false_alarm_rate);
  result.data.set("passed", answer.passed)
      .set("failed", answer.failed)
      .set("inconclusive", answer.inconclusive);
  result.summary = {.entries = {{"verdict", "verdict", verdict_word(answer.verdict)},
                                {"passed", "passed", answer.passed, "checks"},
                                {"failed", "failed", answer.failed, "checks"},
                                {"inconclusive", "inconclusive", answer.inconclusive, "checks"}}};
  result.blocks.insert(result.blocks.begin() + 1,
                       Paragraph{fmt::format("Verdict: {} ({} passed, {} failed, {} inconclusive).",
                                             verdict_word(answer.verdict), answer.passed,
                                             answer.failed, answer.inconclusive)});
}

Result present(const VerifyTheoryResult& answer) {
  Result result = result_of(answer);
  result.blocks = {Heading{"Theory against simulation"}};
  Node list;
  for (const auto& [name, checks] : answer.suites) {
    const Table table = table_of_checks(name, checks, list);
    result.blocks.emplace_back(table);
    if (!result.csv) result.csv = Table{.columns = table.columns, .keys = table.keys};
    result.csv->rows.insert(result.csv->rows.end(), table.rows.begin(), table.rows.end());
  }
  add_verdict(answer, result);
  result.data.set("checks", list);
  return result;
}

}  // namespace gegen::present
