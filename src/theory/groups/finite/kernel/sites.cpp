#include "theory/groups/finite/kernel/sites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/limits.hpp"

namespace gegen::theory::finite {
namespace {

[[noreturn]] void refuse_sites(std::int64_t most) {
  throw InputError(fmt::format(
      "this group sends the label's coordinates to more than {} places, which is the limit for "
      "this model. Take a smaller d or a subgroup; with --null independent, lowdegree takes blocks "
      "of any size, and every command takes permutation and signed-permutation",
      most));
}

[[noreturn]] void refuse_average_null(const std::string& cause) {
  throw InputError("the average null of this group sums over all corners of the cube, and " +
                   cause + ". Use --null independent, which needs no such sum");
}

Orbit list_sites(const CubeModel& model, const Action& action, Budget& budget) {
  const auto& twin_of = model.twin_of();
  const auto sort_twins = [&](std::span<Point> site) {
    for (std::size_t i = 0; i < site.size(); ++i)
      for (std::size_t j = twin_of[i]; j < i; ++j)
        if (twin_of[j] == twin_of[i] && site[j] > site[i]) std::swap(site[i], site[j]);
  };
  const auto most = std::min(limits::sites, limits::site_entries / std::ssize(model.active()));
  auto orbit = Orbit::of(action, SignedPermutation::identity(twin_of.size()).images, sort_twins,
                         most, budget);
  if (!orbit) refuse_sites(most);
  return std::move(*orbit);
}

bool is_idle(const Action& action, const CubeModel& model) {
  return std::ranges::all_of(action.generators,
                             [&](const auto& g) { return model.is_fixed_by(g); });
}

std::uint32_t mask_of(std::span<const Point> set) {
  std::uint32_t mask = 0;
  for (const Point point : set) mask |= 1U << (point / 2);
  return mask;
}

Sites::Family family_of(std::uint32_t first, const Sites& sites, Budget& budget) {
  std::vector<Point> start;
  for (; first != 0; first &= first - 1) start.push_back(2 * std::countr_zero(first));
  const auto as_set = [](std::span<Point> set) {
    for (Point& point : set) point &= ~1U;
    std::ranges::sort(set);
  };
  const Orbit sets = Orbit::of(sites.action, start, as_set, SIZE_MAX, budget).value();
  std::vector<std::vector<std::uint32_t>> signed_images(sets.generators());
  for (std::size_t s = 0; s < sets.generators(); ++s) {
    for (std::size_t i = 0; i < sets.size(); ++i) {
      std::uint32_t image = 2 * sets.image(s, i);
      for (const Point point : sets[i]) image ^= sites.action.generators[s](point) % 2;
      signed_images[s].push_back(image);
    }
  }
  Sites::Family family{.size = sets.size()};
  for (std::uint32_t i = 0; i < sets.size(); ++i) {
    if (sites.null == Null::average) family.masks.push_back(mask_of(sets[i]));
    if (sets[i].back() / 2 >= sites.model.coordinates().size()) continue;
    const auto position = sites.model.position_of(mask_of(sets[i]));
    if (!position) continue;
    budget.spend(5.0 * sites.size());
    family.sets.push_back(*position);
    family.images.push_back(sites.orbit.carried(
        2 * i, [&](std::size_t s, std::uint32_t x) { return signed_images[s][x / 2] ^ (x % 2); }));
  }
  return family;
}

}  // namespace

Sites::Sites(const CubeModel& model, const Action& action, Null null, Budget& budget)
    : model(model), action(action), null(null), orbit(list_sites(model, action, budget)) {
  std::vector<bool> is_placed(model.active().size());
  for (std::size_t i = 0; i < is_placed.size(); ++i) {
    if (is_placed[i]) continue;
    families.push_back(family_of(model.active()[i], *this, budget));
    for (const std::size_t set : families.back().sets) is_placed[set] = true;
  }
}

bool fixes_model(const CubeModel& model, const FiniteGroup& group, const std::vector<int>& known,
                 Budget& budget) {
  const auto& label = model.coordinates();
  if (group.changes_signs)
    return std::ranges::all_of(label, [&](int i) { return std::ranges::count(known, i) > 0; });
  // Such a subgroup keeps the label's coordinates among themselves.
  const auto action = group.fixing(known, label, label.size(), budget);
  return action && is_idle(*action, model);
}

std::optional<Action> moving_action(const CubeModel& model, const FiniteGroup& group,
                                    const std::vector<int>& known, Null null, Budget& budget) {
  const bool is_average = null == Null::average;
  auto action = group.fixing(known, model.coordinates(),
                             is_average ? limits::averaged_coordinates : limits::sites, budget);
  if (!action && is_average)
    refuse_average_null(fmt::format("is limited to {} coordinates that the label's can be sent to",
                                    limits::averaged_coordinates));
  if (!action) refuse_sites(limits::sites);
  return is_idle(*action, model) ? std::nullopt : action;
}

void require_small_cube(std::size_t tables, std::size_t coordinates) {
  const auto most = limits::averaged_coordinates + 2 - std::bit_width(tables - 1);
  if (coordinates > most)
    refuse_average_null(fmt::format(
        "for a label with so many values or laws it is limited to {} coordinates, not {}", most,
        coordinates));
}

}  // namespace gegen::theory::finite
