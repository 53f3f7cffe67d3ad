#include "verify/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/control.hpp"

namespace gegen::verify {
namespace {

using Suspect = VerifyRunsResult::Suspect;

/// Each suspect gets this share of the work of the verdict.
constexpr double share_of_a_suspect = 0.3;

/// Fresh data, for a share of the work.
Outlay part_of(Outlay outlay, double share) {
  outlay.seconds *= share;
  outlay.random.seed += std::uint64_t{1} << 54U;
  return outlay;
}

Hearing hear_once(const Sample& sample, const Claim& claim, const Outlay& outlay) {
  Hearing hearing{claim, reference_for(sample, claim, outlay), {}};
  hearing.comparison = compare(sample, hearing.reference, claim.is_online());
  return hearing;
}

/// Nothing if there is no such experiment.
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

/// A claim does not fit by being tested at few of the points.
bool fits_file(const Sample& sample, const std::optional<Hearing>& hearing) {
  return hearing && hearing->comparison.fits() &&
         2 * std::ranges::count(hearing->comparison.cells, true, &CellComparison::is_tested) >
             std::ssize(sample.cells);
}

std::vector<algorithms::Variant> variants_of(const Claim& claim) {
  const auto variants = claim.settings.algorithm().variants;
  return variants != nullptr ? variants(claim.model, claim.settings)
                             : std::vector<algorithms::Variant>();
}

std::optional<Suspect> other_scale(Sample sample, Hearing hearing) {
  sample.is_overlap = !sample.is_overlap;
  hearing.comparison = compare(sample, hearing.reference, hearing.claim.is_online());
  return Suspect{"scale",
                 sample.is_overlap ? "the column holds the overlap, and not its square"
                                   : "the column holds overlap², and not the overlap",
                 fits_file(sample, hearing)};
}

/// A run has failed if it is below all the simulated ones, and below half of their mean.
std::optional<Suspect> failed_runs(Sample sample, Hearing hearing) {
  double failed = 0;
  double all = 0;
  for (std::size_t i = 0; i < sample.cells.size(); ++i) {
    const auto& values = hearing.reference.cells[i].values;
    if (values.empty()) continue;
    const double least = std::min(std::ranges::min(values), Moments(values).mean / 2);
    const Cell& cell = sample.cells[i];
    double left = 0;
    for (SamplePoint& point : std::span(sample.points).subspan(cell.first, cell.count)) {
      all += point.runs;
      failed += static_cast<double>(std::erase_if(
          point.rows, [&](const Run& row) { return sample.compared(row.value) < least; }));
      left += point.runs = static_cast<double>(point.rows.size());
    }
    if (left == 0) hearing.reference.cells[i] = {};
  }
  if (failed == 0) return std::nullopt;
  hearing.comparison = compare(sample, hearing.reference, false);
  return Suspect{"failed runs",
                 fmt::format("{} of the {} runs failed, and the others are right", failed, all),
                 fits_file(sample, hearing)};
}

/// A slip in the file needs no new simulation. It is tried under each form of the method.
void add_slip(const Sample& sample, const Hearing& hearing,
              std::optional<Suspect> (*slip)(Sample, Hearing), std::vector<Suspect>& suspects) {
  auto suspect = slip(sample, hearing);
  for (const Reference& reference : hearing.other_forms)
    if (const auto other = slip(sample, {hearing.claim, reference, {}}); other && other->fits)
      suspect = other;
  if (suspect) suspects.push_back(*suspect);
}

Suspect fitted_suspect(const Sample& sample, const Family& family, const Comparison& at_start,
                       const Outlay& outlay) {
  const auto found = fit(sample, family, at_start, outlay);
  Suspect suspect{family.name, family.words};
  if (!found) return suspect;
  suspect.value = found->value;
  suspect.points = static_cast<std::int64_t>(found->points);
  if (std::isfinite(found->low)) suspect.low = found->low;
  if (std::isfinite(found->high)) suspect.high = found->high;
  suspect.fits = found->is_close && fits_file(sample, try_to_hear(sample, family.at(found->value),
                                                                  part_of(outlay, 0.5)));
  return suspect;
}

bool has_noise_on_the_line(const model::Component& component) {
  using model::Law;
  return component.law == Law::normal || component.law == Law::laplace ||
         component.law == Law::uniform || component.law == Law::student;
}

}  // namespace

std::vector<Family> factors_of(const Claim& claim) {
  std::vector<Family> factors;
  const auto add = [&](const char* name, const char* words, void (*scale)(Claim&, double),
                       int doublings) {
    const auto at = [=](double factor) {
      Claim other = claim;
      scale(other, factor);
      return other;
    };
    factors.push_back({.name = name, .words = words, .at = at, .doublings = doublings});
  };
  add(
      "m", "the factor on m", [](Claim& other, double by) { other.m_factor = by; }, 3);
  if (claim.is_online())
    add(
        "rate", "the factor on the rate", [](Claim& other, double by) { other.rate_factor = by; },
        10);
  const auto scale_noise = [](Claim& other, double by) {
    for (model::Component& component : other.model.components)
      if (has_noise_on_the_line(component))
        component.scale = syntax::number(fmt::format("{:.4g}", by)) * component.scale;
  };
  if (std::ranges::any_of(claim.model.components, has_noise_on_the_line))
    add("noise", "the factor on the noise", scale_noise, 4);
  return factors;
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
  for (const auto& [words, settings, is_same_method] : variants_of(hearing.claim)) {
    if (!is_same_method || hearing.comparison.chance > chance_of_a_fit) continue;
    // A glance rules out most wrong files.
    const Claim claim{hearing.claim.model, settings};
    const auto glance = try_to_hear(sample, claim, part_of(outlay, share_of_a_suspect));
    if (!glance) continue;
    hearing.other_forms.push_back(glance->reference);
    if (glance->comparison.fails()) continue;
    if (auto other = try_to_hear(sample, claim, outlay); fits_file(sample, other)) {
      hearing = std::move(*other);
      return words;
    }
  }
  return "";
}

Suspect fitted_in_any_form(const Sample& sample, const Family& family, const Comparison& at_start,
                           const Outlay& outlay) {
  Suspect found = fitted_suspect(sample, family, at_start, outlay);
  const auto variants = variants_of(family.at(family.start));
  for (std::size_t i = 0; i < variants.size(); ++i) {
    if (!variants[i].is_same_method) continue;
    Family form = family;
    form.at = [&](double value) {
      Claim claim = family.at(value);
      claim.settings = variants_of(claim).at(i).settings;
      return claim;
    };
    const Suspect other = fitted_suspect(sample, form, at_start, outlay);
    if (!other.fits) continue;
    if (!found.fits) found = other;
    // A missing end is the least of all.
    found.low = std::min(found.low, other.low);
    found.high = found.high && other.high ? std::max(found.high, other.high) : std::nullopt;
  }
  return found;
}

void diagnose(const Sample& sample, const Hearing& hearing, const Outlay& outlay,
              std::vector<Suspect>& suspects) {
  const Outlay part = part_of(outlay, share_of_a_suspect);
  if (sample.measured == Measured::overlap2) {
    add_slip(sample, hearing, other_scale, suspects);
    if (!sample.holds_means()) add_slip(sample, hearing, failed_runs, suspects);
  }
  if (std::ranges::any_of(suspects, &Suspect::fits)) return;
  for (const auto& [words, settings, is_same_method] : variants_of(hearing.claim))
    if (const auto other = is_same_method
                               ? std::nullopt
                               : try_to_hear(sample, {hearing.claim.model, settings}, part))
      suspects.push_back({"option", "the runs had " + words, fits_file(sample, other)});
  if (std::ranges::any_of(suspects, &Suspect::fits)) return;
  for (const Family& family : factors_of(hearing.claim))
    if (std::ranges::count(suspects, family.name, &Suspect::kind) == 0)
      suspects.push_back(fitted_suspect(sample, family, hearing.comparison, part_of(part, 1.5)));
}

}  // namespace gegen::verify
