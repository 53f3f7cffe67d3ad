#include "expectation/label/label_integral.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "expectation/label/label_integral_counts.hpp"
#include "expectation/label/label_integral_densities.hpp"
#include "expectation/label/label_integral_inner.hpp"
#include "expectation/label/label_integral_map.hpp"
#include "expectation/problem/rows.hpp"
#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {
namespace {

using Kind = Segment::Kind;
using numeric::Panel;
using std::abs;

/// Near the end of double's range a density loses digits, and its inverse overflows.
constexpr double least_density = 1e-295;

}  // namespace

template <class Real>
LabelIntegral<Real>::LabelIntegral(std::vector<Stretch<Real>> stretches, RadialNodes<Real> radii,
                                   Pass<Real>& pass)
    : radii_(std::move(radii)),
      pass_(pass),
      columns_(radii_.mass.size() * pass.problem.degrees.size()),
      weights_(pass, radii_.radius[0]) {
  for (auto& stretch : through_outer_functions(std::move(stretches))) {
    const Segment& segment = stretch.segment();
    add_loss_at_ends(stretch);
    if (segment.kind == Kind::branch) {
      branches_.emplace_back(std::move(stretch));
    } else if (segment.labels.empty()) {
      (segment.kind == Kind::counts ? counts_ : densities_)
          .emplace_back(std::move(stretch), pass, loss_);
    } else {
      for (const Label& label : segment.labels) atom_for(label);
      if (stretch.view().is_of_inner_label()) {
        waiting_atoms_.push_back(std::move(stretch));
      } else {
        add_to_atoms(std::move(stretch));
      }
    }
  }
}

/// A staircase has thousands of labels, which are mostly rational and so need no search.
template <class Real>
std::size_t LabelIntegral<Real>::atom_for(const Label& label) {
  constexpr double comparison_cost = 20;
  if (label.exact && rational_atoms_.contains(*label.exact)) return rational_atoms_[*label.exact];
  if (!label.exact || rational_atoms_.size() < atoms_.size()) {
    pass_.budget.spend(comparison_cost * static_cast<double>(atoms_.size()));
    if (const auto found = std::ranges::find(atoms_, label); found != atoms_.end())
      return found - atoms_.begin();
  }
  if (label.exact) rational_atoms_[*label.exact] = atoms_.size();
  atoms_.push_back(label);
  atom_moments_.emplace_back(columns_);
  return atoms_.size() - 1;
}

template <class Real>
void LabelIntegral<Real>::add_to_atoms(Stretch<Real> stretch) {
  const std::vector<Label>& labels = stretch.segment().labels;
  const std::vector<Real> positions{0, 1};
  Matrix<Real> sums(labels.size(), columns_);
  PanelTree<Real>(std::move(stretch), pass_, loss_)
      .add_to(std::span(positions).first(sums.rows()), sums);
  for (std::size_t i = 0; i < sums.rows(); ++i) {
    const auto atom = atom_for(labels[i]);
    for (std::size_t j = 0; j < columns_; ++j) atom_moments_[atom][j] += sums(i, j);
  }
}

template <class Real>
void LabelIntegral<Real>::add_loss_at_ends(Stretch<Real>& stretch) {
  loss_.add(stretch.size_in_fences() + stretch.size_in_ties(), 1);
  loss_.narrowest = std::max<Real>(
      loss_.narrowest, numeric::epsilon<Real>() * (abs(stretch.low().at) + abs(stretch.high().at)) /
                           (stretch.high().at - stretch.low().at));
}

template <class Real>
Matrix<Real> LabelIntegral<Real>::moments(Trees& trees, std::span<const Real> y) const {
  const auto sums_at = [&](std::span<const Real> labels) {
    Matrix<Real> sums(labels.size(), columns_);
    if (labels.empty()) return sums;
    // A staircase has thousands of trees, of which few are near these labels.
    pass_.budget.spend(10 * static_cast<double>(trees.size()));
    PanelTree<Real>::add_all(trees, labels, sums);
    return sums;
  };
  Matrix<Real> sums = sums_at(y);
  if (!pass_.problem.mirrored) return sums;
  std::vector<Real> negated;
  for (const Real& label : y) negated.push_back(-label);
  Matrix<Real> image = sums_at(negated);
  add_mirror_image<Real>(pass_.problem, image.all(), sums.all());
  return sums;
}

/// The terms factor × mass × own_0 × the functional's rows, where ξ = total_ℓ/total_0.
template <class Real>
auto LabelIntegral<Real>::weigh(std::span<const Real> y, const Matrix<Real>& total,
                                const Matrix<Real>& own, std::span<const Real> factor) -> Sample {
  // Below this many digits, double will do for what does not cancel.
  constexpr int rough_digits = 14;
  const Problem& problem = pass_.problem;
  if (problem.is_squares() && !pass_.keep_atoms && !numeric::is_wide<Real> &&
      (numeric::is_double<Real> || pass_.accuracy.digits < rough_digits))
    return squares_in_double(total, own, factor);
  const std::size_t count = problem.degrees.size();
  const std::size_t rows = problem.rows();
  pass_.budget.spend(static_cast<double>(y.size() * radii_.mass.size() * std::max(rows, count)) *
                     (problem.is_squares() ? 4 : 16) * numeric::operation_cost<Real>());
  Sample sample{Matrix<Real>(rows, y.size()), 0, {Matrix<Real>(radii_.mass.size(), rows)}};
  Tally<Real>& tally = sample.payload;
  if (!problem.is_squares()) tally.sizes.resize(rows);
  std::vector<Real> xi(count);
  std::vector<Real> terms(rows);
  for (std::size_t i = 0; i < y.size(); ++i) {
    std::optional<std::span<const Real>> weights;
    for (std::size_t radius = 0; radius < radii_.mass.size(); ++radius) {
      const auto row = total.row(i).subspan(radius * count, count);
      const Real mass = factor[i] * radii_.mass[radius] * own(i, radius * count);
      if (!(mass > 0) || !(row[0] > 0) || (!numeric::is_wide<Real> && row[0] < least_density))
        continue;
      if (!weights) weights = weights_.at(y[i]);
      const Real inverse = 1 / row[0];
      for (std::size_t j = 0; j < count; ++j) xi[j] = row[j] * inverse;
      terms[0] = 1;
      problem.functional.rows->write<Real>({*weights, xi}, std::span(terms).subspan(1));
      for (std::size_t j = 0; j < rows; ++j) {
        terms[j] *= mass;
        sample.terms(j, i) += terms[j];
        tally.sums(radius, j) += terms[j];
      }
      for (std::size_t j = 0; j < tally.sizes.size(); ++j) tally.sizes[j] += abs(terms[j]);
      if (!pass_.keep_atoms) continue;
      Atom& atom = tally.atoms.emplace_back(
          Atom{static_cast<double>(mass),
               static_cast<double>(y[i]),
               static_cast<double>(radii_.radius[radius]),
               weights->empty() ? 0 : static_cast<double>(weights->front()),
               {}});
      for (const Real& value : xi) atom.xi.push_back(static_cast<double>(value));
    }
  }
  return sample;
}

template <class Real>
auto LabelIntegral<Real>::squares_in_double(const Matrix<Real>& total, const Matrix<Real>& own,
                                            std::span<const Real> factor) const -> Sample {
  const auto rounded = [](const Real& x) { return static_cast<double>(x); };
  const std::size_t count = pass_.problem.degrees.size();
  pass_.budget.spend(static_cast<double>(3 * total.all().size()));
  Matrix<double> terms(count, factor.size());
  Matrix<double> sums(radii_.mass.size(), count);
  for (std::size_t i = 0; i < factor.size(); ++i) {
    for (std::size_t radius = 0; radius < radii_.mass.size(); ++radius) {
      const auto row = total.row(i).subspan(radius * count, count);
      const double mass =
          rounded(factor[i]) * rounded(radii_.mass[radius]) * rounded(own(i, radius * count));
      if (!(mass > 0) || !(rounded(row[0]) >= least_density)) continue;
      const double inverse = 1 / rounded(row[0]);
      for (std::size_t j = 0; j < count; ++j) {
        const double xi = j == 0 ? 1 : rounded(row[j]) * inverse;
        terms(j, i) += xi * xi * mass;
        sums(radius, j) += xi * xi * mass;
      }
    }
  }
  Sample sample{Matrix<Real>(count, factor.size()), 0, {Matrix<Real>(sums.rows(), count)}};
  std::ranges::copy(terms.all(), sample.terms.all().begin());
  std::ranges::copy(sums.all(), sample.payload.sums.all().begin());
  return sample;
}

/// The same for continuous labels, which are rounded.
template <class Real>
auto LabelIntegral<Real>::weigh_nodes(std::span<const Real> y, const Matrix<Real>& total,
                                      const Matrix<Real>& own, std::span<const Real> factor)
    -> Sample {
  Sample sample = weigh(y, total, own, factor);
  const Real error = weights_.relative_error(y);
  for (const Real& size : sample.payload.sizes)
    sample.payload.weight_errors.push_back(size * error);
  sample.relative_noise = error;
  return sample;
}

template <class Real>
std::vector<Panel<Real>> LabelIntegral<Real>::label_panels(Trees& trees,
                                                           std::vector<Cut<Real>> cuts,
                                                           const std::optional<Real>& from) {
  return density_panels(trees, std::move(cuts), from, pass_,
                        std::bind_front(&Weights<Real>::cuts, &weights_));
}

template <class Real>
auto LabelIntegral<Real>::weigh_sources(const LabelNodes<Real>& labels, const Roots& own,
                                        const BranchTest& is_own, std::vector<Real>& sizes)
    -> Sample {
  Roots others;
  for (auto& branch : branches_)
    if (!is_own(branch) && !pass_.problem.is_linear()) others.push_back(branch.crossings(labels));
  sizes.assign(labels.y.size(), Real(0));
  return over_radii_ != nullptr ? weigh_over_radii(labels, own, others, sizes)
                                : weigh_at_radii(labels, own, others, sizes);
}

template <class Real>
auto LabelIntegral<Real>::weigh_at_radii(const LabelNodes<Real>& labels, const Roots& own,
                                         const Roots& others, std::vector<Real>& sizes) -> Sample {
  const auto& y = labels.y;
  Matrix<Real> total = own.empty() || !pass_.problem.is_linear() ? moments(densities_, y)
                                                                 : Matrix<Real>(y.size(), columns_);
  if (branches_.empty()) return weigh_nodes(y, total, total, labels.step);
  for (std::size_t i = 0; !densities_.empty() && i < y.size(); ++i)
    for (Real& moment : total.row(i)) moment *= labels.step[i];
  Matrix<Real> ours = own.empty() ? total : Matrix<Real>(y.size(), columns_);
  for (const auto& roots : own) roots.add_to(ours, sizes);
  for (std::size_t k = 0; !own.empty() && k < total.all().size(); ++k)
    total.all()[k] += ours.all()[k];
  for (const auto& roots : others) roots.add_to(total);
  return weigh_nodes(y, total, ours, std::vector<Real>(y.size(), Real(1)));
}

template <class Real>
auto LabelIntegral<Real>::weigh_over_radii(const LabelNodes<Real>& labels, const Roots& own,
                                           const Roots& others, std::vector<Real>& sizes)
    -> Sample {
  const std::size_t n = labels.y.size();
  const auto by_label = [n](const Roots& all) {
    std::vector<Sources<Real>> sources(n);
    for (const auto& found : all)
      for (std::size_t k = 0; k < found.rows.size(); ++k)
        sources[found.rows[k]].roots.push_back({found.g[k], found.factor[k]});
    return sources;
  };
  auto ours = by_label(own);
  auto theirs = by_label(others);
  Sample sample{Matrix<Real>(columns_, n), 0, {Matrix<Real>(1, columns_)}};
  for (std::size_t i = 0; i < n; ++i) {
    (own.empty() ? ours : theirs)[i].arcs = likelihood_->arcs(labels.y[i], labels.step[i]);
    const auto [squares, size, shortfall] = (*over_radii_)(ours[i], theirs[i]);
    sizes[i] = size;
    sample.payload.loss.dropped += shortfall;
    for (std::size_t j = 0; j < columns_; ++j)
      sample.payload.sums(0, j) += sample.terms(j, i) = squares[j];
  }
  return sample;
}

template <class Real>
void LabelIntegral<Real>::add_branches(Tally<Real>& tally) {
  const double heaviest_pooled = !weights_.empty()        ? 0
                                 : over_radii_ != nullptr ? tuning::heaviest_pooled_over_radii
                                 : branches_.size() > tuning::many_branches
                                     ? 1
                                     : tuning::heaviest_pooled;
  std::vector<Cut<Real>> cuts = inner_landmarks();
  for (const auto& branch : branches_) {
    // The weights may be undefined just beyond the labels, whose ends are rounded.
    const auto [least, most] = branch.labels();
    const Real margin = tuning::same_point_roundings * numeric::epsilon<Real>();
    for (const auto& cut :
         weights_.cuts(least + margin * (abs(least) + std::min<Real>(most - least, 1)),
                       most - margin * (abs(most) + std::min<Real>(most - least, 1))))
      cuts.push_back(cut);
  }
  BranchIntegral<Real>(branches_, densities_, std::bind_front(&LabelIntegral::weigh_sources, this),
                       pass_, loss_)
      .add_to(tally, heaviest_pooled, std::move(cuts));
}

template <class Real>
Tally<Real> LabelIntegral<Real>::integrate_with(RadialAverage<Real>& over_radii) {
  std::vector<Stretch<Real>> noisy;
  for (const auto& tree : densities_) noisy.push_back(tree.stretch());
  likelihood_.emplace(noisy, pass_, loss_);
  over_radii_ = &over_radii;
  return integrate();
}

template <class Real>
Tally<Real> LabelIntegral<Real>::integrate() {
  Tally<Real> tally{Matrix<Real>(radii_.mass.size(), pass_.problem.rows())};
  const Plan& plan = pass_.problem.plan;
  if (!atoms_.empty()) plan.take(Route::atoms);
  if (!counts_.empty()) plan.take(Route::counts);
  if (!densities_.empty()) plan.take(Route::densities);
  if (!branches_.empty()) plan.take(Route::branches);
  if (!inner_labels_.empty()) plan.take(Route::inner_labels);
  complete_atoms(std::nullopt);
  std::vector<bool> atom_counted(atoms_.size());
  if (!counts_.empty()) add_counts(atom_counted, tally);
  const std::vector<Real> labels = atom_labels();
  Matrix<Real> sums(labels.size(), columns_);
  std::vector<Real> factor;
  for (std::size_t atom = 0; atom < labels.size(); ++atom) {
    std::ranges::copy(atom_moments_[atom], sums.row(atom).begin());
    factor.emplace_back(atom_counted[atom] ? 0 : 1);
  }
  tally += weigh(labels, sums, sums, factor).payload;
  if (!densities_.empty()) add_densities(tally);
  if (!branches_.empty()) add_branches(tally);
  tally.loss += loss_;
  return tally;
}

template <class Real>
std::vector<Real> LabelIntegral<Real>::atom_labels() const {
  std::vector<Real> labels;
  for (const auto& atom : atoms_) labels.push_back(numeric::to_real<Real>(atom.value));
  return labels;
}

template <class Real>
std::optional<std::size_t> LabelIntegral<Real>::atom_named(const Ball& label) const {
  std::vector<std::size_t> near;
  for (std::size_t atom = 0; atom < atoms_.size(); ++atom) {
    if (atoms_[atom].value.overlaps(label)) return atom;
    if (atoms_[atom].value.to_double() == label.to_double()) near.push_back(atom);
  }
  if (near.size() != 1) return std::nullopt;
  const double nearest = label.to_double();
  const Ball printed(numeric::from_decimal(fmt::format("{}", nearest)), label.precision());
  if (label.overlaps(printed) || label.overlaps(nearest)) return near[0];
  return std::nullopt;
}

/// The mass beyond the range of g is taken to spread at least over the distance from y to the last
/// label within it, or over the noise. A branch that heads for y may reach it where it is far
/// flatter, and then only the rounding of y is relied on.
template <class Real>
Real LabelIntegral<Real>::sharpness_of(Stretch<Real> stretch, const Real& y) {
  using std::isfinite;
  Real sharpness = 0;
  const bool has_fixed_noise =
      stretch.segment().kind == Kind::density && !stretch.has_varying_scale();
  for (const auto& end : {stretch.low(), stretch.high()}) {
    if (!stretch.is_truncation(end) && !has_fixed_noise) continue;
    const auto [location, scale] = stretch.at(end.at);
    Real width = has_fixed_noise ? abs(scale) : std::max<Real>(abs(y - location), abs(scale));
    const Real start = stretch.at(stretch.low().at + stretch.high().at - end.at).first;
    if (stretch.segment().kind == Kind::branch && y != 0 && (y > location) == (location > start))
      width = std::min<Real>(width, numeric::epsilon<double>() * abs(y));
    if (isfinite(width)) sharpness = std::max<Real>(sharpness, 1 / width);
  }
  return sharpness;
}

template <class Real>
Real LabelIntegral<Real>::sharpness_at(const Real& y) {
  Real sharpness = 0;
  for (const auto& tree : densities_)
    sharpness = std::max(sharpness, sharpness_of(tree.stretch(), y));
  for (auto& branch : branches_) sharpness = std::max(sharpness, sharpness_of(branch.stretch(), y));
  visit_inner_roots(y, [&](PanelTree<Real>& tree, const Real& u, const Real& slope) {
    sharpness = std::max<Real>(sharpness, sharpness_of(tree.stretch(), u) / slope);
  });
  return sharpness;
}

template <class Real>
auto LabelIntegral<Real>::moments_at(const Real& y, std::optional<std::size_t> atom,
                                     bool may_be_count) -> AtLabel {
  using std::round;
  AtLabel found;
  const std::span<const Real> label(&y, 1);
  const bool is_count = may_be_count && !counts_.empty() && y >= 0 && y == round(y);
  Matrix<Real> sums = is_count ? moments(counts_, label) : Matrix<Real>(1, columns_);
  if (atom) complete_atoms(atom);
  for (std::size_t j = 0; atom && j < columns_; ++j) sums(0, j) += atom_moments_[*atom][j];
  // A probability outweighs any density, even if it is too small to be seen.
  if (!is_count && !atom) {
    found.sharpness = sharpness_at(y);
    sums = moments(densities_, label);
    for (auto& branch : branches_) branch.crossings({{y}, {Real(1)}}).add_to(sums);
    for (auto& tree : densities_) {
      std::ranges::move(tree.holes_at(y), std::back_inserter(found.holes));
      found.rounding += tree.rounding_at(y);
    }
    visit_inner_roots(y, [&](PanelTree<Real>& tree, const Real& u, const Real& slope) {
      for (auto& hole : tree.holes_at(u))
        found.holes.emplace_back(std::move(hole)).density /= slope;
      found.rounding += tree.rounding_at(u) / slope;
    });
  }
  found.moments.assign(sums.all().begin(), sums.all().end());
  return found;
}

template <class Real>
Real LabelIntegral<Real>::label_error(const Real& y) {
  Real error = 0;
  for (auto& branch : branches_) {
    const Real rounding = numeric::epsilon<Real>() * abs(y);
    // A label that has been rounded onto the end of a branch has no root.
    if (y >= branch.labels().first && y <= branch.labels().second)
      error = std::max(error, rounding);
    if (const auto g = branch.root(y))
      error = std::max<Real>(error, rounding + branch.stretch().rounding_errors(*g)[0]);
  }
  for (auto& tree : densities_) error = std::max(error, tree.edge_error(y));
  visit_inner_roots(y, [&](PanelTree<Real>& tree, const Real& u, const Real& slope) {
    error = std::max<Real>(error, tree.edge_error(u) * slope);
  });
  return error;
}

template class LabelIntegral<double>;
template class LabelIntegral<numeric::Triple>;
template class LabelIntegral<numeric::Wide>;

}  // namespace gegen::expectation
