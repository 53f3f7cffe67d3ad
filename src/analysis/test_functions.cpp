#include "analysis/test_functions.hpp"

#include <algorithm>

#include "analysis/inner_noise.hpp"
#include "analysis/symmetry.hpp"
#include "calculus/algebra.hpp"
#include "calculus/pieces.hpp"
#include "calculus/shell.hpp"
#include "channel/channel.hpp"

namespace gegen::analysis {
namespace {

using calculus::to_expression;
using model::Component;
using model::Law;
using numeric::Ball;
using namespace syntax;

constexpr std::size_t most_labels = 64;

/// Distinct labels that are typical of the model, in increasing order.
std::vector<Ball> typical_labels(const model::Model& model, const calculus::Scope& scope) {
  std::vector<Ball> labels;
  for (const auto& component : model.components) {
    calculus::Evaluator<Ball> evaluate(
        calculus::Program({component.location, component.scale}, scope));
    for (const double g : {-1.73, -1.09, -0.61, -0.17, 0.29, 0.83, 1.37}) {
      const Ball location = evaluate(Ball(g, scope.precision));
      const Ball spread = channel::of(component).is_additive() ? evaluate.output(1) : Ball(0.5);
      for (const Ball& y : {location - spread, location + spread})
        if (std::abs(y.log2_magnitude()) < 1e5 || y.is_zero())
          if (std::ranges::none_of(labels, [&](const Ball& other) { return other.overlaps(y); }))
            labels.push_back(y);
    }
  }
  std::ranges::sort(labels, [](const Ball& a, const Ball& b) { return a < b; });
  return labels;
}

/// A short binary fraction well within `spread` of x.
Expr rounded_near(const Ball& x, const Ball& spread) {
  const auto shift = 8 - static_cast<long>(spread.log2_magnitude());
  Ball whole = ldexp(x.midpoint(), shift);
  arf_floor(arb_midref(whole.get()), arb_midref(whole.get()));
  return to_expression(ldexp(whole, -shift));
}

}  // namespace

std::vector<Expr> bounded_test_means(const model::Model& model, const calculus::Scope& scope) {
  if (model.has_outer()) {
    const auto plain = without_outer(model);
    return plain ? bounded_test_means(*plain, scope) : std::vector<Expr>();
  }
  const auto labels = typical_labels(model, scope);
  if (labels.size() < 2) return {};
  std::vector<Expr> means;
  const auto mixed = [&](const auto& of_component) {
    Expr mean = number(0);
    for (const auto& component : model.components) {
      const Expr own = of_component(component);
      if (!own) return;
      mean = mean + component.weight * own;
    }
    means.push_back(mean);
  };
  if (std::ranges::all_of(model.components,
                          [](const Component& c) { return c.law == Law::noise_free; })) {
    for (const std::size_t i : {labels.size() / 2, labels.size() - 1, std::size_t{1}}) {
      const Expr level = rounded_near((labels[i - 1] + labels[i]) / 2, labels[i] - labels[i - 1]);
      mixed([&](const Component& c) {
        return number(2) * make(Op::greater, {c.location, level}) - number(1);
      });
    }
  }
  const Ball range = labels.back() - labels.front();
  for (const int turns : {2, 5}) {
    for (const int phase : {0, 1}) {
      mixed([&](const Component& c) {
        const Expr t = rounded_near(turns / range, 1 / range);
        const Expr centre = rounded_near(labels[labels.size() / 2], range);
        const Expr shift = number(3 * phase) / number(2) - t * centre;
        // The components of a mixture would each damp the wave by a factor of their own.
        return model.components.size() > 1
                   ? channel::of(c).wave_mean(t, shift, c.location, c.scale)
                   : channel::of(c).damped_wave_mean(t, shift, c.location, c.scale);
      });
    }
  }
  return means;
}

std::optional<std::vector<Expr>> label_probabilities(const model::Model& model,
                                                     const calculus::Scope& scope, double reach,
                                                     Budget& budget) {
  std::vector<Expr> labels;
  std::vector<Expr> probabilities;
  bool told_apart = true;
  const auto position = [&](const Expr& label) {
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (calculus::is_zero(label - labels[i])) return i;
      told_apart &= !calculus::constant_value(label - labels[i], scope).contains_zero();
    }
    labels.push_back(label);
    probabilities.push_back(number(0));
    return labels.size() - 1;
  };
  for (const auto& component : with_two_valued_laws(model).components) {
    const Expr& location = component.location;
    const auto add = [&](std::size_t i, const Expr& p) {
      probabilities[i] = probabilities[i] + component.weight * p;
    };
    if (channel::of(component).support() == channel::Support::two_values) {
      for (const auto& [label, probability] : channel::of(component).outcomes(location))
        add(position(label), probability);
      continue;
    }
    if (component.law != Law::noise_free || (!scope.r && uses_symbol(location, "r")))
      return std::nullopt;
    std::vector<std::size_t> seen;
    for (const auto& piece :
         calculus::split_into_pieces({location}, scope, -reach, reach, budget)) {
      if (uses_index(piece.formulas[0]) || labels.size() > most_labels) return std::nullopt;
      const std::size_t i = position(piece.formulas[0]);
      if (std::ranges::find(seen, i) != seen.end()) continue;
      seen.push_back(i);
      add(i, make(Op::equal, {location, piece.formulas[0]}));
    }
  }
  return told_apart ? std::optional(probabilities) : std::nullopt;
}

model::Model with_sign_labels(model::Model model, const Expr& mean) {
  model.components = {{number(1), Law::signs, mean, number(0)}};
  return model;
}

}  // namespace gegen::analysis
