#include "expectation/label/branch_integral.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {

/// All densities of y are multiplied by |f′(g)| dg, which keeps them finite where f′ is 0.
template <class Real>
auto BranchIntegral<Real>::sample_branch(Branch<Real>& branch, const numeric::Nodes<Real>& nodes)
    -> Sample {
  using std::abs;
  // Branches whose labels come this close, relatively, count as meeting. That can only raise the
  // error.
  constexpr double overlap_margin = 1e-6;
  // An estimate of the rounding costs an evaluation in balls, so neighbours share one.
  constexpr int nodes_per_estimate = 3;
  // A panel's error within this many times its estimated rounding is not worth a split.
  constexpr int noise_factor = 4;
  const auto is_this = [&](const Branch<Real>& other) { return &other == &branch; };
  const auto [labels, roots] = branch.at_nodes(nodes);
  std::vector<Real> sizes;
  Sample sample = weigh_(labels, {roots}, is_this, sizes);

  // Roots on the same component are found by their level, which saturates less than the label.
  bool meets_level = false;
  bool meets_label = !densities_.empty() && !branch.has_level();
  const auto [least, most] = branch.labels();
  const Real margin = overlap_margin * (most - least + abs(most));
  for (const auto& other : branches_) {
    if (is_this(other) || other.labels().first > most + margin ||
        other.labels().second < least - margin)
      continue;
    (branch.shares_level_with(other) ? meets_level : meets_label) = true;
  }
  const std::size_t n = nodes.x.size();
  const bool is_linear = pass_.problem.is_linear();
  Real delta = 0;
  for (std::size_t i = 0; i < n; ++i) {
    if (i % nodes_per_estimate == 0) {
      const Real& g = nodes.x[std::min(i + 1, n - 1)];
      const Real x = std::min<Real>(abs(g) / branch.stretch().view().unit, tuning::farthest_units);
      delta = numeric::epsilon<Real>() *
              (tuning::weight_roundings + (pass_.problem.degrees.back() + x * x) / 2);
      if (meets_label && !is_linear) delta += branch.error_of_other_roots(g);
      if (meets_level && !is_linear) delta += branch.level().error_of_other_roots(g);
    }
    sample.payload.loss.add(sizes[i], delta);
  }
  sample.noise = noise_factor * sample.payload.loss.linear;
  if (!pass_.problem.is_squares()) sample.relative_noise += noise_factor * delta;
  return sample;
}

// Each of K branches needs the roots on all others, so many light ones are taken together, over y.
// That costs digits near their ends, where the densities are singular and y is rounded.
template <class Real>
void BranchIntegral<Real>::add_pooled(const BranchTest& is_pooled, const Landmarks<Real>& landmarks,
                                      Tally<Real>& tally) {
  using std::abs;
  // The roundings allowed for in a root and its weight, apart from those that grow with the degree.
  constexpr int root_roundings = 40;
  std::vector<Real> ends;
  Real label_error = 0;
  for (auto& branch : branches_) {
    if (!is_pooled(branch)) continue;
    ends.insert(ends.end(), {branch.labels().first, branch.labels().second});
    label_error = std::max(label_error, branch.error_at_turns());
  }
  std::ranges::sort(ends);
  // A panel's error within this many times its estimated rounding is not worth a split.
  constexpr int pooled_noise_factor = 2;
  const auto sample = [&](const numeric::Nodes<Real>& nodes) {
    const LabelNodes<Real> labels{nodes.x, nodes.weight};
    Roots own;
    for (auto& branch : branches_)
      if (is_pooled(branch)) own.push_back(branch.crossings(labels));
    std::vector<Real> sizes;
    Sample part = weigh_(labels, own, is_pooled, sizes);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      const Real& y = nodes.x[i];
      const auto above = std::lower_bound(ends.begin() + 1, ends.end() - 1, y);
      const Real to_end = std::min<Real>(abs(*above - y), abs(y - *(above - 1)));
      part.payload.loss.add(
          sizes[i], numeric::epsilon<Real>() * (root_roundings + pass_.problem.degrees.back()) +
                        (label_error + numeric::epsilon<Real>() * abs(y)) / (2 * to_end));
    }
    part.noise = pooled_noise_factor * part.payload.loss.linear;
    return part;
  };
  integrate_panels(
      numeric::panels_between<Real>({ends.front(), End::root}, {ends.back(), End::root},
                                    landmarks.cuts_for({ends.front(), ends.back()}, pass_.budget)),
      sample, pass_, loss_, tally);
}

template <class Real>
void BranchIntegral<Real>::add_to(Tally<Real>& tally, double heaviest_pooled,
                                  std::vector<Cut<Real>> cuts) {
  Landmarks<Real> of_labels{.given = std::move(cuts)};
  std::map<int, Landmarks<Real>> of_levels;
  for (auto& branch : branches_) {
    of_labels.add_ends(branch.stretch(), branch.labels());
    if (branch.has_level())
      of_levels[branch.component()].add_ends(branch.level().stretch(), branch.level().labels());
  }
  std::vector<Cut<Real>> kinks;
  for (auto& tree : densities_) tree.describe(of_labels.features, kinks);
  for (const auto& kink : kinks) of_labels.ends.push_back(kink.at);
  of_labels.sort();
  for (auto& entry : of_levels) entry.second.sort();

  for (auto& branch : branches_)
    tally.loss.add(branch.has_level() ? branch.level().size_lost_in_layers(
                                            of_levels.at(branch.component()).inner_ends)
                                      : branch.size_lost_in_layers(of_labels.inner_ends),
                   1);

  std::set<const Branch<Real>*> pool;
  for (auto& branch : branches_)
    if (branches_.size() > tuning::least_pool && branch.is_plain() &&
        branch.rough_size() < heaviest_pooled)
      pool.insert(&branch);
  if (pool.size() < tuning::least_pool || !pass_.problem.plan.take(Route::pooled_branches))
    pool.clear();
  const auto is_pooled = [&](const Branch<Real>& branch) { return pool.contains(&branch); };
  if (!pool.empty()) add_pooled(is_pooled, of_labels, tally);

  for (auto& branch : branches_) {
    if (is_pooled(branch)) continue;
    std::vector<Cut<Real>> in_g;
    const auto cut_at = [&](Branch<Real>& along, const Landmarks<Real>& landmarks) {
      for (const auto& label : landmarks.cuts_for(along.labels(), pass_.budget))
        if (const auto g = along.root(label.at)) in_g.push_back({*g, label.kind});
    };
    cut_at(branch, of_labels);
    if (branch.has_level()) cut_at(branch.level(), of_levels.at(branch.component()));
    auto panels = branch.stretch().panels(std::move(in_g));
    if (panels.empty()) continue;
    panels.front().left = std::max(panels.front().left, End::edge);
    panels.back().right = std::max(panels.back().right, End::edge);
    integrate_panels(
        std::move(panels),
        [&](const numeric::Nodes<Real>& nodes) { return sample_branch(branch, nodes); }, pass_,
        loss_, tally);
  }
}

template class BranchIntegral<double>;
template class BranchIntegral<numeric::Triple>;
template class BranchIntegral<numeric::Wide>;

}  // namespace gegen::expectation
