#include <bit>
#include <cmath>

#include "numeric/real.hpp"
#include "theory/equivariant/ball_gamma.hpp"
#include "theory/groups/hypercube/hypercube.hpp"
#include "theory/groups/hypercube/permutations.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;
using numeric::binomial;

/// C(d − a, w − b)/C(d, w), where 0 ≤ b ≤ a.
Ball binomial_ratio(std::int64_t d, std::int64_t w, int a, int b, long precision) {
  if (a > d) return {numeric::fraction(binomial(d - a, w - b), binomial(d, w)), precision};
  Ball ratio(1, precision);
  for (int k = 0; k < a; ++k) ratio = ratio * (k < b ? w - k : d - w - (k - b)) / (d - k);
  return ratio;
}

/// The corners with w coordinates −1, on which the permutations act transitively.
struct Slice {
  std::vector<Ball> share;  ///< C(d′ − p, w − i)/C(d′, w), by i = |u|.
  std::vector<Ball> pull;  ///< C(d′ − p − j, w − j − i)/C(d′, w), by i = |u outside S|.
  Ball weight;             ///< P(w) C(d′, w)/C(d′ − 2j, w − j).
};

struct Slices {
  std::vector<Slice> all;
  Ball omitted = 0;     ///< A bound on the probability of those left out.
  bool sparse = false;  ///< Whether only every few are kept, as a trapezoid rule.
};

Slices slices_for(std::int64_t d, int p, int j, int digits, long precision) {
  // Γ may be as small as d^−p. Hoeffding: P(|w − d/2| > t) ≤ 2 exp(−2t²/d).
  const double depth = 2.4 * digits + 20 + p * std::log(2.0 * d);
  const auto reach = static_cast<std::int64_t>(std::sqrt(depth * d / 2)) + 2;
  const std::int64_t stride =
      reach < 1000 ? 1 : std::max(1LL, std::llround(std::sqrt(d / depth) / 2));
  Slices slices{{}, d / 2 - reach > j ? 2 * exp(Ball(-depth)) : Ball(0), stride > 1};
  const auto log_factorial = [&](std::int64_t n) { return lgamma(Ball(n + 1, precision)); };
  for (std::int64_t w = std::max<std::int64_t>(j, d / 2 - reach);
       w <= std::min(d - j, d / 2 + reach + 1); w += stride) {
    checkpoint();
    Slice& slice = slices.all.emplace_back();
    for (int i = 0; i <= p; ++i) slice.share.push_back(binomial_ratio(d, w, p, i, precision));
    for (int i = 0; i <= p - j; ++i)
      slice.pull.push_back(binomial_ratio(d, w, p + j, j + i, precision));
    slice.weight = stride *
                   exp(log_factorial(d) - log_factorial(w) - log_factorial(d - w) -
                       d * log(Ball(2, precision))) /
                   binomial_ratio(d, w, 2 * j, j, precision);
  }
  return slices;
}

/// The irreducibles are (d′ − j, j). The formulas are those of docs/mathematics.md.
class Permutations final : public CubeStabiliser {
 public:
  using CubeStabiliser::CubeStabiliser;

  [[nodiscard]] std::optional<int> last_degree() const override {
    return std::min<std::int64_t>(hidden(), free_coordinates() / 2);
  }
  [[nodiscard]] numeric::Integer dimension(int j) const override {
    return binomial(free_coordinates(), j) - binomial(free_coordinates(), j - 1);
  }

 private:
  [[nodiscard]] std::shared_ptr<CubeStabiliser> copy() const override {
    return std::make_shared<Permutations>(*this);
  }
  [[nodiscard]] bool sees(int degree, int size) const override { return size >= degree; }

  [[nodiscard]] Balls projector(const std::vector<std::uint32_t>& sets, int j,
                                long precision) const {
    const std::int64_t d = free_coordinates();
    std::vector<Ball> by_distance;
    for (int i = 0; i <= j; ++i)
      by_distance.emplace_back(numeric::fraction((i % 2 == 0 ? 1 : -1) * dimension(j),
                                                 binomial(d, j) * binomial(d - j, i)),
                               precision);
    Balls matrix(sets.size(), sets.size());
    for (std::size_t a = 0; a < sets.size(); ++a)
      for (std::size_t b = 0; b < sets.size(); ++b)
        matrix(a, b) = by_distance[std::popcount(sets[a] & ~sets[b])];
    return matrix;
  }

  /// K[i, i′] = Σ_w weight × pull[i] pull[i′]/N(w) for one outcome.
  [[nodiscard]] Balls kernel(const Likelihood& f, const Slices& slices, std::size_t size) const {
    std::vector<Ball> by_count(hidden() + 1);
    for (std::size_t u = 0; u < f.size(); ++u) by_count[std::popcount(u)] += f[u];
    Balls sums(size, size);
    for (const auto& [share, pull, weight] : slices.all) {
      Ball mass;
      for (std::size_t i = 0; i < share.size(); ++i) mass.add_product(by_count[i], share[i]);
      for (std::size_t i = 0; i < size && !mass.is_zero(); ++i) {
        const Ball scaled = weight * pull[i] / mass;
        for (std::size_t k = 0; k < size; ++k) sums(i, k).add_product(scaled, pull[k]);
      }
    }
    return sums;
  }

  [[nodiscard]] GammaNorms gamma_of(const std::vector<Likelihood>& outcomes, int j, int digits,
                                    long precision, Budget& budget) const override {
    const auto sets = hidden_sets(j);
    const std::size_t size = hidden() - j + 1;
    if (sets.size() > 1000 || outcomes.size() * size * sets.size() > 1'000'000)
      throw NotReached(
          "under permutations Γ is limited to 1000 sets of coordinates, and 1e6 entries in its "
          "factor");
    const Slices slices = slices_for(free_coordinates(), hidden(), j, digits, precision);
    // A = Σ_c b_cᵀ K_c b_c, where b_c[i, S] sums f_c(u) u_S over |u outside S| = i.
    Balls b(outcomes.size() * size, sets.size());
    Balls kb = b;
    for (std::size_t c = 0; c < outcomes.size(); ++c) {
      const Likelihood& f = outcomes[c];
      budget.spend(numeric::operation_cost(precision) * size * (size + 4) *
                   (slices.all.size() + sets.size()));
      for (std::uint32_t u = 0; u < f.size(); ++u) {
        if (f[u].is_zero()) continue;
        budget.spend(40.0 * sets.size());
        for (std::size_t s = 0; s < sets.size(); ++s) {
          Ball& sum = b(c * size + std::popcount(u & ~sets[s]), s);
          std::popcount(u & sets[s]) % 2 == 0 ? sum += f[u] : sum -= f[u];
        }
      }
      const Balls k = kernel(f, slices, size);
      for (std::size_t i = 0; i < size * size; ++i)
        for (std::size_t s = 0; s < sets.size(); ++s)
          kb(c * size + i / size, s).add_product(k(i / size, i % size), b(c * size + i % size, s));
    }
    GammaNorms norms =
        norms_of_product(times_transpose(kb, projector(sets, j, precision), precision, budget), b,
                         digits, precision, budget);
    for (Quantity* norm : {&norms.trace, &norms.frobenius, &norms.operator_norm}) {
      *norm = *norm + Enclosure{plus_or_minus(slices.omitted * std::ssize(sets))};
      if (slices.sparse) *norm = norm->as_estimate();
    }
    return norms;
  }
};

}  // namespace

std::shared_ptr<Stabiliser> permutation_group(const GroupProblem& problem, Budget& budget) {
  return std::make_shared<Permutations>(problem, budget);
}

}  // namespace gegen::theory
