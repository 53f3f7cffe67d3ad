#include <fmt/core.h>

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
        .set("directions", answer_.directions);
    result_.summary = {summary_.title};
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
    add_costs("sample", "samples", answer_.samples);
    add_costs("runtime", "runtime", answer_.runtime);
    if (cube) result_.data.set("sq_chain", Node(result_.data.at("runtime_chain")));
    if (answer_.asymptotic)
      result_.data.set(cube ? "csq_chain" : "information_chain", add_steps(answer_.correlation));
    std::vector<Block> head{Heading{model_title(request_.model, request_.d)}};
    if (answer_.asymptotic) head.emplace_back(Paragraph{join(headline_, "\n")});
    head.emplace_back(without_empty_columns(summary_));
    result_.blocks.insert(result_.blocks.begin(), head.begin(), head.end());
    result_.csv = csv_;
    return std::move(result_);
  }

 private:
  static Node power_of_d(const std::optional<double>& power) {
    return power ? Node(to_formula({*power})) : Node();
  }

  void add_leap(const std::string& key, const std::string& name, const LeapChain& chain) {
    const std::string grade(to_string(chain.grade));
    result_.data.set(key, chain.leap)
        .set(key + "_proof",
             chain.leap ? Node().set("grade", grade).set("reason", chain.reason) : Node());
    const auto summarise = [&](const std::optional<int>& leap, const std::string& proof) {
      if (!answer_.asymptotic) return;
      result_.summary->entries.push_back({key, name, leap, "leap"});
      result_.summary->entries.push_back({key + "_proof", "", proof});
    };
    if (!chain.leap) {
      summarise(std::nullopt, "none found");
      return headline_.push_back("No " + name + " was found.");
    }
    const bool is_proved = chain.grade == Grade::certified;
    if (is_proved || chain.zeros_proved) {
      summarise(chain.leap, is_proved ? "proved" : grade);
      return headline_.push_back(fmt::format("The {} is {} ({}).", name, *chain.leap,
                                             is_proved ? "proved" : chain.reason));
    }
    // A signal too weak to see may give a lower step, and a correlation is a signal too.
    const int most = std::min(*chain.leap, answer_.correlation.leap.value_or(*chain.leap));
    summarise(most, (most > 1 ? "at most, " : "") + grade);
    headline_.push_back(
        fmt::format("The {} is {}{} ({}).", name, most > 1 ? "at most " : "", most, grade));
  }

  void add_costs(const std::string& stem, const std::string& noun, const LeapChain& chain) {
    result_.data.set(stem + "_exponent", chain.exponent)
        .set(stem + "_exponent_grade",
             chain.exponent ? Node(std::string(to_string(chain.grade))) : Node())
        .set(noun, chain.complexity)
        .set(stem + "_chain", add_steps(chain));
    summary_.rows.push_back(
        {noun, power_of_d(chain.exponent), at_most_digits(chain.complexity, digits_)});
    auto& entries = result_.summary->entries;
    entries.push_back({noun, noun, at_most_digits(chain.complexity, digits_), "cost"});
    entries.push_back({stem + "_order", stem + " order", power_of_d(chain.exponent)});
    if (chain.exponent && chain.grade > Grade::certified)
      entries.push_back({stem + "_order_grade", "", std::string(to_string(chain.grade))});
  }

  /// Returns the chain's data, and shows it if it has a name.
  Node add_steps(const LeapChain& chain) {
    Node list = Node::List();
    Table table{
        .title = chain.name,
        .columns = {"order", "degree", "cost", "at this d", "threshold m/d", "new directions"}};
    Series series{chain.name, Series::Style::steps};
    std::string arrows = answer_.group_symbol + "_d";
    std::size_t known = 0;
    for (const LeapStep& step : chain.steps) {
      Node basis = Node::List();
      std::vector<std::string> names;
      for (const auto& vector : step.basis) {
        basis.push(Node::List(vector.begin(), vector.end()));
        names.push_back(direction_text(vector));
      }
      for (const int coordinate : step.coordinates)
        basis.push(coordinate), names.push_back(fmt::format("x{}", coordinate));
      list.push(Node()
                    .set("order", step.order)
                    .set("degree", step.degree)
                    .set("exponent", step.exponent)
                    .set("cost", step.cost)
                    .set("directions", names.size())
                    .set("basis", basis)
                    .set("threshold", step.threshold));
      table.rows.push_back({step.order, step.degree, power_of_d(step.exponent),
                            at_most_digits(step.cost, digits_),
                            at_most_digits(step.threshold, digits_), join(names, ", ")});
      series.x.push_back(static_cast<double>(known)), series.y.push_back(step.order);
      known += names.size();
      arrows +=
          fmt::format(" ─[{}]→ Id_{} ⊕ {}_(d−{})", to_formula({step.exponent.value_or(0)}).text,
                      known, answer_.group_symbol, known);
    }
    if (chain.name.empty() || chain.steps.empty()) return list;
    for (auto row : table.rows) row.insert(row.begin(), chain.name), csv_.rows.push_back(row);
    result_.blocks.emplace_back(without_empty_columns(table));
    if (answer_.on_hypercube) result_.blocks.emplace_back(Paragraph{arrows});
    series.x.push_back(static_cast<double>(known)), series.y.push_back(series.y.back());
    result_.plots[0].series.push_back(series);
    return list;
  }

  const LeapRequest& request_;
  const LeapResult& answer_;
  int digits_;
  Result result_;
  std::vector<std::string> headline_;
  Table summary_{
      .title = "Leap complexities: the cost of the hardest step, as a lower bound up to constants",
      .columns = {"", "order", "at this d"}};
  Table csv_{.columns = {"chain", "order", "degree", "growth", "cost", "threshold", "basis"}};
};

}  // namespace

Result present(const LeapRequest& request, const LeapResult& answer,
               std::optional<int> given_digits) {
  return LeapPage(request, answer, given_digits.value_or(5)).build();
}

}  // namespace gegen::present
