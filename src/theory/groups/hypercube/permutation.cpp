#include <bit>

#include "numeric/real.hpp"
#include "theory/equivariant/ball_gamma.hpp"
#include "theory/groups/hypercube/hypercube.hpp"
#include "theory/groups/hypercube/permutations.hpp"
#include "theory/groups/hypercube/slices.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;
using numeric::binomial;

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
  [[nodiscard]] bool fixes_model(Budget& budget) const override {
    return free_coordinates() == hidden() && has_only_twins(budget);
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

  /// K[i, i′] = Σ_w weight × pull[i] pull[i′]/N(w) for one outcome. N(w) is its probability
  /// under the null, which for the independent null is `apart`.
  [[nodiscard]] Balls kernel(const Likelihood& f, const Ball& apart, const Slices& slices,
                             std::size_t size) const {
    std::vector<Ball> by_count(hidden() + 1);
    for (std::size_t u = 0; u < f.size(); ++u) by_count[std::popcount(u)] += f[u];
    Balls sums(size, size);
    for (const auto& [w, share, pull, weight] : slices.all) {
      Ball mass;
      for (std::size_t i = 0; i < share.size(); ++i) mass.add_product(by_count[i], share[i]);
      if (null() == Null::independent) mass = apart;
      for (std::size_t i = 0; i < size && !mass.is_zero(); ++i) {
        const Ball scaled = weight * pull[i] / mass;
        for (std::size_t k = 0; k < size; ++k) sums(i, k).add_product(scaled, pull[k]);
      }
    }
    return sums;
  }

  [[nodiscard]] GammaNorms gamma_of(const Likelihoods& likelihoods, int j, int digits,
                                    long precision, Budget& budget) const override {
    const auto& outcomes = likelihoods.rows;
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
      const Balls k = kernel(f, likelihoods.apart[c], slices, size);
      for (std::size_t i = 0; i < size * size; ++i)
        for (std::size_t s = 0; s < sets.size(); ++s)
          kb(c * size + i / size, s).add_product(k(i / size, i % size), b(c * size + i % size, s));
    }
    GammaNorms norms =
        norms_of_product(times_transpose(kb, projector(sets, j, precision), precision, budget), b,
                         digits, precision, budget);
    for (Quantity* norm : {&norms.trace, &norms.frobenius, &norms.operator_norm}) {
      *norm = *norm + Enclosure{plus_or_minus(slices.omitted * std::ssize(sets) *
                                              square(Ball(eigenvalue_bound())))};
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
