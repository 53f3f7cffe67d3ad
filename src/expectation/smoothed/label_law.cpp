#include "expectation/smoothed/label_law.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "analysis/symmetry.hpp"
#include "expectation/smoothed/coarsen.hpp"

namespace gegen::expectation {
namespace {

using Kind = Segment::Kind;

/// Past this, likelihoods and roots are found afresh each time.
constexpr std::size_t most_kept_bytes = 60'000'000;
/// A kept likelihood is coarsened for this blur. Most runs of overlaps go no lower.
constexpr double usual_least_blur = 3e-3;

std::vector<double> crossings_of(const model::Model& model, Budget& budget) {
  std::vector<syntax::Expr> labels;
  for (const auto& component : model.components)
    if (channel::of(component).is_additive())
      labels.push_back(component.label_at(component.location));
  std::vector<double> crossings;
  for (std::size_t i = 0; i < labels.size(); ++i)
    for (std::size_t j = 0; j < i; ++j)
      for (const auto& piece : calculus::split_into_pieces(
               {make(syntax::Op::abs, {labels[i] - labels[j]})}, {smoothed_layout_bits},
               -SmoothedPass::farthest, SmoothedPass::farthest, budget))
        crossings.push_back(piece.high.at.to_double());
  return crossings;
}

std::vector<std::size_t> first_rows(std::size_t count) {
  std::vector<std::size_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

/// Whether the labels' likelihoods are smooth on the same panels.
bool can_share_panels(const LabelLaw::Noisy& noisy, std::span<const double> labels) {
  constexpr double widths = 16;
  const auto [least, most] = std::ranges::minmax(labels);
  const auto& [lowest, highest, narrowest, widest] = noisy.spread;
  const channel::Shape shape = noisy.track.segment().channel->shape();
  const double distance = std::max(lowest - most, least - highest);
  if (shape.is_flat) return distance > widest;
  if (shape.has_kink) return distance >= 0;
  return most - least <= widths * std::max(noisy.track.kernel().width(least, narrowest), distance);
}

/// The branches of a periodic function, for one, need only one integral.
void choose_owners(std::span<LabelLaw::Source> sources, double typical) {
  std::ranges::stable_sort(sources, {}, [&](const LabelLaw::Source& one) {
    return std::max(one.branch->low() - typical, typical - one.branch->high());
  });
  const auto labels = [](Track& branch) -> std::pair<double, double> {
    return std::minmax({branch.location(branch.low()), branch.location(branch.high())});
  };
  for (auto own = sources.begin(); own != sources.end(); ++own) {
    const auto range = labels(*own->branch);
    const auto wider = std::find_if(sources.begin(), own, [&](const LabelLaw::Source& other) {
      const auto [least, most] = labels(*other.branch);
      return least <= range.first && range.second <= most;
    });
    own->owner = wider->owner;
  }
}

template <class Single>
std::vector<LabelLaw::Batch> one_by_one(std::span<const double> x, const Single& single) {
  std::vector<LabelLaw::Batch> batches;
  for (std::size_t i = 0; i < x.size(); ++i)
    batches.push_back(std::move(single(x.subspan(i, 1))[0]));
  return batches;
}

}  // namespace

SmoothedLayout::SmoothedLayout(const model::Model& model, Budget& budget)
    : problem(model, std::nullopt, {1}),
      segments(lay_out(problem, {smoothed_layout_bits},
                       Ball(SmoothedPass::farthest + 0.01, smoothed_layout_bits), budget, true)),
      crossings(crossings_of(model, budget)),
      is_even(analysis::has_even_law(model)),
      has_even_components(analysis::is_even(model)) {}

double SmoothedLayout::finest() const {
  // Rarer g matter less, and oscillate faster in a link like sin(g²).
  constexpr double bulk = 6;
  double finest = 1;
  for (const Segment& segment : segments)
    for (const auto& panel : panels_within(segment.piece, segment.cuts, -bulk, bulk, 2 * bulk))
      if (std::max(-panel.low, panel.high) < bulk)
        finest = std::min(finest, panel.high - panel.low);
  return finest;
}

bool SmoothedLayout::has_rounded_singularity() const {
  return std::ranges::any_of(segments, [](const Segment& segment) {
    return segment.piece.low.singular && !segment.piece.low.at.contains_zero();
  });
}

LabelLaw::LabelLaw(const SmoothedLayout& layout, SmoothedPass& pass) : pass_(pass) {
  for (const Segment& segment : layout.segments) {
    Track track(segment, -pass.reach, pass.reach, longest_panel_in_g, pass.budget);
    if (track.is_empty()) continue;
    has_singularity_ |= segment.piece.low.singular || segment.piece.high.singular;
    if (segment.kind == Kind::density || segment.kind == Kind::counts) {
      const auto spread = track.spread(pass.legendre);
      (segment.is_inner               ? inner_[segment.component].noisy
       : segment.kind == Kind::counts ? counts_
                                      : densities_)
          .push_back({std::move(track), spread});
      continue;
    }
    Track& kept = plain_.emplace_back(std::move(track));
    if (segment.kind == Kind::branch) sources_.push_back({&kept});
    for (std::size_t i = 0; i < segment.labels.size(); ++i)
      add_origin(segment.labels[i], {&kept, static_cast<double>(i)});
  }
  if (!densities_.empty()) sources_.insert(sources_.begin(), Source());
  for (auto& [component, inner] : inner_) add_outer_function(layout.problem, component, inner);
}

std::pair<double, double> LabelLaw::range_of(const std::deque<Noisy>& all, double exponent) {
  std::pair<double, double> range(INFINITY, -INFINITY);
  for (const auto& [track, spread] : all) {
    const auto [low, high] = track.kernel().range(spread, exponent);
    range = {std::min(range.first, low), std::max(range.second, high)};
  }
  return range;
}

double LabelLaw::typical_location(std::deque<Noisy>& all) {
  constexpr double typical_g = 0.6;
  return std::ranges::min_element(all, {},
                                  [](const Noisy& one) {
                                    return std::max(one.track.low() - typical_g,
                                                    typical_g - one.track.high());
                                  })
      ->track.location(typical_g);
}

void LabelLaw::add_origin(const Label& label, const Origin& origin) {
  pass_.budget.spend(20.0 * static_cast<double>(atoms_.size()));
  const auto known = std::ranges::find(atoms_, label, &Atom::label);
  (known == atoms_.end() ? atoms_.emplace_back(Atom{label, {}}) : *known).origins.push_back(origin);
}

void LabelLaw::add_outer_function(const Problem& problem, int component, Inner& inner) {
  inner.outer = std::make_unique<OuterFunction>(
      problem, component, range_of(inner.noisy, pass_.exponent), pass_.budget);
  const std::size_t first_source = sources_.size();
  for (Track& piece : inner.outer->tracks()) {
    if (piece.kind() == Kind::branch) {
      sources_.push_back({&piece, &inner});
      continue;
    }
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const double low =
        piece.panels().front().left == numeric::End::smooth ? -infinity : piece.low();
    const double high =
        piece.panels().back().right == numeric::End::smooth ? infinity : piece.high();
    for (Noisy& noisy : inner.noisy)
      add_origin(piece.segment().labels[0], {&noisy.track, low, high});
  }
  choose_owners(std::span(sources_).subspan(first_source), typical_location(inner.noisy));
}

double LabelLaw::count_at(const Atom& atom) const {
  const auto& exact = atom.label.exact;
  return !counts_.empty() && exact && exact->get_den() == 1 ? std::max(exact->get_d(), -1.0) : -1;
}

double LabelLaw::last_counted_atom() const {
  double last = -1;
  for (const Atom& atom : atoms_) last = std::max(last, count_at(atom));
  return last;
}

double LabelLaw::narrowest_noise() const {
  double width = INFINITY;
  for (const Noisy& noisy : densities_) width = std::min(width, noisy.spread.widest);
  for (const auto& [component, inner] : inner_)
    for (const Noisy& noisy : inner.noisy) width = std::min(width, noisy.spread.widest);
  return width;
}

bool LabelLaw::has_noisy_sources() const {
  return std::ranges::any_of(
      sources_, [](const Source& one) { return one.branch == nullptr || one.inner != nullptr; });
}

/// The atoms are by row, and null where a row has none.
void LabelLaw::add_atoms(const std::vector<const Atom*>& atoms, double least_blur,
                         Profile& profile) {
  std::vector<std::pair<Track*, TrackTerm>> terms;
  for (std::size_t row = 0; row < atoms.size(); ++row) {
    if (atoms[row] == nullptr) continue;
    for (const auto& [track, label, upper_label] : atoms[row]->origins) {
      const auto known = std::ranges::find(terms, track, &std::pair<Track*, TrackTerm>::first);
      TrackTerm& term =
          (known == terms.end() ? terms.emplace_back(track, TrackTerm()) : *known).second;
      term.rows.push_back(row);
      term.labels.push_back(label);
      term.factors.push_back(1);
      if (upper_label) term.upper_labels.push_back(*upper_label);
    }
  }
  for (const auto& [track, term] : terms) add_term(*track, term, least_blur, pass_, profile);
}

Profile LabelLaw::of_atoms(std::size_t first, std::size_t count, double least_blur) {
  std::vector<const Atom*> atoms;
  for (const Atom& atom : std::span(atoms_).subspan(first, count))
    atoms.push_back(count_at(atom) < 0 ? &atom : nullptr);
  Profile profile{count};
  add_atoms(atoms, least_blur, profile);
  return profile;
}

auto LabelLaw::of_counts(std::span<const double> labels, double least_blur) -> std::vector<Batch> {
  const std::size_t n = labels.size();
  if (n > 1 && !std::ranges::all_of(
                   counts_, [&](const Noisy& noisy) { return can_share_panels(noisy, labels); }))
    return one_by_one(labels, [&](auto one) { return of_counts(one, least_blur); });
  Profile profile{n};
  const TrackTerm term{first_rows(n), {labels.begin(), labels.end()}, std::vector<double>(n, 1)};
  for (Noisy& noisy : counts_) add_term(noisy.track, term, least_blur, pass_, profile);
  std::vector<const Atom*> atoms(n);
  for (const Atom& atom : atoms_)
    if (const auto row = std::ranges::find(labels, count_at(atom)); row != labels.end())
      atoms[row - labels.begin()] = &atom;
  add_atoms(atoms, least_blur, profile);
  const double mass = std::ranges::max(marginals(profile));
  return {{std::move(profile), term.factors, mass}};
}

/// `labels` has the labels as locations, and their derivatives in x as slopes.
auto LabelLaw::addends(const Source& source, std::span<const double> x,
                       const channel::Values<double>& labels) -> std::vector<Addend> {
  std::vector<Addend> all;
  TrackTerm direct{first_rows(x.size()), labels.location, {}};
  for (const double slope : labels.slope) direct.factors.push_back(std::abs(slope));
  for (Noisy& noisy : densities_) all.push_back({&noisy, direct, source.branch == nullptr});
  for (const auto& [branch, inner, owner] : sources_) {
    if (inner == nullptr) continue;
    const bool is_own = branch == source.branch;
    TrackTerm term;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const auto u = is_own ? x[i] : branch->root(labels.location[i]);
      if (!u) continue;
      const double factor =
          is_own ? 1 : direct.factors[i] / std::abs(branch->values(std::array{*u}).slope[0]);
      if (!(factor > 0 && factor < 1e150)) continue;
      term.rows.push_back(i);
      term.labels.push_back(*u);
      term.factors.push_back(factor);
    }
    if (term.rows.empty()) continue;
    for (Noisy& noisy : inner->noisy) all.push_back({&noisy, term, owner == source.branch});
  }
  return all;
}

void LabelLaw::add_points(const Track* except, double y, double step,
                          std::vector<Profile::Point>& points) {
  for (const auto& [branch, inner, owner] : sources_) {
    if (branch == nullptr || inner != nullptr || branch == except) continue;
    const auto g = branch->root(y);
    if (!g) continue;
    const auto at = branch->values(std::array{*g});
    const double mass = at.weight[0] * std::abs(step / at.slope[0]);
    if (mass > 0 && mass < 1e150) points.push_back({*g, mass, 0});
  }
}

std::vector<Profile::Point> LabelLaw::points_with(Track& branch, double g) {
  if (const auto known = kept_points_.find({&branch, g}); known != kept_points_.end())
    return known->second;
  const auto own = branch.values(std::array{g});
  std::vector<Profile::Point> points{{g, own.weight[0], 0}};
  add_points(&branch, own.location[0], own.slope[0], points);
  if (sources_.size() > 1 && kept_bytes_ < most_kept_bytes) {
    kept_bytes_ += sizeof(Profile::Point) * (points.size() + 4);
    kept_points_[{&branch, g}] = points;
  }
  return points;
}

auto LabelLaw::kept_of_source(const Source& source, std::span<const double> x, double least_blur)
    -> std::vector<Batch> {
  const std::tuple<const Track*, double, double> key(source.branch, x.front(), x.back());
  if (const auto known = kept_.find(key);
      known != kept_.end() && known->second.least_blur <= least_blur)
    return known->second.batches;
  std::vector<Batch> batches = of_source(source, x, least_blur);
  if (kept_bytes_ > most_kept_bytes) return batches;
  // A fit depends on the blur only at a singularity, or where a peak was taken for a point.
  const auto has_points = [](const Batch& batch) { return !batch.profile.points.empty(); };
  if (!has_singularity_ && std::ranges::none_of(batches, has_points))
    least_blur = std::min(least_blur, usual_least_blur);
  for (Batch& batch : batches) {
    batch.profile = coarsened(batch.profile, least_blur, pass_);
    for (const auto& part : batch.profile.parts)
      kept_bytes_ += sizeof(part) + 3 * sizeof(double) * part.values.all().size();
  }
  kept_.insert_or_assign(key, Kept{least_blur, batches});
  return batches;
}

auto LabelLaw::of_source(const Source& source, std::span<const double> x, double least_blur)
    -> std::vector<Batch> {
  const std::size_t n = x.size();
  const channel::Values<double> labels =
      source.branch != nullptr
          ? source.branch->values(x)
          : channel::Values<double>{{x.begin(), x.end()}, {}, {}, std::vector<double>(n, 1)};
  const std::vector<Addend> terms = addends(source, x, labels);
  std::vector<Profile::Point> others;
  for (std::size_t i = 0; i < n && others.empty(); ++i)
    add_points(source.branch, labels.location[i], labels.slope[i], others);
  const bool is_point = source.branch != nullptr && source.inner == nullptr;
  if (n > 1 && (is_point || !others.empty() || !std::ranges::all_of(terms, [](const Addend& one) {
                  return can_share_panels(*one.noisy, one.term.labels);
                })))
    return one_by_one(x, [&](auto one) { return of_source(source, one, least_blur); });

  Batch batch{{n}, {}};
  const auto add = [&](bool own) {
    for (const auto& [noisy, term, is_own] : terms)
      if (is_own == own) add_term(noisy->track, term, least_blur, pass_, batch.profile);
    return marginals(batch.profile);
  };
  if (is_point) batch.profile.points.push_back({x[0], labels.weight[0], 0});
  const std::vector<double> own = add(true);
  batch.mass = std::ranges::max(own);
  std::ranges::copy(others, std::back_inserter(batch.profile.points));
  const std::vector<double> all = sources_.size() > 1 && batch.mass > 0 ? add(false) : own;
  for (std::size_t i = 0; i < n; ++i) batch.shares.push_back(own[i] > 0 ? own[i] / all[i] : 0);
  return {std::move(batch)};
}

std::vector<double> LabelLaw::marginals(const Profile& profile) const {
  std::vector<double> sums(profile.rows);
  for (const auto& part : profile.parts) {
    const std::vector<double> means = part.means(pass_.legendre);
    for (std::size_t i = 0; i < means.size(); ++i) sums[part.rows[i]] += means[i];
  }
  for (const auto& [g, mass, row] : profile.points) sums[row] += mass * normal_density(g);
  return sums;
}

}  // namespace gegen::expectation
