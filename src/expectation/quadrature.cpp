#include "expectation/quadrature.hpp"

#include <algorithm>
#include <deque>
#include <numbers>

#include "expectation/label/label_integral.hpp"
#include "expectation/layout/weight_table.hpp"
#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {
namespace {

using numeric::to_ball;
using numeric::to_real;
using syntax::Expr;
using Input = model::InputLaw::Kind;

/// Radii are many, so one is left out only below a negligible share divided by this.
constexpr int light_radius_divisor = 100;

/// The largest parts of an expression that depend on r and not on g.
void collect_radial_parts(const Expr& expression, std::vector<Expr>& parts) {
  if (!uses_symbol(expression, "r") || expression->args.empty()) return;
  if (!uses_index(expression)) return parts.push_back(expression);
  for (const auto& arg : expression->args) collect_radial_parts(arg, parts);
}

bool is_continuous(const Segment& segment) {
  using enum Segment::Kind;
  return segment.kind == branch || segment.kind == density;
}

/// The outermost integral, over r.
template <class Real>
class Quadrature {
 public:
  Quadrature(const Problem& problem, const Accuracy& accuracy, Budget& budget)
      : problem_(problem), pass_(problem, accuracy, budget), views_(problem, accuracy, budget) {}

  std::vector<Estimate> means(std::vector<Atom>* atoms) {
    // A defect within this many times the estimated rounding is put down to rounding.
    constexpr int defect_roundings = 4;
    pass_.keep_atoms = atoms != nullptr;
    Tally<Real> tally{Matrix<Real>(1, problem_.rows())};
    Real mass = 1;
    if (!problem_.d || has_one_radius() || !problem_.model.norm_seen) {
      tally += observe(std::nullopt).integrate();
    } else if (const auto radii = pass_.accuracy.refinement < tuning::gauss_radii_passes
                                      ? gauss_radii()
                                      : std::nullopt) {
      tally += observe(views_.seen(*radii)).integrate();
    } else if (const Labels left = add_radial_averages(tally); left != Labels::none) {
      mass = add_radial_panels(tally, left);
    }
    if (atoms != nullptr) *atoms = std::move(tally.atoms);
    tally += {};

    // The probabilities must add up to 1. A defect beyond the tolerance is mass that was missed.
    using std::abs;
    const Real defect = abs(tally.sums(0, 0) / mass - 1);
    const Real missed = defect > tuning::tolerated_defect * pass_.accuracy.relative() +
                                     defect_roundings * tally.loss.linear
                            ? defect
                            : Real(0);
    std::vector<Estimate> estimates;
    for (std::size_t j = 1; j < problem_.rows(); ++j) {
      const Real value = tally.sums(0, j) / mass;
      if (problem_.is_squares()) {
        estimates.push_back(
            estimate(value, tally.loss.rounding(value),
                     tally.shortfall[j] + tally.loss.dropped + missed + value * defect +
                         tuning::omitted_negligibles * pass_.accuracy.negligible()));
        continue;
      }
      using std::isfinite;
      if (!isfinite(value)) throw OutOfRange("the weights are too large");
      const std::size_t first_of_block = j - (j - 1) % problem_.functional.block;
      const Real size = (tally.sizes[j] + tally.sizes[first_of_block]) / mass;
      estimates.push_back(
          estimate(value, pass_.rounding(tally.loss, size) + tally.weight_errors[j] / mass,
                   tuning::unseen_in_a_singular_panel * tally.shortfall[j] / mass + size * missed));
    }
    return estimates;
  }

  std::vector<Estimate> posterior(const Ball& radius, const std::vector<Ball>& labels) {
    using std::abs;
    // The label is moved by this many times its error, to be sure to bracket the true one.
    constexpr int label_errors = 2;
    // The roundings allowed for in summing two moments and dividing them.
    constexpr int ratio_roundings = 16;
    // The negligible shares that stand for all that is left out, with its large harmonics.
    constexpr double left_out_shares = 1e4;
    const double left_out =
        left_out_shares *
        std::max(pass_.accuracy.negligible(), numeric::is_wide<Real> ? 0 : tuning::least_kernel);
    auto integral = observe(to_real<Real>(radius));
    std::vector<Estimate> estimates;
    for (const auto& label : labels) {
      const Real y = to_real<Real>(label);
      const auto atom = integral.atom_named(label);
      const auto [moments, holes, kernel_rounding, sharpness] =
          integral.moments_at(y, atom, label.overlaps(to_ball(y, precision())));
      // Where the link saturates, ξ changes within the rounding of the label.
      const Real shift = atom ? Real(0) : label_errors * integral.label_error(y);
      const auto below = shift > 0 ? integral.moments_at(y - shift).moments : moments;
      const auto above = shift > 0 ? integral.moments_at(y + shift).moments : moments;
      if (!numeric::is_wide<Real> && shift > 0 && !(below[0] > 0 && above[0] > 0))
        throw OutOfRange("a label is within rounding of the end of its range");
      for (std::size_t j = 0; j < moments.size(); ++j) {
        const Real xi = moments[j] / moments[0];
        Real rounding = (1 + abs(xi)) * (integral.loss().linear + kernel_rounding / moments[0] +
                                         ratio_roundings * numeric::epsilon<Real>()) +
                        abs(above[j] / above[0] - below[j] / below[0]);
        Real omitted = 0;
        // The true ξ lies between that of what was seen and that of a hole.
        for (const auto& hole : holes)
          (hole.is_lost ? rounding : omitted) +=
              abs(hole.xi[j] - xi) * std::min<Real>(1, hole.density / moments[0]);
        const Real unseen = (1 + abs(xi)) * left_out * sharpness / moments[0];
        const bool is_seen = unseen < pass_.accuracy.absolute();
        estimates.push_back(estimate(xi, rounding, is_seen ? omitted + unseen : Real(0)));
        if (!is_seen) estimates.back().omitted = Ball::whole_line();
      }
    }
    return estimates;
  }

  LabelMap map(const Ball& radius) {
    LabelMap labels = observe(to_real<Real>(radius)).map();
    if (!problem_.uses_radius || !problem_.model.norm_seen ||
        problem_.model.input.kind == Input::sphere)
      return labels;
    const auto& law = radial_law();
    for (const auto& cut : law.cuts())
      labels.norms.push_back(static_cast<double>(law.radius(cut.at)));
    return labels;
  }

 private:
  enum class Labels { none, discrete, all };

  [[nodiscard]] static long precision() { return numeric::bits_of<Real>() + tuning::guard_bits; }

  [[nodiscard]] static Estimate estimate(const Real& value, const Real& rounding,
                                         const Real& omitted) {
    using std::isfinite;
    return {isfinite(rounding) ? to_ball(value, precision()) : Ball::whole_line(),
            to_ball(rounding, tuning::error_bits), to_ball(omitted, tuning::error_bits)};
  }

  [[nodiscard]] bool has_one_radius() const {
    return problem_.model.input.kind == Input::sphere || problem_.radius_is_irrelevant;
  }

  std::optional<RadialNodes<Real>> gauss_radii() {
    // More radii than the estimate asks for, since a failure here leads to panels.
    constexpr double first_share = 1.25;
    // So that a long rule too differs from the last pass's by more than a node.
    constexpr double growth = 1.08;
    return views_.gauss_radii(first_share * std::pow(growth, pass_.accuracy.refinement),
                              pass_.accuracy.refinement);
  }

  RadialLaw<Real>& radial_law() {
    std::vector<Expr> watched;
    for (const auto& expression : problem_.model.expressions())
      collect_radial_parts(expression, watched);
    for (const auto& weight : problem_.functional.weights) collect_radial_parts(weight, watched);
    return law_.emplace(problem_.model.input, *problem_.d, watched, pass_.accuracy.negligible(),
                        pass_.outer, pass_.budget);
  }

  /// In a small dimension the integrand is singular where ±r passes a kink of the link.
  std::vector<Cut<Real>> cuts_at_kinks(const RadialLaw<Real>& law) {
    using std::abs, std::log;
    if (problem_.uses_radius || views_.can_share_grid()) return {};
    std::vector<Cut<Real>> cuts;
    for (const auto& segment : layout_for(law.radius(law.cuts().back().at), std::nullopt))
      for (const auto& fence : {segment.piece.low, segment.piece.high})
        if (!fence.at.contains_zero())
          cuts.push_back({log(abs(to_real<Real>(fence.at)) / law.radius(0)), End::root});
    return cuts;
  }

  RadialNodes<Real> radii_at(const numeric::Nodes<Real>& nodes) {
    RadialNodes<Real> radii;
    pass_.budget.spend(1e4 * static_cast<double>(nodes.x.size()));
    for (std::size_t i = 0; i < nodes.x.size(); ++i) {
      radii.radius.push_back(law_->radius(nodes.x[i]));
      radii.mass.push_back(nodes.weight[i] * law_->density(nodes.x[i]));
    }
    return radii;
  }

  /// Takes the continuous labels with r innermost, where that is the better order. Returns the
  /// labels that are left.
  Labels add_radial_averages(Tally<Real>& tally) {
    // The error allowed in the view below, which gives no digit of the result.
    constexpr double rough_error = 1e-5;
    const bool is_forced = problem_.plan.forces(Route::radius_innermost);
    if (problem_.uses_radius || (views_.can_share_grid() && !is_forced) || pass_.keep_atoms ||
        !problem_.is_squares() || problem_.model.has_outer() ||
        !problem_.plan.allows(Route::radius_innermost))
      return Labels::all;
    auto& law = radial_law();
    // This view only tells where the labels lie, and how much rounding matters.
    auto view = views_.hidden(law, pass_.outer);
    view.leniency = rough_error / pass_.accuracy.absolute();
    const auto continuous = [&](const std::vector<Segment>& layout) {
      auto stretches = clip(layout, layout_reach_, view, pass_);
      std::erase_if(stretches, [](const auto& one) { return !is_continuous(one.segment()); });
      return stretches;
    };
    const auto& layout = layout_for(view.reach, std::nullopt);
    auto stretches = continuous(layout);
    if (!suits_radial_average(stretches, is_forced)) return Labels::all;
    problem_.plan.take(Route::radius_innermost);
    std::vector<Segment> invertible;
    if (std::ranges::any_of(layout, [](const Segment& one) {
          return one.kind == Segment::Kind::density && !one.channel->shape().has_kink;
        })) {
      invertible = lay_out(problem_, {precision()}, inside_layout(), pass_.budget, true);
      stretches = continuous(invertible);
    }
    RadialAverage<Real> over_radii(views_, law, pass_);
    tally +=
        LabelIntegral<Real>(std::move(stretches), view.radii, pass_).integrate_with(over_radii);
    return std::ranges::all_of(layout, is_continuous) ? Labels::none : Labels::discrete;
  }

  /// Returns the total mass of the radii.
  Real add_radial_panels(Tally<Real>& tally, Labels labels) {
    using Part = std::pair<Tally<Real>, Real>;
    // The sizes also count panels that were split later, and so overstate the row.
    constexpr int sampled_size_divisor = 4;
    // Each sample has the error of an integral over the label, which no panel in r lowers.
    constexpr int inner_tolerances = 3;
    problem_.plan.take(Route::radial_panels);
    const std::size_t count = problem_.rows();
    // Of the rows that are no squares, whose terms at one radius may cancel.
    std::vector<Real> sizes(count);
    const auto sample = [&](const numeric::Nodes<Real>& nodes) {
      const RadialNodes<Real> radii = radii_at(nodes);
      const std::size_t n = radii.mass.size();
      numeric::PanelSample<Real, Part> result{
          Matrix<Real>(count, n), 0, {{Matrix<Real>(1, count)}, 0}};
      const std::size_t batch = views_.can_share_grid() && !problem_.uses_radius ? n : 1;
      for (std::size_t first = 0; first < n; first += batch) {
        RadialNodes<Real> some;
        for (std::size_t i = first; i < first + batch; ++i) {
          some.radius.push_back(radii.radius[i]);
          some.mass.push_back(radii.mass[i]);
          result.payload.second += radii.mass[i];
        }
        if (std::ranges::max(some.mass) < pass_.accuracy.negligible() / light_radius_divisor)
          continue;
        Tally<Real> part = observe(views_.seen(std::move(some)), labels).integrate();
        for (std::size_t i = 0; i < batch; ++i)
          for (std::size_t j = 0; j < count; ++j) result.terms(j, first + i) = part.sums(i, j);
        result.payload.first += std::move(part);
      }
      const Loss<Real>& loss = result.payload.first.loss;
      result.noise = loss.quadratic + loss.lost + loss.dropped;
      const auto& own_sizes = result.payload.first.sizes;
      for (std::size_t j = 0; j < own_sizes.size(); ++j) sizes[j] += own_sizes[j];
      rounding_ += result.payload.first.loss;
      return result;
    };
    const auto& law = radial_law();
    auto [parts, shortfall] = numeric::refine_panels<Real, Part>(
        law.panels(cuts_at_kinks(law)), pass_.outer, sample, [&](std::size_t row, const Real& sum) {
          const Real size = std::max(sum, sizes[row] / sampled_size_divisor);
          return inner_tolerances * pass_.tolerance(size) + pass_.rounding(rounding_, size) +
                 inner_tolerances * pass_.tolerance_in_block(row, sizes);
        });
    tally += {.sums = {}, .shortfall = std::move(shortfall)};
    Real mass = 0;
    for (auto& [part, part_mass] : parts) {
      tally += std::move(part);
      mass += part_mass;
    }
    return mass;
  }

  /// A fixed rule in r for sums inside the square, where no error can be estimated on the way.
  RadialNodes<Real> fixed_radii() {
    // A panel in log r is at most length_scale/√(L + degree_offset) long. Shorter ones follow
    // Q_L(g/r) better, at the cost of more radii.
    constexpr double length_scale = 2.5;
    constexpr double degree_offset = 6.0;
    // A light panel needs fewer digits, and gains that length again for each so many decades of
    // mass.
    constexpr int decades_per_length = 4;
    if (const auto radii = gauss_radii()) return *radii;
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

  /// The labels at one radius, or with the norm hidden, or in the limit.
  LabelIntegral<Real> observe(const std::optional<Real>& radius) {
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
      if (!is_fixed) plan.take(Route::radius_for_each_g);
      auto view =
          is_fixed ? views_.hidden(fixed_radii()) : views_.hidden(radial_law(), pass_.inner);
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
          throw NotReached(
              "with the norm hidden, a continuous label that depends on r needs noise");
        stretches.push_back(std::move(stretch));
      }
    }
    return {std::move(stretches), in_use_.back().radii, pass_};
  }

  /// It is valid until the next call.
  LabelIntegral<Real> observe(View<Real> fresh, Labels labels = Labels::all) {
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

  /// A layout that is free of r is kept, with room to spare once several radii have used it.
  const std::vector<Segment>& layout_for(const Real& reach, const std::optional<Real>& radius) {
    if (!radius && !layouts_.empty() && reach <= layout_reach_) return layouts_.back();
    layout_reach_ = radius || layouts_.empty() ? reach : 2 * reach;
    if (const auto largest = problem_.d
                                 ? largest_radius(problem_.model.input, *problem_.d, precision())
                                 : std::nullopt;
        largest && !radius)
      layout_reach_ = std::max(reach, std::min(layout_reach_, to_real<Real>(*largest)));
    if (problem_.model.input.kind == Input::radius && law_ && !radius)
      layout_reach_ =
          std::max(reach, std::min(layout_reach_, law_->radius(law_->cuts().back().at)));
    calculus::Scope scope{precision()};
    if (radius) scope.r = to_ball(*radius, precision());
    return layouts_.emplace_back(lay_out(problem_, scope, inside_layout(), pass_.budget));
  }

  /// The link may be undefined just beyond the largest radius, which Real has rounded.
  [[nodiscard]] Ball inside_layout() const {
    return to_ball(layout_reach_ * (1 - tuning::inward_roundings * numeric::epsilon<Real>()),
                   precision());
  }

  const Problem& problem_;
  Pass<Real> pass_;
  Views<Real> views_;
  std::optional<RadialLaw<Real>> law_;
  std::deque<View<Real>> in_use_;
  std::deque<std::vector<Segment>> layouts_;
  Real layout_reach_ = 0;
  Loss<Real> rounding_;
};

static_assert(two_part_bits == numeric::TriplePrecision::two_part_bits &&
              triple_bits == numeric::Triple::bits);

/// Calls `task` with the cheapest quadrature that has this many bits.
template <class Task>
auto with_bits(const Problem& problem, const Accuracy& accuracy, long bits, Budget& budget,
               Task task) {
  if (bits <= double_bits) return task(Quadrature<double>(problem, accuracy, budget));
  if (bits <= numeric::Triple::bits) {
    const numeric::TriplePrecision precision(bits);
    return task(Quadrature<numeric::Triple>(problem, accuracy, budget));
  }
  const numeric::WidePrecision precision(bits);
  return task(Quadrature<numeric::Wide>(problem, accuracy, budget));
}

}  // namespace

std::vector<Estimate> integrate(const Problem& problem, Accuracy accuracy, long bits,
                                Budget& budget, std::vector<Atom>* atoms) {
  if (problem.is_linear()) {
    // The terms cancel over the label as well as over g, and any of them may be the largest.
    accuracy.digits += std::exchange(accuracy.depth, 0);
    accuracy.is_uniform = true;
    if (bits <= triple_bits && accuracy.negligible() < tuning::least_kernel)
      throw OutOfRange("the labels that matter are too rare");
  }
  return with_bits(problem, accuracy, bits, budget,
                   [&](auto&& quadrature) { return quadrature.means(atoms); });
}

std::vector<Estimate> integrate_once(const Problem& problem, const Accuracy& accuracy,
                                     Budget& budget, std::vector<Atom>* atoms) {
  try {
    return integrate(problem, accuracy, double_bits, budget, atoms);
  } catch (const OutOfRange&) {
    return integrate(problem, accuracy, first_wide_bits, budget, atoms);
  }
}

std::vector<Estimate> evaluate_posterior(const Problem& problem, const Accuracy& accuracy,
                                         long bits, Budget& budget, const Ball& radius,
                                         const std::vector<Ball>& labels) {
  return with_bits(problem, accuracy, bits, budget,
                   [&](auto&& quadrature) { return quadrature.posterior(radius, labels); });
}

LabelMap map_labels(const Problem& problem, const Accuracy& accuracy, long bits, Budget& budget,
                    const Ball& radius) {
  return with_bits(problem, accuracy, bits, budget,
                   [&](auto&& quadrature) { return quadrature.map(radius); });
}

}  // namespace gegen::expectation
