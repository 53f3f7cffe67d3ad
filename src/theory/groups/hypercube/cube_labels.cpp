#include "theory/groups/hypercube/cube_labels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "numeric/gauss.hpp"

namespace gegen::theory {
namespace {

using model::Law;
using numeric::Ball;

constexpr double most_likelihoods = 1 << 21;

void require_table_size(double entries) {
  if (entries > most_likelihoods)
    throw NotReached("Γ on the hypercube is limited to 2^21 pairs of a label value and a corner");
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
    : points_(std::size_t{1} << orders.size()) {
  const auto evaluate = [&](const syntax::Expr& expression) {
    return on_cube(expression, orders, symbols, budget);
  };
  const auto one = syntax::number(1);
  for (const auto& [weight, law, location, scale, orthogonal_below] : model.components) {
    if (law != Law::bernoulli && law != Law::signs) {
      add_term(evaluate(weight), law, evaluate(location),
               evaluate(syntax::make(syntax::Op::abs, {scale})));
      continue;
    }
    const syntax::Expr success =
        law == Law::bernoulli ? location : (one + location) / syntax::number(2);
    add_term(evaluate(weight * success), Law::noise_free, {{1}, {0}}, {{0}, {0}});
    add_term(evaluate(weight * (one - success)), Law::noise_free,
             {{law == Law::bernoulli ? 0 : -1}, {0}}, {{0}, {0}});
  }
}

void CubeLabels::add_term(const CubeFunction& weight, Law law, const CubeFunction& location,
                          const CubeFunction& scale) {
  const auto is_negative = [](const Exact& value) { return decided_sign(value) < 0; };
  if (std::ranges::any_of(weight.values, is_negative) ||
      (law == Law::poisson && std::ranges::any_of(location.values, is_negative)))
    throw InputError("a probability or a rate is out of range at a corner of the hypercube");
  std::vector<std::uint32_t> locations;
  std::vector<std::uint32_t> scales;
  for (const Exact& value : location.values) locations.push_back(numbers_.intern(value));
  for (const Exact& value : scale.values) scales.push_back(numbers_.intern(value));
  const std::uint32_t zero = numbers_.intern(0);
  Term& term = terms_.emplace_back(Term{weight, std::vector<std::uint32_t>(points_)});
  for (std::size_t u = 0; u < points_; ++u) {
    Source source{law, locations[location[u]], scales[scale[u]]};
    if ((law == Law::poisson ? source.location : source.scale) == zero)
      source.law = Law::noise_free;
    term.source[u] = sources_.try_emplace(source, sources_.size()).first->second;
  }
}

std::vector<bool> CubeLabels::fourier_support(Budget& budget) const {
  // A rare source has a wide spectrum, and a full support ends the search.
  std::vector<std::pair<std::size_t, std::uint32_t>> by_count(sources_.size());
  for (const Term& term : terms_)
    for (const std::uint32_t source : term.source)
      by_count[source] = {by_count[source].first + 1, source};
  std::ranges::sort(by_count);
  std::vector<bool> support(points_);
  for (const auto& [count, source] : by_count) {
    CubeFunction probability{{0}, {0}};
    for (const Term& term : terms_) {
      CubeFunction share{term.weight.values, std::vector<std::uint32_t>(points_)};
      share.values.emplace_back(0);
      for (std::size_t u = 0; u < points_; ++u)
        share.at[u] = term.source[u] == source ? term.weight[u] : share.values.size() - 1;
      probability =
          terms_.size() == 1 ? std::move(share) : combine(probability, share, std::plus(), budget);
    }
    add_fourier_support(probability, support, budget);
    if (std::find(support.begin(), support.end(), false) == support.end()) break;
  }
  return support;
}

bool CubeLabels::is_finite() const {
  return std::ranges::all_of(sources_,
                             [](const auto& entry) { return entry.first.law == Law::noise_free; });
}

std::vector<CubeLabels::Outcome> CubeLabels::discrete_outcomes(int digits, long precision) const {
  ValueTable labels = numbers_;
  std::map<std::uint32_t, Outcome> by_label;
  for (const auto& [source, number] : sources_) {
    if (source.law == Law::noise_free) by_label[source.location][number] = Ball(1, precision);
    if (source.law != Law::poisson) continue;
    const Ball rate = numbers_.values()[source.location].real(precision);
    const double last = rate.to_double() + 4 * std::sqrt(digits * rate.to_double()) + 3 * digits;
    require_table_size(last * sources_.size());
    Ball probability = exp(-rate);
    for (int count = 0; count <= last; probability *= rate / ++count)
      by_label[labels.intern(count)][number] = probability;
  }
  std::vector<Outcome> outcomes;
  for (auto& entry : by_label) outcomes.push_back(std::move(entry.second));
  return outcomes;
}

std::vector<CubeLabels::Outcome> CubeLabels::continuous_outcomes(int digits, long precision) const {
  struct Density {
    std::uint32_t number;
    Law law;
    Ball location;
    Ball scale;
    double reach;  ///< In units of the scale.
  };
  std::vector<Density> densities;
  std::vector<Ball> cuts;
  for (const auto& [source, number] : sources_) {
    if (source.law != Law::normal && source.law != Law::laplace) continue;
    const double depth = 2.4 * digits + 4;
    const auto& [n, law, location, scale, reach] = densities.emplace_back(
        Density{number, source.law, numbers_.values()[source.location].real(precision),
                numbers_.values()[source.scale].real(precision),
                source.law == Law::normal ? std::sqrt(2 * depth) : depth});
    // Cuts on a dyadic grid are shared among neighbouring sources.
    const Ball spacing =
        ldexp(Ball(1, precision), static_cast<long>(std::floor(scale.log2_magnitude())));
    Ball first = (location - reach * scale) / spacing;
    arb_floor(first.get(), first.midpoint().get(), precision);
    for (int k = 0; k <= 2 * reach * (scale / spacing).to_double() + 2; ++k)
      cuts.push_back(((first + k) * spacing).midpoint());
    if (law == Law::laplace) cuts.push_back(location.midpoint());
    require_table_size(1.0 * cuts.size() * digits);
  }
  std::ranges::sort(cuts, std::less());
  const auto& rule = numeric::gauss_legendre(digits + 6, precision);
  std::vector<Outcome> outcomes;
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    const Ball half = (cuts[i] - cuts[i - 1]) / 2;
    for (std::size_t k = 0; half.is_positive() && k < rule.nodes.size(); ++k) {
      Outcome& outcome = outcomes.emplace_back();
      for (const auto& [number, law, location, scale, reach] : densities) {
        const Ball t = abs(cuts[i - 1] + half * (1 + rule.nodes[k]) - location) / scale;
        if (t.to_double() < reach)
          outcome[number] =
              half * rule.weights[k] / scale *
              (law == Law::normal ? exp(-square(t) / 2) / sqrt(2 * Ball::pi(precision))
                                  : exp(-t) / 2);
      }
      require_table_size(1.0 * outcomes.size() * densities.size());
    }
  }
  return outcomes;
}

std::vector<Likelihood> CubeLabels::likelihoods(std::uint32_t known, std::uint32_t hidden,
                                                int digits, long precision, Budget& budget) const {
  const double corners = std::exp2(std::popcount(known | hidden));
  require_table_size(corners * sources_.size());
  auto outcomes = discrete_outcomes(digits, precision);
  for (auto& outcome : continuous_outcomes(digits, precision))
    outcomes.push_back(std::move(outcome));
  require_table_size(corners * outcomes.size());
  budget.spend(100 * corners * outcomes.size() * terms_.size());
  std::vector<std::vector<Ball>> weights;
  for (const Term& term : terms_) {
    weights.emplace_back();
    for (const Exact& value : term.weight.values)
      weights.back().push_back(ldexp(value.real(precision), -std::popcount(known)));
  }
  const auto hidden_points = subsets_of(hidden);
  std::vector<Likelihood> all;
  for (const std::uint32_t context : subsets_of(known)) {
    for (const Outcome& outcome : outcomes) {
      Likelihood f(hidden_points.size(), Ball(0, precision));
      for (std::size_t i = 0; i < f.size(); ++i) {
        const std::uint32_t u = context | hidden_points[i];
        for (std::size_t t = 0; t < terms_.size(); ++t)
          if (const auto found = outcome.find(terms_[t].source[u]); found != outcome.end())
            f[i].add_product(weights[t][terms_[t].weight[u]], found->second);
      }
      if (!std::ranges::all_of(f, &Ball::is_zero)) all.push_back(std::move(f));
    }
  }
  return all;
}

}  // namespace gegen::theory
