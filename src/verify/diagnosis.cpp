#include "verify/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace gegen::verify {
namespace {

using Suspect = VerifyRunsResult::Suspect;

std::optional<Suspect> other_scale(Sample sample, Hearing hearing) {
  sample.is_overlap = !sample.is_overlap;
  hearing.comparison = compare(sample, hearing.reference, hearing.claim.settings.is_online());
  return Suspect{"scale",
                 sample.is_overlap ? "a column of overlaps, read as their squares"
                                   : "a column of squared overlaps, read as overlaps",
                 fits_file(hearing)};
}

std::optional<Suspect> standard_errors(Sample sample, Hearing hearing) {
  if (sample.lacks_deviations()) return std::nullopt;
  for (SamplePoint& point : sample.points)
    for (Run& row : point.rows) row.deviation *= std::sqrt(row.count);
  hearing.comparison = compare(sample, hearing.reference, hearing.claim.settings.is_online());
  return Suspect{"standard errors", "a column of standard errors, read as deviations",
                 fits_file(hearing)};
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
  return Suspect{"failed runs", fmt::format("failed runs among right ones ({} of {})", failed, all),
                 fits_file(hearing)};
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
      "m", "a factor on m", [](Claim& other, double by) { other.m_factor = by; }, 3);
  if (claim.settings.is_online())
    add(
        "rate", "a factor on the rate", [](Claim& other, double by) { other.rate_factor = by; },
        10);
  const auto scale_noise = [](Claim& other, double by) {
    for (model::Component& component : other.model.components)
      if (has_noise_on_the_line(component))
        component.scale = syntax::number(fmt::format("{:.4g}", by)) * component.scale;
  };
  if (std::ranges::any_of(claim.model.components, has_noise_on_the_line))
    add("noise", "a factor on the noise", scale_noise, 4);
  return factors;
}

void diagnose(const Sample& sample, const Hearing& hearing, const Outlay& outlay,
              std::vector<Suspect>& suspects) {
  const Outlay part = part_of(outlay, share_of_a_suspect);
  if (sample.measured == Measured::overlap2) {
    add_slip(sample, hearing, other_scale, suspects);
    add_slip(sample, hearing, sample.holds_means() ? standard_errors : failed_runs, suspects);
  }
  if (std::ranges::any_of(suspects, &Suspect::fits)) return;
  for (const auto& [words, settings, is_same_method] : hearing.claim.variants())
    if (const auto other = is_same_method
                               ? std::nullopt
                               : try_to_hear(sample, {hearing.claim.model, settings}, part))
      suspects.push_back({"option", words, fits_file(other)});
  if (std::ranges::any_of(suspects, &Suspect::fits)) return;
  for (const Family& family : factors_of(hearing.claim))
    if (std::ranges::count(suspects, family.name, &Suspect::kind) == 0)
      suspects.push_back(fit(sample, family, hearing.comparison, part_of(part, 1.5)));
}

}  // namespace gegen::verify
