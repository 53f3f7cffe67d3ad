#include "theory/groups/hypercube/cube_labels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "analysis/inner_noise.hpp"
#include "channel/channel.hpp"
#include "expectation/label/sources.hpp"

namespace gegen::theory {
namespace {

using model::Law;
using numeric::Ball;

constexpr double most_likelihoods = 1 << 21;

void require_table_size(double entries) {
  if (entries > most_likelihoods)
    throw NotReached("Γ on the hypercube is limited to 2^21 pairs of a label value and a corner");
}

void require_not_negative(const CubeFunction& f) {
  if (std::ranges::any_of(f.values, [](const Exact& value) { return decided_sign(value) < 0; }))
    throw InputError("a probability or a rate is out of range at a corner of the hypercube");
}

/// The subsets of a mask, in increasing order.
std::vector<std::uint32_t> subsets_of(std::uint32_t mask) {
  std::vector<std::uint32_t> subsets{0};
  while (subsets.back() != mask) subsets.push_back((subsets.back() - mask) & mask);
  return subsets;
}

}  // namespace

CubeLabels::CubeLabels(const model::Model& model, const std::vector<int>& orders,
                       const calculus::ExactSymbols& symbols, Budget& budget)
    : points_(std::size_t{1} << orders.size()), laws_{&channel::of(Law::noise_free)} {
  const auto evaluate = [&](const syntax::Expr& expression) {
    return on_cube(expression, orders, symbols, budget);
  };
  const auto plain = analysis::without_outer(model);
  if (!plain)
    throw NotReached(
        "on the hypercube, the function around the noise must be a threshold, or one-to-one in its "
        "argument or in the size of that");
  for (const auto& component : plain->components) {
    const channel::Channel& channel = channel::of(component);
    const syntax::Expr& weight = component.weight;
    const syntax::Expr& location = component.location;
    for (const auto& requirement : channel.requirements(location))
      require_not_negative(evaluate(requirement.margin));
    if (channel.support() != channel::Support::two_values) {
      add_term(evaluate(weight), channel, evaluate(location),
               evaluate(syntax::make(syntax::Op::abs, {component.scale})));
      continue;
    }
    for (const auto& [label, probability] : channel.outcomes(location))
      add_term(evaluate(weight * probability), *laws_[0], evaluate(label), {{0}, {0}});
  }
  replace_lone_density();
}

void CubeLabels::replace_lone_density() {
  const auto is_random = [](const auto& entry) { return entry.first.law != 0; };
  if (std::ranges::count_if(sources_, is_random) != 1) return;
  const auto lone = std::ranges::find_if(sources_, is_random);
  if (laws_[lone->first.law]->support() != channel::Support::line) return;
  const std::size_t taken = numbers_.values().size();
  std::uint32_t fresh = 0;
  for (int label = 1; fresh < taken; ++label) fresh = numbers_.intern(label);
  sources_.emplace(Source{0, fresh, numbers_.intern(0)}, lone->second);
  sources_.erase(lone);
}

void CubeLabels::add_term(const CubeFunction& weight, const channel::Channel& law,
                          const CubeFunction& location, const CubeFunction& scale) {
  require_not_negative(weight);
  std::vector<std::uint32_t> locations;
  std::vector<std::uint32_t> scales;
  for (const Exact& value : location.values) locations.push_back(numbers_.intern(value));
  for (const Exact& value : scale.values) scales.push_back(numbers_.intern(value));
  const std::uint32_t zero = numbers_.intern(0);
  const bool counts = law.support() == channel::Support::counts;
  const std::size_t position = std::ranges::find(laws_, &law) - laws_.begin();
  if (position == laws_.size()) laws_.push_back(&law);
  Term& term = terms_.emplace_back(Term{weight, std::vector<std::uint32_t>(points_)});
  for (std::size_t u = 0; u < points_; ++u) {
    Source source{position, locations[location[u]], scales[scale[u]]};
    if ((counts ? source.location : source.scale) == zero) source.law = 0;
    term.source[u] = sources_.try_emplace(source, sources_.size()).first->second;
  }
}

CubeFunction CubeLabels::weighted_probability(const Part& factors, Budget& budget) const {
  std::optional<CubeFunction> sum;
  for (const auto& [source, factor] : factors) {
    for (const Term& term : terms_) {
      CubeFunction share{term.weight.values, std::vector<std::uint32_t>(points_)};
      if (factors.size() > 1)
        for (Exact& value : share.values) value = value * factor;
      share.values.emplace_back(0);
      for (std::size_t u = 0; u < points_; ++u)
        share.at[u] = term.source[u] == source ? term.weight[u] : share.values.size() - 1;
      sum = sum ? combine(*sum, share, std::plus(), budget) : std::move(share);
    }
  }
  return std::move(sum).value_or(CubeFunction{{0}, {0}});
}

std::vector<CubeLabels::Part> CubeLabels::parts() const {
  std::vector<std::size_t> counts(sources_.size());
  for (const Term& term : terms_)
    for (const std::uint32_t source : term.source) ++counts[source];

  std::vector<Part> parts;
  ValueTable edges;
  std::map<std::uint32_t, Part> jumps;
  for (const auto& [source, number] : sources_) {
    if (!laws_[source.law]->shape().is_flat) {
      parts.push_back({{number, 1}});
      continue;
    }
    const Exact& location = numbers_.values()[source.location];
    const Exact& scale = numbers_.values()[source.scale];
    jumps[edges.intern(location - scale)].emplace(number, 1 / scale);
    jumps[edges.intern(location + scale)].emplace(number, -1 / scale);
  }
  for (auto& entry : jumps) parts.push_back(std::move(entry.second));

  std::ranges::stable_sort(parts, {},
                           [&](const Part& part) { return counts[part.begin()->first]; });
  return parts;
}

std::vector<std::uint32_t> CubeLabels::cells(std::uint32_t hidden, Budget& budget) const {
  const auto corners = subsets_of(hidden);
  require_table_size(static_cast<double>(corners.size() * sources_.size()));
  std::vector<std::uint32_t> cells(corners.size());
  for (const Part& part : parts()) {
    budget.spend(10.0 * points_ + 50.0 * corners.size());
    const CubeFunction share = weighted_probability(part, budget);
    ValueTable distinct;
    std::vector<std::uint32_t> numbers;
    for (const Exact& value : share.values) numbers.push_back(distinct.intern(value));
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> refined;
    for (std::size_t i = 0; i < corners.size(); ++i)
      cells[i] =
          refined.try_emplace({cells[i], numbers[share[corners[i]]]}, refined.size()).first->second;
  }
  return cells;
}

std::optional<std::vector<std::vector<numeric::Rational>>> CubeLabels::rational_likelihoods(
    std::uint32_t hidden, Budget& budget) const {
  if (!is_finite()) return std::nullopt;
  const auto corners = subsets_of(hidden);
  std::vector<std::vector<numeric::Rational>> rows;
  for (const Part& part : parts()) {
    const CubeFunction share = weighted_probability(part, budget);
    std::vector<numeric::Rational> row;
    for (const std::uint32_t u : corners) {
      const auto value = share.values[share[u]].rational();
      if (!value) return std::nullopt;
      row.push_back(*value);
    }
    if (std::ranges::count(row, 0) < std::ssize(row)) rows.push_back(std::move(row));
  }
  return rows;
}

std::vector<bool> CubeLabels::fourier_support(Budget& budget) const {
  std::vector<bool> support(points_);
  // A rare source has a wide spectrum, and a full support ends the search.
  for (const Part& part : parts()) {
    add_fourier_support(weighted_probability(part, budget), support, budget);
    if (std::find(support.begin(), support.end(), false) == support.end()) break;
  }
  return support;
}

bool CubeLabels::is_finite() const {
  return std::ranges::all_of(sources_, [](const auto& entry) { return entry.first.law == 0; });
}

std::vector<CubeLabels::Outcome> CubeLabels::outcomes(const LabelGrid& grid, long precision,
                                                      Budget& budget) const {
  ValueTable labels = numbers_;
  std::map<std::uint32_t, Outcome> by_label;
  std::vector<expectation::Source> random;
  std::vector<std::uint32_t> numbers;
  for (const auto& [source, number] : sources_) {
    if (source.law == 0) {
      by_label[source.location][number] = Ball(1, precision);
      continue;
    }
    random.push_back({laws_[source.law], numbers_.values()[source.location].real(precision),
                      numbers_.values()[source.scale].real(precision)});
    numbers.push_back(number);
  }
  std::vector<Outcome> all;
  if (!random.empty()) {
    for (const auto& [count, shares] : expectation::rule_for_sources(
             random, grid.accuracy, grid.bits, most_likelihoods, budget)) {
      // A count may also be the label of a point mass.
      Outcome& outcome = count ? by_label[labels.intern(*count)] : all.emplace_back();
      for (const auto& [source, share] : shares) outcome[numbers[source]] = Ball(share, precision);
    }
  }
  for (auto& entry : by_label) all.push_back(std::move(entry.second));
  return all;
}

Likelihoods CubeLabels::likelihoods(std::uint32_t known, std::uint32_t hidden,
                                    const LabelGrid& grid, long precision, Budget& budget) const {
  const double corners = std::exp2(std::popcount(known | hidden));
  require_table_size(corners * sources_.size());
  const auto outcomes = this->outcomes(grid, precision, budget);
  require_table_size(corners * outcomes.size());
  budget.spend(100 * corners * outcomes.size() * terms_.size());
  std::vector<std::vector<Ball>> weights;
  for (const Term& term : terms_) {
    weights.emplace_back();
    for (const Exact& value : term.weight.values)
      weights.back().push_back(ldexp(value.real(precision), -std::popcount(known)));
  }
  const auto hidden_points = subsets_of(hidden);
  Likelihoods all;
  std::vector<Ball> totals(outcomes.size());
  std::vector<std::size_t> outcome_of_row;
  for (const std::uint32_t context : subsets_of(known)) {
    for (std::size_t y = 0; y < outcomes.size(); ++y) {
      const Outcome& outcome = outcomes[y];
      Likelihood f(hidden_points.size(), Ball(0, precision));
      for (std::size_t i = 0; i < f.size(); ++i) {
        const std::uint32_t u = context | hidden_points[i];
        for (std::size_t t = 0; t < terms_.size(); ++t)
          if (const auto found = outcome.find(terms_[t].source[u]); found != outcome.end())
            f[i].add_product(weights[t][terms_[t].weight[u]], found->second);
      }
      if (std::ranges::all_of(f, &Ball::is_zero)) continue;
      for (const Ball& entry : f) totals[y] += entry;
      all.rows.push_back(std::move(f));
      outcome_of_row.push_back(y);
    }
  }
  for (const std::size_t y : outcome_of_row)
    all.apart.push_back(ldexp(totals[y], -std::popcount(known | hidden)));
  return all;
}

}  // namespace gegen::theory
