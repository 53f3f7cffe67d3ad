#include "theory/matrix_bayes/output_channel.hpp"

#include <numeric>

#include "analysis/conditional_mean.hpp"
#include "theory/matrix_bayes/growth.hpp"
#include "theory/matrix_bayes/local_rules.hpp"
#include "theory/matrix_bayes/sampled_output.hpp"

namespace gegen::theory::matrix_bayes {
namespace {

using syntax::Expr;

constexpr long most_label_nodes = 3000;

/// One evaluation may take this share of the work that is left.
void charge(double nanoseconds, Budget& budget) {
  constexpr double largest_share = 0.35;
  if (!(nanoseconds < 1e9 * largest_share * budget.seconds_left())) throw OverBudget();
  budget.spend(nanoseconds);
}

/// E[y | x] and Var(y | x), if they are expressions.
std::optional<std::vector<Expr>> mean_and_variance(const model::Model& model) {
  const Expr mean = analysis::label_mean(model);
  if (!mean) return std::nullopt;
  Expr variance = syntax::number(0);
  for (const auto& component : model.components) {
    const Expr first = analysis::mean_given_input(component, syntax::index());
    const Expr second = analysis::mean_given_input(component, syntax::index() * syntax::index());
    if (!first || !second) return std::nullopt;
    // A law on the line is centred first, so that nothing cancels.
    const channel::Channel& law = channel::of(component);
    const Expr own = law.is_additive() && !component.outer
                         ? law.moment(2, syntax::number(0), component.scale)
                         : second - first * first;
    variance = variance + component.weight * own;
    if (model.components.size() > 1)
      variance = variance + component.weight * (first - mean) * (first - mean);
  }
  if (!has_all_moments(mean) || !has_all_moments(variance)) return std::nullopt;
  return std::vector{mean, variance};
}

void add_on_grid(Grid& grid, const Grid::Functions& likelihoods, std::span<const double> lengths,
                 ScoreSums& sums, Budget& budget) {
  const long labels = std::ssize(lengths);
  const auto tables =
      grid.smoothed(likelihoods, labels, moment_count(std::ssize(grid.axes())), budget);
  std::vector<double> moments(tables.size());
  for (long entry = 0; const double mass : grid.masses()) {
    double likeliest = 0;
    for (const double length : lengths) {
      for (std::size_t m = 0; m < tables.size(); ++m) moments[m] = tables[m].all()[entry];
      ++entry;
      sums.add(mass * length, moments);
      likeliest = std::max(likeliest, moments[0]);
    }
    sums.add_likeliest(mass * likeliest);
  }
}

/// The mean over some points of the second column, plus the variance of the first.
double variance_over(const Dense& powers, std::span<const double> weights) {
  const double total = std::reduce(weights.begin(), weights.end());
  const double mean =
      std::inner_product(weights.begin(), weights.end(), powers.col(0).begin(), 0.0) / total;
  double sum = 0;
  for (long i = 0; i < powers.rows(); ++i)
    sum += weights[i] * (powers(i, 1) + (powers(i, 0) - mean) * (powers(i, 0) - mean));
  return sum / total;
}

/// The grid, unless it would be too fine.
std::optional<Grid> grid_for(const Link& link, const Spread& spread, const Pass& pass,
                             double noise_rate, double labels = 3) {
  // Its moments are not centred, so that their error grows as V shrinks.
  constexpr double least_variance = 5e-4;
  if (spread.v[0] < least_variance) return std::nullopt;
  // Along one axis nodes are cheap, and nothing averages their errors out. Shifted at random, a
  // coarser grid has no bias, but it has more variance.
  const bool has_one_axis = spread.q.size() == 1 || spread.q[1] == 0;
  for (double coarseness = has_one_axis ? 0.5 : 1;; coarseness *= 1.3) {
    Grid grid(link, spread, pass, noise_rate, coarseness);
    if (pass.seed == 0 || coarseness > 2 || grid.nanoseconds(0, 3, labels) < 6e7) return grid;
  }
}

}  // namespace

OutputChannel::OutputChannel(const Link& link)
    : link_(link), laws_(link, link.model.expressions()), equal_terms_(EqualTerms::of(link)) {
  if (const auto outputs = link.is_relabelled ? std::nullopt : mean_and_variance(link.model))
    powers_.emplace(link, *outputs);
}

void OutputChannel::require_full_quadrature() const {
  if (!has_full_quadrature()) throw NotReached("no quadrature applies to so many directions");
}

bool OutputChannel::has_full_quadrature() const {
  if (!link_.walls || link_.size() > 3) return false;
  if (link_.varies_without_noise()) return link_.size() == 2;
  return LabelNodes::suit(link_) &&
         std::ranges::all_of(link_.model.components, [](const model::Component& component) {
           const channel::Channel& law = channel::of(component);
           return law.support() != channel::Support::line ||
                  (law.shape().is_gaussian && !uses_index(component.scale));
         });
}

bool OutputChannel::has_classes() const {
  for (std::size_t c = 0; c < link_.has_steps.size(); ++c) {
    const model::Component& component = link_.model.components[c];
    const channel::Support support = channel::of(component).support();
    const bool is_rounded = find(component.location, [](const syntax::Expression& part) {
                              return is_rounding(part.op);
                            }) != nullptr;
    if (support != channel::Support::two_values &&
        (support != channel::Support::location || !link_.has_steps[c] || is_rounded))
      return false;
  }
  return true;
}

Response OutputChannel::response(const Spread& spread, const Pass& pass, Budget& budget) {
  if (pass.is_sampled) return sampled_response(link_, laws_, spread, pass, budget);
  if (equal_terms_ && EqualTerms::suits(spread))
    return equal_terms_->at(spread, pass, budget).response;
  require_full_quadrature();
  return link_.varies_without_noise() ? with_curves(spread, pass, budget)
                                      : with_label_rule(spread, pass, budget);
}

Response OutputChannel::with_curves(const Spread& spread, const Pass& pass, Budget& budget) {
  CurveSums& curves = curves_.try_emplace(pass.depth, link_, pass.depth, budget).first->second;
  auto grid = grid_for(link_, spread, pass, 0, most_label_nodes);
  if (!grid) throw OverBudget();
  // The curves count their own work.
  Budget trial = budget;
  charge(curves.nanoseconds(spread, *grid), trial);
  ScoreSums sums(spread.scaled_axes(spread.v));
  if (const auto& atoms = curves.atoms(); !atoms.empty()) {
    PointValues link(link_, with_gradient(link_));
    const auto count = static_cast<double>(atoms.size());
    charge(grid->nanoseconds(link.nanoseconds(), count, count), budget);
    const auto indicators = [&](const Dense& points) {
      const Dense values = link(points);
      Rows rows{0, Dense(std::ssize(atoms), points.rows())};
      for (long i = 0; i < points.rows(); ++i) {
        bool is_flat = true;
        for (long j = 1; j < values.cols(); ++j) is_flat &= values(i, j) == 0;
        for (long a = 0; a < std::ssize(atoms); ++a)
          rows.values(a, i) = is_flat && are_tied(atoms[a], values(i, 0)) ? 1 : 0;
      }
      return rows;
    };
    add_on_grid(*grid, indicators, std::vector(atoms.size(), 1.0), sums, budget);
  }
  curves.add(spread, *grid, sums, budget);
  return sums.response();
}

Response OutputChannel::with_label_rule(const Spread& spread, const Pass& pass, Budget& budget) {
  // Every piece has points of this rule. Between them a location may go further than at any.
  const double survey_width = link_.is_stepped ? 2 : link_.size() > 2 ? 0.5 : 0.2;
  const Dense survey =
      CellRule(link_.walls.value(), std::vector(link_.size(), survey_width), pass.depth)
          .normal_rule()
          .points;
  budget.spend(static_cast<double>(survey.rows()) * (40 + laws_.nanoseconds()));
  const auto labels = LabelNodes::of(link_, laws_.laws(survey), pass, most_label_nodes,
                                     link_.noise_rate * survey_width / 2);
  const double count = labels ? static_cast<double>(labels->size()) : INFINITY;
  const double nonzero = std::min(count, 4.5 * pass.depth);
  auto grid = labels ? grid_for(link_, spread, pass, link_.noise_rate, count) : std::nullopt;
  const double on_grid = grid ? grid->nanoseconds(laws_.nanoseconds(), nonzero, count) : INFINITY;
  ScoreSums sums(spread.scaled_axes(spread.v));
  // At random, a grid has far less variance than the points of the local rules.
  if (on_grid > (pass.seed == 0 ? 1e7 : 2e8) && (link_.size() <= 2 || pass.seed != 0)) {
    const LocalRules rules(link_, spread, pass);
    const double local =
        rules.points() *
        (laws_.nanoseconds() + 20 +
         2 * std::min(count, 2 * pass.depth + 8 * link_.noise_rate * std::sqrt(spread.v.back())));
    if (local < on_grid) {
      charge(local, budget);
      for (long row = 0; row < rules.outer().points.rows(); ++row) {
        budget.spend(0);
        const auto [points, weights] = rules.inner(row);
        const Laws laws = laws_.laws(placed(rules.outer().points, row, rules.root(), points));
        const auto near = LabelNodes::of(link_, laws, pass, most_label_nodes);
        if (!near) throw NotReached("the labels are too many for a quadrature");
        const Rows rows = near->likelihoods(laws);
        sums.add_labels(rules.outer().weights[row], rows.values * moment_functions(points, weights),
                        std::span(near->lengths()).subspan(rows.first));
      }
      return sums.response();
    }
  }
  if (!grid || !labels) throw OverBudget();
  charge(on_grid, budget);
  add_on_grid(
      *grid, [&](const Dense& points) { return labels->likelihoods(laws_.laws(points)); },
      labels->lengths(), sums, budget);
  return sums.response();
}

OutputChannel::Noise OutputChannel::noise(const Pass& pass, Budget& budget) {
  if (!pass.is_sampled) require_full_quadrature();
  const Dense one = Dense::identity(link_.size());
  const auto [points, weights] =
      pass.is_sampled
          ? sampled_centres({one, one}, {.seed = pass.seed, .outer_points = 16 * pass.outer_points})
          : CellRule(link_.walls.value(), std::vector(link_.size(), 1.0), pass.depth).normal_rule();
  const Laws laws = laws_.laws(points);
  const auto labels = LabelNodes::of(link_, laws, pass, most_label_nodes);
  if (!labels) throw NotReached("the labels are too many for a quadrature");
  budget.spend(static_cast<double>(points.rows() * (4 + labels->size())) * 20);
  const auto [first, chances] = labels->likelihoods(laws);
  const Dense powers = powers_ ? (*powers_)(points) : Dense(points.rows(), 2);
  Noise noise;
  for (long i = 0; i < points.rows(); ++i) {
    for (long row = 0; row < chances.rows(); ++row)
      if (const double chance = chances(row, i); chance > 0)
        noise.potential += weights[i] * labels->lengths()[first + row] * chance * std::log(chance);
    noise.mse += weights[i] * powers(i, 1);
    noise.misclassification += weights[i] * (1 - std::ranges::max(chances.col(i)));
  }
  return noise;
}

double OutputChannel::mse(const Spread& spread, const Pass& pass, Budget& budget) {
  PointValues& powers = powers_.value();
  double sum = 0;
  const auto add = [&](const WeightedPoints& outer, long row, const Dense& root,
                       const WeightedPoints& inner) {
    budget.spend(static_cast<double>(inner.weights.size()) * (powers.nanoseconds() + 25));
    sum += outer.weights[row] *
           variance_over(powers(placed(outer.points, row, root, inner.points)), inner.weights);
  };
  if (pass.is_sampled) {
    const WeightedPoints centres = sampled_centres(spread, pass);
    InnerSamples samples(link_.size(), pass);
    const Dense root = cholesky(spread.variance);
    for (long row = 0; row < centres.points.rows(); ++row)
      add(centres, row, root, samples.next().rule);
    return sum;
  }
  if (equal_terms_ && EqualTerms::suits(spread)) return equal_terms_->at(spread, pass, budget).mse;
  require_full_quadrature();
  // A square has heavier tails than a probability.
  Pass deeper = pass;
  deeper.depth += 3;
  // In the plane there is time for the nodes that a cone needs.
  auto grid = grid_for(link_, spread, deeper, link_.size() > 2 ? 0 : 6);
  const double on_grid = grid ? grid->nanoseconds(powers.nanoseconds(), 3, 3) / 2 : INFINITY;
  const bool has_local_rules = link_.size() <= 2 || pass.seed != 0;
  if (!grid && !has_local_rules) throw OverBudget();
  if (on_grid > 2e8 && has_local_rules) {
    Link without_noise = link_;
    without_noise.noise_rate = 0;
    const LocalRules rules(without_noise, spread, deeper);
    for (long row = 0; row < rules.outer().points.rows(); ++row)
      add(rules.outer(), row, rules.root(), rules.inner(row));
    return sum;
  }
  charge(on_grid, budget);
  const double centre = powers(Dense::identity(link_.size()) * M_LOG10E)(0, 0);
  const auto functions = [&](const Dense& points) {
    const Dense values = powers(points);
    Rows rows{0, Dense(3, points.rows())};
    for (long i = 0; i < points.rows(); ++i) {
      rows.values(0, i) = 1;
      rows.values(1, i) = values(i, 0) - centre;
      rows.values(2, i) = values(i, 1) + rows.values(1, i) * rows.values(1, i);
    }
    return rows;
  };
  const Dense table = grid->smoothed(functions, 3, 1, budget)[0];
  for (auto entry = table.all().begin(); const double mass : grid->masses()) {
    if (entry[0] > 0) sum += mass * (entry[2] - entry[1] * entry[1] / entry[0]);
    entry += 3;
  }
  return sum;
}

}  // namespace gegen::theory::matrix_bayes
