#include <fmt/format.h>

#include <algorithm>

#include "core/order.hpp"
#include "core/text.hpp"
#include "present/low_degree.hpp"
#include "present/model.hpp"
#include "present/multi_index/multi_index.hpp"
#include "present/single_index/single_index.hpp"
#include "present/values.hpp"

namespace gegen::present {
namespace {

class PredictionPage {
 public:
  PredictionPage(const PredictRequest& request, const PredictResult& answer)
      : request_(request), answer_(answer), result_(result_of(answer, request.model)) {}

  Result build() {
    result_.data.set("d", request_.d);
    result_.summary = {"Lower bounds for detection, up to constants, at the best degrees"};
    summarise_optimum("sample", "samples", answer_.sample_optimal, &DegreeCosts::samples);
    summarise_optimum("runtime", "runtime", answer_.runtime_optimal, &DegreeCosts::runtime);
    const auto costs = std::ssize(result_.summary->entries);
    const std::string information = present_exponent("information", answer_.information, result_);
    const std::string generative = present_exponent("generative", answer_.generative, result_);
    if (!answer_.has_exponents || answer_.exponents_of_other_input)
      result_.summary->entries.resize(costs);
    Table degrees = present_degrees(answer_, request_.digits.value_or(10), digits(4), result_);
    plot_spectrum(answer_, model_title(request_.model, request_.d), result_);
    degrees.title = "Signal by degree";
    add_optimum("sample", answer_.sample_optimal);
    add_optimum("runtime", answer_.runtime_optimal);
    add_search();
    if (answer_.has_exponents)
      remarks_.push_back(fmt::format(
          "Link{}: {}, {}.", answer_.exponents_of_other_input ? ", under Gaussian input" : "",
          information, generative));
    result_.blocks = {Heading{model_title(request_.model, request_.d)}};
    add_block(frontier());
    add_block(low_degree());
    result_.blocks.emplace_back(Paragraph{join(remarks_, "\n")});
    add_block(algorithms());
    add_block(sharp_numbers());
    add_block(std::move(degrees));
    if (answer_.has_exponents)
      result_.blocks.emplace_back(Paragraph{"The link's exponents, degree by degree\n" +
                                            proof_lines(information, answer_.information) + "\n" +
                                            proof_lines(generative, answer_.generative)});
    return std::move(result_);
  }

 private:
  [[nodiscard]] int digits(int by_default) const { return request_.digits.value_or(by_default); }

  void add_block(Table table) {
    if (!table.rows.empty()) result_.blocks.emplace_back(std::move(table));
  }

  static Node formula_of(const GrowingCost& cost) {
    return cost.order ? Node(to_formula(*cost.order)) : Node();
  }

  static void set_exponent(Node& data, const std::string& stem, const std::optional<Order>& order) {
    data.set(stem + "_exponent", order ? Node(order->power) : Node());
    if (order && order->error) data.set(stem + "_exponent_error", order->error);
    if (order && order->is_bound) data.set(stem + "_exponent_is_bound", true);
  }

  static Node data_of(const DegreeCosts& row) {
    Node data;
    data.set("degree", row.degree)
        .set("samples", row.samples.at_d)
        .set("runtime", row.runtime.at_d);
    set_exponent(data, "sample", row.samples.order);
    set_exponent(data, "runtime", row.runtime.order);
    return data;
  }

  void summarise_optimum(const std::string& stem, const std::string& noun,
                         const OptimalDegree& optimum, GrowingCost DegreeCosts::*which) {
    const auto row = std::ranges::find(answer_.frontier, optimum.best.degree, &DegreeCosts::degree);
    const bool found = row != answer_.frontier.end();
    const GrowingCost cost = found ? (*row).*which : GrowingCost();
    auto& entries = result_.summary->entries;
    entries.push_back({noun, noun, at_most_digits(cost.at_d, digits(4)), "cost"});
    entries.push_back({stem + "_order", "order", formula_of(cost)});
    entries.push_back({stem + "_degree", "degree", optimum.best.degree});
    entries.push_back({stem + "_caveat", "caveat", search_caveat(optimum.best)});
  }

  void add_optimum(const std::string& noun, const OptimalDegree& optimum) {
    const auto row = std::ranges::find(answer_.frontier, optimum.best.degree, &DegreeCosts::degree);
    if (row == answer_.frontier.end()) {
      result_.data.set(noun + "_optimal", nullptr);
      return;
    }
    const auto& rivals = optimum.best.within_error;
    Node data = data_of(*row);
    data.set("ties", Node::List(optimum.ties.begin(), optimum.ties.end()));
    if (optimum.tie_error) data.set("ties_error", optimum.tie_error);
    if (optimum.ties_are_of_bounds) data.set("ties_are_of_bounds", true);
    data.set("search_complete", optimum.best.search_complete)
        .set("within_error", Node::List(rivals.begin(), rivals.end()));
    result_.data.set(noun + "_optimal", data);
    if (optimum.ties_are_of_bounds) {
      remarks_.push_back(
          fmt::format("Degrees {} have one bound on the {} exponent; a tie is not proved.",
                      listed(optimum.ties), noun));
    } else if (optimum.ties.size() > 1) {
      remarks_.push_back(fmt::format(
          "Degrees {} tie in the {} exponent{}; constants decide.", listed(optimum.ties), noun,
          optimum.tie_error ? ", to within " + power_error_text(*optimum.tie_error) : ""));
    }
    if (optimum.better_degree && optimum.better_order)
      remarks_.push_back(fmt::format("At larger d, degree {} has the better {} order, {}.",
                                     *optimum.better_degree, noun,
                                     to_formula(*optimum.better_order).text));
    if (!rivals.empty())
      remarks_.push_back(fmt::format("Within the errors, degree {} may be as good in {} cost.",
                                     listed(rivals), noun));
  }

  void add_search() {
    const int searched = answer_.last_degree_searched;
    const bool complete =
        answer_.sample_optimal.best.search_complete && answer_.runtime_optimal.best.search_complete;
    result_.data.set("search", Node().set("complete", complete).set("last_degree", searched));
    if (answer_.frontier.empty()) {
      remarks_.push_back(complete
                             ? "Nothing can be learned: the label does not depend on the direction."
                             : fmt::format("No signal was found up to degree {}.", searched));
    } else if (complete) {
      remarks_.push_back(fmt::format(
          "The search is complete: past degree {}, even ‖ξ‖² = 1 would cost more.", searched));
    } else {
      remarks_.push_back(fmt::format(
          "The search stopped at degree {} and is not complete{}: a higher degree may be better.",
          searched, request_.d == 2 ? ", as at d = 2 no bound ends it" : ""));
    }
  }

  Table frontier() {
    Table table{.title =
                    "Lower bounds for detection, up to constants (statistical queries, low-degree "
                    "polynomials)",
                .columns = {"", "degree", "samples", "order", "runtime", "order"}};
    Node list = Node::List();
    for (const auto& row : answer_.frontier) {
      const bool fewest = row.degree == answer_.sample_optimal.best.degree;
      const bool fastest = row.degree == answer_.runtime_optimal.best.degree;
      list.push(data_of(row));
      if (!fewest && !fastest && request_.d == 2 &&
          std::ranges::count(answer_.sample_optimal.best.within_error, row.degree) > 0)
        continue;
      table.rows.insert(
          table.rows.begin(),
          {fewest && fastest ? "best in both"
           : fewest          ? "fewest samples"
           : fastest         ? "least time"
                             : "trade-off",
           row.degree, at_most_digits(row.samples.at_d, digits(4)), formula_of(row.samples),
           at_most_digits(row.runtime.at_d, digits(4)), formula_of(row.runtime)});
    }
    result_.data.set("frontier", list);
    return table;
  }

  Table low_degree() {
    Table table{
        .title = "Lower bounds for detection, constants included (low-degree χ² ≥ 1, average null)",
        .columns = {"sample-wise degree", "samples"}};
    Node list = Node::List();
    for (const LowDegreeRow& row : answer_.low_degree) {
      table.rows.push_back({row.degree, least_samples_cell(row, digits(4))});
      Node data;
      set_least_samples(row, data.set("degree", row.degree));
      list.push(std::move(data));
    }
    result_.data.set("low_degree", Node().set("null", "average").set("degrees", list));
    return table;
  }

  Table algorithms() {
    Table table{.title =
                    "Algorithms: orders of growth, evaluated with this signal, their logarithms "
                    "and the constant 1",
                .columns = {"algorithm", "goal", "degree", "samples", "order", "runtime", "order"}};
    const bool has_two_optima =
        answer_.sample_optimal.best.degree != answer_.runtime_optimal.best.degree;
    if (has_two_optima) table.columns.emplace_back("");
    Node list = Node::List();
    for (const auto& [key, name, recovers, degree, samples, runtime, why_not, for_samples,
                      for_runtime] : answer_.algorithms) {
      const char* goal = recovers ? "recovery" : "detection";
      Node data;
      data.set("key", key)
          .set("name", name)
          .set("goal", goal)
          .set("kind", "order of growth")
          .set("degree", degree);
      data.set("samples", samples.at_d).set("sample_order", formula_of(samples));
      set_exponent(data, "sample", samples.order);
      data.set("runtime", runtime.at_d).set("runtime_order", formula_of(runtime));
      set_exponent(data, "runtime", runtime.order);
      data.set("sample_optimal", for_samples).set("runtime_optimal", for_runtime);
      list.push(data.set("unavailable", why_not.empty() ? Node() : Node(why_not)));
      const char* lack = why_not.ends_with("no variance") ? "no variance" : "no signal";
      table.rows.push_back({name, why_not.empty() ? goal : lack, degree,
                            at_most_digits(samples.at_d, digits(2)), formula_of(samples),
                            at_most_digits(runtime.at_d, digits(2)), formula_of(runtime)});
      if (has_two_optima)
        table.rows.back().emplace_back(for_samples   ? "sample-optimal degree"
                                       : for_runtime ? "runtime-optimal degree"
                                                     : "");
    }
    result_.data.set("algorithms", list);
    return table;
  }

  Table sharp_numbers() {
    Table table{.title = "Sharp predictions, constants included",
                .columns = {"", "degree", "samples"}};
    Node list = Node::List();
    const auto add = [&](const char* key, const char* words, std::optional<int> degree,
                         const std::optional<Value>& samples) {
      if (!samples) return;
      table.rows.push_back({words, degree, at_most_digits(samples, digits(4))});
      list.push(Node()
                    .set("key", key)
                    .set("meaning", words)
                    .set("degree", degree)
                    .set("samples", samples));
    };
    add("detection", "detection: the pair statistic has signal-to-noise ratio 1",
        answer_.sample_optimal.best.degree, answer_.detection_samples);
    add("mean_half_overlap", "recovery, d → ∞: the weighted mean reaches overlap² 1/2", 1,
        answer_.mean_half_overlap_samples);
    add("spectral_threshold", "recovery, d → ∞: the spectral method's overlap leaves 0", 2,
        answer_.spectral_threshold_samples);
    result_.data.set("sharp", list);
    return table;
  }

  const PredictRequest& request_;
  const PredictResult& answer_;
  Result result_;
  std::vector<std::string> remarks_;
};

}  // namespace

Result present(const PredictRequest& request, const PredictResult& answer) {
  if (answer.leap) return present({request.model, request.d}, *answer.leap, request.digits);
  return PredictionPage(request, answer).build();
}

}  // namespace gegen::present
