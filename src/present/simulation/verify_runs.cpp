#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "present/model.hpp"
#include "present/setup.hpp"
#include "present/simulation/runs.hpp"
#include "present/simulation/verify.hpp"
#include "present/tables.hpp"

namespace gegen::present {
namespace {

using Suspect = VerifyRunsResult::Suspect;
using JudgedPoints = std::vector<VerifyRunsResult::Point>;

std::string heading_of(const VerifyRunsResult& answer) {
  return answer.quantity == "overlap2" ? "overlap²" : answer.quantity;
}

/// For JSON and CSV.
Table full_table(const JudgedPoints& points, const std::string& quantity, Node& list) {
  Table table{.columns = {"d", "m", "runs", "predicted", quantity, "z", "allowance", "band",
                          "verdict", "simulated", "simulated_runs", "corrected_from", "spread"}};
  if (!points.empty() && points[0].range)
    table.columns.insert(table.columns.end(), {"first_m", "last_m"});
  for (const auto& point : points) {
    std::vector<Node> cells{point.d, point.m, point.runs, point.predicted, point.overlap2};
    if (const auto& check = point.check)
      cells.insert(cells.end(), {to_few_digits(check->z, 2), to_few_digits(check->allowance, 2),
                                 to_few_digits(check->band, 2), verdict_word(check->verdict)});
    else
      cells.resize(cells.size() + 4);
    cells.insert(cells.end(), {point.simulated, point.simulated_runs, point.corrected_from,
                               to_few_digits(point.spread.value_or(NAN), 2)});
    if (point.range) cells.insert(cells.end(), {point.range->first, point.range->second});
    add_row(table, list, std::move(cells));
  }
  return table;
}

Table shown_table(const VerifyRunsResult& answer) {
  Table table{.columns = {"d", "m", "range of m", "runs", heading_of(answer), "simulated", "theory",
                          "corrected from d", "z", "spread", "verdict"}};
  for (const auto& point : answer.ranges.empty() ? answer.points : answer.ranges) {
    const auto& check = point.check;
    table.rows.push_back(
        {point.d, point.m,
         point.range ? Node(fmt::format("{} to {}", point.range->first, point.range->second))
                     : Node(),
         point.runs, point.overlap2, point.simulated, point.predicted, point.corrected_from,
         to_few_digits(check ? check->z : NAN, 2), to_few_digits(point.spread.value_or(NAN), 2),
         check ? verdict_word(check->verdict) : "not tested"});
  }
  return without_empty_columns(table);
}

Table pooled_table(const VerifyRunsResult& answer, Node& list) {
  Table table{.title = "Pooled tests",
              .columns = {"points", "aspect", "z", "chance at most", "verdict"},
              .keys = {"subject", "aspect", "z", "chance", "verdict"}};
  for (const auto& [subject, aspect, z, chance, verdict] : answer.pooled) {
    // Rounded up, and never to 0.
    const double bound = std::clamp(1.05 * chance, 1e-50, 1.0);
    add_row(table, list,
            {subject, aspect, to_few_digits(z, 2), to_few_digits(bound, 2), verdict_word(verdict)});
  }
  return table;
}

Node suspect_data(const Suspect& suspect) {
  const auto shown = [](std::optional<double> x) { return to_few_digits(x.value_or(NAN), 4); };
  Node data;
  data.set("kind", suspect.kind)
      .set("words", suspect.words)
      .set("fits", suspect.was_tried ? Node(suspect.fits) : Node());
  if (suspect.value)
    data.set("value", shown(suspect.value))
        .set("low", shown(suspect.low))
        .set("high", shown(suspect.high))
        .set("points", suspect.points);
  return data;
}

/// The value has the digits that its interval leaves it, and the ends are rounded outwards.
std::string fitted_words(const Suspect& suspect) {
  const double value = suspect.value.value();
  const double width = suspect.low && suspect.high ? *suspect.high - *suspect.low : std::abs(value);
  const double unit = std::pow(10.0, std::floor(std::log10(std::max(width / 4, 1e-300))));
  const auto text = [&](double units) { return fmt::format("{:.6g}", unit * units + 0.0); };
  return fmt::format("{} {} {} (99% interval: {} to {})", suspect.words,
                     suspect.words == suspect.kind ? "=" : "of", text(std::round(value / unit)),
                     suspect.low ? text(std::floor(*suspect.low / unit)) : "no lower end",
                     suspect.high ? text(std::ceil(*suspect.high / unit)) : "no upper end");
}

std::string fitting_words(const VerifyRunsResult& answer) {
  std::vector<std::string> fitting;
  for (const Suspect& suspect : answer.suspects)
    if (suspect.fits) fitting.push_back(suspect.value ? fitted_words(suspect) : suspect.words);
  return join(fitting, "; or ");
}

std::string suspects_words(const VerifyRunsResult& answer) {
  const std::string fitting = fitting_words(answer);
  std::vector<std::string> others;
  std::vector<std::string> untried;
  for (const Suspect& suspect : answer.suspects)
    if (!suspect.fits)
      (suspect.was_tried ? others : untried)
          .push_back((suspect.words == suspect.kind ? "another " : "") + suspect.words);
  std::vector<std::string> sentences;
  if (!fitting.empty()) sentences.push_back("What fits: " + fitting + ".");
  if (!fitting.empty() && answer.verdict == Verdict::fail)
    sentences.emplace_back("Another cause may fit as well.");
  if (!others.empty() && (fitting.empty() || (answer.fit && !answer.fit->fits)))
    sentences.push_back("Tried, and does not fit: " + join(others, "; ") + ".");
  if (!untried.empty())
    sentences.push_back("Not tried, as it is too dear at this --effort: " + join(untried, "; ") +
                        ".");
  return join(sentences, " ");
}

void plot_runs(const VerifyRunsRequest& request, const VerifyRunsResult& answer, Result& result) {
  std::map<std::int64_t, Series> runs;
  std::map<std::int64_t, Series> simulated;
  for (const auto& point : answer.ranges.empty() ? answer.points : answer.ranges) {
    const double alpha = static_cast<double>(point.m) / static_cast<double>(point.d);
    add_sampled_point(runs[point.d], alpha, point.overlap2);
    add_sampled_point(simulated[point.d], alpha, point.simulated);
  }
  plot_learning_curves(runs, request.algorithm.name + ": " + request.model.text, heading_of(answer),
                       answer.curve, answer.thresholds, result);
  int colour = 0;
  for (auto& [d, line] : simulated) {
    line.label = fmt::format("simulated, d = {}", d);
    line.colour = colour++;
    line.style = line.x.size() > 1 ? Series::Style::dashes : Series::Style::points;
    line.y_error.clear();
    if (!line.x.empty()) result.plots[0].series.push_back(line);
  }
}

/// The verdict, its caveats and its cause stand under the heading, and go into a sweep's table.
void add_headline(const VerifyRunsResult& answer, Result& result) {
  std::vector<std::string> columns;
  for (const auto& [role, name] : answer.columns) {
    columns.push_back(role == name ? name : fmt::format("{} for {}", name, role));
    if (role != name) result.quoted.words.push_back(name);
  }
  const std::string cause = suspects_words(answer);
  std::vector<std::string> lines{
      fmt::format("Verdict: {}. {}", verdict_word(answer.verdict), answer.reason)};
  if (!cause.empty()) lines.push_back(cause);
  for (const std::string& warning : answer.warnings) lines.push_back("Warning: " + warning);
  add_verdict(answer, result);
  result.blocks[1] = Paragraph{"Columns read: " + join(columns, ", ") + "."};
  add_setup(answer.setup, result);
  result.blocks.insert(result.blocks.begin() + 1, Paragraph{join(lines, "\n")});
  Summary& summary = result.summary.value();
  summary.entries.push_back({"excluded_shift", "excludes a shift above",
                             answer.excludes ? Node(answer.excludes->shift) : Node()});
  summary.setup.emplace_back("columns", join(columns, ", "));
  if (const auto fitting = fitting_words(answer); !fitting.empty())
    summary.setup.emplace_back("fits", fitting);
  if (std::string warning = join(answer.warnings, " "); !warning.empty()) {
    warning.pop_back();  // The line has a full stop of its own.
    summary.setup.emplace_back("warning", warning);
  }
}

}  // namespace

Result present(const VerifyRunsRequest& request, const VerifyRunsResult& answer) {
  const std::string& name = request.algorithm.name;
  Result result = result_of(answer, request.model);
  Node points;
  Node ranges = Node::List();
  Node pooled = Node::List();
  result.csv = full_table(answer.points, answer.quantity, points);
  full_table(answer.ranges, answer.quantity, ranges);
  result.blocks = {
      Heading{fmt::format("Runs of {} against {}", name, model_title(request.model, std::nullopt))},
      shown_table(answer)};
  if (!answer.pooled.empty()) result.blocks.emplace_back(pooled_table(answer, pooled));
  Node excludes;
  if (answer.excludes)
    excludes.set("shift", answer.excludes->shift)
        .set("shift_at_a_point", answer.excludes->shift_at_a_point)
        .set("stray_share", answer.excludes->stray_share);
  Node suspects = Node::List();
  for (const Suspect& suspect : answer.suspects) suspects.push(suspect_data(suspect));
  result.data.set("algorithm", name)
      .set("runs", answer.runs)
      .set("columns", setup_data(answer.columns))
      .set("reason", answer.reason)
      .set("warnings", Node::List(answer.warnings.begin(), answer.warnings.end()))
      .set("excludes", excludes)
      .set("suspects", suspects)
      .set("fit", answer.fit ? suspect_data(*answer.fit) : Node())
      .set("points", std::move(points))
      .set("ranges", ranges)
      .set("pooled", pooled)
      .set("exponent", nullptr)
      .set("informative", answer.informative);
  if (answer.exponent) {
    Node fit;
    result.blocks.emplace_back(without_empty_columns(
        table_of_checks(fmt::format("Samples at which overlap² crosses {}", answer.level),
                        {*answer.exponent}, fit)));
    result.data.set("exponent", fit.at("0"));
  }
  plot_runs(request, answer, result);
  add_headline(answer, result);
  return result;
}

}  // namespace gegen::present
