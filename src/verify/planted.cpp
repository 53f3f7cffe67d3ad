#include "gegen/planted.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/planted/tests.hpp"
#include "theory/planted/irreducibles.hpp"
#include "theory/planted/norm.hpp"
#include "verify/suites.hpp"

namespace gegen::verify {
namespace {

using numeric::Ball;
using sim::Planting;
using sim::Stream;
using theory::PlantedModel;

/// The theory's side of a simulated model.
struct PlantedTheory {
  static constexpr int digits = 15;

  PlantedModel model;
  numeric::Rational signal;

  PlantedTheory(PlantedKind kind, const Planting& of) {
    const auto n = static_cast<long>(of.n);
    const auto k = static_cast<long>(of.k);
    const auto spike =
        k > 0 ? theory::OverlapLaw::sparse_signs(n, k) : theory::OverlapLaw::sphere(n);
    const numeric::Rational strength = of.strength;
    signal = strength * strength;
    switch (kind) {
      case PlantedKind::wigner: model = PlantedModel::wigner(spike); break;
      case PlantedKind::wishart: model = PlantedModel::wishart(spike, of.m); break;
      case PlantedKind::tensor: model = PlantedModel::tensor(spike, 3); break;
      case PlantedKind::submatrix: model = PlantedModel::submatrix(n, k, false); break;
      default:
        model = PlantedModel::subgraph(n, k);
        signal = theory::edge_signal<numeric::Rational>(strength + of.q, of.q);
    }
  }

  [[nodiscard]] Ball chi2(int terms) const {
    return theory::low_degree_norms(model, signal, terms, digits).back().chi2.ball();
  }
  /// A sum over this many pairs of observations, of the inner product of their parts in one
  /// irreducible, has the signal-to-noise ratio √pairs/m_ρ.
  [[nodiscard]] Ball of_pairs(const std::vector<int>& index, double pairs) const {
    const auto parts = theory::planted_irreducibles(model);
    const auto part = std::ranges::find(parts, index, &theory::PlantedIrreducible::index);
    return sqrt(Ball(pairs)) / parts.at(part - parts.begin()).samples(Ball(signal, 64));
  }
};

struct PlantedTrial {
  const char* name;
  PlantedKind kind;
  const char* test_name;
  Contest<Planting> contest;
  sim::PlantedTest test;
  std::function<Ball(const PlantedTheory&)> predicted;
  std::int64_t trials = 4000;
  bool is_asymptotic = false;
};

auto pairs_within(const std::vector<int>& index, double pairs) {
  return [=](const PlantedTheory& of) { return of.of_pairs(index, pairs); };
}

/// In Gaussian noise one observation may be its own partner: the square of its part has the same
/// shift as a pair, and twice the variance.
auto square_within(const std::vector<int>& index) { return pairs_within(index, 0.5); }

/// Below the spectral threshold log L tends to a normal variable, which is the statistic of the
/// eigenvalues. If its signal-to-noise ratio is σ, then 1 + χ² = exp σ².
Ball ratio_of_normal_limit(const PlantedTheory& of) {
  // The terms fall as 2^−j in the cases here.
  constexpr int terms = 16;
  return sqrt(log1p(of.chi2(terms)));
}

void weaken_by_a_fifth(Planting& planting) { planting.strength *= 0.8; }

std::vector<PlantedTrial> spiked_trials() {
  constexpr int chebyshev_degree = 5;
  return {{"Wigner",
           PlantedKind::wigner,
           "spread of the eigenvalues",
           {{.n = 12, .strength = 1.5}, "0.8 λ", weaken_by_a_fifth},
           [](const Planting& of, Stream& stream) {
             return sim::spread_of_eigenvalues(sim::spiked_wigner(of, stream));
           },
           square_within({2})},
          {"Wigner",
           PlantedKind::wigner,
           "best sum over the eigenvalues",
           {{.n = 32, .strength = 0.625}, "0.8 λ", weaken_by_a_fifth},
           [](const Planting& of, Stream& stream) {
             return sim::chebyshev_test(sim::spiked_wigner(of, stream), 0.625, chebyshev_degree);
           },
           ratio_of_normal_limit,
           3000,
           true},
          {"Wishart",
           PlantedKind::wishart,
           "pairs of covariances",
           {{.n = 10, .strength = 1, .m = 30}, "0.8 β", weaken_by_a_fifth},
           [](const Planting& of, Stream& stream) {
             return sim::pairs_of_covariances(sim::spiked_samples(of, stream));
           },
           pairs_within({2}, 30 * 29 / 2.0)},
          {"Wishart",
           PlantedKind::wishart,
           "best sum over the eigenvalues",
           {{.n = 32, .strength = 0.3125, .m = 128}, "0.8 β", weaken_by_a_fifth},
           [](const Planting& of, Stream& stream) {
             return sim::chebyshev_test(
                 sim::standardised_covariance(sim::spiked_samples(of, stream)), 0.625,
                 chebyshev_degree);
           },
           ratio_of_normal_limit,
           3000,
           true},
          {"sparse PCA",
           PlantedKind::wishart,
           "pairs of variances",
           {{.n = 30, .k = 3, .strength = 1.5, .m = 30}, "k + 1", [](Planting& of) { ++of.k; }},
           [](const Planting& of, Stream& stream) {
             return sim::pairs_of_variances(sim::spiked_samples(of, stream));
           },
           pairs_within({0, 1}, 30 * 29 / 2.0)},
          {"tensor PCA of order 3",
           PlantedKind::tensor,
           "partial traces",
           {{.n = 10, .strength = 6}, "0.8 λ", weaken_by_a_fifth},
           [](const Planting& of, Stream& stream) {
             return sim::partial_trace_test(sim::spiked_cube(of, stream));
           },
           square_within({1})}};
}

std::vector<PlantedTrial> planted_set_trials() {
  const auto one_vertex_less = [](Planting& of) { --of.k; };
  const auto counts_for = [](const Planting& truth) {
    return [truth](const Planting& of, Stream& stream) {
      return sim::two_edge_counts(sim::planted_graphs(of, stream)[0], truth);
    };
  };
  const auto best_of_degree_two = [](const PlantedTheory& of) { return sqrt(of.chi2(2)); };
  const Planting clique{.n = 30, .k = 8, .strength = 0.5};
  const Planting dense{.n = 30, .k = 9, .strength = 0.5, .q = 0.25};
  return {{"submatrix",
           PlantedKind::submatrix,
           "row sums",
           {{.n = 24, .k = 6, .strength = 1.5}, "k − 1", one_vertex_less},
           [](const Planting& of, Stream& stream) {
             const auto sums = sim::centred_row_sums(sim::planted_submatrix(of, stream));
             return sim::dot(sums, sums);
           },
           square_within({1, 0})},
          {"clique",
           PlantedKind::clique,
           "degrees in two graphs",
           {{.n = 30, .k = 8, .strength = 0.5, .m = 2}, "k − 1", one_vertex_less},
           [](const Planting& of, Stream& stream) {
             const auto graphs = sim::planted_graphs(of, stream);
             return sim::dot(sim::centred_row_sums(graphs[0]), sim::centred_row_sums(graphs[1]));
           },
           pairs_within({1}, 1)},
          {"clique",
           PlantedKind::clique,
           "counts of up to two edges",
           {clique, "k − 1", one_vertex_less},
           counts_for(clique),
           best_of_degree_two},
          {"dense subgraph",
           PlantedKind::subgraph,
           "counts of up to two edges",
           {dense, "q = 1/2", [](Planting& of) { of.q = 0.5; }},
           counts_for(dense),
           best_of_degree_two}};
}

std::string planted_subject(const PlantedTrial& trial) {
  const Planting& of = trial.contest.truth;
  std::string subject = fmt::format("{}, n = {}", trial.name, of.n);
  if (of.k > 0) subject += fmt::format(", k = {}", of.k);
  if (trial.kind == PlantedKind::wishart)
    return subject + fmt::format(", m = {}, β = {}", of.m, of.strength);
  if (trial.kind == PlantedKind::clique || trial.kind == PlantedKind::subgraph)
    return subject + fmt::format(", p = {}, q = {}", of.q + of.strength, of.q);
  return subject + fmt::format(", λ = {}", of.strength);
}

}  // namespace

std::vector<Check> planted_checks(const Effort& effort) {
  std::vector<Check> checks;
  for (const auto& group : {spiked_trials(), planted_set_trials()})
    for (const PlantedTrial& trial : group) {
      const Planting& of = trial.contest.truth;
      const sim::Trials trials = effort.trials(trial.trials, checks.size());
      const Ball rival = trial.predicted({trial.kind, trial.contest.rival()});
      // The normal limit leaves out terms of the order 1/n. Their constant is gegen's choice.
      const double allowance = trial.is_asymptotic ? 0.5 / static_cast<double>(of.n) : 0;
      checks.push_back(
          against({planted_subject(trial), fmt::format("signal to noise, {}", trial.test_name),
                   Enclosure{trial.predicted({trial.kind, of})},
                   sim::signal_to_noise(trial.test, of, trials), allowance,
                   static_cast<double>(trials.count)},
                  {trial.contest.rival_claim, rival.to_double()}));
    }
  return checks;
}

}  // namespace gegen::verify
