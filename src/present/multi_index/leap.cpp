#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/order.hpp"
#include "core/text.hpp"
#include "present/model.hpp"
#include "present/multi_index/multi_index.hpp"
#include "present/tables.hpp"
#include "present/values.hpp"

namespace gegen::present {
namespace {

/// "0.6000 g1 + 0.8000 g2"
std::string direction_text(const std::vector<Value>& entries) {
  std::string text;
  for (std::size_t j = 0; j < entries.size(); ++j) {
    const Value& entry = entries[j];
    const Value error = Value::rounded(entry.error(), "0", Grade::exact, 4);
    if (entry.decimal() == "0" || entry.log10() <= error.log10()) continue;
    const bool negative = entry.decimal().starts_with('-');
    // A sampled value holds digits that are not right.
    const std::string size =
        entry.grade() == Grade::sampled || entry.reaches(5)
            ? Value::rounded(entry.decimal(), entry.error(), entry.grade(), 4).decimal()
            : entry.decimal();
    if (size == "0") continue;
    text += (negative       ? text.empty() ? "−" : " − "
             : text.empty() ? ""
                            : " + ") +
            (entry.exact() == "1" ? "" : size.substr(size.starts_with('-') ? 1 : 0) + " ") +
            fmt::format("g{}", j + 1);
  }
  return text.empty() ? "a direction that the samples do not fix" : text;
}

/// The grade of an order that may be lower.
constexpr const char* at_most = "at most";

std::vector<std::string> names_of(const LeapStep& step) {
  std::vector<std::string> names;
  for (const auto& vector : step.basis) names.push_back(direction_text(vector));
  for (const int coordinate : step.coordinates) names.push_back(fmt::format("x{}", coordinate));
  return names;
}

/// For a cell that must stay short. The JSON has every entry.
std::string short_names(const LeapStep& step, bool is_last) {
  constexpr std::size_t longest = 100;
  const auto names = names_of(step);
  std::string all = join(names, ", ");
  if (all.size() <= longest || !step.coordinates.empty()) return all;
  if (names.size() > 1)
    return fmt::format("{}{} directions", is_last ? "the remaining " : "", names.size());
  const std::string first_terms = all.substr(0, all.find(' ', all.find('g', longest / 3)));
  return first_terms + " … " + all.substr(all.rfind(' ', all.rfind(' ') - 1) + 1);
}

bool take_same_steps(const LeapChain& a, const LeapChain& b) {
  return std::ranges::equal(a.steps, b.steps, [](const LeapStep& x, const LeapStep& y) {
    return x.order == y.order && x.degree == y.degree && names_of(x) == names_of(y);
  });
}

LeapChain at_this_d(const LeapChain& chain, const std::string& noun) {
  return {.name = "At this d, the cheapest steps in " + noun, .steps = chain.steps_at_d};
}

Node power_of_d(const std::optional<double>& power, bool is_bound) {
  if (!power) return {};
  Formula formula = to_formula({*power});
  if (is_bound)
    formula.text = "at most " + formula.text, formula.latex = "\\text{at most }" + formula.latex;
  return formula;
}

class LeapPage {
 public:
  LeapPage(const LeapRequest& request, const LeapResult& answer, int digits)
      : request_(request),
        answer_(answer),
        digits_(digits),
        result_(result_of(answer, request.model)) {}

  Result build() {
    const bool cube = answer_.on_hypercube;
    result_.data.set("d", request_.d)
        .set("group", answer_.group)
        .set("null", answer_.null)
        .set("reads_signs", answer_.reads_signs)
        .set("directions", answer_.directions);
    result_.summary = leap_summary(answer_);
    result_.plots.push_back({request_.model.text, "directions known", "order of the next step"});
    add_leap(cube ? "sq_leap" : "generative_leap", cube ? "SQ leap" : "generative leap",
             answer_.samples);
    add_leap(cube ? "csq_leap" : "information_leap", cube ? "CSQ leap" : "information leap",
             answer_.correlation);
    if (cube) result_.data.set("sq_cover", answer_.sq_cover).set("csq_cover", answer_.csq_cover);
    if (answer_.sq_cover)
      headline_.push_back(fmt::format(
          "Without adaptive queries, the cover exponent is {} for SQ and {} for CSQ.",
          *answer_.sq_cover, answer_.csq_cover ? std::to_string(*answer_.csq_cover) : "infinite"));
    add_costs("sample", "samples", "samples", answer_.samples);
    add_costs("runtime", "runtime", "time", answer_.runtime);
    if (answer_.directions > 1 && (answer_.samples.complexity || answer_.runtime.complexity))
      headline_.emplace_back(
          "At this d a step costs what the strongest signal that is left does. A weaker direction "
          "may cost more, as align --given shows.");
    if (!bounds_.empty())
      headline_.push_back(fmt::format(
          "At this d the hardest step's cost in {} is an upper bound: a degree that was not "
          "reached may be cheaper.",
          join(bounds_, " and ")));
    if (cube) add_pair_samples();
    if (cube) result_.data.set("sq_chain", Node(result_.data.at("runtime_chain")));
    if (answer_.asymptotic)
      result_.data.set(cube ? "csq_chain" : "information_chain", record_steps(answer_.correlation));
    result_.blocks = {Heading{cube || answer_.reads_signs
                                  ? group_title(request_.model, request_.d, answer_.group,
                                                answer_.null, answer_.reads_signs)
                                  : model_title(request_.model, request_.d)}};
    if (!headline_.empty()) result_.blocks.emplace_back(Paragraph{join(headline_, "\n")});
    show_chains();
    if (pairs_) result_.blocks.emplace_back(*pairs_);
    result_.csv = csv_;
    return std::move(result_);
  }

 private:
  void add_leap(const std::string& key, const std::string& name, const LeapChain& chain) {
    const std::string grade(to_string(chain.grade));
    result_.data.set(key, chain.leap)
        .set(key + "_proof", chain.leap ? Node()
                                              .set("grade", chain.leap_is_bound ? at_most : grade)
                                              .set("reason", chain.reason)
                                              .set("is_bound", chain.leap_is_bound)
                                        : Node());
    if (!answer_.asymptotic) return;
    const bool is_proved = chain.grade == Grade::certified;
    result_.summary->entries.push_back({key, name, chain.leap, "leap"});
    result_.summary->entries.push_back({key + "_proof", "",
                                        !chain.leap           ? "none found"
                                        : is_proved           ? "proved"
                                        : chain.leap_is_bound ? "at most, " + grade
                                                              : grade});
    if (!chain.leap) return headline_.push_back("No " + name + " was found.");
    headline_.push_back(fmt::format("The {} is {}{} ({}).", name,
                                    chain.leap_is_bound ? "at most " : "", *chain.leap,
                                    is_proved             ? "proved"
                                    : chain.leap_is_bound ? "a zero before it is not proved"
                                    : chain.zeros_proved  ? chain.reason
                                                          : grade));
  }

  void add_costs(const std::string& stem, const std::string& key, const std::string& noun,
                 const LeapChain& chain) {
    const std::string grade =
        chain.exponent_is_bound ? at_most : std::string(to_string(chain.grade));
    result_.data.set(stem + "_exponent", chain.exponent)
        .set(stem + "_exponent_grade", chain.exponent ? Node(grade) : Node())
        .set(key, chain.complexity)
        .set(key + "_is_bound", chain.complexity_is_bound)
        .set(stem + "_chain", record_steps(chain))
        .set(stem + "_chain_at_d", record_steps(at_this_d(chain, noun)));
    auto& entries = result_.summary->entries;
    entries.push_back({key, key, at_most_digits(chain.complexity, digits_), "cost"});
    if (chain.complexity_is_bound) {
      entries.push_back({key + "_is_bound", "", at_most});
      bounds_.push_back(noun);
    }
    entries.push_back({stem + "_order", stem + " order", power_of_d(chain.exponent, false)});
    if (!chain.exponent) return;
    if (chain.grade > Grade::certified) entries.push_back({stem + "_order_grade", "", grade});
    headline_.push_back(fmt::format(
        chain.exponent_is_bound
            ? fmt::runtime("In {}, the hardest step costs at most the order {}; it may cost less.")
        : answer_.on_hypercube && key == "samples"
            ? fmt::runtime("In {}, the hardest step costs a test on pairs the order {}. That is no "
                           "lower bound: tests of higher degree can need fewer.")
            : fmt::runtime(
                  "In {}, the hardest step costs the order {}, a lower bound up to constants."),
        noun, to_formula({*chain.exponent}).text));
  }

  void add_pair_samples() {
    result_.data.set("pair_samples", answer_.pair_samples);
    const auto shown = at_most_digits(answer_.pair_samples, digits_);
    result_.summary->entries.push_back({"pair_samples", "pair samples", shown, "cost"});
    if (shown)
      pairs_ =
          Table{.columns = {"", "hardest step"}, .rows = {{"pair samples = (E K²)^(−1/2)", shown}}};
  }

  /// Returns the chain's data, and adds it to the CSV and the plot if it has a name.
  Node record_steps(const LeapChain& chain) {
    Node list = Node::List();
    Series series{chain.name, Series::Style::steps};
    std::size_t known = 0;
    for (const LeapStep& step : chain.steps) {
      Node basis = Node::List();
      for (const auto& vector : step.basis) basis.push(Node::List(vector.begin(), vector.end()));
      for (const int coordinate : step.coordinates) basis.push(coordinate);
      const auto names = names_of(step);
      list.push(Node()
                    .set("order", step.order)
                    .set("degree", step.degree)
                    .set("exponent", step.exponent)
                    .set("is_bound", step.is_bound)
                    .set("cost", step.cost)
                    .set("cost_is_bound", step.cost_is_bound)
                    .set("directions", names.size())
                    .set("basis", basis)
                    .set("threshold", step.threshold)
                    .set("threshold_assumes", step.threshold && known > 0
                                                  ? Node("the earlier directions are known exactly")
                                                  : Node()));
      if (!chain.name.empty())
        csv_.rows.push_back(
            {chain.name, step.order, step.degree, power_of_d(step.exponent, step.is_bound),
             at_most_digits(step.cost, digits_), at_most_digits(step.threshold, digits_),
             join(names, ", "), step.cost ? Node(step.cost_is_bound) : Node()});
      series.x.push_back(static_cast<double>(known)), series.y.push_back(step.order);
      known += names.size();
    }
    if (chain.name.empty() || chain.steps.empty()) return list;
    series.x.push_back(static_cast<double>(known)), series.y.push_back(series.y.back());
    result_.plots[0].series.push_back(series);
    return list;
  }

  void show_chains() {
    const auto& [samples, runtime, correlation] =
        std::tie(answer_.samples, answer_.runtime, answer_.correlation);
    if (take_same_steps(samples, runtime)) {
      show_steps(answer_.on_hypercube ? runtime.name : "Steps", runtime, &samples, &runtime);
    } else {
      show_steps(answer_.on_hypercube ? "Sample-optimal chain" : samples.name, samples, &samples,
                 nullptr);
      show_steps(runtime.name, runtime, nullptr, &runtime);
    }
    show_steps_at_d(samples, "samples");
    show_steps_at_d(runtime, "time");
    if (correlation.steps.empty()) return;
    if (take_same_steps(samples, correlation))
      result_.blocks.emplace_back(
          Paragraph{samples.steps_at_d.empty() && runtime.steps_at_d.empty()
                        ? "Correlations with the label alone take the same steps."
                        : "Correlations with the label alone take the steps of large d."});
    else
      show_steps(correlation.name, correlation, nullptr,
                 answer_.on_hypercube ? &correlation : nullptr);
  }

  void show_steps_at_d(const LeapChain& chain, const std::string& noun) {
    Table table{.title = at_this_d(chain, noun).name,
                .columns = {"step", "degree", noun, "new directions"}};
    for (const LeapStep& step : chain.steps_at_d)
      table.rows.push_back({table.rows.size() + 1, step.degree, at_most_digits(step.cost, digits_),
                            short_names(step, false)});
    if (!table.rows.empty()) result_.blocks.emplace_back(table);
  }

  /// The costs are those of two chains with the same steps, either of which may be null.
  void show_steps(const std::string& title, const LeapChain& chain, const LeapChain* samples,
                  const LeapChain* runtime) {
    Table table{
        .title = title,
        .columns = {"step", "order", "degree", "samples", "samples at this d", "time",
                    "time at this d", "threshold m/d", "the threshold holds", "new directions"}};
    const bool has_traces = std::ranges::any_of(
        chain.steps, [](const LeapStep& step) { return step.degree != step.order; });
    std::string arrows = answer_.group_symbol + "_d";
    std::size_t known = 0;
    for (std::size_t k = 0; k < chain.steps.size(); ++k) {
      const LeapStep& step = chain.steps[k];
      const bool is_bound = (samples != nullptr ? samples->steps[k] : step).is_bound;
      auto& row = table.rows.emplace_back(Node::List{
          k + 1, is_bound ? Node(fmt::format("at most {}", step.order)) : Node(step.order),
          has_traces ? Node(step.degree) : Node()});
      for (const LeapChain* costs : {samples, runtime}) {
        const LeapStep own = costs != nullptr ? costs->steps[k] : LeapStep();
        // If other steps are cheaper at this d, the cost may be that of another direction.
        const bool is_own_cost = costs != nullptr && costs->steps_at_d.empty();
        row.insert(row.end(), {power_of_d(own.exponent, own.is_bound),
                               at_most_digits(is_own_cost ? own.cost : std::nullopt, digits_)});
      }
      known += step.basis.size() + step.coordinates.size();
      row.insert(
          row.end(),
          {at_most_digits(step.threshold, digits_),
           step.threshold && k > 0 ? Node("if the earlier directions are known exactly") : Node(),
           short_names(step, std::cmp_equal(known, answer_.directions) &&
                                 std::cmp_greater(known, step.basis.size()))});
      arrows +=
          fmt::format(" ─[{}]→ Id_{} ⊕ {}_(d−{})", to_formula({step.exponent.value_or(0)}).text,
                      known, answer_.group_symbol, known);
    }
    if (chain.steps.empty()) return;
    result_.blocks.emplace_back(without_empty_columns(table));
    if (answer_.on_hypercube) result_.blocks.emplace_back(Paragraph{arrows});
  }

  const LeapRequest& request_;
  const LeapResult& answer_;
  int digits_;
  Result result_;
  std::vector<std::string> headline_;
  std::vector<std::string> bounds_;  ///< The costs that are only upper bounds at this d.
  std::optional<Table> pairs_;
  Table csv_{.columns = {"chain", "order", "degree", "growth", "cost", "threshold", "basis",
                         "cost_is_bound"}};
};

}  // namespace

Result present(const LeapRequest& request, const LeapResult& answer,
               std::optional<int> given_digits) {
  const int digits = given_digits.value_or(5);
  return answer.by_sets ? present_by_sets(request, answer, digits)
                        : LeapPage(request, answer, digits).build();
}

}  // namespace gegen::present
