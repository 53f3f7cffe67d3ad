#include "theory/equivariant/leap.hpp"

#include <algorithm>
#include <functional>

namespace gegen::theory {
namespace {

/// It adds the evidence of each finding, those of no signal too.
using NextStep =
    std::function<ChainStep(const std::shared_ptr<Stabiliser>&, std::vector<Evidence>&)>;

Chain follow(std::shared_ptr<Stabiliser> group, const NextStep& next) {
  Chain chain;
  std::vector<Evidence> evidence;
  try {
    while (group->hidden() > 0) group = chain.steps.emplace_back(next(group, evidence)).step.next;
  } catch (const NotReached& error) {
    chain.unfinished = error.what();
  }
  chain.evidence = Evidence::worst_of(evidence);
  return chain;
}

ChainStep asymptotic_step(const std::shared_ptr<Stabiliser>& from, Cost cost, Budget& budget,
                          std::vector<Evidence>& evidence) {
  for (int level = 1; level <= from->last_order(); ++level) {
    // For samples the traces of a tensor cost what it does, and span no more.
    std::vector<Probe> probes{{level}};
    for (int traces = 1; cost == Cost::runtime && traces < level; ++traces)
      probes.push_back({level - traces, traces});
    Finding found = from->step(probes, budget);
    const bool is_bound = level > 1 && !Evidence::worst_of(evidence).doubts().empty();
    evidence.push_back(found.evidence);
    if (found.step)
      return ChainStep{from, std::move(*found.step), cost == Cost::samples ? level / 2.0 : level,
                       is_bound};
  }
  throw NotReached("no signal was found up to order " + std::to_string(from->last_order()));
}

/// Of two steps from one group. Two bases are compared only by whether each spans all that is left.
bool surely_find_the_same(const Step& a, const Step& b, int hidden) {
  return a.coordinates == b.coordinates && a.basis.size() == b.basis.size() &&
         (a.basis.empty() || std::ssize(a.basis) == hidden);
}

}  // namespace

std::size_t Chain::directions() const {
  std::size_t count = 0;
  for (const auto& link : steps) count += link.step.directions();
  return count;
}

std::optional<int> Chain::leap() const {
  std::optional<int> largest;
  for (const auto& link : steps)
    largest = std::max(largest.value_or(0), link.step.probes[0].order());
  return unfinished.empty() ? largest : std::nullopt;
}

std::optional<double> Chain::power() const {
  std::optional<double> largest;
  for (const auto& link : steps) largest = std::max(largest, link.power);
  return unfinished.empty() ? largest : std::nullopt;
}

bool Chain::leap_is_bound() const {
  return leap() && std::ranges::all_of(steps, [&](const ChainStep& link) {
           return link.is_bound || link.step.probes[0].order() != leap();
         });
}

bool Chain::power_is_bound() const {
  return power() && std::ranges::all_of(steps, [&](const ChainStep& link) {
           return link.is_bound || link.power != power();
         });
}

Chain asymptotic_chain(std::shared_ptr<Stabiliser> group, Cost cost, Budget& budget) {
  return follow(std::move(group), [&](const std::shared_ptr<Stabiliser>& from, auto& evidence) {
    return asymptotic_step(from, cost, budget, evidence);
  });
}

Chain finite_chain(std::shared_ptr<Stabiliser> group, Cost cost, int digits, Budget& budget) {
  return follow(std::move(group), [&](const std::shared_ptr<Stabiliser>& from, auto& evidence) {
    const auto degree = align(*from, 0, digits, budget).optimum(cost).degree;
    Finding found = degree ? from->step({{*degree, 0, true}}, budget) : Finding();
    evidence.push_back(found.evidence);
    if (!found.step) throw NotReached("no signal was found at the degrees that could be searched");
    return ChainStep{from, std::move(*found.step)};
  });
}

const Alignment& ChainCosts::before(const ChainStep& link) {
  if (!alignments_.contains(link.from)) {
    Budget budget = Budget::of(work::hard_answer);
    alignments_[link.from] = align(*link.from, 0, digits_, budget);
  }
  return alignments_[link.from];
}

std::optional<Chain> ChainCosts::detour(const Chain& asymptotic, Cost cost) {
  Budget budget = Budget::of(work::hard_answer);
  bool has_left = false;
  const auto next = [&](const std::shared_ptr<Stabiliser>& from, auto& evidence) {
    const auto own = std::ranges::find(asymptotic.steps, from, &ChainStep::from);
    const bool is_on_chain = own != asymptotic.steps.end();
    ChainStep link{from, {}};
    const bool has_choice = (from->hidden() > 1 || !is_on_chain) && !is_free(link);
    const auto degree = has_choice ? before(link).optimum(cost).degree : std::nullopt;
    if (degree &&
        !(is_on_chain && std::ranges::count(own->step.probes, *degree, &Probe::degree) > 0)) {
      // Under permutations the cheapest degree may hold only traces, which name no coordinate.
      const auto step = from->step({{*degree, 0, true}}, budget).step;
      if (step && !(is_on_chain && surely_find_the_same(*step, own->step, from->hidden()))) {
        has_left = true;
        link.step = *step;
        return link;
      }
    }
    return is_on_chain ? *own : asymptotic_step(from, cost, budget, evidence);
  };
  Chain chain = follow(asymptotic.steps.at(0).from, next);
  if (!has_left && chain.unfinished.empty()) return std::nullopt;
  return chain;
}

bool ChainCosts::is_free(const ChainStep& link) {
  Budget budget = Budget::of(work::answer);
  return link.from->fixes_model(budget);
}

Quantity ChainCosts::hardest(const Chain& chain, Cost cost) {
  if (!chain.leap()) return {};
  Quantity largest = Enclosure{0};
  for (const auto& link : chain.steps)
    if (!is_free(link)) largest = harder_of(largest, before(link).complexity(cost));
  return largest;
}

Quantity ChainCosts::hardest_in_pairs(const Chain& chain) {
  Quantity largest = Enclosure{0};
  for (const auto& link : chain.steps) {
    if (is_free(link)) continue;
    Budget budget = Budget::of(work::answer);
    largest =
        harder_of(largest, pair_samples(*link.from, before(link),
                                        link.from->invariant_signal(digits_, budget), digits_));
  }
  return largest;
}

Quantity harder_of(const Quantity& a, const Quantity& b) {
  return a.ball() > b.ball() ? a : b.ball() > a.ball() ? b : max(a, b);
}

}  // namespace gegen::theory
