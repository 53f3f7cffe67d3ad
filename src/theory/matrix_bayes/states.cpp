#include "theory/matrix_bayes/states.hpp"

#include <fmt/format.h>

#include "core/c_locale.hpp"

namespace gegen::theory::matrix_bayes {
namespace {

using numeric::Ball;

/// Up to this multiple of the α of an onset, the states on its two sides may be confused.
constexpr double onset_reach = 1.05;

Quantity dormant_overlap(const Sector& sector, bool has_quadrature) {
  if (sector.is_proved) return Quantity::zero("the label has no signal of order 1 there");
  return has_quadrature ? Quantity(Estimated{Ball(0).widen(1e-8)}) : Quantity(Sampled{0, 1e-3});
}

Quantity without_mse() {
  return Quantity::missing(
      "the mse is given only where the label's variance is shown to be finite, and has a formula");
}

Quantity widened(const Quantity& value, const Ball& error) {
  return is_finite(value) ? value.as_estimate(error) : value;
}

/// With two digits.
double rounded_alpha(double alpha) { return nearest_double(fmt::format("{:.1e}", alpha)); }

}  // namespace

std::vector<double> States::overlaps_given(const Dense& active) const {
  constexpr double all_but_infinite = 1e17;
  Eigensystem r = eigensystem(projector(active));
  for (double& value : r.values) value = value > 0.5 ? all_but_infinite : 0;
  if (evolution_.prior().kind != model::Prior::Kind::rademacher ||
      active.cols() == evolution_.link().basis.rows()) {
    std::vector<double> overlaps(evolution_.link().basis.rows());
    std::fill_n(overlaps.begin(), active.cols(), 1);
    return overlaps;
  }
  return posterior_at(evolution_.prior(), evolution_.link().basis, r, {.depth = 24},
                      evolution_.budget())
      .overlaps;
}

StateValues States::exact() {
  const Link& link = evolution_.link();
  const bool is_plain =
      link.size() == link.basis.rows() || evolution_.prior().kind == model::Prior::Kind::gaussian;
  const auto graded = [&](const Ball& value) {
    return Quantity(Estimated{is_plain ? value : Ball(value).widen(1e-9)});
  };
  StateValues state;
  Ball sum(0, 128);
  for (const double overlap : overlaps_given(Dense::identity(link.size()))) {
    state.overlaps.push_back(overlap == 0 ? Quantity::zero("the link ignores this direction")
                                          : graded(overlap));
    if (std::ssize(state.overlaps) <= evolution_.counted_directions()) sum += overlap;
  }
  state.overlap2 = graded(sum / evolution_.counted_directions());
  if (link.model.components.size() == 1 && link.model.components[0].law == model::Law::noise_free) {
    state.mse = state.misclassification = Estimated{0};
  } else if (with_errors_) {
    Search search{"the error once the weights are known",
                  {},
                  [](Search::Places& /*places*/, const Pass& /*pass*/) { return 0.0; },
                  [&](const Search::Places& /*places*/, const Pass& pass) {
                    const auto noise = evolution_.output().noise(pass, evolution_.budget());
                    return std::vector{noise.mse, noise.misclassification};
                  },
                  {0, evolution_.output().has_classes() ? 0 : HUGE_VAL}};
    const auto values = measure_(search);
    state.mse = evolution_.output().has_mse() ? values[0] : without_mse();
    state.misclassification = values[1];
  }
  return state;
}

StateValues States::on_leg(const Leg& leg, double alpha) {
  const Sector& sector = leg.sector();
  OutputChannel& output = evolution_.output();
  const bool has_mse = with_errors_ && output.has_mse();
  const bool has_classes = with_errors_ && output.has_classes();
  const auto misclassification = [&](const Place& place, const Pass& pass) {
    const Spread spread = evolution_.spread(evolution_.posterior(place, pass), pass);
    return output.response(spread, pass, evolution_.budget()).misclassification;
  };
  Search search = state_at(evolution_, leg.at(alpha), alpha);
  // The overlap², the mse, the misclassification, and the eigenvalues.
  search.read = [&](const Search::Places& places, const Pass& pass) {
    Posterior posterior = evolution_.posterior(places[0], pass);
    std::vector values{
        evolution_.overlap2(posterior.overlaps),
        has_mse ? output.mse(evolution_.spread(posterior, pass), pass, evolution_.budget()) : 0,
        has_classes && pass.is_random() ? misclassification(places[0], pass) : 0};
    values.insert(values.end(), posterior.overlaps.begin(),
                  posterior.overlaps.begin() + sector.rank);
    return values;
  };
  search.enough_error = {0, 0, 0};
  search.enough_error.resize(3 + sector.rank, std::pow(10.0, -measure_.digits()));
  const std::vector<Quantity> values =
      sector.size() > 0 || with_errors_ ? measure_(search) : std::vector<Quantity>(3);

  const Quantity dormant = dormant_overlap(sector, output.has_quadrature());
  StateValues state{sector.size() == 0 ? dormant
                    : sector.is_proved ? values[0]
                                       : values[0] + dormant,
                    has_mse ? values[1] : without_mse(),
                    values[2],
                    {values.begin() + 3, values.end()}};
  state.overlaps.resize(evolution_.link().basis.rows(), dormant);
  if (has_classes && values[0].grade() != Grade::sampled) try {
      state.misclassification = measure_.by_random_rules(
          [&](const Pass& pass) { return misclassification(search.places[0], pass); });
    } catch (const NotReached& error) {
      checkpoint();
      state.misclassification = Quantity::missing(error.what());
    }
  return state;
}

StateValues States::at(double alpha) {
  const Stay* stay = &stays_.front();
  for (const Stay& later : stays_) {
    if (&later != &stays_.front() && !later.from.ball().radius().is_zero() &&
        later.from.ball().contains(alpha))
      throw NotReached(
          later.phase
              ? fmt::format("α = {} lies within the error of a transition, at {:.4g} ± {:.1g}",
                            alpha, middle_of(later.from), later.from.ball().radius().to_double())
              : later.why_unknown);
    if (middle_of(later.from) <= alpha) stay = &later;
  }
  if (!stay->phase) throw NotReached(stay->why_unknown);
  const Phase& phase = *stay->phase;
  if (phase.is_exact()) return exact();
  for (std::size_t i = 1; i < phase.legs.size(); ++i) {
    const Ball& onset = phase.bounds[i].ball();
    if (!onset.is_finite()) {
      const double rough = phase.legs[i]->nodes.front().place.alpha();
      if (alpha > 0.95 * rough) throw NotReached(phase.bounds[i].reason());
    } else if (onset.contains(alpha) ||
               (phase.leg_at(alpha) == i && alpha < onset_reach * onset.to_double())) {
      return near_onset(*phase.legs[i - 1], *phase.legs[i], onset, alpha);
    }
  }
  return on_leg(*phase.legs[phase.leg_at(alpha)], alpha);
}

// The state from before an onset is a fixed point after it too, and so near to the new one that
// Newton's method may end there. The state rises with α, so it then lies between two others.
StateValues States::near_onset(const Leg& before, const Leg& leg, const Ball& onset, double alpha) {
  // An overlap that grows more slowly with log α than this is not told from that of the old state.
  constexpr double least_slope = 0.01;
  const auto has_left = [&](const StateValues& state, double at) {
    return state.overlaps.at(leg.sector().rank - 1).ball() > least_slope * (1 - onset / at);
  };
  double later = onset.contains(alpha) ? onset.upper().to_double() * (1 + 1e-3) : alpha;
  StateValues after = on_leg(leg, later);
  if (later == alpha && has_left(after, alpha)) return after;
  while (!has_left(after, later) && later < onset_reach * onset.to_double()) {
    later += std::max(later - onset.to_double(), 2e-3 * later);
    after = on_leg(leg, later);
  }
  StateValues state = on_leg(before, onset.lower().to_double());
  const auto cover = [](Quantity& value, const Quantity& other) {
    value = widened(value + other * Enclosure{0}, other.ball() - value.ball());
  };
  cover(state.overlap2, after.overlap2);
  cover(state.mse, after.mse);
  cover(state.misclassification, after.misclassification);
  for (std::size_t k = 0; k < state.overlaps.size(); ++k)
    if (!after.overlaps[k].is_proved_zero()) cover(state.overlaps[k], after.overlaps[k]);
  return state;
}

std::optional<Quantity> States::alpha_on(const Leg& leg, double overlap2) {
  const auto overlap_at = [&](const Node& node) {
    return evolution_.overlap2(
        evolution_.posterior(node.place, {.depth = 14, .is_sampled = node.is_sampled}).overlaps);
  };
  if (leg.sector().size() == 0) return std::nullopt;
  const auto next = std::ranges::find_if(
      leg.nodes, [&](const Node& node) { return overlap_at(node) >= overlap2; });
  if (next == leg.nodes.begin()) return Enclosure{0};
  Place start = leg.nodes.back().place;
  if (next != leg.nodes.end()) {
    const double before = overlap_at(*(next - 1));
    start = interpolated(*(next - 1), *next, (overlap2 - before) / (overlap_at(*next) - before));
  } else if (leg.end == Leg::End::lost) {
    throw NotReached("the fixed points were not followed as far as the target");
  } else if (leg.end == Leg::End::fold || leg.end == Leg::End::onset ||
             overlap2 > evolution_.overlap2(overlaps_given(leg.sector().active)) - 1e-12) {
    return std::nullopt;
  }
  Search search = state_with(evolution_, start, overlap2);
  return measure_(search)[0];
}

Quantity States::alpha_for(double overlap2) {
  for (std::size_t s = 0; s < stays_.size(); ++s) {
    const Stay& stay = stays_[s];
    const Quantity until = s + 1 < stays_.size() ? stays_[s + 1].from : Quantity();
    if (is_finite(until) && middle_of(until) <= middle_of(stay.from)) continue;
    if (!stay.phase) throw NotReached(stay.why_unknown);
    const Phase& phase = *stay.phase;
    if (phase.is_exact())
      return evolution_.overlap2(overlaps_given(Dense::identity(evolution_.link().size()))) >=
                     overlap2 - 1e-12
                 ? stay.from
                 : Quantity();
    for (std::size_t i = 0; i < phase.legs.size(); ++i)
      if (const auto found = alpha_on(*phase.legs[i], overlap2)) {
        const Quantity alpha = max(*found, i == 0 ? stay.from : max(stay.from, phase.bounds[i]));
        if (!is_finite(alpha)) throw NotReached(alpha.reason());
        if (!is_finite(until) || alpha.ball() < until.ball())
          return found->ball() < stay.from.ball() && i == 0 ? stay.from : alpha;
        if (!(until.ball() < alpha.ball()))
          return widened(alpha + until * Enclosure{0}, until.ball() - alpha.ball());
        break;
      }
    if (!is_finite(until) && phase.bounds.back().is_undecided())
      throw NotReached(phase.bounds.back().reason());
  }
  return {};
}

std::vector<double> States::usual_alphas(std::size_t count) const {
  double low = INFINITY;
  double high = 0;
  for (std::size_t s = 0; s < stays_.size(); ++s) {
    const double from = middle_of(stays_[s].from);
    const double until = s + 1 < stays_.size() ? middle_of(stays_[s + 1].from) : INFINITY;
    if (!stays_[s].phase) continue;
    const auto include = [&](double alpha, double before, double after) {
      if (!(alpha > 0 && alpha >= from && alpha <= until)) return;
      low = std::min(low, before * alpha);
      high = std::max(high, after * alpha);
    };
    include(from, 0.7, 1.3);
    for (const Leg* leg : stays_[s].phase->legs) {
      include(leg->nodes.front().place.alpha(), 0.7, 1.5);
      for (const Node& node : leg->nodes)
        if (node.step.overlap2 > 0.1 && node.step.most_variance > 0.15)
          include(node.place.alpha(), 1, 1);
    }
  }
  if (!(low < high)) std::tie(low, high) = std::pair(1, 10);
  std::vector<double> alphas;
  for (std::size_t i = 0; i < count; ++i) {
    const double alpha = rounded_alpha(
        low * std::pow(high / low, static_cast<double>(i) / static_cast<double>(count - 1)));
    const bool is_unclear = std::ranges::any_of(stays_, [&](const Stay& stay) {
      const double doubt = is_finite(stay.from) ? 3 * stay.from.ball().radius().to_double() : 0;
      return std::abs(middle_of(stay.from) - alpha) < 0.02 * alpha + doubt ||
             (!stay.phase && middle_of(stay.from) <= alpha &&
              (&stay == &stays_.back() || alpha < middle_of((&stay + 1)->from)));
    });
    if (!is_unclear && (alphas.empty() || alpha > alphas.back())) alphas.push_back(alpha);
  }
  return alphas;
}

}  // namespace gegen::theory::matrix_bayes
