#include "expectation/one_grid.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "expectation/layout/stretch.hpp"
#include "expectation/problem/tuning.hpp"
#include "numeric/label_grid.hpp"

namespace gegen::expectation {
namespace {

/// Of a panel in the first pass. Fewer would need more panels, and more would be wasted on easy
/// ones.
constexpr int first_nodes = 16;

/// The grid cannot be deepened, so it allows for ‖ξ‖ down to 10^−this from the start.
constexpr int grid_depth = 1;

class OneGrid {
 public:
  OneGrid(const Problem& problem, const Goal& goal, Budget& budget)
      : problem_(problem),
        pass_(problem, {.digits = goal.digits + tuning::spare_digits, .depth = grid_depth}, budget),
        views_(problem, pass_.accuracy, budget) {}

  /// Says whether the short cut applies.
  bool plan() {
    has_turns_ = problem_.d && link_turns();
    second_view_ = view_of(1);
    auto first = view_of(0);
    if (!first || !second_view_) return false;
    view_ = std::move(*first);
    return lay_panels(std::max(view_.reach, second_view_->reach));
  }

  /// Each pass has more nodes in g, more radii and a shorter step in y.
  std::vector<Estimate> integrate(int pass) {
    if (pass > 0) {
      auto view = pass == 1 ? std::move(second_view_) : view_of(pass);
      if (!view) throw OutOfRange("one grid needs too many radii");
      view_ = std::move(*view);
      if (view_.reach > reach_ && !lay_panels(view_.reach))
        throw OutOfRange("one grid needs too many panels");
    }
    return estimates(squares(pass));
  }

 private:
  /// Panels side by side that give nearly the same labels, and so share one matrix product.
  struct Part {
    Stretch<double>* stretch;
    std::vector<numeric::Panel<double>> panels = {};
    double first_label = 0;
    double rounding = 0;  ///< The relative error of its terms.
    double size = 0;
    std::vector<double> locations = {};  ///< At the nodes of the next pass, or of this one.
  };

  bool lay_panels(double reach) {
    reach_ = view_.reach = reach;
    parts_.clear();
    panel_count_ = 0;
    loss_ = {};
    constexpr long precision = double_bits + tuning::guard_bits;
    layout_ = lay_out(problem_, {precision}, Ball(reach_, precision), pass_.budget);
    if (std::ranges::any_of(layout_, [](const Segment& segment) {
          return segment.kind != Segment::Kind::density || segment.piece.low.singular ||
                 segment.piece.high.singular;
        }))
      return false;
    stretches_ = clip(layout_, reach_, view_, pass_);
    for (auto& stretch : stretches_) {
      loss_.add(stretch.size_in_fences(), 1);
      for (const auto& panel : stretch.panels())
        if (!divide(stretch, panel)) return false;
    }
    return highest_ - lowest_ < tuning::most_noise_widths * noise_;
  }

  /// The integral of N_ℓ²/N_0 over the label and the radii, from degree 0 on.
  std::vector<double> squares(int pass) {
    // A part's kernel is followed for a factor e beyond where it is negligible.
    constexpr int spare_exponent = 2;
    const auto rule = pass == 0
                          ? first_rule_
                          : numeric::PanelRule<double>::of(first_nodes + tuning::node_step * pass);
    const double negligible = pass_.accuracy.negligible();
    const double centre = problem_.mirrored ? 0 : (lowest_ + highest_) / 2;
    const std::size_t count = problem_.degrees.size();
    const std::size_t rows = view_.radii.mass.size() * count;
    std::vector<bool> is_odd(problem_.mirrored ? rows : 0);
    for (std::size_t row = 0; row < is_odd.size(); ++row)
      is_odd[row] = problem_.degrees[row % count] % 2 != 0;
    const double step = label_step(pass);
    numeric::LabelGrid moments(step,
                               std::max(highest_ - centre, centre - lowest_) / noise_ +
                                   std::sqrt(-2 * std::log(negligible)),
                               rows, is_odd);
    for (Part& part : parts_) {
      std::vector<double> g(part.panels.size() * rule.size());
      std::vector<double> factor(g.size());
      for (std::size_t i = 0; i < part.panels.size(); ++i)
        rule.place(part.panels[i], std::span(g).subspan(i * rule.size()),
                   std::span(factor).subspan(i * rule.size()));
      const Matrix<double> weights = view_.weights(g, factor);
      if (part.size == 0) {
        const auto [plain, squared] = part.stretch->masses(weights);
        part.size =
            std::reduce(plain.begin(), plain.end()) + std::reduce(squared.begin(), squared.end());
        loss_.add(part.size, part.rounding);
      }
      if (pass > 0) part.locations = part.stretch->values(g).location;
      for (double& location : part.locations) location = (location - centre) / noise_;
      const double near = std::sqrt(2 * std::log(part.size / negligible + 1) + spare_exponent);
      pass_.budget.spend(moments.add(part.locations, weights, near) / 10);
    }
    std::vector<double> sums = moments.squares(view_.radii.mass);
    for (double& sum : sums) sum *= step * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    return sums;
  }

  /// In noise widths. On one kernel the trapezoid rule errs by e^(−2π²/step²), but ξ's poles make
  /// it slower, and make its error swing with the step.
  [[nodiscard]] double label_step(int pass) const {
    constexpr double first_step = 0.38;
    // Enough to change the error, at little more cost. Two such passes may agree on a value by
    // chance, but hardly on this many.
    constexpr double slight_ratio = 0.88;
    constexpr std::size_t many_rows = 5;
    // With fewer, or once two passes have differed, the next must have far more digits.
    constexpr double ratio = 0.68;
    if (pass == 0) return first_step;
    return first_step * (problem_.degrees.size() < many_rows ? ratio : slight_ratio) *
           std::pow(ratio, pass - 1);
  }

  /// Whether the link is seen to turn where g has its mass. It sets only where the passes start.
  [[nodiscard]] bool link_turns() const {
    constexpr double farthest = 4;
    constexpr double spacing = 0.37;
    calculus::Evaluator<double> link(
        calculus::Program({problem_.model.components[0].location}, {}));
    bool rises = false;
    bool falls = false;
    double last = link(farthest);
    for (double g = farthest - spacing; g > (problem_.folded ? 0 : -farthest); g -= spacing) {
      const double next = link(g);
      rises |= next < last;
      falls |= next > last;
      last = next;
    }
    return rises && falls;
  }

  [[nodiscard]] std::optional<View<double>> view_of(int pass) const {
    // A shortcut may fail, so it starts with fewer radii than are sure to do. Where a label has one
    // likely g, the signal hardly changes with r, and needs fewer still.
    constexpr double first_share = 0.88;
    constexpr double first_share_without_turns = 0.66;
    constexpr double share_per_later_pass = 0.25;
    if (!problem_.d) return views_.limit();
    const double share = (has_turns_ ? first_share : first_share_without_turns) +
                         share_per_later_pass * std::max(pass - 1, 0);
    const auto radii = views_.gauss_radii(share, pass);
    if (!radii) return std::nullopt;
    return problem_.model.norm_seen ? views_.seen(*radii) : views_.hidden(*radii);
  }

  /// Halves a panel until the first rule is likely to integrate the kernel against he_L φ, which
  /// stands in for the weights. False if that takes too many panels.
  bool divide(Stretch<double>& stretch, const numeric::Panel<double>& panel) {
    // The first rule need only be likely to do, as the passes judge the result.
    constexpr int tolerances_per_panel = 300;
    // A panel that needs more has a feature that suits panels grown on demand.
    constexpr int most_halvings = 6;
    // In noise widths. Wider parts make larger products, with more negligible entries.
    constexpr int widest_part = 6;
    // So that a part's matrices stay in the fastest cache.
    constexpr std::size_t panels_per_part = 3;
    // The location may go beyond its range at the nodes, by that range divided by this.
    constexpr int overshoot_divisor = 16;
    // Those of the kernel's recurrence along the labels, where it matters.
    constexpr int kernel_roundings = 2;
    auto [g, weight] = first_rule_.place(panel);
    const auto values = stretch.values(g);
    noise_ = values.scale[0];
    std::array<double, first_nodes> lower{};
    std::array<double, first_nodes> he{};
    he.fill(1);
    for (int k = 0; k < problem_.degrees.back(); ++k) {
      const double root = std::sqrt(k);
      const double scale = 1 / std::sqrt(k + 1);
      for (std::size_t i = 0; i < he.size(); ++i)
        lower[i] = std::exchange(he[i], (g[i] * he[i] - root * lower[i]) * scale);
    }
    double size = 0;
    for (std::size_t i = 0; i < he.size(); ++i) {
      const double mass = weight[i] * std::exp(-g[i] * g[i] / 2);
      weight[i] = mass * (1 + he[i]);
      size += mass * (1 + he[i] * he[i]);
    }
    const auto [least, most] = std::ranges::minmax(values.location);
    // The share of ‖ξ‖² that a relative error δ on this part can move is about δ × size.
    const double allowed =
        std::reduce(weight.begin(), weight.end(), 0.0,
                    [](double a, double b) { return std::abs(a) + std::abs(b); }) *
        std::min(tuning::loosest_relative_error,
                 tolerances_per_panel * pass_.accuracy.relative() / size) /
        noise_;
    bool resolved = most - least < tuning::widest_sweep * noise_ * first_nodes;
    Matrix<double> kernel =
        stretch.kernel().at(stretch.kernel().probes({least, most, noise_, noise_}), values);
    for (std::size_t probe = 0; resolved && probe < kernel.rows(); ++probe) {
      std::ranges::transform(kernel.row(probe), weight, kernel.row(probe).begin(),
                             std::multiplies<>());
      resolved = first_rule_.error(kernel.row(probe)) <= allowed;
    }
    if (!resolved) {
      const auto [left, right] = panel.split();
      return panel.depth < most_halvings && divide(stretch, left) && divide(stretch, right);
    }
    const std::size_t middle = g.size() / 2;
    const auto errors = stretch.rounding_errors(g[middle]);
    if (parts_.empty() || parts_.back().stretch != &stretch ||
        parts_.back().panels.size() == panels_per_part ||
        std::abs(values.location.back() - parts_.back().first_label) > widest_part * noise_)
      parts_.push_back({&stretch, {}, values.location.front()});
    Part& part = parts_.back();
    part.panels.push_back(panel);
    part.locations.insert(part.locations.end(), values.location.begin(), values.location.end());
    part.rounding = std::max(
        part.rounding,
        numeric::epsilon<double>() * (tuning::weight_roundings + kernel_roundings +
                                      (problem_.degrees.back() + g[middle] * g[middle]) / 2) +
            stretch.kernel().sensitivity(std::max(-least, most), noise_, errors[0], errors[1]));
    lowest_ = std::min(lowest_, least - (most - least) / overshoot_divisor);
    highest_ = std::max(highest_, most + (most - least) / overshoot_divisor);
    return ++panel_count_ <= tuning::most_grid_panels && part.rounding < pass_.accuracy.relative();
  }

  [[nodiscard]] std::vector<Estimate> estimates(const std::vector<double>& sums) const {
    // Degree 0 must give 1.
    const double defect = std::abs(sums[0] - 1);
    const double missed =
        defect > tuning::tolerated_defect * pass_.accuracy.relative() ? defect : 0;
    std::vector<Estimate> all;
    for (const double value : std::span(sums).subspan(1))
      all.push_back(
          {Ball(value, double_bits + tuning::guard_bits), loss_.rounding(value),
           missed + value * defect + tuning::omitted_negligibles * pass_.accuracy.negligible()});
    return all;
  }

  const Problem& problem_;
  Pass<double> pass_;
  Views<double> views_;
  numeric::PanelRule<double> first_rule_ = numeric::PanelRule<double>::of(first_nodes);
  View<double> view_{};
  std::optional<View<double>> second_view_;  ///< The panels must reach as far as it does.
  bool has_turns_ = false;
  double reach_ = 0;
  std::vector<Segment> layout_;
  std::vector<Stretch<double>> stretches_;
  std::vector<Part> parts_;
  std::size_t panel_count_ = 0;
  Loss<double> loss_;
  double noise_ = 0;
  double lowest_ = HUGE_VAL;
  double highest_ = -HUGE_VAL;
};

}  // namespace

std::vector<Ball> spectrum_on_one_grid(const Problem& problem, const Goal& goal, Budget& budget) {
  std::vector<Ball> balls(problem.degrees.size() - 1, Ball::whole_line());
  const auto& components = problem.model.components;
  if (goal.digits > tuning::most_grid_digits || components.size() > 1 || components[0].outer ||
      !channel::of(components[0]).shape().is_gaussian || !problem.is_squares() ||
      !problem.plan.allows(Route::one_grid) || problem.plan.least_bits() > double_bits ||
      uses_index(components[0].scale))
    return balls;
  try {
    OneGrid grid(problem, goal, budget);
    if (!grid.plan()) return balls;
    problem.plan.take(Route::one_grid);
    Goal shortcut = goal;
    shortcut.is_shortcut = shortcut.has_fallback = true;
    const auto best =
        converge([&](const Accuracy& accuracy, long /*bits*/,
                     Budget& /*budget*/) { return grid.integrate(accuracy.refinement); },
                 shortcut, problem.plan, budget);
    for (std::size_t i = 0; i < balls.size(); ++i)
      if (goal.is_met(best[i], i)) balls[i] = best[i];
  } catch (const OutOfRange&) {
    return balls;
  }
  return balls;
}

}  // namespace gegen::expectation
