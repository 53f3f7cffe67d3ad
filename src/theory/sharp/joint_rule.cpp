#include "theory/sharp/joint_rule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "calculus/pieces.hpp"
#include "numeric/gauss.hpp"

namespace gegen::theory {
namespace {

using calculus::Evaluator;
using model::Law;
using numeric::Ball;
using syntax::Expr;

constexpr double gaussian_reach = 13;
constexpr std::size_t most_joint_points = 4'000'000;

/// The kinks of the functions, cuts at their features, and cuts that close in on their singular
/// points.
std::vector<double> cuts_of(const std::vector<Expr>& functions, double low, double high,
                            int refinement) {
  Budget budget = Budget::of(work::side_asked_for);
  const calculus::Scope scope{128};
  std::vector<double> cuts;
  for (const auto& piece :
       calculus::split_into_pieces(functions, scope, Ball(low, 128), Ball(high, 128), budget)) {
    const double from = piece.low.at.to_double();
    const double to = piece.high.at.to_double();
    cuts.push_back(from);
    for (int k = 1; k < 16 + 2 * refinement; ++k) {
      const double gap = std::ldexp(std::min(1.0, to - from), -2 * k);
      if (piece.low.singular) cuts.push_back(from + gap);
      if (piece.high.singular) cuts.push_back(to - gap);
    }
    for (const Ball& cut : feature_cuts(piece, calculus::Program(piece.formulas, scope), budget))
      cuts.push_back(cut.to_double());
  }
  return cuts;
}

/// Gauss panels on ±reach, at most `width` wide, for a density.
template <class Density>
std::vector<WeightedPoint> panel_rule(std::vector<double> cuts, double reach, double width,
                                      int nodes, Density density) {
  std::erase_if(cuts, [&](double cut) { return !(std::abs(cut) < reach); });
  const int count = static_cast<int>(std::ceil(reach / width));
  for (int i = -count; i <= count; ++i) cuts.push_back(reach * i / count);
  std::ranges::sort(cuts);
  std::vector<WeightedPoint> unit;
  const auto& rule = numeric::gauss_legendre(nodes, 64);
  for (int k = 0; k < nodes; ++k)
    unit.push_back({rule.weights[k].to_double(), rule.nodes[k].to_double()});
  std::vector<WeightedPoint> points;
  for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
    const double half = (cuts[i + 1] - cuts[i]) / 2;
    if (half < 1e-15) continue;
    for (const auto& [weight, node] : unit) {
      const double x = cuts[i] + half * (1 + node);
      points.push_back({half * weight * density(x), x});
    }
  }
  return points;
}

double normal_density(double x) {
  return std::exp(-x * x / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
}

std::vector<WeightedPoint> label_rule(Law law, double location, double scale,
                                      std::vector<double> cuts, int refinement) {
  if (law == Law::bernoulli) return {{location, 1}, {1 - location, 0}};
  if (law == Law::signs) return {{(1 + location) / 2, 1}, {(1 - location) / 2, -1}};
  std::vector<WeightedPoint> points;
  if (law == Law::poisson && location > 0) {
    const double spread = 9 * std::sqrt(location) + 20;
    if (spread > 1e5) throw OverBudget();
    for (auto y = static_cast<long>(std::max(0.0, location - spread)); y < location + spread; ++y)
      points.push_back({std::exp(y * std::log(location) - location - std::lgamma(y + 1.0)),
                        static_cast<double>(y)});
    return points;
  }
  if (scale == 0) return {{1, location}};
  for (double& cut : cuts) cut = (cut - location) / scale;
  points = law == Law::normal ? panel_rule(cuts, 8.5, 2.2, 10 + 3 * refinement, normal_density)
                              : panel_rule(cuts, 36, 4, 10 + 3 * refinement,
                                           [](double x) { return std::exp(-std::abs(x)) / 2; });
  for (auto& point : points) point.at = location + scale * point.at;
  return points;
}

}  // namespace

std::vector<WeightedPoint> gaussian_rule(const std::vector<Expr>& functions, int refinement) {
  return panel_rule(cuts_of(functions, -gaussian_reach, gaussian_reach, refinement), gaussian_reach,
                    0.7, 14 + 4 * refinement, normal_density);
}

std::vector<JointRow> joint_rule(const model::Model& model, const Expr& transform, int refinement) {
  const Expr of_index = substitute(transform, "y", syntax::index());
  std::vector<Expr> watched = model.expressions();
  for (const auto& component : model.components)
    if (component.law <= Law::laplace)
      watched.push_back(substitute(transform, "y", component.location));
  const bool noisy = std::ranges::any_of(model.components, [](const auto& c) {
    return c.law == Law::normal || c.law == Law::laplace;
  });
  const auto label_cuts =
      noisy ? cuts_of({of_index}, -1000, 1000, refinement) : std::vector<double>();
  Evaluator<double> parts(calculus::Program(model.expressions(), {}));
  Evaluator<double> weigh(calculus::Program({of_index}, {}));
  std::vector<JointRow> rows;
  std::size_t size = 0;
  for (const auto& g : gaussian_rule(watched, refinement)) {
    checkpoint();
    JointRow& row = rows.emplace_back(JointRow{g, {}});
    parts(g.at);
    for (std::size_t c = 0; c < model.components.size(); ++c) {
      for (const auto& [mass, y] : label_rule(model.components[c].law, parts.output(3 * c + 1),
                                              parts.output(3 * c + 2), label_cuts, refinement)) {
        const double share = mass * parts.output(3 * c);
        if (share * g.mass < 1e-45) continue;
        row.transform.push_back({share, weigh(y)});
        if (!std::isfinite(weigh.output(0)))
          throw InputError(fmt::format("the transform is not finite at y = {:.6g}", y));
      }
    }
    if ((size += row.transform.size()) > most_joint_points) throw OverBudget();
  }
  return rows;
}

double largest_far_value(const model::Model& model, const Expr& transform) {
  std::vector<Expr> far_labels;
  for (const auto& component : model.components) {
    if (component.law == Law::noise_free) far_labels.push_back(component.location);
    if (component.law == Law::normal || component.law == Law::laplace)
      far_labels.push_back(syntax::index());
    if (component.law == Law::poisson)
      far_labels.push_back(make(syntax::Op::abs, {syntax::index()}));
  }
  double largest = -HUGE_VAL;
  for (const Expr& label : far_labels) {
    Evaluator<Ball> weigh(calculus::Program({substitute(transform, "y", label)}, {512}));
    for (const double side : {-1, 1}) {
      const double near = weigh(Ball(side * 1e3, 512)).to_double();
      const double far = weigh(Ball(side * 1e15, 512)).to_double();
      if (far == HUGE_VAL || far > 2 * std::abs(near) + 1) return HUGE_VAL;
      largest = std::max({largest, near, far});
    }
  }
  return largest;
}

}  // namespace gegen::theory
