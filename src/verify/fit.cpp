#include "verify/fit.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "verify/hearing.hpp"

namespace gegen::verify {
namespace {

using Suspect = VerifyRunsResult::Suspect;

/// A normal variable passes 2.6 once in a hundred. The rest is for a misfit that is not smooth.
constexpr double interval_deviations = 3;
constexpr double doubling = std::numbers::ln2;

/// Of equal misfits, the one nearest to the start.
auto least_known(const Misfit& misfit) {
  return std::ranges::min_element(misfit.known(), {}, [](const auto& entry) {
    return std::pair(entry.second, std::abs(entry.first));
  });
}

bool is_at_the_end(double u, const Family& family) {
  return std::abs(u) > (family.doublings - 0.5) * doubling;
}

/// Goes on by doublings while an end is best, and then narrows by parabolas and golden sections.
double least_place(Misfit& misfit, const Family& family, int refinements) {
  while (refinements > 0) {
    const auto best = least_known(misfit);
    const double u = best->first;
    const bool is_first = best == misfit.known().begin();
    if (is_first || std::next(best) == misfit.known().end()) {
      const double next = u + (is_first ? -doubling : doubling);
      if (is_at_the_end(u, family) && std::abs(next) > std::abs(u)) break;
      misfit.at(next);
      continue;
    }
    const double left = u - std::prev(best)->first;
    const double right = std::next(best)->first - u;
    const double rise_left = std::prev(best)->second - best->second;
    const double rise_right = std::next(best)->second - best->second;
    // The runs cannot tell such neighbours apart.
    if (std::max(rise_left, rise_right) < 1) break;
    const double vertex = (rise_left * right * right - rise_right * left * left) /
                          (2 * (rise_left * right + rise_right * left));
    const double into_wider = left > right ? -0.382 * left : 0.382 * right;
    const bool is_useful = std::abs(vertex) > std::max(left, right) / 20 &&
                           std::max(left, right) < 4 * std::min(left, right);
    misfit.at(u + (is_useful ? vertex : into_wider));
    --refinements;
  }
  return least_known(misfit)->first;
}

/// Where the misfit last passes the limit, on one side. The root of its rise is nearly linear.
double end_of_interval(Misfit& misfit, const Family& family, double least, double limit,
                       double side) {
  for (int refinements = 2;;) {
    double inner = -HUGE_VAL;
    double outer = HUGE_VAL;
    for (const auto& [u, value] : misfit.known())
      if (value <= limit) inner = std::max(inner, side * u);
    for (const auto& [u, value] : misfit.known())
      if (side * u > inner) outer = std::min(outer, side * u);
    if (std::isinf(outer)) {
      if (inner > 0 && is_at_the_end(inner, family)) return side * HUGE_VAL;
      misfit.at(side * (inner + std::max(doubling, inner)));
      continue;
    }
    if (refinements-- == 0) return side * outer;
    const auto root = [&](double value) { return std::sqrt(std::max(value - least, 0.0)); };
    const double at_inner = root(misfit.at(side * inner));
    const double share = (root(limit) - at_inner) / (root(misfit.at(side * outer)) - at_inner);
    // It aims a little past the limit, as the end is the nearest value that was seen to pass it.
    misfit.at(side * std::lerp(inner, outer, share > 0 ? std::min(share + 0.08, 0.95) : 0.5));
  }
}

/// Among the values with the sign of the start. An interval without an end towards 0 ends at 0.
Suspect fit_one_sign(const Sample& sample, const Family& family, const Comparison& at_start,
                     const Outlay& outlay) {
  Suspect suspect{family.name, family.words};
  Misfit misfit(sample, family, at_start, outlay);
  suspect.was_tried = !misfit.cells().empty();
  if (!suspect.was_tried) return suspect;
  const auto value_at = [&](double u) { return family.start * std::exp(u); };
  const auto is_close = [&](double u) {
    const auto count = static_cast<double>(misfit.cells().size());
    return misfit.at(u) <
           count + 6 * std::sqrt(2 * count * at_start.inflation(sample, misfit.cells()));
  };
  misfit.at(0);
  double place = least_place(misfit, family, 5);
  // A wide range may have several valleys.
  if (constexpr int wide = 8; family.doublings >= wide && !is_close(place)) {
    for (int step = -wide; step <= wide; step += 2) misfit.at(step * doubling);
    place = least_place(misfit, family, 7);
  }
  if (std::isinf(misfit.at(place))) return suspect;
  suspect.value = value_at(place);
  for (const std::size_t i : misfit.cells())
    suspect.points += std::ssize(sample.points_of(sample.cells[i]));
  const Outlay fresh = part_of(outlay, 0.7);
  auto hearing =
      is_close(place) ? try_to_hear(sample, family.at(*suspect.value), fresh) : std::nullopt;
  if (!hearing) return suspect;
  misfit.anchor(place, hearing->comparison);
  if (misfit.cells().empty()) return suspect;
  const double best = least_place(misfit, family, 3);
  suspect.value = value_at(best);
  const double least = misfit.at(best);
  const double limit = least + std::pow(interval_deviations, 2) *
                                   std::max(hearing->comparison.inflation(sample, misfit.cells()),
                                            least / static_cast<double>(misfit.cells().size()));
  suspect.fits =
      fits_file(hearing) || (misfit.at(place) > least + 1 &&
                             fits_file(try_to_hear(sample, family.at(*suspect.value), fresh)));
  if (!suspect.fits) return suspect;
  const auto [low, high] =
      std::minmax({value_at(end_of_interval(misfit, family, least, limit, -1)),
                   value_at(end_of_interval(misfit, family, least, limit, 1))});
  if (std::isfinite(low)) suspect.low = low;
  if (std::isfinite(high)) suspect.high = high;
  return suspect;
}

/// Widens the interval to cover another fit too.
void cover(const Suspect& other, Suspect& found) {
  if (!other.fits) return;
  if (!found.fits) found = other;
  // A missing end is the least of all.
  found.low = std::min(found.low, other.low);
  found.high = found.high && other.high ? std::max(found.high, other.high) : std::nullopt;
}

}  // namespace

Suspect fit(const Sample& sample, const Family& family, const Comparison& at_start,
            const Outlay& outlay) {
  Suspect found = fit_one_sign(sample, family, at_start, outlay);
  if (!family.may_change_sign || (found.fits && found.low != 0 && found.high != 0)) return found;
  Family mirrored = family;
  mirrored.start = -family.start;
  try {
    if (const auto start =
            try_to_hear(sample, mirrored.at(mirrored.start), part_of(outlay, share_of_a_suspect)))
      cover(fit_one_sign(sample, mirrored, start->comparison, outlay), found);
  } catch (const InputError&) {
    // The parameter cannot have that sign.
  }
  return found;
}

Suspect fit_in_any_form(const Sample& sample, const Family& family, const Comparison& at_start,
                        const Outlay& outlay) {
  Suspect found = fit(sample, family, at_start, outlay);
  const auto variants = family.at(family.start).variants();
  for (std::size_t i = 0; i < variants.size(); ++i) {
    if (!variants[i].is_same_method) continue;
    Family form = family;
    form.at = [&](double value) {
      Claim claim = family.at(value);
      claim.settings = claim.variants().at(i).settings;
      return claim;
    };
    cover(fit(sample, form, at_start, outlay), found);
  }
  return found;
}

}  // namespace gegen::verify
