#include "expectation/joint/nested.hpp"

namespace gegen::expectation {
namespace {

using numeric::End;

/// No inner integral is rougher than this, however little it weighs.
constexpr double loosest_tolerance = 1e-3;

}  // namespace

NestedIntegral::NestedIntegral(NestedFormula& formula, std::vector<Axis> axes, int first,
                               int least_degree, int degree, int nodes, Budget& budget)
    : formula_(formula),
      first_(first),
      outer_rule_(numeric::PanelRule<double>::of(nodes)),
      inner_rule_(numeric::PanelRule<double>::of(inner_nodes(nodes))),
      budget_(budget) {
  for (Axis& axis : axes) levels_.push_back({std::move(axis)});
  std::vector<Harmonic> within{{}};
  for (auto level = levels_.rbegin(); level != levels_.rend(); within = (level++)->harmonics) {
    const bool is_outermost = level + 1 == levels_.rend();
    const int last = level->axis.families.empty() ? 0 : degree / level->axis.degree_step;
    for (std::size_t inner = 0; inner < within.size(); ++inner) {
      for (int k = 0; k <= last; ++k) {
        Harmonic harmonic = within[inner];
        harmonic.degree += k * level->axis.degree_step;
        if (!level->axis.families.empty()) harmonic.powers.insert(harmonic.powers.begin(), k);
        if (harmonic.degree > degree ||
            (is_outermost && harmonic.degree > 0 && harmonic.degree < least_degree))
          continue;
        level->harmonics.push_back(std::move(harmonic));
        level->factors.emplace_back(k, inner);
      }
    }
    level->polynomials.resize(last + 1);
  }
}

double NestedIntegral::add(Leaf& leaf, double tolerance, std::vector<double>& sums) {
  leaf_ = &leaf;
  shortfall_ = 0;
  add_from(first_, tolerance, sums, 1);
  for (const std::size_t harmonic : silent_)
    for (std::size_t i = harmonic; i < sums.size(); i += harmonics().size()) sums[i] = 0;
  return shortfall_;
}

// `scale` is the weight that the outer variables give to this integral.
std::uint64_t NestedIntegral::add_from(int level, double tolerance, std::vector<double>& sums,
                                       double scale) {
  if (level == innermost()) return add_line(tolerance, &sums, scale);
  const Layout layout = lay_out(level, tolerance);
  OuterIntegrand integrand{[&](double x, double weight, std::vector<double>& part) {
    return add_node(level, x, weight, tolerance, scale, part);
  }};
  if (level + 1 == innermost())
    integrand.locate = [&](const Interval& range) {
      Layout found;
      add_changes(level, range, {form_at(level, range.low), form_at(level, range.high)}, tolerance,
                  found);
      return found.singular.empty() ? inner_point(range) : found.singular[0].at;
    };
  const auto panels = panels_of(levels_[level - first_].axis.cuts, layout.singular, layout.soft);
  shortfall_ += scale * add_over_panels(integrand, panels, outer_rule_, tolerance, sums);
  return layout.form;
}

NodeReport NestedIntegral::add_node(int level, double x, double weight, double tolerance,
                                    double scale, std::vector<double>& sums) {
  Level& own = levels_[level - first_];
  Level& inner = levels_[level + 1 - first_];
  NodeValues density;
  NodeValues z;
  own.axis.weigh({&x, 1}, density, z);
  own.axis.write_polynomials(0, z, 1, own.polynomials);
  const double size = density[0] * (1 + std::abs(own.polynomials.back()[0]));
  weight *= density[0];
  formula_.fix(level, x);
  inner.sums.clear();
  NodeReport report{.form = add_from(level + 1, std::min(tolerance / (4 * size), loosest_tolerance),
                                     inner.sums, scale * weight)};
  const std::size_t columns = own.harmonics.size();
  const std::size_t inner_columns = inner.harmonics.size();
  const std::size_t rows = inner.sums.size() / inner_columns;
  budget_.spend(150 + 4.0 * rows * columns);
  if (rows == 0) return report;
  sums.resize(std::max(sums.size(), rows * columns));
  // The summaries mix the rows first, and then the columns.
  boost::container::small_vector<double, 64> mixture(inner_columns);
  for (std::size_t row = 1; row < rows; ++row) {
    const double factor = mixing_factor(row, 2);
    for (std::size_t c = 0; c < inner_columns; ++c)
      mixture[c] += factor * inner.sums[row * inner_columns + c];
  }
  for (std::size_t c = 0, last = 0; c < columns; ++c) {
    const auto [k, from] = own.factors[c];
    if (std::exchange(last, from) != from && own.axis.families.size() > 1)
      own.axis.write_polynomials(inner.harmonics[from].degree, z, 1, own.polynomials);
    const double factor = weight * own.polynomials[k][0];
    sums[c] += factor * own.polynomials[k][0] * inner.sums[from];
    for (std::size_t row = 1; row < rows; ++row)
      sums[row * columns + c] += factor * inner.sums[row * inner_columns + from];
    for (const std::size_t j : {0, 1})
      report.summaries[j] += mixing_factor(c, j) * factor * mixture[from];
  }
  return report;
}

std::uint64_t NestedIntegral::add_line(double tolerance, std::vector<double>* sums, double scale) {
  const int level = innermost();
  std::uint64_t form = 0;
  const auto visit = [&](const Interval& piece) {
    form = mixed(form, formula_.pattern(level, level));
    if (!leaf_->takes_piece(inner_point(piece))) return;
    Points singular;
    Points soft;
    for (const Watch& watch : leaf_->watches)
      if (watch.is_singular || sums != nullptr)
        add_crossings(formula_, level, {watch.step}, watch.levels, piece,
                      watch.is_singular ? singular : soft, budget_);
    if (sums != nullptr) add_feature_cuts(formula_, level, piece, soft, budget_);
    for_each_between(piece, singular, [&](const Interval& stretch) {
      const double x = inner_point(stretch);
      for (const Watch& watch : leaf_->watches) {
        if (!watch.is_singular) continue;
        const double value = formula_.at(level, x, {watch.step}).value;
        form =
            mixed(form, std::ranges::count_if(watch.levels, [&](double y) { return value > y; }));
      }
      if (sums != nullptr && leaf_->takes_stretch(x))
        add_stretch(stretch, soft, tolerance, *sums, scale);
    });
  };
  for_each_piece(formula_, level, levels_.back().axis.range(), std::ref(visit), budget_);
  return form;
}

void NestedIntegral::add_stretch(const Interval& stretch, const Points& soft, double tolerance,
                                 std::vector<double>& sums, double scale) {
  // A sliver beside a usual cut is not worth a panel.
  constexpr double sliver = 0.6;
  Points cuts = soft;
  for (const auto& cut : levels_.back().axis.cuts)
    if (cut.at > stretch.low + sliver && cut.at < stretch.high - sliver) cuts.push_back(cut.at);
  boost::container::small_vector<numeric::Panel<double>, 12> open;
  for_each_between(stretch, cuts, [&](const Interval& part) {
    open.push_back({part.low, part.high});
  });
  if (leaf_->has_root_ends) {
    if (open.size() == 1) {
      const auto halves = open[0].split();
      open.assign(halves.begin(), halves.end());
    }
    open.front().left = open.back().right = End::root;
  }
  // Rounding in the link may be above the tolerance, and then no split helps.
  constexpr int most_panels = 500;
  for (int count = 0; !open.empty(); ++count) {
    const numeric::Panel<double> panel = open.back();
    open.pop_back();
    const bool can_split = panel.high - panel.low > same_point && count < most_panels;
    const double error = try_panel(panel, can_split ? tolerance : Interval::infinity, sums);
    if (error <= tolerance) continue;
    if (std::isnan(error))
      throw NotReached("the model is undefined, or too large for double precision, at an input");
    if (can_split)
      for (const auto& half : panel.split()) open.push_back(half);
    else
      shortfall_ += scale * error;
  }
}

double NestedIntegral::try_panel(const numeric::Panel<double>& panel, double tolerance,
                                 std::vector<double>& sums) {
  Level& own = levels_.back();
  const std::size_t n = inner_rule_.size();
  NodeValues x;
  NodeValues weight;
  inner_rule_.place(panel, x, weight);
  NodeValues density;
  NodeValues z;
  own.axis.weigh({x.data(), n}, density, z);
  own.axis.write_polynomials(0, z, n, own.polynomials);
  formula_.run(innermost(), {x.data(), n});
  leaf_->write(n, rows_);
  const std::size_t columns = own.harmonics.size();
  budget_.spend(100 + n * (8 + 0.4 * formula_.cost() + (1 + 0.3 * columns) * rows_.values.size()));

  std::array<NodeValues, 2> terms{};
  for (std::size_t row = 0; row < rows_.values.size(); ++row) {
    const double factor = mixing_factor(row, 2);
    for (std::size_t i = 0; i < n; ++i) terms[0][i] += factor * rows_.values[row][i];
  }
  for (std::size_t i = 0; i < n; ++i) {
    weight[i] *= density[i];
    terms[0][i] *= weight[i];
    terms[1][i] = terms[0][i] * own.polynomials.back()[i];
  }
  const double error =
      inner_rule_.error({terms[0].data(), n}) + inner_rule_.error({terms[1].data(), n});
  if (!(error <= tolerance)) return error;

  sums.resize(std::max(sums.size(), (1 + rows_.first + rows_.values.size()) * columns));
  for (std::size_t c = 0; c < columns; ++c) {
    const NodeValues& polynomial = own.polynomials[own.factors[c].first];
    NodeValues weighted;
    NodeValues squared;
    for (std::size_t i = 0; i < n; ++i) {
      weighted[i] = weight[i] * polynomial[i];
      squared[i] = weighted[i] * polynomial[i];
    }
    sums[c] += dot(squared, rows_.mass, n);
    for (std::size_t row = 0; row < rows_.values.size(); ++row)
      sums[(1 + rows_.first + row) * columns + c] += dot(weighted, rows_.values[row], n);
  }
  return error;
}

}  // namespace gegen::expectation
