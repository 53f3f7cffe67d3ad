#include "expectation/joint/joint.hpp"

#include "calculus/pieces.hpp"
#include "channel/channel.hpp"
#include "expectation/joint/band_search.hpp"
#include "expectation/joint/folding.hpp"
#include "expectation/joint/variables.hpp"

namespace gegen::expectation {
namespace {

/// Rows for the label's mean and for its square.
class MeanLeaf final : public Leaf {
 public:
  MeanLeaf(NestedFormula& formula, int level) : formula_(formula), level_(level) {}

  void write(std::size_t count, Rows& rows) override {
    rows.values.assign(1, formula_.values(level_, formula_.output(1)));
    for (std::size_t i = 0; i < count; ++i) {
      rows.values[0][i] = (rows.values[0][i] - centre) / unit;
      rows.mass[i] = rows.values[0][i] * rows.values[0][i];
    }
  }

  double centre = 0;
  double unit = 1;

 private:
  NestedFormula& formula_;
  int level_;
};

/// Where a scale is 0 on a whole piece, the label there is a law of its own.
model::Model with_silent_parts(model::Model model) {
  for (const model::Component& noisy : std::vector(model.components)) {
    if (channel::of(noisy).support() != channel::Support::line ||
        !(calculus::has_switch(noisy.scale) || calculus::rational_value(noisy.scale) == 0))
      continue;
    model.components.push_back(
        {noisy.weight * make(syntax::Op::equal, {noisy.scale, syntax::number(0)}),
         model::Law::noise_free, noisy.label_at(noisy.location), syntax::number(0)});
  }
  return model;
}

std::vector<syntax::Expr> outputs_of(const model::Model& model) {
  std::vector<syntax::Expr> outputs;
  for (const auto& component : model.components)
    for (auto& output : LabelSource::outputs_for(component)) outputs.push_back(std::move(output));
  return outputs;
}

int nodes_for(const JointAccuracy& accuracy) {
  const double digits = -std::log10(accuracy.tolerance);
  return std::clamp(static_cast<int>(digits) + 3 + accuracy.refinement, 6, 24);
}

class JointPass {
 public:
  JointPass(const JointProblem& problem, const JointAccuracy& accuracy, Budget& budget)
      : problem_(problem),
        tolerance_(accuracy.tolerance),
        seconds_(accuracy.seconds),
        label_cuts_(accuracy.label_cuts),
        nodes_(nodes_for(accuracy)),
        variables_(lay_out_variables(problem, accuracy, budget)),
        model_(with_silent_parts(variables_.model)),
        formula_(outputs_of(model_), variables_.axes.size()),
        integral_(formula_, {variables_.axes.begin() + variables_.seen, variables_.axes.end()},
                  variables_.seen, problem.degree - problem.lower_degrees, problem.degree, nodes_,
                  budget),
        setting_{
            formula_, integral_, variables_.seen,   static_cast<int>(variables_.axes.size()) - 1,
            {},       nodes_,    1e-3 * tolerance_, budget},
        mean_(formula_, setting_.last) {
    problem.plan.take(Route::nested_bands);
    for (const Axis& axis : std::span(variables_.axes).subspan(variables_.seen))
      setting_.box.push_back(axis.unfolded_range());
    for (const unsigned flip : variables_.flips)
      for (std::size_t c = 0; c < integral_.harmonics().size(); ++c)
        if (flip < 1U << problem.hidden && negates(flip, integral_.harmonics()[c]))
          integral_.silence(c);
    for (std::size_t c = 0; c < model_.components.size(); ++c) {
      const auto step = [&](std::size_t k) { return formula_.output(5 * c + k); };
      sources_.push_back(LabelSource::of(model_.components[c],
                                         {step(0), step(1), step(2), step(3), step(4)}, setting_));
    }
  }

  LabelRule label_rule(double tolerance, const Guide& guide) {
    // Within an outer integral, no one rule may take the time of all. The heavy nodes need the
    // most.
    const double radii = static_cast<double>(variables_.radii.radius.size());
    const double sharers = variables_.seen == 0                ? 1
                           : variables_.seen == 1 && radii > 0 ? radii / 2
                                                               : 12;
    return rule_for_label(sources_, setting_, {tolerance, seconds_ / sharers, label_cuts_}, guide);
  }

  JointMoments moments() {
    if (problem_.correlation) measure_mean();
    std::vector<double> sums;
    const double shortfall = add_from(0, tolerance_, sums);
    const double total = sums[1];
    const auto& harmonics = integral_.harmonics();
    const long size = std::ssize(harmonics) - 1;
    JointMoments result{numeric::Dense(size, size), (sums[0] + shortfall) / total};
    for (auto entry = sums.begin() + leading_entries; double& value : result.gamma.all())
      value = *entry++ / total;
    for (long i = 0; i < size; ++i) result.degrees.push_back(harmonics[i + 1].degree);
    // The half of a known axis that was folded away cancels these.
    for (const unsigned flip : variables_.flips)
      for (long i = 0; i < size; ++i)
        for (long j = 0; j < size; ++j)
          if (negates(flip, harmonics[i + 1]) != negates(flip, harmonics[j + 1]))
            result.gamma(i, j) = 0;
    return result;
  }

 private:
  /// The entries of a sum are what is omitted, the total by which they are divided, and Γ.
  static constexpr std::size_t leading_entries = 2;

  /// Brings the label's mean to the size 1, to which the tolerance refers.
  void measure_mean() {
    Interval range(Interval::infinity, -Interval::infinity);
    for (int i = 0; i < 32; ++i) {
      for (int level = 0; level <= setting_.last; ++level)
        formula_.fix(level, 2 * std::sin((i + 0.4) * (level + M_SQRT2) * M_E));
      range = hull(range, formula_.fixed(formula_.output(1)));
    }
    mean_.centre = (range.low + range.high) / 2;
    if (range.high > range.low) mean_.unit = range.high - range.low;
  }

  /// The entries at one value of what is seen.
  std::vector<double> entries_here(double tolerance) {
    LabelRule rule;
    double total = 1;
    if (problem_.correlation) {
      const std::size_t columns = integral_.harmonics().size();
      std::vector<double> sums(2 * columns);
      rule.omitted = integral_.add(mean_, tolerance, sums);
      rule.nodes = {{1, 0, {sums.begin() + columns + 1, sums.end()}}};
      total = sums[0];
    } else {
      rule = label_rule(tolerance, nullptr);
    }
    std::vector<double> entries{rule.omitted, total};
    const std::size_t size = integral_.harmonics().size() - 1;
    entries.resize(leading_entries + size * size);
    setting_.budget.spend(1.0 * rule.nodes.size() * size * size);
    const auto& harmonics = integral_.harmonics();
    for (std::size_t i = 0; i < size; ++i)
      for (std::size_t j = 0; j < size; ++j)
        if (harmonics[i + 1].degree == harmonics[j + 1].degree)
          for (const auto& [mass, y, means] : rule.nodes)
            entries[leading_entries + i * size + j] += mass * means[i] * means[j];
    return entries;
  }

  double add_from(int level, double tolerance, std::vector<double>& sums) {
    if (level == variables_.seen) return sums = entries_here(tolerance), 0;
    const Axis& axis = variables_.axes[level];
    const auto add = [&](double x, double mass, double density, std::vector<double>& part) {
      constexpr double loosest = 1e-3;
      formula_.fix(level, x);
      std::vector<double> entries;
      const double shortfall = add_from(level + 1, std::min(tolerance / density, loosest), entries);
      entries[0] += shortfall;
      part.resize(entries.size());
      NodeReport report{.noise = mass * entries[0]};
      for (std::size_t i = 0; i < entries.size(); ++i) {
        part[i] += mass * entries[i];
        for (std::size_t j = 0; j < 2 && i > 0; ++j)
          report.summaries[j] += mixing_factor(i, j) * mass * entries[i];
      }
      return report;
    };
    if (level == 0 && !variables_.radii.radius.empty()) {
      const auto& [radius, mass] = variables_.radii;
      for (std::size_t i = 0; i < radius.size(); ++i)
        add(radius[i], mass[i], mass[i] * static_cast<double>(radius.size()), sums);
      return 0;
    }
    std::vector<numeric::Cut<double>> switches;
    Points soft;
    for_each_piece(
        formula_, level, axis.range(),
        [&](const Interval& piece) {
          switches.push_back({piece.low, numeric::End::edge});
          add_feature_cuts(formula_, level, piece, soft, setting_.budget);
        },
        setting_.budget);
    const double width = axis.range().high - axis.range().low;
    const OuterIntegrand integrand{[&](double x, double weight, std::vector<double>& part) {
      NodeValues density;
      NodeValues z;
      axis.weigh({&x, 1}, density, z);
      return add(x, weight * density[0], width * density[0], part);
    }};
    return add_over_panels(integrand, panels_of(axis.cuts, switches, soft),
                           numeric::PanelRule<double>::of(nodes_), tolerance, sums);
  }

  const JointProblem& problem_;
  double tolerance_;
  double seconds_;
  std::span<const numeric::Cut<double>> label_cuts_;
  int nodes_;
  JointVariables variables_;
  model::Model model_;
  NestedFormula formula_;
  NestedIntegral integral_;
  LabelSource::Setting setting_;
  MeanLeaf mean_;
  std::vector<std::unique_ptr<LabelSource>> sources_;
};

}  // namespace

JointMoments joint_moments(const JointProblem& problem, const JointAccuracy& accuracy,
                           Budget& budget) {
  return JointPass(problem, accuracy, budget).moments();
}

LabelRule joint_label_rule(const JointProblem& problem, const JointAccuracy& accuracy,
                           const Guide& guide, Budget& budget) {
  return JointPass(problem, accuracy, budget).label_rule(accuracy.tolerance, guide);
}

}  // namespace gegen::expectation
