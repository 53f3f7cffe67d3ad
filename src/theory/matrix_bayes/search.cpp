#include "theory/matrix_bayes/search.hpp"

#include <fmt/format.h>

namespace gegen::theory::matrix_bayes {
namespace {

using Places = Search::Places;

/// Takes a move, or as much of it as the linearisation may hold for.
double take(const Dense& move, Place& place) {
  constexpr double longest = 1.5;
  if (!std::isfinite(move.norm())) throw NotReached("Newton's method found no fixed point");
  place.z += move * std::min(1.0, longest / move.norm());
  return move.norm();
}

std::vector<double> read_alpha(const Places& places, const Pass& /*pass*/) {
  return {places[0].alpha()};
}

}  // namespace

Search state_at(Evolution& evolution, Place start, double alpha) {
  start.z(start.sector->size(), 0) = std::log1p(alpha);
  const auto step = [&evolution](Places& places, const Pass& pass) {
    Place& place = places[0];
    if (place.sector->size() == 0) return 0.0;
    const Linearised here = evolution.at(place, pass);
    const double length = take(here.newton_move(time_axis(*place.sector)), place);
    const double margin = pass.is_sampled    ? 0.1
                          : pass.is_random() ? 0.03
                                             : 1e3 * std::exp(-pass.depth);
    if (length < 1e-3 && std::max(here.growth, here.dormant_growth) > 1 + margin)
      throw NotReached("the fixed point that was found is not stable");
    // Near a turn, or an onset, the equation is nearly singular.
    return length / std::sqrt(std::clamp(1 - here.growth, pass.is_random() ? 0.3 : 1e-3, 1.0));
  };
  return {fmt::format("the matrix state evolution at α = {}", alpha),
          {std::move(start)},
          step,
          read_alpha};
}

Search state_with(Evolution& evolution, Place start, double overlap2) {
  const auto step = [&evolution, overlap2](Places& places, const Pass& pass) {
    const Linearised here = evolution.at(places[0], pass);
    return take(here.newton_move(here.overlap2_slope, overlap2 - here.overlap2), places[0]);
  };
  return {"the α for the target overlap", {std::move(start)}, step, read_alpha};
}

Search state_across(Evolution& evolution, Place start, Dense tangent) {
  const auto step = [&evolution, tangent = std::move(tangent)](Places& places, const Pass& pass) {
    return take(evolution.at(places[0], pass).newton_move(tangent), places[0]);
  };
  return {"a flat turn of the matrix state evolution", {std::move(start)}, step, read_alpha};
}

Search instability(Evolution& evolution, Place start, double Linearised::*growth) {
  const bool is_onset = growth == &Linearised::dormant_growth;
  // The gradient of a growth would take third derivatives, so a rough one serves for all steps.
  const auto normal = std::make_shared<Dense>();
  const auto step = [&evolution, growth, normal, is_onset](Places& places, const Pass& pass) {
    Place& place = places[0];
    const long size = place.sector->size();
    const Linearised here = evolution.at(place, pass);
    if (normal->rows() == 0) {
      Dense slopes(size + 1, 1);
      const double change = pass.is_sampled ? (is_onset ? 0.08 : 0.25) : 0.03;
      for (long j = 0; j < (is_onset ? size : size + 1); ++j)
        for (const double side : {-1, 1}) {
          Place moved = place;
          moved.z(j, 0) += side * change;
          slopes(j, 0) += side * evolution.at(moved, pass).*growth / (2 * change);
        }
      *normal = slopes;
    }
    if (is_onset) (*normal)(size, 0) = here.*growth * (1 + 1 / place.alpha());
    const Dense move = here.newton_move(*normal, 1 - here.*growth);
    const double length = take(move, place);
    // At a fold α is stationary. At an onset it has a small share of the error of the gradient.
    if (!is_onset) return std::max((pass.is_sampled ? 0.1 : 0.5) * length, std::abs(move(size, 0)));
    return size > 0 && !pass.is_random() ? std::max(length, std::sqrt(0.01 * length)) : length;
  };
  return {
      is_onset ? "an onset of the matrix state evolution" : "a turn of the matrix state evolution",
      {std::move(start)},
      step,
      read_alpha};
}

PotentialGap potential_gap(Evolution& evolution, const Places& places, const Pass& pass) {
  PotentialGap gap{0, 0, {evolution.at(places[0], pass)}};
  if (places.size() == 2) {
    gap.steps.push_back(evolution.at(places[1], pass));
    gap.value = gap.steps[1].prior_potential;
    gap.slope = gap.steps[1].output_potential;
  } else {
    gap.value = -entropy_of_signs(evolution.link().basis);
    const std::vector<Pass> members = pass.members();
    for (const Pass& member : members)
      gap.slope += evolution.output().noise(member, evolution.budget()).potential /
                   static_cast<double>(members.size());
  }
  gap.slope -= gap.steps[0].output_potential;
  if (std::isnan(gap.slope) && places.size() == 2)
    gap.slope = evolution.potential_between(places[0], places[1], pass);
  if (!(gap.slope > 0)) throw NotReached("the potentials of two states could not be compared");
  gap.value += places[0].alpha() * gap.slope - gap.steps[0].prior_potential;
  return gap;
}

Search equal_potentials(Evolution& evolution, Places start) {
  const auto step = [&evolution](Places& places, const Pass& pass) {
    // The potential is stationary at a fixed point, so the error of a state counts only squared.
    const PotentialGap gap = potential_gap(evolution, places, pass);
    const double change = -gap.value / gap.slope / (1 + places[0].alpha());
    const double time = places[0].time() + change;
    double length = 0;
    for (std::size_t i = 0; i < places.size(); ++i) {
      const Sector& sector = *places[i].sector;
      length += take(gap.steps[i].newton_move(time_axis(sector), change), places[i]);
      places[i].z(sector.size(), 0) = time;
    }
    return length;
  };
  return {"the α at which two states have one potential", std::move(start), step, read_alpha};
}

}  // namespace gegen::theory::matrix_bayes
