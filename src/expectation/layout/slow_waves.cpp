#include "expectation/layout/slow_waves.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "calculus/derivative.hpp"
#include "calculus/program.hpp"
#include "channel/kernel.hpp"
#include "expectation/radial/bulk.hpp"

namespace gegen::expectation {
namespace {

using syntax::Expr;
using syntax::Op;

/// A slow phase agrees with the true one to this order where it sets in.
constexpr int contact_order = 10;

/// Beyond ±start the phase u gives way to start + width × log S((|u| − start)/width), where S is
/// the exponential series up to contact_order. Its slope falls from 1 to contact_order × width/|u|.
struct SlowPhase {
  long start;
  long width;

  [[nodiscard]] double rate() const { return static_cast<double>(contact_order * width); }
  /// Roughly, for a large u.
  [[nodiscard]] double at(double u) const {
    return static_cast<double>(start) + rate() * std::log1p(std::numbers::e * u / rate());
  }

  [[nodiscard]] Expr of(const Expr& u) const {
    using syntax::number;
    const Expr limit = number(start);
    const auto beyond = [&](const Expr& v) {
      const Expr x = make(Op::max, {v - limit, number(0)}) / number(width);
      Expr series = x / number(contact_order);
      for (int k = contact_order - 1; k > 0; --k) series = x / number(k) * (number(1) + series);
      return number(width) * make(Op::log1p, {series});
    };
    return make(Op::min, {make(Op::max, {u, -limit}), limit}) + beyond(u) - beyond(-u);
  }
};

bool is_wave(const Expr& x) { return x->op == Op::sin || x->op == Op::cos; }

void collect_phases(const Expr& x, std::vector<Expr>& phases) {
  if (!uses_index(x)) return;
  if (is_wave(x) &&
      std::ranges::none_of(phases, [&](const Expr& known) { return same(known, x->args[0]); }))
    phases.push_back(x->args[0]);
  for (const auto& arg : x->args) collect_phases(arg, phases);
}

std::vector<Expr> laws_of(const model::Component& c) { return {c.location, c.scale, c.weight}; }

model::Component with_phase(model::Component c, const Expr& phase, const Expr& replacement) {
  for (Expr* part : {&c.location, &c.scale})
    *part = rewrite(*part, [&](const Expr& x) {
      return is_wave(x) && same(x->args[0], phase) ? make(x->op, {replacement}) : nullptr;
    });
  return c;
}

class WaveSlower {
 public:
  WaveSlower(const Problem& problem, const Accuracy& accuracy, Budget& budget)
      : problem_(problem), budget_(budget) {
    // Against a bell in log g, a phase k log g leaves about e^(−πk/4). This gives k to spare.
    constexpr double width_per_digit = 0.4;
    // An error that falls only like 1/width is then still within twice the passes' difference.
    constexpr double growth_per_pass = 1.6;
    // The mass that is slowed must thin out with the distance, so that no part of the error can lie
    // far beyond where two passes differ.
    constexpr double most_mass = 1e-3;
    growth_ = std::pow(growth_per_pass, accuracy.refinement);
    width_ = std::lround(std::ceil(width_per_digit * (accuracy.aim() + accuracy.depth)) * growth_);
    // At ±r the density of g has a root, which sees a wave of this rate to the same power.
    double mass = most_mass;
    if (problem.d && problem.model.norm_seen) {
      const double rate = contact_order * width_per_digit * accuracy.aim();
      const double seen = static_cast<double>(*problem.d - 1) / 2 * std::log10(rate);
      mass = std::min(mass, std::pow(10.0, std::min(0.0, seen - accuracy.aim())));
    }
    bulk_ = index_beyond(mass);
    reach_ = std::max(bulk_, index_beyond(accuracy.negligible()) * outer_deviations);
  }

  /// Says whether it changed the component.
  bool slow_down(model::Component& component, const std::vector<Expr>& phases) {
    // In widths. Up to here a wave may still be coherent with the centre of g.
    constexpr int least_start = 6;
    // A slow phase is dearer to evaluate and to solve, and so must save this factor in turns.
    constexpr int least_saving = 3;
    std::optional<std::pair<Expr, SlowPhase>> fast;
    for (const Expr& phase : phases) {
      calculus::Evaluator<double> u(calculus::Program({phase}, {}));
      const double start =
          std::max(largest(u, bulk_) * growth_, 1.0 * least_start * static_cast<double>(width_));
      const double last = largest(u, reach_);
      if (!(last > least_saving * start) || !(start < 1e9)) continue;
      const SlowPhase slow{std::lround(start), width_};
      if (!(last > least_saving * slow.at(last))) continue;
      // Two fast waves may keep step with each other.
      if (fast) return false;
      fast.emplace(phase, slow);
    }
    if (!fast || !outruns_the_rest(component, fast->first, fast->second)) return false;
    component = with_phase(component, fast->first, fast->second.of(fast->first));
    return true;
  }

 private:
  /// A radius is seen with g up to about this many times r/√d, in the tail of its law.
  static constexpr double outer_deviations = 1.5;

  /// About the |g| beyond which this mass lies. It only decides where the slowing sets in.
  [[nodiscard]] double index_beyond(double mass) const {
    using Input = model::InputLaw::Kind;
    const double normal = std::sqrt(-2 * std::log(mass));
    const auto& input = problem_.model.input;
    if (input.kind != Input::student && input.kind != Input::radius) return normal;
    const auto [low, typical, high] = radii_within(input, *problem_.d, mass, budget_);
    return std::min(high, std::max(normal * typical, high) / std::sqrt(*problem_.d));
  }

  [[nodiscard]] static double largest(calculus::Evaluator<double>& u, double reach) {
    constexpr int points_per_side = 16;
    double most = 0;
    for (int i = -points_per_side; i <= points_per_side; ++i)
      most = std::max(most, std::abs(u(reach * i / points_per_side)));
    return most;
  }

  /// Whether the slow wave still changes the label's law faster than g does in other ways.
  /// Otherwise two passes could agree on a law in which the wave no longer blurs the label.
  bool outruns_the_rest(const model::Component& component, const Expr& phase,
                        const SlowPhase& slow) {
    // Between neighbouring points. What lies between them is narrow, and shows in the passes.
    constexpr double spacing = 1.1;
    constexpr std::array<double, 3> held_phases{0.7, 2.9, 4.9};
    const auto is_step = [](const syntax::Expression& x) { return is_rounding(x.op); };
    // The symbol r, which the component does not use, holds the phase still.
    const model::Component held = with_phase(component, phase, syntax::symbol("r"));
    if (std::ranges::any_of(laws_of(held),
                            [&](const Expr& x) { return uses_index(x) && find(x, is_step); }))
      return false;
    const bool drifts = uses_index(held.location) || uses_index(held.scale);
    if (drifts && (component.law == model::Law::noise_free || component.outer)) return false;
    using calculus::derivative;
    calculus::Evaluator<double> at(
        calculus::Program({phase, derivative(phase), held.location, held.scale,
                           derivative(held.location), derivative(held.scale)},
                          {}));
    const auto& kernel = channel::kernel_of<double>(channel::of(component));
    for (double size = bulk_; size < reach_; size *= spacing) {
      budget_.spend(12 * at.program().cost());
      for (const double g : {-size, size}) {
        for (const double still : held_phases) {
          const double u = std::abs(at(g, still));
          if (!std::isfinite(u)) return false;
          if (!drifts || u < static_cast<double>(slow.start)) continue;
          const double speed = std::abs(at.output(1)) * std::min(1.0, slow.rate() / u);
          // The distance that the law moves in a small part of a radian.
          constexpr double part = 1e-3;
          const double location =
              component.law == model::Law::signs ? (1 + at.output(2)) / 2 : at.output(2);
          if (!(kernel.sensitivity(location, std::abs(at.output(3)),
                                   std::abs(at.output(4)) * part / speed,
                                   std::abs(at.output(5)) * part / speed) < part))
            return false;
        }
      }
    }
    return true;
  }

  const Problem& problem_;
  Budget& budget_;
  double growth_;
  long width_;
  double bulk_;
  double reach_;
};

}  // namespace

std::optional<model::Model> with_slow_waves(const Problem& problem, const Accuracy& accuracy,
                                            Budget& budget) {
  if (!problem.is_squares() || problem.uses_radius || !problem.plan.allows(Route::slow_waves))
    return std::nullopt;
  std::optional<WaveSlower> slower;
  std::optional<model::Model> slowed;
  // The moments are sums over the components, so each wave may be slowed on its own.
  for (std::size_t i = 0; i < problem.model.components.size(); ++i) {
    model::Component component = problem.model.components[i];
    std::vector<Expr> phases;
    // The weights must go on adding up to 1.
    collect_phases(component.weight, phases);
    if (!phases.empty()) continue;
    for (const Expr& part : laws_of(component)) collect_phases(part, phases);
    if (phases.empty()) continue;
    if (!slower) slower.emplace(problem, accuracy, budget);
    if (!slower->slow_down(component, phases)) continue;
    if (!slowed) slowed = problem.model;
    slowed->components[i] = std::move(component);
  }
  if (slowed) problem.plan.take(Route::slow_waves);
  return slowed;
}

}  // namespace gegen::expectation
