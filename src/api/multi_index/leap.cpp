#include "gegen/leap.hpp"

#include <fmt/format.h>

#include "analysis/validate.hpp"
#include "api/multi_index/groups.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "theory/equivariant/leap.hpp"

namespace gegen {
namespace {

class LeapSearch {
 public:
  LeapSearch(const api::GroupSetting& setting, int digits, LeapResult& result)
      : model_(setting.problem.model),
        problem_(setting.problem),
        group_(setting.graded.value()),
        d_(setting.problem.d),
        digits_(digits),
        costs_(digits),
        result_(result) {}

  void run() {
    const bool cube = group_.on_hypercube;
    result_.group_symbol = group_.symbol;
    result_.asymptotic = cube || (analysis::has_limit(model_) && model_.norm_seen);
    if (!result_.asymptotic && !d_)
      throw InputError(
          "without -d, leap needs Gaussian input with its norm and a link free of r and d, or the "
          "hypercube");
    Budget budget = Budget::of(work::hard_answer);
    const auto start = group_.start(problem_, budget);
    result_.directions = start->hidden();
    if (start->hidden() == 0)
      result_.notes.emplace_back("There is nothing to learn: the label depends on no direction.");
    const auto chain_for = [&](Cost cost) {
      return result_.asymptotic ? asymptotic_chain(start, cost, budget)
                                : finite_chain(start, cost, digits_, budget);
    };
    const Chain samples = chain_for(Cost::samples);
    const Chain runtime = chain_for(Cost::runtime);
    if (!samples.unfinished.empty() || !runtime.unfinished.empty())
      result_.status = Status::accuracy_not_reached;
    Chain correlation;
    if (result_.asymptotic) {
      correlation = chain_of_correlations(*start);
      note_doubts(cube ? "SQ leap" : "generative leap", samples);
      note_doubts(cube ? "CSQ leap" : "information leap", correlation);
    } else {
      result_.notes.emplace_back(
          "The leaps and exponents need Gaussian input with its norm and a link free of r and d; "
          "these chains are those at this d.");
    }
    // Beside an SQ cover, a missing CSQ cover would stand for an infinite one.
    if (has_correlations_) result_.sq_cover = start->cover();
    result_.samples = described(samples, Cost::samples, cube ? "" : "Sample-optimal chain");
    result_.runtime =
        described(runtime, Cost::runtime, cube ? "SQ chain" : "Runtime-optimal chain");
    result_.correlation =
        described(correlation, std::nullopt, cube ? "CSQ chain" : "Chain of correlations");
    bound_by_correlations();
    if (!cube || !d_ || !has_cost(samples)) return;
    result_.pair_samples = costs_.hardest_in_pairs(priced_in_samples_).value(digits_);
    if (result_.pair_samples) return;
    result_.notes.emplace_back("The pair samples were not reached.");
    result_.status = Status::accuracy_not_reached;
  }

 private:
  using Chain = theory::Chain;
  using Cost = theory::Cost;

  Chain chain_of_correlations(const theory::Stabiliser& label) {
    Budget budget = Budget::of(work::hard_answer);
    std::shared_ptr<theory::Stabiliser> mean;
    Chain chain;
    try {
      theory::GroupProblem of_mean = problem_;
      of_mean.query = theory::Query::correlation;
      mean = group_.start(of_mean, budget);
    } catch (const NotReached& error) {
      checkpoint();
      result_.status = Status::accuracy_not_reached;
      has_correlations_ = false;
      chain.unfinished = error.what();
      return chain;
    }
    chain = asymptotic_chain(mean, Cost::samples, budget);
    if (chain.unfinished.empty() && mean->hidden() < label.hidden())
      chain.unfinished = "the label's mean does not depend on every relevant direction";
    if (mean->hidden() == label.hidden()) result_.csq_cover = mean->cover();
    return chain;
  }

  /// A correlation is a signal too, so no label needs a higher leap than its mean does.
  void bound_by_correlations() {
    LeapChain& any = result_.samples;
    const LeapChain& mean = result_.correlation;
    if (!mean.leap || (any.leap && *any.leap <= *mean.leap)) return;
    any.leap = mean.leap;
    any.exponent = *mean.leap / 2.0;
    any.leap_is_bound = any.exponent_is_bound = *mean.leap > 1;
    any.grade = std::max(any.grade, mean.grade);
    any.reason = "the chain of correlations reaches it; " + any.reason;
  }

  static std::string reason_for(const theory::Evidence& evidence) {
    const auto& proofs = evidence.proofs();
    const auto& doubts = evidence.doubts();
    if (evidence.grade() == Grade::certified)
      return "by " + join({proofs.begin(), proofs.end()}, "; ");
    return doubts.empty()
               ? "its zeros are proved, and its signals " + std::string(to_string(evidence.grade()))
               : join({doubts.begin(), doubts.end()}, "; ");
  }

  void add_note(const std::string& note) {
    if (std::ranges::count(result_.notes, note) == 0) result_.notes.push_back(note);
  }

  void note_doubts(const std::string& name, const Chain& chain) {
    if (chain.leap() && !chain.evidence.doubts().empty())
      result_.notes.push_back(fmt::format("The {}: {}.", name, reason_for(chain.evidence)));
  }

  static bool has_cost(const Chain& chain) {
    return chain.leap() && !theory::ChainCosts::is_free(chain.steps[0]);
  }

  void set_cost(const theory::ChainStep& link, Cost cost, LeapStep& step) {
    if (theory::ChainCosts::is_free(link)) {
      const std::string note = fmt::format(
          "At this d, the group leaves the model as it is once {} coordinates are left, so a step "
          "from there has no cost.",
          link.from->hidden());
      return add_note(note);
    }
    const auto& alignment = costs_.before(link);
    Answer search;
    api::note_open_search(
        alignment.optimum(cost),
        fmt::format("{} with {} direction{} left", cost == Cost::samples ? "samples" : "runtime",
                    link.from->hidden(), link.from->hidden() == 1 ? "" : "s"),
        search);
    for (const std::string& note : search.notes) add_note(note);
    step.cost = alignment.complexity(cost).value(digits_);
    step.cost_is_bound = step.cost && !alignment.optimum(cost).complete;
  }

  std::optional<Value> threshold_of(const theory::ChainStep& link) {
    Quantity threshold;
    try {
      Budget budget = Budget::of(work::hard_answer);
      threshold = link.from->threshold(digits_, budget);
    } catch (const NotReached& error) {
      threshold = Quantity::missing(error.what());
    }
    auto value = threshold.value(digits_);
    const bool is_rough =
        value && value->grade() == Grade::estimated && !value->reaches(std::min(digits_, 3));
    if (value && !is_rough) return value;
    const std::string note = fmt::format("The threshold of a step of order 2 {}.",
                                         value ? "lies " + numeric::range_words(threshold.ball())
                                               : "was not computed: " + threshold.reason());
    add_note(note);
    return value;
  }

  LeapStep described(const theory::ChainStep& link, std::optional<Cost> cost) {
    const auto& probe = link.step.probes[0];
    LeapStep step{.order = probe.order(), .degree = probe.degree, .is_bound = link.is_bound};
    if (cost) {
      step.exponent = link.power;
      if (d_) set_cost(link, *cost, step);
      if (!group_.on_hypercube && step.order == 2 && !probe.at_this_d)
        step.threshold = threshold_of(link);
    } else if (group_.on_hypercube) {
      step.exponent = step.order;
    }
    for (const auto& vector : link.step.basis) {
      auto& entries = step.basis.emplace_back();
      for (const Quantity& entry : vector) {
        const auto value = entry.value(digits_);
        if (!value) throw NotReached("a direction could not be evaluated");
        entries.push_back(entry.grade() == Grade::exact && entry.is_proved_zero() ? Value()
                                                                                  : *value);
      }
    }
    step.coordinates = link.step.coordinates;
    return step;
  }

  /// A chain of correlations has no `cost`.
  LeapChain described(const Chain& chain, std::optional<Cost> cost, const std::string& name) {
    LeapChain result{.name = name,
                     .leap = result_.asymptotic ? chain.leap() : std::nullopt,
                     .exponent = cost ? chain.power() : std::nullopt,
                     .grade = chain.evidence.grade(),
                     .reason = reason_for(chain.evidence),
                     .zeros_proved = chain.evidence.doubts().empty(),
                     .leap_is_bound = result_.asymptotic && chain.leap_is_bound(),
                     .exponent_is_bound = cost && chain.power_is_bound()};
    for (const auto& link : chain.steps) result.steps.push_back(described(link, cost));
    if (!name.empty() && !chain.unfinished.empty())
      result_.notes.push_back(fmt::format("{}: it stops after {} direction{}, as {}.", name,
                                          chain.directions(), chain.directions() == 1 ? "" : "s",
                                          chain.unfinished));
    if (cost && d_ && has_cost(chain)) add_complexity(chain, *cost, result);
    return result;
  }

  void add_complexity(const Chain& chain, Cost cost, LeapChain& result) {
    const char* name = cost == Cost::samples ? "sample" : "runtime";
    Chain both = chain;
    if (const auto detour = result_.asymptotic ? costs_.detour(chain, cost) : std::nullopt) {
      if (detour->unfinished.empty()) {
        for (const auto& link : detour->steps) {
          LeapStep& step = result.steps_at_d.emplace_back(described(link, std::nullopt));
          step.exponent.reset();
          set_cost(link, cost, step);
          both.steps.push_back(link);
        }
      } else {
        result_.status = Status::accuracy_not_reached;
        result_.notes.push_back(fmt::format(
            "At this d the {}-optimal steps may be others, which were not reached, as {}.", name,
            detour->unfinished));
      }
    }
    const Quantity hardest = costs_.hardest(both, cost);
    api::require_digits(hardest, api::required_digits(problem_, digits_),
                        fmt::format("The {} leap complexity", name), result_);
    result.complexity = hardest.value(digits_);
    result.complexity_is_bound =
        result.complexity && std::ranges::any_of(both.steps, [&](const theory::ChainStep& link) {
          return !theory::ChainCosts::is_free(link) &&
                 !costs_.before(link).optimum(cost).complete &&
                 !(costs_.before(link).complexity(cost).ball() < hardest.ball());
        });
    if (cost == Cost::samples) priced_in_samples_ = both;
  }

  const model::Model& model_;
  theory::GroupProblem problem_;
  theory::Group group_;
  Dimension d_;
  int digits_;
  theory::ChainCosts costs_;
  Chain priced_in_samples_;  ///< The sample-optimal steps as d → ∞, and then those at this d.
  bool has_correlations_ = true;  ///< False if they were not reached.
  LeapResult& result_;
};

void note_positions(const std::vector<int>& positions, LeapResult& result) {
  if (positions.empty() || positions.back() + 1 == std::ssize(positions)) return;
  std::vector<std::string> pairs;
  for (const int position : positions)
    pairs.push_back(fmt::format("x{} = sign(g{})", position + 1, pairs.size() + 1));
  result.notes.push_back("The directions are numbered so that " + join(pairs, ", ") + ".");
}

}  // namespace

LeapResult leap(const LeapRequest& request, const Context& context) {
  const Call call(context);
  api::require_within("the digits", request.digits, 1, limits::spectrum_digits);
  LeapResult result;
  const api::GroupSetting setting = api::checked_setting(request, result);
  result.group = setting.name;
  result.null = setting.null();
  result.on_hypercube = setting.on_hypercube();
  result.reads_signs = setting.reads_signs;
  if (setting.graded) {
    LeapSearch(setting, request.digits, result).run();
    note_positions(setting.positions, result);
  } else {
    api::set_finite_leap(setting, request.digits, result);
  }
  return result;
}

}  // namespace gegen
