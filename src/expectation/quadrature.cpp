#include "expectation/quadrature.hpp"

#include <algorithm>
#include <numeric>

#include "expectation/layout/slow_waves.hpp"
#include "expectation/observer.hpp"
#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {
namespace {

using numeric::to_ball;
using numeric::to_real;
using Input = model::InputLaw::Kind;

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
    if (!problem_.d || observer_.has_one_radius() || !problem_.model.norm_seen) {
      tally += observer_.observe(std::nullopt).integrate();
    } else if (const auto radii = pass_.accuracy.refinement < tuning::gauss_radii_passes
                                      ? observer_.gauss_radii()
                                      : std::nullopt) {
      tally += observer_.observe(views_.seen(*radii)).integrate();
    } else if (const Labels left = add_radial_averages(tally); left != Labels::none) {
      mass = observer_.suits_weighted_rules() ? add_weighted_radii(tally, left)
                                              : add_radial_panels(tally, left);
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
    auto integral = observer_.observe(to_real<Real>(radius));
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
    LabelMap labels = observer_.observe(to_real<Real>(radius)).map();
    if (!problem_.uses_radius || !problem_.model.norm_seen ||
        problem_.model.input.kind == Input::sphere)
      return labels;
    const auto& law = observer_.radial_law();
    for (const auto& cut : law.cuts())
      labels.norms.push_back(static_cast<double>(law.radius(cut.at)));
    return labels;
  }

 private:
  /// Each sample has the error of an integral over the label, which no panel in r lowers.
  static constexpr int inner_tolerances = 3;

  [[nodiscard]] static long precision() { return Observer<Real>::precision(); }

  [[nodiscard]] static Estimate estimate(const Real& value, const Real& rounding,
                                         const Real& omitted) {
    using std::isfinite;
    return {isfinite(rounding) ? to_ball(value, precision()) : Ball::whole_line(),
            to_ball(rounding, tuning::error_bits), to_ball(omitted, tuning::error_bits)};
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
    auto& law = observer_.radial_law();
    // This view only tells where the labels lie, and how much rounding matters.
    auto view = views_.hidden(law, pass_.outer);
    view.leniency = rough_error / pass_.accuracy.absolute();
    const auto continuous = [&](const std::vector<Segment>& layout) {
      auto stretches = clip(layout, observer_.layout_reach(), view, pass_);
      std::erase_if(stretches, [](const auto& one) { return !is_continuous(one.segment()); });
      return stretches;
    };
    const auto& layout = observer_.layout_for(view.reach, std::nullopt);
    auto stretches = continuous(layout);
    if (!suits_radial_average(stretches, is_forced)) return Labels::all;
    problem_.plan.take(Route::radius_innermost);
    std::vector<Segment> invertible;
    if (std::ranges::any_of(layout, [](const Segment& one) {
          return one.kind == Segment::Kind::density && !one.channel->shape().has_kink;
        })) {
      invertible = lay_out(problem_, {precision()}, observer_.inside_layout(), pass_.budget, true);
      stretches = continuous(invertible);
    }
    RadialAverage<Real> over_radii(views_, law, pass_);
    tally +=
        LabelIntegral<Real>(std::move(stretches), view.radii, pass_).integrate_with(over_radii);
    return std::ranges::all_of(layout, is_continuous) ? Labels::none : Labels::discrete;
  }

  /// The terms at some radii, with a column for each.
  numeric::PanelSample<Real, Tally<Real>> sample_radii(const RadialNodes<Real>& radii,
                                                       Labels labels) {
    const std::size_t count = problem_.rows();
    const std::size_t n = radii.mass.size();
    numeric::PanelSample<Real, Tally<Real>> result{
        Matrix<Real>(count, n), 0, {Matrix<Real>(1, count)}};
    const std::size_t batch = views_.can_share_grid() && !problem_.uses_radius ? n : 1;
    for (std::size_t first = 0; first < n; first += batch) {
      RadialNodes<Real> some;
      for (std::size_t i = first; i < first + batch; ++i) {
        some.radius.push_back(radii.radius[i]);
        some.mass.push_back(radii.mass[i]);
      }
      if (std::ranges::max(some.mass) < pass_.accuracy.negligible() / light_radius_divisor)
        continue;
      Tally<Real> part = observer_.observe(views_.seen(std::move(some)), labels).integrate();
      for (std::size_t i = 0; i < batch; ++i)
        for (std::size_t j = 0; j < count; ++j) result.terms(j, first + i) = part.sums(i, j);
      result.payload += std::move(part);
    }
    const Loss<Real>& loss = result.payload.loss;
    result.noise = loss.quadratic + loss.lost + loss.dropped;
    rounding_ += loss;
    return result;
  }

  /// This and the next return the total mass of the radii.
  Real add_weighted_radii(Tally<Real>& tally, Labels labels) {
    problem_.plan.take(Route::radial_panels);
    const auto& law = observer_.radial_law();
    std::vector<Tally<Real>> parts;
    const auto sample = [&](const numeric::Nodes<double>& nodes) {
      RadialNodes<Real> radii{{}, {nodes.weight.begin(), nodes.weight.end()}};
      for (const double t : nodes.x) radii.radius.push_back(law.radius(Real(t)));
      auto exact = sample_radii(radii, labels);
      parts.push_back(std::move(exact.payload));
      RadialIntegrand::Sample rounded{{exact.terms.rows(), exact.terms.columns()},
                                      static_cast<double>(exact.noise)};
      std::ranges::transform(exact.terms.all(), rounded.terms.all().begin(),
                             [](const Real& term) { return static_cast<double>(term); });
      return rounded;
    };
    const auto tolerance = [&](double sum) {
      // The rules' masses have about this relative error.
      constexpr double mass_rounding = 1e-13;
      return mass_rounding * sum +
             static_cast<double>(inner_tolerances * pass_.tolerance(Real(sum)) +
                                 pass_.rounding(rounding_, Real(sum)));
    };
    const RadialMean mean =
        mean_over_radii(observer_.radial_measure(), {sample, tolerance}, pass_.accuracy);
    tally += {.sums = {}, .shortfall = {mean.shortfall.begin(), mean.shortfall.end()}};
    for (const std::size_t i : mean.samples) tally += std::move(parts[i]);
    return mean.mass;
  }

  Real add_radial_panels(Tally<Real>& tally, Labels labels) {
    using Part = std::pair<Tally<Real>, Real>;
    // The sizes also count panels that were split later, and so overstate the row.
    constexpr int sampled_size_divisor = 4;
    problem_.plan.take(Route::radial_panels);
    const std::size_t count = problem_.rows();
    // Of the rows that are no squares, whose terms at one radius may cancel.
    std::vector<Real> sizes(count);
    const auto sample = [&](const numeric::Nodes<Real>& nodes) {
      const RadialNodes<Real> radii = observer_.radii_at(nodes);
      auto part = sample_radii(radii, labels);
      for (std::size_t j = 0; j < part.payload.sizes.size(); ++j) sizes[j] += part.payload.sizes[j];
      const Real mass = std::accumulate(radii.mass.begin(), radii.mass.end(), Real(0));
      return numeric::PanelSample<Real, Part>{
          std::move(part.terms), part.noise, {std::move(part.payload), mass}};
    };
    const auto& law = observer_.radial_law();
    auto [parts, shortfall] = numeric::refine_panels<Real, Part>(
        law.panels(observer_.cuts_at_kinks(law)), pass_.outer, sample,
        [&](std::size_t row, const Real& sum) {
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

  const Problem& problem_;
  Pass<Real> pass_;
  Views<Real> views_;
  Observer<Real> observer_{pass_, views_};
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
  const auto means = [&](auto&& quadrature) { return quadrature.means(atoms); };
  auto slowed = atoms == nullptr ? with_slow_waves(problem, accuracy, budget) : std::nullopt;
  if (!slowed) return with_bits(problem, accuracy, bits, budget, means);
  Problem easier = problem;
  easier.model = std::move(*slowed);
  return with_bits(easier, accuracy, bits, budget, means);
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
