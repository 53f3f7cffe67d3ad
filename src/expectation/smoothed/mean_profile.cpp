#include "expectation/smoothed/mean_profile.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "expectation/problem/tuning.hpp"
#include "expectation/smoothed/outer_function.hpp"
#include "numeric/real.hpp"

namespace gegen::expectation {
namespace {

using calculus::Evaluator;
using syntax::Expr;

/// The formulas of a component. The last has the kinks that narrow inner noise rounds off.
enum Formula : std::size_t { weight_at, location_at, spread_at, typical_at, formulas_each };

bool has_two_values(const model::Component& c) {
  return channel::of(c).support() == channel::Support::two_values;
}

/// With an outer function the spread is the scale, for two values the mean square, and otherwise
/// the variance.
std::vector<Expr> mean_formulas(const model::Model& model) {
  std::vector<Expr> formulas;
  const Expr zero = syntax::number(0);
  for (const auto& c : model.components) {
    const channel::Channel& law = channel::of(c);
    const Expr spread = c.outer             ? c.scale
                        : law.is_additive() ? law.moment(2, zero, c.scale)
                        : law.support() == channel::Support::counts
                            ? c.location
                            : law.moment(2, c.location, c.scale);
    formulas.insert(formulas.end(),
                    {c.weight, c.location, spread, c.outer ? c.label_at(c.location) : zero});
  }
  return formulas;
}

/// How much further than a bounded label's the square of this one matters. The passes differ in
/// their reach, and so show it if this is too short.
double extra_reach_of(const model::Model& model) {
  constexpr double longest = 24;
  constexpr double decades = 15;
  Evaluator<double> evaluate(calculus::Program(mean_formulas(model), {}));
  double peak = -INFINITY;
  double extra = 0;
  for (double g = 0.31; g < SmoothedPass::farthest + longest; ++g) {
    double size = 1e-300;
    for (const double side : {-g, g}) {
      evaluate(side);
      for (std::size_t first = 0; first < formulas_each * model.components.size();
           first += formulas_each)
        for (const double value :
             {evaluate.output(first + location_at), evaluate.output(first + typical_at),
              std::sqrt(std::abs(evaluate.output(first + spread_at)))})
          if (std::abs(value) < 1e140) size = std::max(size, std::abs(value));
    }
    const double level = 2 * std::log(size) - g * g / 2;
    peak = std::max(peak, level);
    if (level > peak - decades * std::numbers::ln10) extra = std::max(extra, g - 7.4);
  }
  return std::min(extra, longest);
}

/// The formulas of one piece. Where double would lose the changes of a location, in terms that
/// cancel or beside an offset, they come from Triple, with the offset taken off.
class PieceValues {
 public:
  explicit PieceValues(const calculus::Program& program) : plain_(program) {}

  void make_precise(const calculus::Piece& piece, double offset) {
    precise_.emplace(
        calculus::Program(piece.formulas, {numeric::Triple::bits + tuning::guard_bits}));
    offset_ = offset;
  }
  void operator()(double g) {
    if (precise_) {
      (*precise_)(numeric::Triple(g));
    } else {
      plain_(g);
    }
  }
  [[nodiscard]] double output(std::size_t k) const {
    if (!precise_) return plain_.output(k);
    const numeric::Triple offset(k % formulas_each == location_at ? offset_ : 0);
    return static_cast<double>(precise_->output(k) - offset);
  }
  [[nodiscard]] double cost() const {
    return plain_.program().cost() * (precise_ ? numeric::operation_cost<numeric::Triple>() : 1);
  }

 private:
  Evaluator<double> plain_;
  std::optional<Evaluator<numeric::Triple>> precise_;
  double offset_ = 0;
};

/// A typical location, if the rounding of the locations shows beside their changes.
std::optional<double> offset_if_rounded(std::span<const calculus::Piece> pieces,
                                        std::span<const calculus::Program> programs) {
  constexpr double bulk = 3;
  constexpr double tolerated_share = 1e-13;
  std::vector<double> locations;
  double rounding = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const double low = std::max(pieces[i].low.at.to_double(), -bulk);
    const double high = std::min(pieces[i].high.at.to_double(), bulk);
    if (!(low < high)) continue;
    Evaluator<double> plain(programs[i]);
    Evaluator<Ball> enclose(programs[i]);
    for (const double share : {0.21, 0.52, 0.83}) {
      const double g = std::lerp(low, high, share);
      plain(g);
      enclose(Ball(g, smoothed_layout_bits));
      for (std::size_t k = location_at; k < pieces[i].formulas.size(); k += formulas_each) {
        locations.push_back(enclose.output(k).to_double());
        rounding = std::max(rounding, std::abs((enclose.output(k) - plain.output(k)).to_double()));
      }
    }
  }
  const auto [least, most] = std::ranges::minmax(locations);
  return rounding > tolerated_share * (most - least) ? std::optional(locations[0]) : std::nullopt;
}

class MeanFit {
 public:
  MeanFit(const Problem& problem, SmoothedPass& pass) : problem_(problem), pass_(pass) {}

  /// The outer functions need the range of their inner labels first.
  void widen_ranges(PieceValues& evaluate, const numeric::Panel<double>& panel) {
    const auto& components = problem_.model.components;
    for (const double g : nodes_on(panel, pass_.legendre)) {
      evaluate(g);
      for (std::size_t c = 0; c < components.size(); ++c) {
        if (!components[c].outer) continue;
        const double location = evaluate.output(c * formulas_each + location_at);
        const double scale = std::abs(evaluate.output(c * formulas_each + spread_at));
        const auto [low, high] = channel::kernel_of<double>(channel::of(components[c]))
                                     .range({location, location, scale, scale}, 2 * pass_.exponent);
        auto& range = ranges_.try_emplace(c, low, high).first->second;
        range = {std::min(range.first, low), std::max(range.second, high)};
      }
    }
  }

  void add(PieceValues& evaluate, const calculus::Piece& piece, const numeric::Panel<double>& panel,
           double parent_error) {
    const Legendre& legendre = pass_.legendre;
    numeric::Matrix<double> values(2, legendre.size());
    const std::vector<double> g = nodes_on(panel, legendre);
    for (std::size_t j = 0; j < g.size(); ++j)
      std::tie(values(0, j), values(1, j)) = moments_at(evaluate, g[j]);
    const Profile::Part both(panel, {0, 1}, values, legendre);
    const bool is_singular = (panel.left != numeric::End::smooth && piece.low.singular) ||
                             (panel.right != numeric::End::smooth && piece.high.singular);
    double error = both.errors[0];
    // Noise inside the link may round off a step between an end and the nearest node.
    for (const double side : {-1.0, 1.0})
      if (!ranges_.empty() && !is_singular)
        error =
            std::max(error, std::abs(moments_at(evaluate, side < 0 ? panel.low : panel.high).first -
                                     Legendre::sum(both.coefficients.row(0), side)) /
                                4);
    const auto [least, most] = std::ranges::minmax(values.row(0));
    const double size = std::max(std::abs(least), std::abs(most));
    const double variance = std::ranges::max(values.row(1));
    if (!level_) level_ = values(0, g.size() / 2);
    for (std::size_t j = 0; j < g.size(); ++j)
      fit_.size =
          std::max(fit_.size, std::abs(values(0, j) - *level_) *
                                  std::sqrt(normal_density(g[j]) * (panel.high - panel.low)));
    const double tolerance = 10 * pass_.tolerance * std::min(leniency_on(panel), 30.0);
    const double noise = 64 * numeric::epsilon<double>();
    const bool is_resolved =
        error <= tolerance * std::max(most - least, 1e-3 * fit_.size) +
                     noise * (size + (most - least) * std::abs(g[0]) / (panel.high - panel.low)) &&
        both.errors[1] <= 100 * tolerance * std::max(variance, 1e-6 * fit_.size * fit_.size) +
                              noise * size * size;
    const bool has_stalled = !is_singular && error < 1e-7 * std::max(size, fit_.size) &&
                             error > parent_error / 2 && both.errors[1] <= 1e-7 * variance;
    if (!is_resolved && !has_stalled && !panel.is_tiny() && panel.high - panel.low > 1e-24) {
      for (const auto& half : is_singular ? panel.split() : panel.split_at(g[0] / 2 + g.back() / 2))
        add(evaluate, piece, half, error);
      return;
    }
    fit_.variance += both.means(legendre)[1];
    numeric::Matrix<double> mean(1, g.size());
    std::ranges::copy(values.row(0), mean.row(0).begin());
    fit_.mean.parts.emplace_back(panel, std::vector<std::size_t>{0}, std::move(mean), legendre);
  }

  [[nodiscard]] MeanLayout::Fit take() { return std::move(fit_); }

 private:
  /// The label's mean and variance.
  std::pair<double, double> moments_at(PieceValues& evaluate, double g) {
    pass_.budget.spend(100 + evaluate.cost());
    evaluate(g);
    const auto& components = problem_.model.components;
    double mass = 0;
    double mean = 0;
    double variance = 0;
    for (std::size_t c = 0; c < components.size(); ++c) {
      const double weight = evaluate.output(c * formulas_each + weight_at);
      if (!(weight > 0)) continue;
      OuterFunction::Moments own{evaluate.output(c * formulas_each + location_at),
                                 std::abs(evaluate.output(c * formulas_each + spread_at))};
      if (!components[c].outer && has_two_values(components[c]))
        own.variance = std::max(own.variance - own.mean * own.mean, 0.0);
      if (components[c].outer)
        own = outer_.try_emplace(c, problem_, static_cast<int>(c), ranges_.at(c), pass_.budget)
                  .first->second.moments(channel::of(components[c]), own.mean, own.variance, pass_);
      // Welford's update, which does not cancel.
      const double gap = own.mean - mean;
      variance += weight * (own.variance + gap * gap * (mass / (mass + weight)));
      mass += weight;
      mean += gap * (weight / mass);
    }
    if (!std::isfinite(mean + variance)) throw OutOfRange("the label leaves the range of double");
    return {mean, variance};
  }

  const Problem& problem_;
  SmoothedPass& pass_;
  std::map<std::size_t, std::pair<double, double>> ranges_;
  std::map<std::size_t, OuterFunction> outer_;
  std::optional<double> level_;  ///< A typical mean.
  MeanLayout::Fit fit_{{1}, 0, 0};
};

}  // namespace

double MeanLayout::Fit::variance_of_mean(const Legendre& legendre) const {
  // Taken about one of its values, so that an offset does not cancel.
  const double level = mean.parts[0].values(0, 0);
  std::array<double, 2> moments{};
  for (const auto& part : mean.parts) {
    numeric::Matrix<double> powers(2, legendre.size());
    for (std::size_t j = 0; j < legendre.size(); ++j) {
      powers(0, j) = part.values(0, j) - level;
      powers(1, j) = powers(0, j) * powers(0, j);
    }
    const auto means =
        Profile::Part(part.panel, {0, 1}, std::move(powers), legendre).means(legendre);
    moments = {moments[0] + means[0], moments[1] + means[1]};
  }
  return moments[1] - moments[0] * moments[0];
}

MeanLayout::MeanLayout(const model::Model& model, Budget& budget)
    : problem_(model, std::nullopt, {1}), extra_reach_(extra_reach_of(model)) {
  const calculus::Scope scope{smoothed_layout_bits};
  const Ball reach(SmoothedPass::farthest + extra_reach_ + 0.01, scope.precision);
  pieces_ = calculus::split_into_pieces(mean_formulas(model), scope, -reach, reach, budget);
  for (const auto& piece : pieces_) {
    cuts_.push_back(feature_cuts(piece, programs_.emplace_back(piece.formulas, scope), budget));
    may_jump_ |= piece.low.singular || piece.high.singular;
  }
  may_jump_ |= std::ranges::any_of(model.expressions(), calculus::may_jump);
}

MeanLayout::Fit MeanLayout::fit(SmoothedPass& pass) const {
  pass.reach += extra_reach_;
  pass.tail += extra_reach_ / 2;
  std::vector<std::pair<std::size_t, numeric::Panel<double>>> panels;
  for (std::size_t i = 0; i < pieces_.size(); ++i)
    for (const auto& panel :
         panels_within(pieces_[i], cuts_[i], -pass.reach, pass.reach, longest_panel_in_g))
      panels.emplace_back(i, panel);
  std::ranges::stable_sort(
      panels, {}, [](const auto& one) { return std::max(one.second.low, -one.second.high); });
  std::vector<PieceValues> evaluators(programs_.begin(), programs_.end());
  const bool may_shift = !problem_.model.has_outer() &&
                         std::ranges::none_of(problem_.model.components, has_two_values);
  if (const auto offset = offset_if_rounded(pieces_, programs_))
    for (std::size_t i = 0; i < pieces_.size(); ++i)
      evaluators[i].make_precise(pieces_[i], may_shift ? *offset : 0);
  MeanFit fit(problem_, pass);
  if (problem_.model.has_outer())
    for (const auto& [i, panel] : panels) fit.widen_ranges(evaluators[i], panel);
  for (const auto& [i, panel] : panels) fit.add(evaluators[i], pieces_[i], panel, INFINITY);
  return fit.take();
}

}  // namespace gegen::expectation
