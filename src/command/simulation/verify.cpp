#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/validate.hpp"
#include "command/commands.hpp"
#include "command/simulation/algorithm_options.hpp"
#include "command/simulation/curve_plot.hpp"
#include "core/control.hpp"
#include "verify/comparison.hpp"
#include "verify/suites.hpp"

namespace gegen::command {
namespace {

using verify::Verdict;

Node to_digits(double number, int digits) {
  return std::isfinite(number) ? Node(std::stod(fmt::format("{:.{}g}", number, digits))) : Node();
}

/// Judges checks, and keeps the count of each verdict.
class Tally {
 public:
  explicit Tally(std::size_t check_count) : check_count_(check_count) {}

  /// The z-score, the allowance, the band and the verdict.
  void judge(const verify::Check& check, std::vector<Node>& cells) {
    const auto [z, band, verdict] = verify::judge(check, check_count_);
    ++counts_[verdict];
    cells.insert(cells.end(), {to_digits(z, 2), to_digits(check.allowance, 2), to_digits(band, 2),
                               name_of(verdict)});
  }

  void conclude(bool informative, Result& result) {
    const Verdict verdict = counts_[Verdict::fail] > 0                  ? Verdict::fail
                            : counts_[Verdict::pass] > 0 && informative ? Verdict::pass
                                                                        : Verdict::inconclusive;
    result.data.set("verdict", name_of(verdict)).set("false_alarm_rate", verify::false_alarm_rate);
    result.data.set("passed", counts_[Verdict::pass])
        .set("failed", counts_[Verdict::fail])
        .set("inconclusive", counts_[Verdict::inconclusive]);
    result.blocks.insert(
        result.blocks.begin() + 1,
        Paragraph{fmt::format("Verdict: {} ({} passed, {} failed, {} inconclusive).",
                              name_of(verdict), counts_[Verdict::pass], counts_[Verdict::fail],
                              counts_[Verdict::inconclusive])});
    result.notes.push_back(
        fmt::format("A check passes within its band: the allowance for finite size, plus enough "
                    "standard errors for a false-alarm rate of {} over all checks. It is "
                    "inconclusive if a rival slope is within the band too.",
                    verify::false_alarm_rate));
    if (verdict == Verdict::fail) result.status = Status::verification_failed;
  }

 private:
  std::size_t check_count_;
  std::map<Verdict, int> counts_;
};

Table table_of_checks(const std::string& title, const std::vector<verify::Check>& checks,
                      Tally& tally, Node& list) {
  Table table{.title = title,
              .columns = {"subject", "quantity", "predicted", "simulated", "z", "allowance", "band",
                          "verdict"}};
  for (const auto& check : checks) {
    std::vector<Node> cells{check.subject, check.quantity,
                            Value::estimated(check.predicted, 1e-5 * std::abs(check.predicted), 4),
                            sampled(check.simulated)};
    tally.judge(check, cells);
    add_row(table, list, cells);
  }
  return table;
}

Result verify_built_in(const Request& request) {
  refuse_options(request,
                 {"model", "algorithm", "degree", "transform", "activation", "rate", "start",
                  "input", "no-norm"},
                 "without a file of runs, verify");
  const sim::Trials random = read_trials(request, 0);
  const verify::Effort effort{request.choice("level", {"quick", "full"}) == "full", random.seed,
                              random.threads};
  auto suites = verify::suites();
  if (request.given("only")) {
    std::vector<std::string> names;
    for (const auto& suite : suites) names.push_back(suite.name);
    std::erase_if(suites, [only = request.choice("only", names)](const auto& suite) {
      return suite.name != only;
    });
  }
  std::vector<std::vector<verify::Check>> checks;
  std::size_t count = 0;
  for (const auto& suite : suites) count += checks.emplace_back(suite.run(effort)).size();
  Result result;
  result.blocks = {Heading{"Theory against simulation"}};
  Tally tally(count);
  Node list;
  for (std::size_t i = 0; i < suites.size(); ++i) {
    const Table table = table_of_checks(suites[i].name, checks[i], tally, list);
    result.blocks.emplace_back(table);
    if (!result.csv) result.csv = Table{.columns = table.columns};
    result.csv->rows.insert(result.csv->rows.end(), table.rows.begin(), table.rows.end());
  }
  tally.conclude(true, result);
  result.data.set("checks", list);
  return result;
}

Result verify_file(const Request& request) {
  if (!request.given("model") || !request.given("algorithm"))
    throw InputError("a file of runs needs its --model and its --algorithm");
  refuse_options(request, {"only", "level"}, "with a file of runs, verify");
  const auto algorithm = api::checked_settings(
      read_algorithm_spec(request, algorithm_names(&AlgorithmInfo::has_sample_law)));
  const auto file = verify::read_run_file(request.text("file"));
  const auto model = read_model(request, std::llround(file.runs[0].d));
  analysis::require_single_index(model);
  const auto comparison = compare_runs(file.runs, model, algorithm);

  Result result;
  describe_model(model, result);
  result.data.set("algorithm", algorithm.name).set("runs", file.runs.size());
  Tally tally(comparison.points.size() + 1);
  Table table{
      .columns = {"d", "m", "runs", "predicted", "overlap²", "z", "allowance", "band", "verdict"},
      .keys = {"d", "m", "runs", "predicted", "overlap2", "z", "allowance", "band", "verdict"}};
  Node list;
  for (const auto& [d, m, runs, overlap2, predicted, check] : comparison.points) {
    std::vector<Node> cells{std::llround(d), std::llround(m), runs,
                            predicted ? Node(predicted->value(5)) : Node(),
                            sampled(check ? check->simulated : overlap2, 0.5)};
    if (check) tally.judge(*check, cells);
    cells.resize(table.columns.size());
    add_row(table, list, cells);
  }
  result.data.set("points", list)
      .set("exponent", nullptr)
      .set("informative", comparison.informative);
  result.blocks = {Heading{fmt::format("Runs of {} against {}", algorithm.name,
                                       model_title(model, std::nullopt))},
                   table};
  if (comparison.exponent) {
    Node fit;
    result.blocks.emplace_back(
        table_of_checks(fmt::format("Samples at which overlap² crosses {}", comparison.level),
                        {*comparison.exponent}, tally, fit));
    result.data.set("exponent", fit.at("0"));
  }
  result.notes = file.notes;
  result.notes.insert(result.notes.end(), comparison.notes.begin(), comparison.notes.end());
  std::map<std::int64_t, Series> lines;
  for (const auto& point : comparison.points)
    add_point(lines[std::llround(point.d)], point.m / point.d, point.overlap2);
  plot_learning_curves(lines, model, algorithm, result);
  tally.conclude(comparison.informative, result);
  return result;
}

}  // namespace

Command verify_command() {
  auto options = with_model_options(with_algorithm_options(with_random_options(
      {{.name = "algorithm",
        .help = "what made the runs: spectral, sgd, unfolding, smoothing or partial-trace"},
       {.name = "level", .help = "the built-in checks: quick or full", .fallback = "quick"},
       {.name = "only", .help = "one suite of them"}})));
  options[0].kind = Option::Kind::value;
  options[0].required = false;
  options.insert(options.begin(),
                 {.name = "file",
                  .help = "a CSV file with the columns d, m, and overlap or overlap2",
                  .kind = Option::Kind::positional});
  return {"verify", "check the theory against simulations: the built-in ones, or yours",
          "runs.csv --model \"abs(g) + 0.3*noise\" --algorithm spectral", options,
          [](const Request& request) {
            return request.given("file") ? verify_file(request) : verify_built_in(request);
          }};
}

}  // namespace gegen::command
