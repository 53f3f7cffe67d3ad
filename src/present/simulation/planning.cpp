#include "present/simulation/planning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"
#include "present/setup.hpp"
#include "present/simulation/runs.hpp"
#include "present/values.hpp"
#include "report/formats.hpp"

namespace gegen::present {
namespace {

using Method = PlanningResult::Method;

Node memory_words(std::optional<double> bytes) {
  if (!bytes) return {};
  constexpr std::array units{"B", "kB", "MB", "GB", "TB", "PB"};
  const int power = std::max(static_cast<int>(std::log10(*bytes * 1.005)) / 3, 0);
  if (power >= std::ssize(units)) return fmt::format("1e{:.0f} B", std::log10(*bytes));
  return fmt::format("{:.3g} {}", *bytes / std::pow(1e3, power), units.at(power));
}

/// Over the decades of m in which the method's overlap rises.
Series planned_line(const Method& method, std::int64_t d) {
  // Steps of 1% show a jump as one.
  const int steps = method.may_jump ? 700 : 60;
  const double needed = coordinate_of(*method.samples);
  // AMP often lies on the bound, and shows through its dashes.
  Series line{method.name, method.is_bound ? Series::Style::dashes : Series::Style::line};
  std::vector<double> alphas;
  for (int i = 0; i <= steps; ++i)
    if (const double m = needed * std::pow(10, 3.0 * i / steps - 2); m >= 1 && m < 1e30) {
      line.x.push_back(m);
      alphas.push_back(m / static_cast<double>(d));
    }
  if (!alphas.empty()) line.y = method.curve(d, alphas);
  return line.y.empty() ? Series() : line;
}

void plot_planning(const PlanningRequest& request, const PlanningResult& answer, Result& result) {
  Series needed{.label = fmt::format("overlap {}", request.overlap),
                .style = Series::Style::points};
  for (const Method& method : answer.methods) {
    if (!method.samples) continue;
    needed.x.push_back(coordinate_of(*method.samples));
    needed.y.push_back(request.overlap * request.overlap);
  }
  result.plots = {{fmt::format("{}, d = {}", request.model.text, request.d),
                   "samples m",
                   "overlap²",
                   true,
                   false,
                   {needed}}};
  result.plots[0].caption =
      "For SGD the point is the median run's, and the line the mean over runs.";
  result.finish_plots = [methods = answer.methods, d = request.d](std::vector<Plot>& plots) {
    for (const Method& method : methods)
      if (method.samples) plots[0].series.push_back(planned_line(method, d));
  };
}

/// Efficient methods are conjectured to need d^(k/2) samples at the generative exponent k.
Paragraph gap_in_words(const Value& alpha, const PredictResult& prediction) {
  const int k = prediction.generative.value.value_or(0);
  const std::string needed = k <= 2 || !prediction.generative.proved
                                 ? "more than any fixed multiple of d"
                             : k == 4     ? "order d²"
                             : k % 2 == 0 ? fmt::format("order d^{}", k / 2)
                                          : fmt::format("order d^({}/2)", k);
  return {fmt::format(
      "In principle {}·d samples suffice for some overlap, while efficient methods are conjectured "
      "to need {}.",
      report::value_text(alpha), needed)};
}

std::string mark_of(const Method& method, bool is_best) {
  if (!method.samples) return "";
  std::vector<std::string> words{is_best           ? "best"
                                 : method.is_bound ? "a bound, not a method to run"
                                                   : "",
                                 method.warning};
  std::erase(words, "");
  return join(words, "; ");
}

}  // namespace

void add_planning(const PlanningRequest& request, const PlanningResult& answer,
                  const PredictResult& prediction, Result& result) {
  Table table{
      .title = fmt::format("Samples for the overlap {}, constants included", request.overlap),
      .columns = {"algorithm", "samples", "memory", ""}};
  Table flat{
      .columns = {"key", "name", "samples", "memory_bytes", "setup", "warning", "unavailable"}};
  Node list = Node::List();
  std::vector<std::string> remarks;
  for (const Method& method : answer.methods) {
    const bool is_best = answer.best == table.rows.size();
    const auto words = [](const std::string& text) { return text.empty() ? Node() : Node(text); };
    const Node bytes = to_few_digits(method.memory_bytes.value_or(NAN), 3);
    flat.rows.push_back({method.key, method.name, method.samples, bytes,
                         report::setup_words(method.setup), method.warning, method.unavailable});
    list.push(Node()
                  .set("key", method.key)
                  .set("name", method.name)
                  .set("algorithm", method.algorithm.name)
                  .set("samples", method.samples)
                  .set("memory_bytes", bytes)
                  .set("setup", setup_data(method.setup))
                  .set("warning", words(method.warning))
                  .set("unavailable", words(method.unavailable))
                  .set("is_bound", method.is_bound));
    table.rows.push_back(
        {method.name, method.samples, memory_words(method.memory_bytes), mark_of(method, is_best)});
    remarks.push_back(fmt::format(
        "{}: {}.", method.name,
        method.samples ? report::setup_words(method.setup) : "none, as " + method.unavailable));
    result.summary->entries.push_back(
        {method.key + "_samples", method.name, method.samples, "samples for the overlap"});
  }
  result.data.set("planning",
                  Node()
                      .set("overlap", request.overlap)
                      .set("methods", list)
                      .set("best", answer.best ? Node(answer.methods[*answer.best].key) : Node())
                      .set("command", answer.best ? Node(answer.command) : Node())
                      .set("alpha_in_principle", answer.alpha_in_principle));
  result.blocks.emplace_back(std::move(table));
  if (answer.alpha_in_principle)
    result.blocks.emplace_back(gap_in_words(*answer.alpha_in_principle, prediction));
  result.blocks.emplace_back(Paragraph{join(remarks, "\n")});
  result.csv = std::move(flat);
  result.status = std::max(result.status, answer.status);
  plot_planning(request, answer, result);
  if (std::ranges::any_of(answer.methods, &Method::may_jump))
    result.notes.emplace_back(
        "AMP and the Bayes-optimal estimate know the model and the prior, and their counts are "
        "limits of large d at α = m/d. No algorithm beats the Bayes-optimal estimate. That no "
        "efficient one beats AMP is a conjecture.");
  std::ranges::copy(answer.notes, std::back_inserter(result.notes));
  if (!answer.best) return;
  result.notes.emplace_back(
      "Each count is that of the algorithm's curve. For SGD it is the median hitting time at the "
      "best rate whose steps the theory covers. A kernel finds no direction: its count is for the "
      "error that this overlap leaves.");
  result.quoted.words.push_back(answer.command);
  result.notes.push_back("To test the best one: " + answer.command);
}

}  // namespace gegen::present
