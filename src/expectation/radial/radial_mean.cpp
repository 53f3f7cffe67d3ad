#include "expectation/radial/radial_mean.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "expectation/radial/weighted_rule.hpp"

namespace gegen::expectation {
namespace {

using numeric::End;

/// A rule of fewer nodes cannot estimate its error.
constexpr int least_weighted_nodes = 6;

class RadialRefinement {
 public:
  RadialRefinement(const RadialMeasure& law, const RadialIntegrand& integrand,
                   const Accuracy& accuracy)
      : law_(law),
        integrand_(integrand),
        accuracy_(accuracy),
        most_nodes_(of_this_pass(accuracy.outer_nodes())),
        fine_(numeric::PanelRule<double>::of(2 * most_nodes_ + 2)) {}

  RadialMean run() {
    sample_first_ranges();
    RadialMean mean;
    while (refine(mean.shortfall)) {
    }
    for (const Range& range : ranges_) {
      mean.mass += range.shape.mass;
      if (range.nodes > 0) mean.samples.push_back(range.sample);
    }
    for (double& shortfall : mean.shortfall) shortfall += left_out_;
    return mean;
  }

 private:
  /// Panels side by side with one rule. One with a root end stands alone.
  struct Range {
    std::vector<numeric::Panel<double>> panels;
    numeric::Nodes<double> measure = {};
    MeasureShape shape = {};
    int nodes = 0;  ///< None if it is left out.
    std::size_t sample = 0;
    double noise = 0;
    std::vector<double> sums = {};
    std::vector<double> errors = {};
    std::array<std::vector<double>, 2> end_values = {};  ///< At its first node and at its last.
  };

  /// Even in one pass and odd in the next.
  [[nodiscard]] int of_this_pass(double nodes) const {
    const int whole = static_cast<int>(std::ceil(nodes));
    return whole + (whole + accuracy_.refinement) % 2;
  }

  [[nodiscard]] Range range_of(std::vector<numeric::Panel<double>> panels) const {
    Range range{std::move(panels)};
    for (const auto& panel : range.panels) {
      const auto [t, weight] = fine_.place(panel);
      for (std::size_t i = 0; i < t.size(); ++i) {
        range.measure.x.push_back(t[i]);
        range.measure.weight.push_back(weight[i] * law_.density(t[i]));
      }
    }
    range.shape = shape_of(range.measure);
    return range;
  }

  void join_panels() {
    std::vector<numeric::Panel<double>> run;
    for (const auto& panel : law_.panels) {
      if (!run.empty() &&
          (run.front().left == End::root || panel.left != End::smooth || panel.right == End::root ||
           panel.high - run.front().low > law_.longest_join))
        ranges_.push_back(range_of(std::exchange(run, {})));
      run.push_back(panel);
    }
    ranges_.push_back(range_of(std::move(run)));
  }

  /// Beside a root end the functions are polynomials in the root of the distance from it.
  void sample(Range& range, int nodes) {
    const auto& panel = range.panels.front();
    const int side = panel.left == End::root ? 1 : panel.right == End::root ? -1 : 0;
    const double end = side > 0 ? panel.low : panel.high;
    numeric::Nodes<double> measure = range.measure;
    if (side != 0)
      for (double& x : measure.x) x = side * std::sqrt(side * (x - end));
    // Where the density underflows, or the points run together, they may be too few for a rule.
    const auto is_positive = [](double mass) { return mass > 0; };
    std::optional<WeightedRule> rule;
    if (std::ranges::count_if(measure.weight, is_positive) >= 2 * nodes && !panel.is_tiny())
      rule.emplace(measure, nodes);
    numeric::Nodes<double> radii = rule ? rule->nodes() : range.measure;
    if (rule && side != 0)
      for (double& x : radii.x) x = end + side * x * x;

    const auto [terms, noise] = integrand_.sample(radii);
    range.nodes = nodes;
    range.sample = samples_++;
    range.noise = noise;
    range.sums.clear();
    range.errors.clear();
    range.end_values = {};
    for (std::size_t j = 0; j < terms.rows(); ++j) {
      const auto row = terms.row(j);
      range.sums.push_back(std::reduce(row.begin(), row.end()));
      range.errors.push_back(rule ? rule->error(row) : range.sums.back());
      range.end_values[0].push_back(rule ? row.front() / radii.weight.front() : 1);
      range.end_values[1].push_back(rule ? row.back() / radii.weight.back() : 1);
    }
  }

  /// A model of the rate, which sets only where a range starts.
  [[nodiscard]] int nodes_for(double digits, const Range& range) const {
    // Of log r. Over a range with this deviation, a node gains a digit.
    constexpr double usual_deviation = 0.22;
    constexpr int spare_nodes = 3;
    // With its further digits, a pass then has about as many more nodes as on any other panel.
    constexpr int nodes_per_pass = 2;
    const double rate = std::log10(1 + 9 * usual_deviation / range.shape.deviation);
    const double nodes = std::max<double>(least_weighted_nodes, spare_nodes + digits / rate);
    return of_this_pass(
        std::min<double>(most_nodes_, nodes + nodes_per_pass * accuracy_.refinement));
  }

  /// The heaviest come first, and tell the others how large the means are.
  void sample_first_ranges() {
    // No function exceeds 1, so a range is left out if its mass is a tolerance divided by this.
    constexpr int light_range_divisor = 100;
    join_panels();
    std::vector<std::size_t> order(ranges_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t i) { return ranges_[i].shape.mass; });
    std::vector<double> sums;
    for (const std::size_t i : order) {
      Range& range = ranges_[i];
      double digits = sums.empty() ? accuracy_.digits : 0;
      bool matters = sums.empty();
      for (std::size_t j = 0; j < sums.size(); ++j) {
        const double share =
            range.shape.mass / (accuracy_.relative() * sums[j] + accuracy_.negligible());
        matters |= share * light_range_divisor > 1;
        digits = std::max(digits, std::log10(share * value_beside(i, j)));
      }
      if (!matters) {
        left_out_ += range.shape.mass;
        continue;
      }
      sample(range, nodes_for(std::min(digits, accuracy_.digits), range));
      sums.resize(range.sums.size());
      for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += range.sums[j];
    }
  }

  /// A guess at a function in a range, from the nearest node of a neighbour.
  [[nodiscard]] double value_beside(std::size_t i, std::size_t row) const {
    if (row == 0) return 0;  // The probability is nearly constant, and so needs no nodes.
    if (i > 0 && ranges_[i - 1].nodes > 0) return ranges_[i - 1].end_values[1][row];
    if (i + 1 < ranges_.size() && ranges_[i + 1].nodes > 0)
      return ranges_[i + 1].end_values[0][row];
    return 1;
  }

  /// The nodes with which each range is likely to do, if it has too few; otherwise 0.
  [[nodiscard]] std::vector<double> wanted_nodes(std::vector<double>& shortfall) const {
    // The error is taken to fall geometrically, and a second failure would cost more than these.
    constexpr int spare_nodes = 2;
    const auto is_sampled = [](const Range& range) { return range.nodes > 0; };
    const auto count = static_cast<double>(std::ranges::count_if(ranges_, is_sampled));
    shortfall.assign(std::ranges::find_if(ranges_, is_sampled)->sums.size(), 0);
    std::vector<double> wanted(ranges_.size());
    for (std::size_t j = 0; j < shortfall.size(); ++j) {
      double sum = 0;
      double error = 0;
      for (const Range& range : ranges_) {
        if (!is_sampled(range)) continue;
        sum += range.sums[j];
        error += range.errors[j];
      }
      const double allowed = integrand_.tolerance(sum);
      if (!(error > allowed)) continue;
      shortfall[j] = error;
      for (std::size_t i = 0; i < ranges_.size(); ++i) {
        const Range& range = ranges_[i];
        if (!is_sampled(range) || range.panels.front().is_tiny()) continue;
        const double own = range.sums[j];
        const double target = std::max(
            allowed / count, range.noise + own * std::abs(range.panels.front().node_rounding()));
        if (!(range.errors[j] > target)) continue;
        const double gained = std::log(own / range.errors[j]);
        wanted[i] = std::max(
            wanted[i],
            gained > 0 ? spare_nodes + range.nodes * std::log(own / target) / gained : HUGE_VAL);
      }
    }
    return wanted;
  }

  [[nodiscard]] std::array<Range, 2> halves_of(const Range& range) const {
    const auto& panels = range.panels;
    if (panels.size() == 1) {
      const auto [left, right] = panels[0].split();
      return {range_of({left}), range_of({right})};
    }
    const auto middle = panels.begin() + std::ssize(panels) / 2;
    return {range_of({panels.begin(), middle}), range_of({middle, panels.end()})};
  }

  /// Gives more nodes to the ranges that need them, or halves them. Says whether there were any.
  bool refine(std::vector<double>& shortfall) {
    const auto wanted = wanted_nodes(shortfall);
    std::vector<Range> refined;
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      Range& range = ranges_[i];
      if (wanted[i] <= most_nodes_) {
        if (wanted[i] > 0) sample(range, of_this_pass(wanted[i]));
        refined.push_back(std::move(range));
        continue;
      }
      for (Range& half : halves_of(range)) {
        if (half.shape.mass > 0)
          sample(half, std::min(most_nodes_, range.nodes + tuning::node_step));
        refined.push_back(std::move(half));
      }
    }
    ranges_ = std::move(refined);
    return std::ranges::max(wanted) > 0;
  }

  const RadialMeasure& law_;
  const RadialIntegrand& integrand_;
  Accuracy accuracy_;
  int most_nodes_;
  numeric::PanelRule<double> fine_;  ///< For the density alone.
  std::vector<Range> ranges_;        ///< In the order of t.
  std::size_t samples_ = 0;
  double left_out_ = 0;
};

}  // namespace

RadialMean mean_over_radii(const RadialMeasure& measure, const RadialIntegrand& integrand,
                           const Accuracy& accuracy) {
  return RadialRefinement(measure, integrand, accuracy).run();
}

numeric::Nodes<double> rule_over_radii(const RadialMeasure& measure, const Accuracy& accuracy) {
  numeric::Nodes<double> rule;
  const auto sample = [&](const numeric::Nodes<double>& nodes) {
    RadialIntegrand::Sample ones{{2, nodes.x.size()}, 0};
    for (std::size_t i = 0; i < nodes.x.size(); ++i) {
      rule.x.push_back(nodes.x[i]);
      rule.weight.push_back(ones.terms(0, i) = ones.terms(1, i) = nodes.weight[i]);
    }
    return ones;
  };
  const double mass =
      mean_over_radii(measure, {sample, [](double) { return HUGE_VAL; }}, accuracy).mass;
  for (double& weight : rule.weight) weight /= mass;
  return rule;
}

}  // namespace gegen::expectation
