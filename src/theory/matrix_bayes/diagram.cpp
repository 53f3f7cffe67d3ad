#include "theory/matrix_bayes/diagram.hpp"

#include <fmt/format.h>

#include "theory/matrix_bayes/crossing.hpp"

namespace gegen::theory::matrix_bayes {
namespace {

/// The share of α that a hard phase may have and still escape the samples.
constexpr double unseen_retreat = 0.03;

Quantity from_the_start() { return Quantity::zero("the label is correlated with some direction"); }

/// Whether the floor on V is what keeps some direction from being exact.
bool rests_on_floor(const Link& link, const Node& node) {
  return node.step.least_variance < (node.is_sampled ? 3e-3 : 1e-4) &&
         !has_finite_information(link);
}

/// In α or in (I + R)⁻¹. Along a direction that is all but exact, R itself depends on the floor.
bool are_far_apart(const Place& a, const Place& b) {
  const auto variance = [](const Place& place) {
    return function_of(eigensystem(place.matrix()), [](double x) { return std::exp(-x); });
  };
  return std::abs(a.time() - b.time()) > 0.3 || (variance(a) - variance(b)).norm() > 0.3;
}

bool is_unresolved(const HardPhase& phase) {
  return phase.algorithmic.is_undecided() ||
         (phase.spinodal.is_undecided() && !is_finite(phase.algorithmic)) ||
         (is_finite(phase.spinodal) && is_finite(phase.algorithmic) &&
          !(phase.spinodal.ball() < phase.algorithmic.ball()));
}

Quantity later_of(const Quantity& a, const Quantity& b) {
  return middle_of(b) > middle_of(a) ? b : a;
}

}  // namespace

std::size_t Phase::leg_at(double alpha) const {
  std::size_t leg = 0;
  while (leg + 1 < legs.size() && middle_of(bounds[leg + 1]) < alpha) ++leg;
  return leg;
}

Diagram::Diagram(Evolution& evolution, Tracer& tracer, Measurer& measure, ExactLimit limit,
                 std::optional<double> amp_up_to, std::size_t later_searches)
    : evolution_(evolution),
      measure_(measure),
      limit_(std::move(limit)),
      last_variance_(tracer.last_variance()),
      main_(tracer.from_ignorance(amp_up_to.value_or(INFINITY))) {
  if (const Leg& last = main_.legs.back();
      !amp_up_to && main_.is_complete() && !last.sector().is_whole())
    informed_ = tracer.beside(last.nodes.back());
  measure.expect(later_searches +
                 3 * (main_.legs.size() + (informed_ ? informed_->legs.size() : 0) - 1) / 2);
  add_phases(main_, true);
  if (informed_) add_phases(*informed_, false);
  const Path& last = informed_ ? *informed_ : main_;
  if (last.is_complete() && last.legs.back().end == Leg::End::exact)
    phases_.push_back({{}, {limit_.alpha, Quantity()}, !informed_});
  follow_amp();
  if (!amp_up_to) follow_bayes();
}

std::optional<Quantity> Diagram::onset_given_exactly(const Node& node) {
  const Sector& sector = *node.place.sector;
  const Link& link = evolution_.link();
  if (!sector.given) return std::nullopt;
  if (sector.size() > 0) {
    // If the dormant indices only make the label jump, the active ones are exact wherever α F V
    // stays above 1 as V → 0, and V is then of the order of the floor.
    if (node.step.most_variance > 30 * evolution_.floor({.is_sampled = true})) return std::nullopt;
    const Dense dormant = projector(link.basis) - projector(link.basis * sector.active);
    for (int j = 0; j < link.model.indices; ++j)
      if (dormant(j, j) > 1e-9 && !only_jumps_along(link, j)) return std::nullopt;
  }
  Budget budget = Budget::to_try(work::answer / 2);
  Quantity alpha;
  try {
    alpha = sector.given->threshold(measure_.digits() + 1, budget);
  } catch (const NotReached&) {
    checkpoint();
  }
  evolution_.budget().charge(budget);
  const bool serves =
      is_finite(alpha) &&
      has_digits(alpha.ball(), alpha.grade() == Grade::sampled ? 2 : measure_.digits());
  return serves ? std::optional(alpha) : std::nullopt;
}

Quantity Diagram::end_of(Leg& leg, Leg* next) {
  Node& node = leg.nodes.back();
  switch (leg.end) {
    case Leg::End::exact:
      if (!leg.rises) return limit_.alpha;
      // A rough pass of samples would not show that α passes its limit by a little, and returns.
      return node.is_sampled ? limit_.alpha * Sampled{1, unseen_retreat / 4}
                             : limit_.alpha.as_estimate((1 + limit_.alpha.ball()) *
                                                        unseen_overshoot(leg.nodes, limit_));
    case Leg::End::settled:
      return leg.sector().waking == Sector::Waking::never
                 ? Quantity()
                 : Quantity::missing(
                       "no signal of order 2 was seen in some directions, but none was ruled out");
    case Leg::End::lost:
      return Quantity::missing("the fixed points were not followed to their end");
    default: break;
  }
  const bool is_onset = leg.end == Leg::End::onset;
  if (!is_onset && rests_on_floor(evolution_.link(), node))
    return Quantity::missing("some directions become exact before the others");
  Search search = instability(evolution_, node.place,
                              is_onset ? &Linearised::dormant_growth : &Linearised::growth);
  Quantity alpha;
  if (const auto known = is_onset && node.is_sampled ? onset_given_exactly(node) : std::nullopt) {
    alpha = *known;
    search.places[0].z(leg.sector().size(), 0) = std::log1p(middle_of(alpha));
  } else {
    try {
      // Where the turn is flat, the samples cannot place it, and α hardly depends on the place.
      const bool is_flat =
          !is_onset && node.is_sampled && next &&
          std::ranges::none_of(leg.rises ? next->nodes : leg.nodes,
                               [](const Node& other) { return other.step.growth > 1.06; });
      if (is_flat) search = state_across(evolution_, node.place, node.tangent);
      alpha = measure_(search)[0];
      if (is_flat) alpha = alpha * Sampled{1, unseen_retreat / 4};
    } catch (const NotReached& error) {
      checkpoint();
      return Quantity::missing(error.what());
    }
  }
  // Where a direction is exact, α falls on towards 0, and only the floor on V makes it turn.
  if (!is_onset && !leg.rises && is_finite(alpha) && !alpha.value(1)->reaches(1))
    return Quantity::missing(
        "a spinodal was not told from 0, as where some directions become exact before the others");
  if (are_far_apart(search.places[0], node.place))
    return Quantity::missing("a rough and a fine pass disagree on a transition");
  node.place = search.places[0];
  if (next)
    next->nodes.front().place = Place::of(next->sector(), node.place.matrix(), node.place.alpha());
  return alpha;
}

void Diagram::add_phases(Path& path, bool is_for_amp) {
  Quantity start = is_for_amp ? from_the_start() : Quantity();
  for (std::size_t i = 0; i < path.legs.size(); ++i) {
    Leg& leg = path.legs[i];
    Leg* next = i + 1 < path.legs.size() ? &path.legs[i + 1] : nullptr;
    const bool matters = leg.rises || (next && next->rises) || !next;
    const Quantity end = matters ? end_of(leg, next) : Quantity(Enclosure{0});
    if (is_for_amp) ends_.push_back(end);
    if (leg.is_stable) {
      if (i == 0 || !path.legs[i - 1].is_stable)
        phases_.push_back({{},
                           {start},
                           is_for_amp,
                           i > 0 && rests_on_floor(evolution_.link(), leg.nodes.front())});
      phases_.back().legs.push_back(&leg);
      phases_.back().bounds.push_back(end);
    }
    start = end;
  }
}

void Diagram::follow_amp() {
  Quantity reached = from_the_start();
  const Phase* before = nullptr;
  for (const Phase& phase : phases_) {
    if (!phase.is_for_amp || !is_finite(reached)) break;
    const Quantity& end = phase.bounds.back();
    if (middle_of(end) <= middle_of(reached)) continue;
    const bool arrives = before && phase.is_exact() && before->legs.back()->end == Leg::End::exact;
    if (const Quantity& start = phase.bounds.front();
        is_finite(start) && middle_of(start) > middle_of(reached)) {
      if (!start.ball().overlaps(reached.ball())) break;
      reached = max(start, reached);
    }
    amp_.push_back({reached, &phase, before != nullptr && !arrives});
    reached = end;
    before = &phase;
    // A leg whose end is not known is trusted up to a little before its last node.
    if (end.is_undecided() && phase.legs.back()->end != Leg::End::settled) {
      const Leg& last = *phase.legs.back();
      const double trusted =
          last.nodes.back().place.alpha() * (last.end == Leg::End::lost ? 1 : 0.95);
      amp_.push_back({Enclosure{trusted}, nullptr, true,
                      main_.why_lost.empty() ? end.reason() : main_.why_lost});
    }
  }
  if (is_finite(reached))
    amp_.push_back({reached, nullptr, true,
                    why_incomplete().empty() ? "the fixed point beyond a turn was not found"
                                             : why_incomplete()});
}

std::string Diagram::why_incomplete() const {
  for (const Path* path : {&main_, informed_ ? &*informed_ : &main_})
    if (!path->is_complete())
      return path->why_lost.empty() ? "the fixed points were not followed to their end"
                                    : path->why_lost;
  return "";
}

void Diagram::follow_bayes() {
  if (const std::string why = why_incomplete(); !why.empty()) {
    bayes_.push_back({from_the_start(), nullptr, false, why});
    if (limit_.exists() && limit_.is_always_best)
      bayes_.push_back(
          {limit_.alpha, &phases_.emplace_back(Phase{{}, {limit_.alpha, Quantity()}, false})});
    return;
  }
  bayes_.push_back({from_the_start(), &phases_.front(), false});
  for (std::size_t current = 0; current + 1 < phases_.size();) {
    std::size_t best = current + 1;
    Quantity first = crossing(evolution_, measure_, limit_, phases_[current], phases_[best], true);
    for (std::size_t later = current + 2; later < phases_.size() && !first.is_undecided(); ++later)
      if (const Quantity alpha =
              crossing(evolution_, measure_, limit_, phases_[current], phases_[later], false);
          alpha.is_undecided() || middle_of(alpha) < middle_of(first))
        std::tie(best, first) = std::pair(later, alpha);
    const Phase& better = phases_[best];
    const bool arrives = better.is_exact() && phases_[current].legs.back()->end == Leg::End::exact;
    // AMP has the better state once every phase before it has ended.
    Quantity algorithmic = phases_[0].bounds.back();
    for (std::size_t i = 1; i < best; ++i)
      algorithmic = later_of(algorithmic, phases_[i].bounds.back());
    if (!is_finite(first) && !first.is_undecided())
      first = Quantity::missing("two phases of the fixed points were not seen to meet");
    // Where V falls to the floor in every direction, a state that seems partial may be exact.
    const bool is_unclear = better.is_partly_exact && limit_.alpha.is_undecided();
    if (!arrives)
      hard_phases_.push_back({better.bounds.front(), first, is_unclear ? limit_.alpha : algorithmic,
                              better.is_exact()});
    if (first.is_undecided()) {
      const double start = better.is_exact() ? 0 : better.legs.front()->nodes.front().place.alpha();
      bayes_.push_back({Enclosure{0.95 * start}, nullptr, true, first.reason()});
      if (!is_finite(algorithmic)) return;
      first = algorithmic;
    }
    bayes_.push_back({first, &better, !arrives});
    current = best;
  }
}

std::vector<Onset> Diagram::onsets() const {
  std::vector<Onset> found;
  Quantity reached = from_the_start();
  long rank = 0;
  for (std::size_t i = 0; i < main_.legs.size(); ++i) {
    const Leg& leg = main_.legs[i];
    if (const int gain = static_cast<int>(leg.sector().rank - rank); gain > 0) {
      if (!found.empty() && middle_of(found.back().alpha) == middle_of(reached))
        found.back().directions += gain;
      else
        found.push_back({reached, gain});
    }
    rank = leg.sector().rank;
    if (leg.rises) reached = later_of(reached, ends_[i]);
    // Without the branch beyond an onset, symmetry may still say that all dormant directions wake.
    const Link& link = evolution_.link();
    if (leg.end == Leg::End::onset && main_.legs[i + 1].sector().rank == rank &&
        leg.sector().dormant_basis.size() == 1 && link.size() == link.basis.rows())
      found.push_back({reached, static_cast<int>(link.size() - rank)});
  }
  return found;
}

Thresholds Diagram::thresholds() const {
  Thresholds all{{}, {}, {}, {}, hard_phases_, onsets()};
  all.weak = all.onsets.empty() ? ends_.front() : all.onsets.front().alpha;
  const std::string why = why_incomplete();
  all.are_all_found = why.empty();
  const bool starts_blind = main_.legs.front().sector().size() == 0;
  const bool leaves_smoothly = !phases_.empty() && phases_.front().legs.size() > 1;
  // A hard phase that lies within its own errors may be none.
  std::erase_if(all.hard_phases, is_unresolved);
  all.weak_information = !starts_blind                    ? all.weak
                         : !why.empty() || bayes_.empty() ? Quantity::missing(why)
                         : hard_phases_.empty()           ? all.weak
                         : leaves_smoothly && middle_of(all.weak) < middle_of(bayes_[1].from)
                             ? all.weak
                             : hard_phases_.front().information;

  const auto exact_from = [&](const std::vector<Stay>& stays) {
    if (!limit_.exists()) return limit_.alpha;
    if (!stays.empty() && stays.back().phase && stays.back().phase->is_exact())
      return stays.back().from;
    return Quantity::missing(why.empty() ? "the fixed points were not followed to their end" : why);
  };
  all.exact_information = limit_.is_always_best ? limit_.alpha
                          : !hard_phases_.empty() && hard_phases_.back().ends_in_exact_recovery
                              ? hard_phases_.back().information
                              : exact_from(bayes_);
  const bool stays_dormant = main_.is_complete() && !main_.legs.back().sector().is_whole();
  all.exact_amp = stays_dormant && (limit_.exists() || limit_.alpha.is_undecided())
                      ? ends_.back()
                      : exact_from(amp_);
  return all;
}

std::vector<std::string> Diagram::notes() const {
  std::vector<std::string> notes;
  if (const std::string why = why_incomplete(); !why.empty())
    notes.push_back(fmt::format("Further onsets and hard phases may exist: {}.", why));
  if (std::ranges::any_of(main_.legs, [](const Leg& leg) { return !leg.sector().is_proved; }))
    notes.emplace_back(
        "That some directions have no overlap before their onset was seen, and not proved.");
  if (std::ranges::any_of(main_.legs, [](const Leg& leg) {
        return std::ranges::any_of(leg.nodes, [](const Node& node) {
          return node.is_sampled && node.place.sector->size() > 0;
        });
      }))
    notes.push_back(
        fmt::format("The fixed points were followed on samples, which can miss a hard phase "
                    "narrower than {:.0f}% of its α.",
                    100 * unseen_retreat));
  if (why_incomplete().empty())
    notes.push_back(fmt::format(
        "Hard phases were sought at least until each learned direction had an error of {:.1g}.",
        last_variance_));
  if (std::ranges::any_of(hard_phases_, is_unresolved))
    notes.emplace_back(
        "The fixed points seem to have a hard phase, which was not resolved and is not listed.");
  if (informed_ && main_.legs.back().sector().dormant_basis.size() > 1)
    notes.emplace_back(
        "Of the states that AMP does not reach, only those with an overlap in every direction were "
        "examined. One that has only some of the further directions could be the best.");
  return notes;
}

}  // namespace gegen::theory::matrix_bayes
