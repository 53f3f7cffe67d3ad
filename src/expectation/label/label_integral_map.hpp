#pragma once

#include <algorithm>

#include "expectation/label/label_cuts.hpp"
#include "expectation/label/label_integral.hpp"

/// The member of LabelIntegral that maps the labels. Only label_integral.cpp includes it, so that
/// it can instantiate the whole class.
namespace gegen::expectation {

template <class Real>
LabelMap LabelIntegral<Real>::map() {
  // The density of g ends like (r² − g²)^((d − 3)/2), which from here on has eight derivatives.
  constexpr int faint_dimension = 20;
  const bool is_faint = pass_.problem.d >= faint_dimension;
  std::vector<Real> ends = atom_labels();
  std::vector<Real> probes;
  std::vector<Cut<Real>> cuts = inner_landmarks();
  std::vector<Feature<Real>> features;
  for (auto& tree : densities_) {
    tree.describe(features, cuts);
    Stretch<Real> stretch = tree.stretch();
    // Where the noise vanishes, the density is singular at the location.
    for (const auto& end : {stretch.low(), stretch.high()})
      if (stretch.has_varying_scale() && !stretch.is_truncation(end))
        ends.push_back(stretch.at(end.at).first);
  }
  for (const auto& cut : cuts) (cut.kind == End::smooth ? probes : ends).push_back(cut.at);
  for (const auto& feature : features)
    probes.insert(probes.end(), {feature.core_low, feature.core_high});
  for (auto& branch : branches_) {
    Stretch<Real>& stretch = branch.stretch();
    for (const auto& end : {stretch.low(), stretch.high()}) {
      const Real y = stretch.at(end.at).first;
      const auto covers = [&](const Branch<Real>& other) {
        return &other != &branch && other.labels().first <= y && y <= other.labels().second;
      };
      // A branch that fades out leaves no mark among other labels.
      const bool fades = stretch.is_truncation(end) || (is_faint && stretch.view().ends_at(end.at));
      if (!fades || std::ranges::none_of(branches_, covers)) ends.push_back(y);
    }
    for (const auto& panel : stretch.panels())
      probes.push_back(stretch.at((panel.low + panel.high) / 2).first);
  }
  LabelMap labels{
      .atoms = {}, .ends = {}, .probes = {}, .norms = {}, .has_counts = !counts_.empty()};
  for (const auto& atom : atoms_) labels.atoms.push_back(atom.value.to_double());
  for (const Real& y : ends) labels.ends.push_back(static_cast<double>(y));
  for (const Real& y : probes) labels.probes.push_back(static_cast<double>(y));
  return labels;
}

}  // namespace gegen::expectation
