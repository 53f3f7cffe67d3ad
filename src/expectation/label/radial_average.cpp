#include "expectation/label/radial_average.hpp"

#include <algorithm>

#include "expectation/problem/tuning.hpp"
#include "numeric/adaptive.hpp"

namespace gegen::expectation {

using std::abs;

namespace {

/// Panels in r are short, and take a step fewer nodes than those in y, but enough to estimate an
/// error.
constexpr int least_radial_nodes = 12;
/// A near arc's series is in t², which needs more nodes: so many quarters of the inner rule's.
constexpr int near_rule_quarters = 5;

}  // namespace

template <class Real>
RadialAverage<Real>::RadialAverage(const Views<Real>& views, RadialLaw<Real>& law, Pass<Real>& pass)
    : views_(views),
      law_(law),
      pass_(pass),
      rule_(numeric::PanelRule<Real>::for_digits(
          std::max(least_radial_nodes, pass.accuracy.outer_nodes() - tuning::node_step),
          pass.accuracy.digits)),
      near_rule_(numeric::PanelRule<Real>::of(pass.accuracy.inner_nodes() * near_rule_quarters / 4 +
                                              pass.problem.degrees.back() / 2)
                     .place({0, 1})),
      largest_(pass.problem.degrees.size()) {
  for (const auto& cut : law.cuts()) law_cuts_.push_back({law.radius(cut.at), cut.kind});
}

template <class Real>
std::vector<numeric::Panel<Real>> RadialAverage<Real>::panels(const Sources<Real>& own,
                                                              const Sources<Real>& others) const {
  // A smooth cut within this factor past a source's end would begin a nearly singular panel.
  constexpr double just_past = 1.1;
  // Steps from a narrow source start at so many widths, and grow by this factor. Larger ones give
  // fewer panels, which are more often split.
  constexpr int first_step = 4;
  constexpr int growth = 8;
  // A cut within an arc's width, divided by this, of its smooth end serves for that end.
  constexpr int slack_divisor = 3;
  // Roots that are relatively closer than 1/this get steps. Wider gaps are left to bisection.
  constexpr int close_roots_divisor = 1000;
  // Roots within this many roundings are one root.
  constexpr int distinct_roundings = 16;
  std::vector<Real> roots;
  std::vector<Real> ends;
  std::vector<Real> singular;
  std::vector<Cut<Real>> cuts;
  std::vector<const Arc<Real>*> arcs;
  const auto add_ends = [&](const Sources<Real>& sources) {
    for (const auto& root : sources.roots)
      for (auto* list : {&roots, &ends, &singular}) list->push_back(abs(root.g));
    for (const auto& arc : sources.arcs) {
      arcs.push_back(&arc);
      for (const auto& [end, is_sharp] :
           {std::pair(arc.inner, arc.is_sharp_inside), {arc.outer, arc.is_sharp_outside}}) {
        if (is_sharp || !arc.is_minor) ends.push_back(end);
        if (is_sharp) cuts.push_back({end});
        // In an odd dimension the density of g is a polynomial, and leaves no square root.
        if (is_sharp && *pass_.problem.d % 2 == 0) singular.push_back(end);
      }
    }
  };
  add_ends(own);
  Cut<Real> start{law_cuts_.back().at};
  for (const auto& root : own.roots) start.at = std::min<Real>(start.at, abs(root.g));
  for (const auto& arc : own.arcs) start.at = std::min(start.at, arc.inner);
  if (start.at == law_cuts_.back().at) return {};
  add_ends(others);
  for (const Real& root : roots) cuts.push_back({root});
  std::ranges::sort(ends);
  std::ranges::sort(singular);
  for (const auto& cut : law_cuts_) {
    const auto above = std::ranges::upper_bound(ends, cut.at);
    const bool is_just_past_end = above != ends.begin() && cut.at < *(above - 1) * just_past;
    if (cut.kind != End::smooth || !is_just_past_end) cuts.push_back(cut);
  }
  std::ranges::sort(cuts, {}, &Cut<Real>::at);
  // The narrowest arcs come first, as their cuts may serve the others too.
  std::ranges::sort(arcs, {}, [](const Arc<Real>* arc) { return arc->outer - arc->inner; });
  const auto cut_near = [&](const Real& at, const Real& slack) {
    const auto next = std::ranges::lower_bound(cuts, at - slack, {}, &Cut<Real>::at);
    if (next == cuts.end() || next->at > at + slack) cuts.insert(next, {at});
  };
  // From afar a narrow arc is as singular as a root, and so is the gap between two close roots.
  // Panels grow from there by a fixed factor.
  const auto grow_from = [&](const Real& end, const Real& width) {
    const auto next = std::ranges::upper_bound(ends, end);
    const Real room = next != ends.end() ? std::min<Real>(*next - end, end) : end;
    for (Real step = first_step * width; 2 * step < room; step *= growth)
      cut_near(end + step, step / 2);
  };
  for (const auto* arc : arcs) {
    if (arc->is_minor) continue;
    const Real width = arc->outer - arc->inner;
    cut_near(arc->inner, width / slack_divisor);
    cut_near(arc->outer, width / slack_divisor);
    grow_from(arc->outer, width);
  }
  std::ranges::sort(roots);
  for (std::size_t i = 1; i < roots.size(); ++i)
    if (const Real gap = roots[i] - roots[i - 1];
        gap < roots[i] / close_roots_divisor &&
        gap > distinct_roundings * numeric::epsilon<Real>() * roots[i])
      grow_from(roots[i], gap);
  auto all = numeric::panels_between(start.at > law_cuts_.front().at ? start : law_cuts_.front(),
                                     law_cuts_.back(), std::move(cuts));
  // A source is singular on its outer side only.
  for (auto& panel : all)
    if (std::ranges::binary_search(singular, panel.low)) panel.left = End::root;
  return all;
}

// With |g| = r − t², the density of g is smooth in t up to t = 0.
template <class Real>
void RadialAverage<Real>::add_near_arc(const Arc<Real>& arc, std::span<const Real> r,
                                       std::span<const Real> inverse) {
  using std::sqrt;
  const std::size_t n = r.size();
  const std::size_t first = cosines_.depth.size();
  const std::size_t count = n * near_rule_.x.size();
  pass_.budget.spend(static_cast<double>(count) * (3 * numeric::operation_cost<Real>() +
                                                   static_cast<double>(arc.series.columns() + 10) *
                                                       numeric::batch_cost<Real>()));
  cosines_.sign.insert(cosines_.sign.end(), near_rule_.x.size(), arc.sign);
  cosines_.depth.resize(first + count);
  cosines_.factor.resize(first + count);
  const auto depth = std::span(cosines_.depth).subspan(first);
  const auto factor = std::span(cosines_.factor).subspan(first);
  const Real stretch = (arc.is_reversed ? -2 : 2) / (arc.outer - arc.inner);
  std::vector<Real> x(count);
  for (std::size_t i = 0; i < n; ++i) {
    if (!(r[i] > arc.inner)) continue;
    const Real nearest = sqrt(std::max<Real>(r[i] - arc.outer, 0));
    const Real length =
        (std::min(r[i], arc.outer) - arc.inner) / (nearest + sqrt(r[i] - arc.inner));
    const Real scale = 2 * length * arc.height;
    const Real x_at_radius = (r[i] - arc.inner) * stretch + (arc.is_reversed ? 1 : -1);
    for (std::size_t k = 0; k < near_rule_.x.size(); ++k) {
      const Real t = nearest + length * near_rule_.x[k];
      const Real gap = t * t;
      depth[k * n + i] = gap * inverse[i];
      factor[k * n + i] = t * scale * near_rule_.weight[k];
      x[k * n + i] = x_at_radius - gap * stretch;
    }
  }
  Matrix<Real> kernel = pass_.expansion().at(arc.series, x);
  numeric::exponentiate(kernel.all());
  for (std::size_t k = 0; k < count; ++k) factor[k] *= kernel(0, k);
}

template <class Real>
Matrix<Real> RadialAverage<Real>::moments(const Sources<Real>& sources, std::span<const Real> r,
                                          std::span<const Real> inverse) {
  cosines_.sign.clear();
  cosines_.depth.clear();
  cosines_.factor.clear();
  std::vector<Root<Real>> points;
  for (const auto& root : sources.roots)
    if (abs(root.g) < r.back()) points.push_back(root);
  for (const auto& arc : sources.arcs) {
    if (arc.inner >= r.back()) continue;
    if (r.front() - arc.outer < (arc.outer - arc.inner) / 2) {
      add_near_arc(arc, r, inverse);
      continue;
    }
    const auto& [g, weight] =
        r.front() > arc.far && !arc.few_nodes.x.empty() ? arc.few_nodes : arc.nodes;
    for (std::size_t k = 0; k < g.size(); ++k)
      points.push_back({arc.sign < 0 ? -g[k] : g[k], weight[k]});
  }
  std::size_t next = cosines_.depth.size();
  cosines_.depth.resize(next + points.size() * r.size());
  cosines_.factor.resize(cosines_.depth.size());
  for (const auto& [g, factor] : points) {
    cosines_.sign.push_back(g < 0 ? -1 : 1);
    const Real size = abs(g);
    for (std::size_t i = 0; i < r.size(); ++i, ++next) {
      cosines_.depth[next] = (r[i] - size) * inverse[i];
      cosines_.factor[next] = factor;
    }
  }
  pass_.budget.spend(static_cast<double>(cosines_.depth.size()) * numeric::operation_cost<Real>() /
                     2);
  return views_.harmonic_sums(cosines_, r.size());
}

template <class Real>
Matrix<Real> RadialAverage<Real>::terms(const Sources<Real>& own, const Sources<Real>& others,
                                        const numeric::Nodes<Real>& nodes, Real& size) {
  using std::log;
  // Below this many digits, double will do for what does not cancel.
  constexpr int rough_digits = 14;
  // Near the end of double's range a density loses digits, and its inverse overflows.
  constexpr double least_share = 1e-280;
  const std::size_t n = nodes.x.size();
  const std::size_t count = pass_.problem.degrees.size();
  pass_.budget.spend(static_cast<double>(n) * numeric::operation_cost<Real>() *
                     (static_cast<double>(10 + 2 * count) + law_.log_density_cost()));
  // What all degrees and sources share needs only the digits of the result.
  const bool is_rough = pass_.accuracy.digits < rough_digits;
  std::vector<Real> inverse(n);
  std::vector<Real> density(n);
  for (std::size_t i = 0; i < n; ++i) {
    const Real& r = nodes.x[i];
    inverse[i] = 1 / r;
    density[i] = law_.log_density_of(r, is_rough ? Real(std::log(static_cast<double>(r))) : log(r));
  }
  numeric::exponentiate(density);
  const Matrix<Real> ours = moments(own, nodes.x, inverse);
  Matrix<Real> sums = others.roots.empty() && others.arcs.empty()
                          ? Matrix<Real>(count, n)
                          : moments(others, nodes.x, inverse);
  const auto square_in = [&]<class Number>(Number total_size) {
    const auto as = [](const Real& x) { return static_cast<Number>(x); };
    for (std::size_t i = 0; i < n; ++i) {
      const Number share = as(ours(0, i));
      const bool is_possible = share > (numeric::is_wide<Number> ? 0 : least_share);
      const Number mass = share * as(nodes.weight[i]) * as(density[i]) * as(inverse[i]);
      const Number scale = 1 / (as(sums(0, i)) + share);
      for (std::size_t j = 0; j < count; ++j) {
        const Number xi = as(sums(j, i) + ours(j, i)) * scale;
        sums(j, i) = is_possible ? mass * xi * xi : Number(0);
      }
      const Number top = as(ours(count - 1, i)) / share;
      if (is_possible) total_size += mass * (1 + top * top);
    }
    size += total_size;
  };
  is_rough && !numeric::is_wide<Real> ? square_in(0.0) : square_in(Real(0));
  return sums;
}

template <class Real>
auto RadialAverage<Real>::operator()(const Sources<Real>& own, const Sources<Real>& others)
    -> Sums {
  // The roundings in a term, apart from those that grow with d and with the degree.
  constexpr int base_roundings = 8;
  // A light label needs no more than the tolerance of the heaviest so far, divided by this.
  constexpr int light_label_divisor = 100;
  // The outer integral has thousands of nodes, and must not take these errors for its own. So the
  // tolerance and the negligible share are divided by these.
  constexpr int tolerance_divisor = 4;
  constexpr int negligible_divisor = 1000;
  const std::size_t count = pass_.problem.degrees.size();
  Sums total{std::vector<Real>(count)};
  auto first_panels = panels(own, others);
  if (first_panels.empty()) return total;
  const Real delta =
      numeric::epsilon<Real>() *
      static_cast<double>(base_roundings + *pass_.problem.d + pass_.problem.degrees.back());
  Loss<Real> loss;
  const auto [parts, shortfall] = numeric::refine_panels<Real, Sums>(
      std::move(first_panels), rule_,
      [&](const numeric::Nodes<Real>& nodes) {
        numeric::PanelSample<Real, Sums> sample{.terms = {}, .payload = {std::vector<Real>(count)}};
        sample.terms = terms(own, others, nodes, sample.payload.size);
        for (std::size_t j = 0; j < count; ++j)
          for (const Real& term : sample.terms.row(j)) sample.payload.squares[j] += term;
        loss.add(sample.payload.size, delta);
        return sample;
      },
      [&](std::size_t degree, const Real& sum) -> Real {
        return pass_.accuracy.relative() * (sum + largest_[degree] / light_label_divisor) /
                   tolerance_divisor +
               pass_.accuracy.negligible() / negligible_divisor + loss.rounding(sum);
      });
  for (const Sums& part : parts) {
    for (std::size_t j = 0; j < count; ++j) total.squares[j] += part.squares[j];
    total.size += part.size;
  }
  for (std::size_t j = 0; j < count; ++j) largest_[j] = std::max(largest_[j], total.squares[j]);
  total.shortfall = std::ranges::max(shortfall);
  return total;
}

template <class Real>
bool suits_radial_average(std::vector<Stretch<Real>>& stretches, bool is_forced) {
  using Kind = Segment::Kind;
  // Nearly all of the mass lies within this many typical sizes of g.
  constexpr int bulk_units = 3;
  // A kernel with a cusp counts as this many times narrower than a smooth one.
  constexpr int cusp_factor = 25;
  Real noise_widths = 0;
  int branches = 0;
  bool has_kinks = false;
  bool has_cusps = false;
  for (auto& stretch : stretches) {
    const Segment& segment = stretch.segment();
    const auto& formulas = segment.piece.formulas;
    if (segment.kind != Kind::branch &&
        (uses_index(formulas[Segment::scale]) || uses_index(formulas[Segment::weight])))
      return false;
    if (!uses_index(formulas[Segment::location])) continue;
    has_kinks |=
        segment.channel->shape().is_flat || (segment.kind == Kind::branch && ++branches > 1);
    has_cusps |= segment.channel->shape().has_kink;
    if (segment.kind == Kind::branch) continue;
    const Real bulk = bulk_units * stretch.view().unit;
    const Real low = std::max<Real>(stretch.low().at, -bulk);
    const Real high = std::min<Real>(stretch.high().at, bulk);
    if (low < high)
      noise_widths += abs(stretch.at(high).first - stretch.at(low).first) / stretch.at(low).second;
  }
  return is_forced || has_kinks ||
         noise_widths * (has_cusps ? cusp_factor : 1) >
             (numeric::is_double<Real> ? tuning::innermost_sweep_in_double
                                       : tuning::innermost_sweep_beyond_double);
}

template bool suits_radial_average(std::vector<Stretch<double>>&, bool);
template bool suits_radial_average(std::vector<Stretch<numeric::Triple>>&, bool);
template bool suits_radial_average(std::vector<Stretch<numeric::Wide>>&, bool);
template class RadialAverage<double>;
template class RadialAverage<numeric::Triple>;
template class RadialAverage<numeric::Wide>;

}  // namespace gegen::expectation
