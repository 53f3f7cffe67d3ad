#include <fmt/core.h>

#include "analysis/validate.hpp"
#include "command/commands.hpp"
#include "command/multi_index/group_options.hpp"
#include "command/single_index/degree_table.hpp"
#include "core/limits.hpp"
#include "core/order.hpp"
#include "core/text.hpp"
#include "theory/groups/hypercube/hypercube.hpp"

namespace gegen::command {
namespace {

using theory::Chain;
using theory::Cost;
using theory::Query;

/// "0.6 g1 + 0.8 g2"
std::string direction_text(const std::vector<Quantity>& entries) {
  std::string text;
  for (std::size_t j = 0; j < entries.size(); ++j) {
    if (entries[j].ball().contains_zero()) continue;
    const std::string size = to_value(abs(entries[j].ball()), Grade::estimated, 4).decimal();
    text += (entries[j].ball().is_negative() ? text.empty() ? "−" : " − "
             : text.empty()                  ? ""
                                             : " + ") +
            (entries[j].exact() == "1" ? "" : size + " ") + fmt::format("g{}", j + 1);
  }
  return text;
}

Node power_cell(const std::optional<double>& power) {
  return power ? Node(to_formula({*power})) : Node();
}

class LeapReport {
 public:
  LeapReport(const Request& request, const model::Model& model, theory::Group group, Dimension d)
      : model_(model),
        group_(std::move(group)),
        d_(d),
        digits_(read_digits(request, limits::spectrum_digits)),
        shown_digits_(request.given("digits") ? digits_ : 5),
        request_(request) {}

  Result run() {
    describe_model(model_, result_);
    result_.data.set("d", d_).set("group", group_.name);
    result_.plots.push_back({model_.text, "directions known", "order of the next step"});
    const bool asymptotic =
        group_.on_hypercube || (analysis::has_limit(model_) && model_.norm_seen);
    if (!asymptotic && !d_)
      throw InputError(
          "without -d, leap needs Gaussian input with its norm and a link free of r and d, or the "
          "hypercube");
    Budget budget = group_budget(request_);
    const auto start = group_.start({model_, d_}, budget);
    result_.data.set("directions", start->hidden());
    if (start->hidden() == 0)
      result_.notes.emplace_back("There is nothing to learn: the label depends on no direction.");
    const auto chain_for = [&](Cost cost) {
      return asymptotic ? asymptotic_chain(start, cost, budget)
                        : finite_chain(start, cost, digits_, budget);
    };
    const Chain samples = chain_for(Cost::samples);
    const Chain runtime = chain_for(Cost::runtime);
    std::shared_ptr<theory::Stabiliser> mean;
    Chain correlation;
    if (asymptotic) {
      Budget for_mean = group_budget(request_);
      mean = group_.start({model_, d_, Query::correlation}, for_mean);
      correlation = asymptotic_chain(mean, Cost::samples, for_mean);
      if (correlation.unfinished.empty() && mean->hidden() < start->hidden())
        correlation.unfinished = "the label's mean does not depend on every relevant direction";
    } else {
      result_.notes.emplace_back(
          "The leaps and exponents need Gaussian input with its norm and a link free of r and d; "
          "these chains are those at this d.");
    }
    for (const Chain* chain : {&samples, &runtime})
      if (!chain->unfinished.empty()) result_.status = Status::accuracy_not_reached;

    const bool cube = group_.on_hypercube;
    report_leap(cube ? "sq_leap" : "generative_leap", cube ? "SQ leap" : "generative leap",
                asymptotic ? samples : Chain());
    report_leap(cube ? "csq_leap" : "information_leap", cube ? "CSQ leap" : "information leap",
                correlation);
    if (cube) report_covers(*start, *mean);
    report_chain(samples, Cost::samples, cube ? "" : "Sample-optimal chain");
    report_chain(runtime, Cost::runtime, cube ? "SQ chain" : "Runtime-optimal chain");
    if (cube) result_.data.set("sq_chain", Node(result_.data.at("runtime_chain")));
    if (asymptotic)
      result_.data.set(
          cube ? "csq_chain" : "information_chain",
          describe_chain(correlation, std::nullopt, cube ? "CSQ chain" : "Chain of correlations"));
    std::vector<Block> head{Heading{model_title(model_, d_)}};
    if (asymptotic) head.emplace_back(Paragraph{join(headline_, "\n")});
    head.emplace_back(without_empty_columns(summary_));
    result_.blocks.insert(result_.blocks.begin(), head.begin(), head.end());
    result_.csv = csv_;
    return std::move(result_);
  }

 private:
  void report_leap(const std::string& key, const std::string& name, const Chain& chain) {
    const Grade grade = chain.evidence.grade();
    const auto& doubts = chain.evidence.doubts();
    const std::string reason = grade == Grade::certified ? "by symmetry and exact arithmetic"
                               : doubts.empty() ? "its zeros are proved, and its signals sampled"
                                                : join({doubts.begin(), doubts.end()}, "; ");
    result_.data.set(key, chain.leap())
        .set(key + "_proof",
             chain.leap() ? Node().set("grade", std::string(to_string(grade))).set("reason", reason)
                          : Node());
    headline_.push_back(chain.leap() ? fmt::format("The {} is {} ({}).", name, *chain.leap(),
                                                   grade == Grade::certified ? "proved"
                                                   : doubts.empty()          ? reason
                                                                             : to_string(grade))
                                     : "No " + name + " was found.");
    if (chain.leap() && !doubts.empty())
      result_.notes.push_back(fmt::format("The {}: {}.", name, reason));
  }

  void report_covers(const theory::Stabiliser& label, const theory::Stabiliser& mean) {
    const auto sq = dynamic_cast<const theory::CubeStabiliser&>(label).cover();
    const auto csq = mean.hidden() == label.hidden()
                         ? dynamic_cast<const theory::CubeStabiliser&>(mean).cover()
                         : std::nullopt;
    result_.data.set("sq_cover", sq).set("csq_cover", csq);
    if (sq)
      headline_.push_back(
          fmt::format("Without adaptive queries, the cover exponent is {} for SQ and {} for CSQ.",
                      *sq, csq ? std::to_string(*csq) : "infinite"));
  }

  /// Align_m or Align_T at the start of a step.
  Quantity cost_at_d(const theory::ChainStep& link, Cost cost) {
    if (!d_) return {};
    if (!alignments_.contains(link.from)) {
      Budget budget = group_budget(request_);
      alignments_[link.from] = align(*link.from, 0, digits_, budget);
    }
    const auto& alignment = alignments_[link.from];
    note_open_search(
        alignment.optimum(cost),
        fmt::format("{} with {} directions left", cost == Cost::samples ? "samples" : "runtime",
                    link.from->hidden()),
        result_);
    return alignment.complexity(cost);
  }

  Quantity threshold_of(const theory::ChainStep& link) {
    Quantity threshold;
    try {
      Budget budget = group_budget(request_);
      threshold = link.from->threshold(digits_, budget);
    } catch (const NotReached& error) {
      threshold = Quantity::missing(error.what());
    }
    if (!threshold.ball().is_finite())
      result_.notes.push_back("A step of order 2 has no threshold: " + threshold.reason() + ".");
    return threshold;
  }

  void report_chain(const Chain& chain, Cost cost, const std::string& title) {
    const std::string stem = cost == Cost::samples ? "sample" : "runtime";
    const Node steps = describe_chain(chain, cost, title);
    Quantity largest;
    if (d_ && chain.leap()) {
      largest = Enclosure{0};
      for (const auto& link : chain.steps) {
        const Quantity here = alignments_[link.from].complexity(cost);
        largest = largest.ball() > here.ball()   ? largest
                  : here.ball() > largest.ball() ? here
                                                 : max(largest, here);
      }
      require_digits(largest, digits_, "The " + stem + " leap complexity", result_);
    }
    result_.data.set(stem + "_exponent", chain.power())
        .set(stem + "_exponent_grade",
             chain.power() ? Node(std::string(to_string(chain.evidence.grade()))) : Node());
    result_.data.set(cost == Cost::samples ? "samples" : "runtime", cell(largest, digits_))
        .set(stem + "_chain", steps);
    summary_.rows.push_back({cost == Cost::samples ? "samples" : "runtime",
                             power_cell(chain.power()), cell(largest, shown_digits_)});
  }

  /// Returns the chain's data, and shows it if it has a title. A chain of correlations has no
  /// `cost`.
  Node describe_chain(const Chain& chain, std::optional<Cost> cost, const std::string& title) {
    const bool cube = group_.on_hypercube;
    Node list = Node::List();
    Table table{
        .title = title,
        .columns = {"order", "degree", "cost", "at this d", "threshold m/d", "new directions"}};
    Series series{title, Series::Style::steps};
    std::string arrows = group_.symbol + "_d";
    std::size_t known = 0;
    for (const auto& link : chain.steps) {
      const auto& probe = link.step.probes[0];
      const Quantity at_d = cost ? cost_at_d(link, *cost) : Quantity();
      const Quantity threshold =
          cost && !cube && probe.order() == 2 && !probe.at_this_d ? threshold_of(link) : Quantity();
      const auto power = cost   ? link.power
                         : cube ? std::optional<double>(probe.order())
                                : std::nullopt;
      Node basis = Node::List();
      std::vector<std::string> names;
      for (const auto& vector : link.step.basis) {
        Node entries;
        for (const Quantity& entry : vector)
          entries.push(entry.grade() == Grade::exact && entry.ball().is_zero()
                           ? Node(Value())
                           : cell(entry, digits_));
        basis.push(entries);
        names.push_back(direction_text(vector));
      }
      for (const int coordinate : link.step.coordinates)
        basis.push(coordinate), names.push_back(fmt::format("x{}", coordinate));
      list.push(Node()
                    .set("order", probe.order())
                    .set("degree", probe.degree)
                    .set("exponent", power)
                    .set("cost", cell(at_d, digits_))
                    .set("directions", names.size())
                    .set("basis", basis)
                    .set("threshold", cell(threshold, digits_)));
      table.rows.push_back({probe.order(), probe.degree, power_cell(power),
                            cell(at_d, shown_digits_), cell(threshold, shown_digits_),
                            join(names, ", ")});
      series.x.push_back(static_cast<double>(known)), series.y.push_back(probe.order());
      known += names.size();
      arrows += fmt::format(" ─[{}]→ Id_{} ⊕ {}_(d−{})", to_formula({power.value_or(0)}).text,
                            known, group_.symbol, known);
    }
    if (title.empty()) return list;
    if (!chain.unfinished.empty())
      result_.notes.push_back(
          fmt::format("{}: it stops after {} directions, as {}.", title, known, chain.unfinished));
    if (chain.steps.empty()) return list;
    for (auto row : table.rows) row.insert(row.begin(), title), csv_.rows.push_back(row);
    result_.blocks.emplace_back(without_empty_columns(table));
    if (cube) result_.blocks.emplace_back(Paragraph{arrows});
    series.x.push_back(static_cast<double>(known)), series.y.push_back(series.y.back());
    result_.plots[0].series.push_back(series);
    return list;
  }

  const model::Model& model_;
  theory::Group group_;
  Dimension d_;
  int digits_;
  int shown_digits_;
  const Request& request_;
  std::map<std::shared_ptr<theory::Stabiliser>, theory::Alignment> alignments_;
  std::vector<std::string> headline_;
  Table summary_{
      .title = "Leap complexities: the cost of the hardest step, as a lower bound up to constants",
      .columns = {"", "order", "at this d"}};
  Table csv_{.columns = {"chain", "order", "degree", "growth", "cost", "threshold", "basis"}};
  Result result_;
};

}  // namespace

Result leap_result(const Request& request, const model::Model& model, const theory::Group& group,
                   Dimension d) {
  return LeapReport(request, model, group, d).run();
}

Command leap_command() {
  return {
      "leap", "the steps by which several directions are found, and the hardest of them",
      "\"g1 + sign(g1*g2*g3*g4)\"",
      with_model_options({dimension_option(false), group_option(), digits_option()}),
      [](const Request& request) {
        const auto d = read_optional_dimension(request);
        const auto model = read_model(request, d);
        return leap_result(
            request, model,
            read_group(request.given("group") ? std::optional(request.text("group")) : std::nullopt,
                       model),
            d);
      }};
}

}  // namespace gegen::command
