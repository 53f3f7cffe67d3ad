#include "expectation/observer.hpp"

#include <algorithm>

#include "expectation/label/label_cuts.hpp"
#include "expectation/layout/weight_table.hpp"
#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {
namespace {

using numeric::to_ball;
using numeric::to_real;
using syntax::Expr;
using Input = model::InputLaw::Kind;

/// The largest parts of an expression that depend on r and not on g.
void collect_radial_parts(const Expr& expression, std::vector<Expr>& parts) {
  if (!uses_symbol(expression, "r") || expression->args.empty()) return;
  if (!uses_index(expression)) return parts.push_back(expression);
  for (const auto& arg : expression->args) collect_radial_parts(arg, parts);
}

std::vector<Expr> radial_parts(const Problem& problem) {
  std::vector<Expr> parts;
  for (const auto& expression : problem.model.expressions())
    collect_radial_parts(expression, parts);
  for (const auto& weight : problem.functional.weights) collect_radial_parts(weight, parts);
  return parts;
}

/// From afar a narrow feature is as singular as a kink. These |g| step outwards from each by a
/// factor. An oscillation, which has many, gets none.
std::vector<double> steps_from_features(const std::vector<Segment>& layout) {
  // As a share of |g|. Wider features are left to bisection, and the steps end at the second.
  constexpr double widest_feature = 0.01;
  constexpr double longest_step = 0.25;
  constexpr double growth = 6;
  constexpr std::size_t most_features = 4;
  std::vector<std::pair<double, double>> features;
  for (const Segment& segment : layout) {
    std::vector<double> at;
    for (const Ball& cut : segment.cuts) at.push_back(cut.to_double());
    const auto gap = [&](std::size_t i) {
      return i > 0 && i < at.size() ? at[i] - at[i - 1] : HUGE_VAL;
    };
    for (std::size_t i = 1; i < at.size(); ++i) {
      const double centre = std::abs(at[i] + at[i - 1]) / 2;
      const auto is_known = [&](const auto& one) {
        return std::abs(one.first - centre) < 2 * growth * one.second;
      };
      if (gap(i) > 0 && gap(i) < widest_feature * centre && gap(i) < gap(i - 1) &&
          gap(i) <= gap(i + 1) && std::ranges::none_of(features, is_known))
        features.emplace_back(centre, gap(i));
      if (features.size() > most_features) return {};
    }
  }
  std::vector<double> steps;
  for (const auto& [centre, width] : features) {
    steps.push_back(centre - growth * width);
    for (double step = width; step < longest_step * centre; step *= growth)
      steps.push_back(centre + step);
  }
  return steps;
}

}  // namespace

template <class Real>
bool Observer<Real>::has_one_radius() const {
  return problem_.model.input.kind == Input::sphere || problem_.radius_is_irrelevant;
}

template <class Real>
RadialLaw<Real>& Observer<Real>::radial_law() {
  if (law_) return *law_;
  return law_.emplace(problem_.model.input, *problem_.d, radial_parts(problem_),
                      pass_.accuracy.negligible(), pass_.outer, pass_.budget);
}

template <class Real>
bool Observer<Real>::has_radial_features() {
  // Of log r, whose ends a double cannot hold.
  constexpr double margin = 1e-12;
  const auto& law = radial_law();
  const Span span{std::log(static_cast<double>(law.radius(law.cuts().front().at))) - margin,
                  std::log(static_cast<double>(law.radius(law.cuts().back().at))) + margin};
  for (const auto& part : radial_parts(problem_))
    for (const auto& cut : landmarks(substitute(part, "r", syntax::index()), false, span,
                                     numeric::bits_of<Real>() + radial_spare_bits, pass_.budget))
      if (!(cut.at < span.low) && !(cut.at > span.high)) return true;
  return false;
}

template <class Real>
bool Observer<Real>::suits_weighted_rules() const {
  return problem_.is_squares() && !pass_.keep_atoms &&
         pass_.accuracy.refinement < 2 * tuning::gauss_radii_passes &&
         pass_.accuracy.aim() < tuning::double_digits && problem_.plan.allows(Route::gauss_radii);
}

template <class Real>
RadialMeasure Observer<Real>::radial_measure() {
  // Of log r. A small signal may come from far out in g, and then changes faster with r.
  constexpr double longest_join = 0.6;
  constexpr double depth_of_half_that = 4;
  // Up to here the logarithm of a named density keeps 13 digits in double.
  constexpr int most_plain_dimension = 50;
  auto& law = radial_law();
  const bool is_plain = numeric::is_double<Real> && *problem_.d <= most_plain_dimension &&
                        problem_.model.input.kind != Input::radius &&
                        problem_.model.input.kind != Input::ball;
  const auto density = [=, this, &law, mode = law.radius(0)](double t) {
    using std::exp, std::log;
    pass_.budget.spend(is_plain ? 100 : 5e3);
    if (!is_plain) return static_cast<double>(law.density(Real(t)));
    const Real r = mode * exp(Real(t));
    return static_cast<double>(r * exp(law.log_density_of(r, log(r))));
  };
  RadialMeasure measure{
      {},
      has_radial_features() ? 0 : longest_join / (1 + pass_.accuracy.depth / depth_of_half_that),
      density};
  for (const auto& panel : law.panels(cuts_at_kinks(law)))
    measure.panels.push_back(
        {static_cast<double>(panel.low), static_cast<double>(panel.high), panel.left, panel.right});
  return measure;
}

template <class Real>
std::optional<RadialNodes<Real>> Observer<Real>::gauss_radii() {
  // More radii than the estimate asks for, since a failure here leads to panels.
  constexpr double first_share = 1.25;
  // So that a long rule too differs from the last pass's by more than a node.
  constexpr double growth = 1.08;
  return views_.gauss_radii(first_share * std::pow(growth, pass_.accuracy.refinement),
                            pass_.accuracy.refinement);
}

template <class Real>
RadialNodes<Real> Observer<Real>::radii_at(const numeric::Nodes<Real>& nodes) {
  RadialNodes<Real> radii;
  pass_.budget.spend(1e4 * static_cast<double>(nodes.x.size()));
  for (std::size_t i = 0; i < nodes.x.size(); ++i) {
    radii.radius.push_back(law_->radius(nodes.x[i]));
    radii.mass.push_back(nodes.weight[i] * law_->density(nodes.x[i]));
  }
  return radii;
}

template <class Real>
std::vector<Cut<Real>> Observer<Real>::cuts_at_kinks(const RadialLaw<Real>& law) {
  using std::abs, std::log;
  // Any radius other than the last, and no round share of it.
  constexpr double other_share = 0.871;
  // Above this the density of g fades so smoothly at ±r that a narrow feature leaves a weak layer.
  constexpr int most_layered_dimension = 8;
  if (views_.can_share_grid()) return {};
  const auto kinks_at = [&](const Real& radius) {
    std::vector<Real> kinks;
    for (const auto& segment :
         layout_for(radius, problem_.uses_radius ? std::optional(radius) : std::nullopt))
      for (const auto& fence : {segment.piece.low, segment.piece.high})
        if (!fence.at.contains_zero()) kinks.push_back(abs(to_real<Real>(fence.at)));
    return kinks;
  };
  const Real last = law.radius(law.cuts().back().at);
  // The model may be undefined at the end of the law, which is no node.
  std::vector<Real> kinks = kinks_at(problem_.uses_radius ? other_share * last : last);
  if (problem_.uses_radius) {
    // Those that move with r are left to the panels' own errors.
    const std::vector<Real> others = kinks_at(other_share * other_share * last);
    std::erase_if(kinks, [&](const Real& kink) {
      return std::ranges::none_of(others, [&](const Real& other) { return is_near(kink, other); });
    });
  }
  std::vector<Cut<Real>> cuts;
  if (!problem_.uses_radius && *problem_.d <= most_layered_dimension)
    for (const double at : steps_from_features(layout_for(last, std::nullopt)))
      cuts.push_back({log(Real(at) / law.radius(0)), End::edge});
  for (const Real& kink : kinks) cuts.push_back({log(kink / law.radius(0)), End::root});
  return cuts;
}

template <class Real>
RadialNodes<Real> Observer<Real>::fixed_radii() {
  // A panel in log r is at most length_scale/√(L + degree_offset) long. Shorter ones follow
  // Q_L(g/r) better, at the cost of more radii.
  constexpr double length_scale = 2.5;
  constexpr double degree_offset = 6.0;
  // A light panel needs fewer digits, and gains that length again for each so many decades of
  // mass.
  constexpr int decades_per_length = 4;
  if (const auto radii = gauss_radii()) return *radii;
  if (problem_.uses_radius && numeric::is_double<Real> && suits_weighted_rules() &&
      pass_.accuracy.refinement < tuning::gauss_radii_passes) {
    // Each radius has stretches of its own, so it pays to have few.
    Accuracy within_square = pass_.accuracy;
    within_square.digits += std::exchange(within_square.depth, 0);
    const auto [t, mass] = rule_over_radii(radial_measure(), within_square);
    RadialNodes<Real> radii{{}, {mass.begin(), mass.end()}};
    for (const double at : t) radii.radius.push_back(radial_law().radius(Real(at)));
    return radii;
  }
  const double longest = length_scale / std::sqrt(problem_.degrees.back() + degree_offset);
  RadialNodes<Real> all;
  Real total = 0;
  for (auto panels = radial_law().panels(); !panels.empty();) {
    const auto panel = std::move(panels.back());
    panels.pop_back();
    const auto [radius, mass] = radii_at(pass_.inner.place(panel));
    if (panel.high - panel.low >
        longest *
            (1 - std::log10(static_cast<double>(std::ranges::max(mass))) / decades_per_length)) {
      for (const auto& half : panel.split()) panels.push_back(half);
      continue;
    }
    for (std::size_t i = 0; i < mass.size(); ++i) {
      if (mass[i] < pass_.accuracy.negligible() / light_radius_divisor) continue;
      all.radius.push_back(radius[i]);
      total += all.mass.emplace_back(mass[i]);
    }
  }
  for (Real& mass : all.mass) mass /= total;
  return all;
}

template <class Real>
LabelIntegral<Real> Observer<Real>::observe(const std::optional<Real>& radius) {
  using std::sqrt;
  const Plan& plan = problem_.plan;
  if (!problem_.d) return plan.take(Route::limit), observe(views_.limit());
  const bool seen = problem_.model.norm_seen;
  if (has_one_radius() || seen) {
    plan.take(Route::one_radius);
    const bool given = radius && seen && problem_.model.input.kind != Input::sphere;
    return observe(views_.seen({{given ? *radius : sqrt(Real(*problem_.d))}, {Real(1)}}));
  }
  if (!problem_.uses_radius) {
    const bool is_fixed = views_.suits_fixed_radii() && plan.take(Route::fixed_radii);
    if (!is_fixed) {
      plan.take(Route::radius_for_each_g);
      if (auto across = views_.hidden_across()) return observe(std::move(*across));
    }
    auto view = is_fixed ? views_.hidden(fixed_radii()) : views_.hidden(radial_law(), pass_.inner);
    return observe(plan.take(Route::weight_table) ? tabulated(std::move(view), pass_) : view);
  }
  plan.take(Route::fixed_radii);
  const auto radii = fixed_radii();
  std::vector<Stretch<Real>> stretches;
  for (std::size_t i = 0; i < radii.mass.size(); ++i) {
    const auto& view = in_use_.emplace_back(views_.hidden({{radii.radius[i]}, {radii.mass[i]}}));
    for (auto& stretch : clip(layout_for(view.reach, radii.radius[i]), view.reach, view, pass_)) {
      const Segment& segment = stretch.segment();
      if (segment.kind == Segment::Kind::branch ||
          (segment.kind == Segment::Kind::atom && uses_symbol(segment.piece.formulas[0], "r")))
        throw NotReached("with the norm hidden, a continuous label that depends on r needs noise");
      stretches.push_back(std::move(stretch));
    }
  }
  return {std::move(stretches), in_use_.back().radii, pass_};
}

template <class Real>
LabelIntegral<Real> Observer<Real>::observe(View<Real> fresh, Labels labels) {
  in_use_.clear();
  const auto& view = in_use_.emplace_back(std::move(fresh));
  if (problem_.uses_radius) layouts_.clear();
  const auto& layout = layout_for(
      view.reach, problem_.uses_radius ? std::optional(view.radii.radius[0]) : std::nullopt);
  auto stretches = clip(layout, layout_reach_, view, pass_);
  std::erase_if(stretches, [&](const Stretch<Real>& stretch) {
    return labels == Labels::discrete && is_continuous(stretch.segment());
  });
  return {std::move(stretches), view.radii, pass_};
}

template <class Real>
const std::vector<Segment>& Observer<Real>::layout_for(const Real& reach,
                                                       const std::optional<Real>& radius) {
  if (!radius && !layouts_.empty() && reach <= layout_reach_) return layouts_.back();
  layout_reach_ = radius || layouts_.empty() ? reach : 2 * reach;
  if (const auto largest = problem_.d
                               ? largest_radius(problem_.model.input, *problem_.d, precision())
                               : std::nullopt;
      largest && !radius)
    layout_reach_ = std::max(reach, std::min(layout_reach_, to_real<Real>(*largest)));
  if (problem_.model.input.kind == Input::radius && law_ && !radius)
    layout_reach_ = std::max(reach, std::min(layout_reach_, law_->radius(law_->cuts().back().at)));
  calculus::Scope scope{precision()};
  if (radius) scope.r = to_ball(*radius, precision());
  return layouts_.emplace_back(lay_out(problem_, scope, inside_layout(), pass_.budget));
}

template <class Real>
Ball Observer<Real>::inside_layout() const {
  return to_ball(layout_reach_ * (1 - tuning::inward_roundings * numeric::epsilon<Real>()),
                 precision());
}

template class Observer<double>;
template class Observer<numeric::Triple>;
template class Observer<numeric::Wide>;

}  // namespace gegen::expectation
