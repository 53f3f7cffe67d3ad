#include "theory/groups/orthogonal/conditions.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace gegen::theory {
namespace {

constexpr std::size_t pool_size = 4096;

/// The points of the pool on one side of each switch.
struct Regime {
  std::uint64_t signs = 0;
  double probability = 0;
  std::vector<std::size_t> points = {};
  std::vector<double> weights = {};
};

/// Those that the common points would meet less than twice in a replicate, the rarest first.
std::vector<Regime> rare_regimes(LabelDraws& draws, const numeric::Sobol& pool, std::size_t count) {
  // Each costs as much as two or four of the common points.
  constexpr std::size_t most_regimes = 16;
  std::map<std::uint64_t, Regime> all;
  double total = 0;
  for (std::size_t point = 0; point < pool_size; ++point) {
    const double weight = draws.condition(pool, point);
    Regime& regime = all[draws.regime()];
    regime.probability += weight;
    regime.points.push_back(point);
    regime.weights.push_back(weight);
    total += weight;
  }
  std::vector<Regime> rare;
  for (auto& [signs, regime] : all) {
    regime.signs = signs;
    regime.probability /= total;
    if (regime.probability > 0 && regime.probability * count < 2) rare.push_back(std::move(regime));
  }
  std::ranges::sort(rare, {}, &Regime::probability);
  rare.resize(std::min(rare.size(), most_regimes));
  return rare;
}

}  // namespace

Conditions::Conditions(LabelDraws& draws, std::size_t count, bool favours_tails)
    : draws_(draws),
      count_(count),
      favours_tails_(favours_tails),
      common_(std::max<std::size_t>(draws.outer_axes(), 1), count),
      pool_(std::max<std::size_t>(draws.outer_axes(), 1), draws.has_regimes() ? pool_size : 1) {}

std::vector<Conditions::Choice> Conditions::choose(std::mt19937_64& generator, Budget& budget) {
  common_.scramble(generator);
  std::vector<Regime> rare;
  if (draws_.has_regimes()) {
    budget.spend(1e3 * pool_size * draws_.outer_axes());
    pool_.scramble(generator);
    rare = rare_regimes(draws_, pool_, count_);
  }
  std::vector<Choice> choices;
  double total = 0;
  for (std::size_t point = 0; point < count_; ++point) {
    const double weight = draws_.condition(common_, point);
    if (!rare.empty() && std::ranges::count(rare, draws_.regime(), &Regime::signs) > 0) continue;
    choices.push_back({&common_, point, weight});
    total += weight;
  }
  if (rare.empty()) return choices;
  double rest = 1;
  for (const Regime& regime : rare) rest -= regime.probability;
  for (Choice& choice : choices) choice.weight *= std::max(rest, 0.0) * count_ / total;
  const int picks = rare.size() <= 4 ? 4 : 2;
  for (const Regime& regime : rare) {
    // The pool itself is dense in the tails, so an even pick favours them.
    const auto& weights = regime.weights;
    const auto odds = favours_tails_ ? std::vector(weights.size(), 1.0) : weights;
    const double mean_weight = std::reduce(weights.begin(), weights.end()) / weights.size();
    std::discrete_distribution<std::size_t> pick(odds.begin(), odds.end());
    for (int i = 0; i < picks; ++i) {
      const std::size_t k = pick(generator);
      const double share = (favours_tails_ ? weights[k] / mean_weight : 1) / picks;
      choices.push_back({&pool_, regime.points[k], regime.probability * count_ * share});
    }
  }
  return choices;
}

double Conditions::unseen(std::size_t replicates) const {
  // A regime of this many expected points is missed once in 3000 runs, even where the pool is
  // thinner than the law by a half.
  constexpr double expected_points = 12;
  return draws_.has_regimes() ? expected_points / (replicates * pool_size) : 0;
}

}  // namespace gegen::theory
