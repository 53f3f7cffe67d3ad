#include <fmt/core.h>

#include <algorithm>

#include "algorithms/algorithm.hpp"
#include "analysis/validate.hpp"
#include "command/commands.hpp"
#include "command/multi_index/group_options.hpp"
#include "command/single_index/degree_table.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace gegen::command {
namespace {

using numeric::Ball;
using theory::Cost;

Node order_cell(const std::optional<Order>& order) {
  return order ? Node(to_formula(*order)) : Node();
}

class Prediction {
 public:
  Prediction(const Request& request, model::Model model)
      : request_(request),
        table_{read_dimension(request), read_digits(request, limits::spectrum_digits)},
        last_shown_(static_cast<int>(request.integer("max-degree", 1, limits::spectrum_degree))),
        model_(std::move(model)),
        shown_digits_(request.given("digits") ? table_.digits : 4) {}

  Result run() {
    describe_model(model_, result_);
    result_.data.set("d", table_.d);
    Budget for_exponents = main_budget(request_);
    auto hermite = gaussian_side(model_, for_exponents);
    compute_degrees();
    add_laws(request_, model_, hermite, table_, result_);
    const std::string exponents = report_exponents(hermite, for_exponents);

    DegreeTable shown = table_;
    std::erase_if(shown.xi_norm2, [&](const auto& row) {
      return row.first > last_shown_ && !is_on_frontier(row.first);
    });
    Table degrees = report_degrees(shown, shown_digits_, true, result_);
    degrees.title = "Signal by degree";
    result_.blocks = {Heading{model_title(model_, table_.d)}};
    report_optima(exponents);
    if (!search_.frontier.empty()) {
      result_.blocks.emplace_back(report_algorithms());
      report_sharp_predictions();
    }
    if (!degrees.rows.empty()) result_.blocks.emplace_back(std::move(degrees));
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_on_frontier(int degree) const {
    return std::ranges::count(search_.frontier, degree) > 0;
  }

  void compute_degrees() {
    // Every algorithm needs its first degree, whatever is shown.
    constexpr int first_of_the_last_algorithm = 4;
    const auto degrees =
        theory::degrees_from(1, std::max(last_shown_, first_of_the_last_algorithm));
    Budget budget = spectrum_budget(request_);
    const auto known = theory::spectrum(model_, table_.d, degrees, table_.digits, budget);
    Budget for_search = main_budget(request_);
    search_ = theory::search_degrees(model_, table_.d, known, table_.digits, for_search);
    for (const auto& [degree, value] : search_.xi_norm2)
      if (degree <= degrees.back() || is_on_frontier(degree)) table_.xi_norm2[degree] = value;
    table_.lower_bounds = certify_if_asked(request_, model_, table_.d, table_.xi_norm2, result_);
  }

  std::string report_exponents(std::optional<theory::Exponents>& hermite, Budget& budget) {
    information_ = generative_ = {std::nullopt, true,
                                  "it is defined for a link of g alone, on the whole line"};
    if (hermite) {
      information_ = hermite->information(budget);
      Budget for_labels = main_budget(request_);
      generative_ = hermite->generative(for_labels);
    }
    const std::size_t notes = result_.notes.size();
    const std::string first = report_exponent("information_exponent", information_, result_);
    const std::string second = report_exponent("generative_exponent", generative_, result_);
    if (!hermite) {
      result_.notes.resize(notes);
      result_.notes.emplace_back(
          "No exponents: they are defined for a link of g alone, on the whole line.");
      return "";
    }
    return fmt::format("{}: {}, {}.",
                       analysis::has_limit(model_) ? "Link" : "Link, under Gaussian input", first,
                       second);
  }

  [[nodiscard]] Quantity cost(Cost which, int degree) const {
    return cost_of(which, table_.d, degree, table_.xi_norm2.at(degree));
  }

  [[nodiscard]] std::optional<Order> order(Cost which, int degree) const {
    const auto power = cost_exponent(which, degree, table_.laws);
    return power ? std::optional(Order{*power}) : std::nullopt;
  }

  [[nodiscard]] Node degree_data(int degree) const {
    Node data;
    data.set("degree", degree);
    data.set("samples", cell(cost(Cost::samples, degree), table_.digits))
        .set("runtime", cell(cost(Cost::runtime, degree), table_.digits));
    data.set("sample_exponent", cost_exponent(Cost::samples, degree, table_.laws));
    return data.set("runtime_exponent", cost_exponent(Cost::runtime, degree, table_.laws));
  }

  /// Sets one optimum's data, and adds what must be said of it to `remarks`.
  void report_optimum(Cost which, const theory::Optimum& optimum,
                      std::vector<std::string>& remarks) {
    const std::string noun = which == Cost::samples ? "sample" : "runtime";
    if (!optimum.degree) {
      result_.data.set(noun + "_optimal", nullptr);
      return;
    }
    const auto own = cost_exponent(which, *optimum.degree, table_.laws);
    std::vector<int> ties;
    std::optional<std::pair<double, int>> better;
    for (const auto& row : table_.xi_norm2) {
      const auto power = cost_exponent(which, row.first, table_.laws);
      if (own && power == own) ties.push_back(row.first);
      if (own && power && *power < (better ? better->first : *own)) better = {*power, row.first};
    }
    Node data = degree_data(*optimum.degree);
    data.set("ties", Node::List(ties.begin(), ties.end())).set("search_complete", optimum.complete);
    result_.data.set(noun + "_optimal", data.set("within_error", Node::List(optimum.rivals.begin(),
                                                                            optimum.rivals.end())));
    if (ties.size() > 1)
      remarks.push_back(
          fmt::format("Degrees {} tie in the {} exponent; constants decide.", listed(ties), noun));
    if (better)
      remarks.push_back(fmt::format("At larger d, degree {} has the better {} order, {}.",
                                    better->second, noun, to_formula({better->first}).text));
    if (!optimum.rivals.empty())
      remarks.push_back(fmt::format("Within the errors, degree {} may be as good in {} cost.",
                                    listed(optimum.rivals), noun));
  }

  void report_optima(const std::string& exponents) {
    std::vector<std::string> remarks;
    report_optimum(Cost::samples, search_.samples, remarks);
    report_optimum(Cost::runtime, search_.runtime, remarks);
    const int searched = search_.xi_norm2.rbegin()->first;
    const bool complete = search_.samples.complete && search_.runtime.complete;
    result_.data.set("search", Node().set("complete", complete).set("last_degree", searched));
    if (search_.frontier.empty()) {
      remarks.push_back(complete
                            ? "Nothing can be learned: the label does not depend on the direction."
                            : fmt::format("No signal was found up to degree {}.", searched));
      result_.notes.emplace_back("No degree is optimal, as none has a signal.");
    } else if (complete) {
      remarks.push_back(fmt::format(
          "The search is complete: past degree {}, even ‖ξ‖² = 1 would cost more.", searched));
    } else {
      remarks.push_back(fmt::format(
          "The search stopped at degree {} and is not complete{}: a higher degree may be better.",
          searched, table_.d == 2 ? ", as at d = 2 no bound ends it" : ""));
    }
    if (!exponents.empty()) remarks.push_back(exponents);

    Table table{.title =
                    "Lower bounds for detection, up to constants (statistical queries, low-degree "
                    "polynomials)",
                .columns = {"", "degree", "samples", "order", "runtime", "order"}};
    Node frontier = Node::List();
    for (const int degree : search_.frontier) {
      const bool fewest = degree == search_.samples.degree;
      const bool fastest = degree == search_.runtime.degree;
      frontier.push(degree_data(degree));
      if (!fewest && !fastest &&
          (std::ranges::count(search_.samples.rivals, degree) > 0 && table_.d == 2))
        continue;
      table.rows.insert(table.rows.begin(),
                        {fewest && fastest ? "best in both"
                         : fewest          ? "fewest samples"
                         : fastest         ? "least time"
                                           : "trade-off",
                         degree, cell(cost(Cost::samples, degree), shown_digits_),
                         order_cell(order(Cost::samples, degree)),
                         cell(cost(Cost::runtime, degree), shown_digits_),
                         order_cell(order(Cost::runtime, degree))});
    }
    result_.data.set("frontier", frontier)
        .set("algorithms", Node::List())
        .set("sharp", Node::List());
    if (!table.rows.empty()) result_.blocks.emplace_back(std::move(table));
    result_.blocks.emplace_back(Paragraph{join(remarks, "\n")});
  }

  Table report_algorithms() {
    const auto lines = algorithms::costs(
        {model_, table_.d, table_.xi_norm2, table_.laws, information_, generative_, table_.digits});
    Table table{.title =
                    "Algorithms: orders of growth, evaluated with the constant 1 (recovery needs "
                    "at least d and d^2)",
                .columns = {"algorithm", "goal", "degree", "samples", "order", "runtime", "order"}};
    Node list = Node::List();
    std::vector<std::string> unavailable;
    const int digits = request_.given("digits") ? shown_digits_ : 2;
    for (const auto& [key, name, recovers, degree, samples, runtime, why_not] : lines) {
      const char* goal = recovers ? "recovery" : "detection";
      Node data;
      data.set("key", key)
          .set("name", name)
          .set("goal", goal)
          .set("kind", "order of growth")
          .set("degree", degree);
      for (const auto& [noun, growth] : {std::pair("samples", samples), {"runtime", runtime}}) {
        const std::string stem = noun == std::string("samples") ? "sample" : "runtime";
        data.set(noun, cell(growth.at_d, table_.digits))
            .set(stem + "_order", order_cell(growth.order));
        data.set(stem + "_exponent", growth.order ? Node(growth.order->power) : Node());
      }
      list.push(data.set("unavailable", why_not.empty() ? Node() : Node(why_not)));
      table.rows.push_back({name, goal, degree, cell(samples.at_d, digits),
                            order_cell(samples.order), cell(runtime.at_d, digits),
                            order_cell(runtime.order)});
      if (!why_not.empty()) table.rows.back()[1] = "no signal";
    }
    result_.data.set("algorithms", list);
    return table;
  }

  void report_sharp_predictions() {
    Table table{.title = "Sharp predictions, constants included",
                .columns = {"", "degree", "samples"}};
    Node list = Node::List();
    const auto add = [&](const char* key, const char* words, int degree, const Ball& samples) {
      if (!samples.is_finite()) return;
      const Quantity quantity =
          table_.xi_norm2.at(degree).map([&](const Ball& /*signal*/) { return samples; });
      table.rows.push_back({words, degree, cell(quantity, shown_digits_)});
      list.push(Node()
                    .set("key", key)
                    .set("meaning", words)
                    .set("degree", degree)
                    .set("samples", cell(quantity, table_.digits)));
    };
    const Ball d(table_.d, numeric::bits_for(table_.digits) + 64);
    const int best = *search_.samples.degree;
    // The signal-to-noise ratio is √C(m, 2)/m_ℓ.
    add("detection", "detection: the pair statistic has signal-to-noise ratio 1", best,
        (1 + sqrt(1 + 8 * square(cost(Cost::samples, best).ball()))) / 2);
    add("mean_half_overlap", "recovery, d → ∞: the weighted mean reaches overlap² 1/2", 1,
        d / table_.xi_norm2.at(1).ball());
    // α_c = 1/E(u − 1)², and u − 1 = ξ_2 √(2(d−1)/(d+2)).
    add("spectral_threshold", "recovery, d → ∞: the spectral method's overlap leaves 0", 2,
        d * (d + 2) / (2 * (d - 1) * table_.xi_norm2.at(2).ball()));
    result_.data.set("sharp", list);
    result_.blocks.emplace_back(std::move(table));
  }

  const Request& request_;
  DegreeTable table_;
  int last_shown_;
  model::Model model_;
  int shown_digits_;
  theory::DegreeSearch search_;
  theory::Exponent information_;
  theory::Exponent generative_;
  Result result_;
};

Result run_predict(const Request& request) {
  const std::int64_t d = read_dimension(request);
  const model::Model model = read_model(request, d);
  if (model.indices > 1 || model.input.kind == model::InputLaw::Kind::hypercube)
    return leap_result(request, model, read_group(std::nullopt, model), d);
  return Prediction(request, model).run();
}

}  // namespace

Command predict_command() {
  return {"predict", "how many samples and how much time each algorithm needs",
          "\"g^2*exp(-g^2) + 0.05*noise\" -d 1000",
          with_model_options(
              {dimension_option(true), max_degree_option(), digits_option(), certify_option()}),
          run_predict};
}

}  // namespace gegen::command
