#include "verify/hearing.hpp"

#include <algorithm>

#include "core/control.hpp"

namespace gegen::verify {
namespace {

Hearing hear_once(const Sample& sample, const Claim& claim, const Outlay& outlay) {
  Hearing hearing{claim, reference_for(sample, claim, outlay), {}};
  hearing.comparison = compare(sample, hearing.reference, claim.settings.is_online());
  return hearing;
}

}  // namespace

Outlay part_of(Outlay outlay, double share) {
  outlay.seconds *= share;
  outlay.random.seed += std::uint64_t{1} << 54U;
  return outlay;
}

std::optional<Hearing> try_to_hear(const Sample& sample, const Claim& claim, const Outlay& outlay) {
  try {
    return hear_once(sample, claim, outlay);
  } catch (const NotReached&) {
    checkpoint();
  } catch (const InputError&) {
    // The other options do not suit it.
  }
  return std::nullopt;
}

bool fits_file(const std::optional<Hearing>& hearing) {
  if (!hearing || !hearing->comparison.fits()) return false;
  const auto& cells = hearing->comparison.cells;
  return 2 * std::ranges::count(cells, true, &CellComparison::is_tested) > std::ssize(cells);
}

// No test of n runs against N can give a chance below about N^−n.
Hearing hear(const Sample& sample, const Claim& claim, const Outlay& outlay) {
  Hearing hearing = hear_once(sample, claim, outlay);
  const Comparison& first = hearing.comparison;
  if (first.fails() || (first.fits() && first.strays == 0) || !hearing.reference.could_grow)
    return hearing;
  constexpr double growth = 32;
  return hear_once(sample, claim, {outlay.seconds, growth * outlay.most_trials, outlay.random});
}

std::string take_same_method(const Sample& sample, const Outlay& outlay, Hearing& hearing) {
  for (const auto& [words, settings, is_same_method] : hearing.claim.variants()) {
    if (!is_same_method || hearing.comparison.chance > chance_of_a_fit) continue;
    // A glance rules out most wrong files.
    const Claim claim{hearing.claim.model, settings};
    const auto glance = try_to_hear(sample, claim, part_of(outlay, share_of_a_suspect));
    if (!glance) continue;
    hearing.other_forms.push_back(glance->reference);
    if (glance->comparison.fails()) continue;
    if (auto other = try_to_hear(sample, claim, outlay); fits_file(other)) {
      other->as_named = std::move(hearing.comparison);
      hearing = std::move(*other);
      return words;
    }
  }
  return "";
}

}  // namespace gegen::verify
