#include "theory/single_index/complexity.hpp"

#include <algorithm>
#include <functional>

#include "analysis/symmetry.hpp"
#include "basis/harmonics.hpp"
#include "core/limits.hpp"

namespace gegen::theory {
namespace {

using numeric::Ball;

/// The cost at ‖ξ‖² = 1.
Ball least_cost(Cost cost, std::int64_t d, int degree, long precision = 128) {
  const Ball n(basis::harmonic_dimension(d, degree), precision);
  return cost == Cost::samples ? sqrt(n) : n;
}

Optimum find_optimum(Cost cost, std::int64_t d, const std::map<int, Quantity>& spectrum) {
  Optimum optimum;
  Ball best;
  for (const auto& [degree, xi_norm2] : spectrum) {
    const Ball here = cost_of(cost, d, degree, xi_norm2).ball();
    if (!here.is_finite() || (optimum.degree && !(here < best))) continue;
    optimum.degree = degree;
    best = here;
  }
  if (!optimum.degree) return optimum;
  for (const auto& [degree, xi_norm2] : spectrum)
    if (degree != optimum.degree && !(xi_norm2.ball() < least_cost(cost, d, degree) / best) &&
        !(least_cost(cost, d, degree) > best))
      optimum.rivals.push_back(degree);
  optimum.complete = least_cost(cost, d, spectrum.rbegin()->first + 1) > best;
  return optimum;
}

void rank(std::int64_t d, DegreeSearch& search) {
  search.samples = find_optimum(Cost::samples, d, search.xi_norm2);
  search.runtime = find_optimum(Cost::runtime, d, search.xi_norm2);
  std::map<int, std::pair<Ball, Ball>> costs;
  for (const auto& [degree, xi_norm2] : search.xi_norm2)
    if (xi_norm2.ball().is_positive())
      costs[degree] = {cost_of(Cost::samples, d, degree, xi_norm2).ball(),
                       cost_of(Cost::runtime, d, degree, xi_norm2).ball()};
  search.frontier.clear();
  for (const auto& entry : costs) {
    const auto beats_it = [&](const auto& other) {
      return other.second.first < entry.second.first && other.second.second < entry.second.second;
    };
    if (std::ranges::none_of(costs, beats_it)) search.frontier.push_back(entry.first);
  }
}

}  // namespace

Quantity cost_of(Cost cost, std::int64_t d, int degree, const Quantity& xi_norm2) {
  if (!xi_norm2.ball().is_positive()) return {};
  return Enclosure{least_cost(cost, d, degree, xi_norm2.ball().precision() + 16)} / xi_norm2;
}

Quantity spectral_weight(const Quantity& xi2, Dimension d) {
  if (xi2.is_proved_zero()) return xi2;
  return xi2.map([&](const numeric::Ball& xi) {
    const numeric::Ball two(2, xi.precision() + 64);
    const numeric::Ball excess = xi * sqrt(d ? two * (*d - 1) / (*d + 2) : two);
    return excess / (1 + excess);
  });
}

Quantity spectral_threshold(const Quantity& xi2_norm2, Dimension d) {
  const long precision = xi2_norm2.ball().precision() + 64;
  return Enclosure{(d ? Ball(*d + 2, precision) / (*d - 1) : Ball(1, precision)) / 2} / xi2_norm2;
}

DegreeSearch search_degrees(const model::Model& model, std::int64_t d,
                            const std::vector<Quantity>& known, int digits, Budget& budget) {
  // At d = 2 every n is 2, so no search is complete; this one stops early.
  const int last_degree = d == 2 ? 32 : limits::spectrum_degree;
  constexpr int rough_digits = 3;
  // Up to here the values also serve the low-degree bound, which needs their digits.
  constexpr int last_kept_degree = 20;
  DegreeSearch search;
  const auto store = [&](const std::vector<int>& degrees, const std::vector<Quantity>& values) {
    for (std::size_t i = 0; i < degrees.size(); ++i) search.xi_norm2[degrees[i]] = values[i];
    rank(d, search);
  };
  store(degrees_from(1, static_cast<int>(known.size())), known);
  if (analysis::ignores_index(model)) {
    search.samples.complete = search.runtime.complete = true;
    return search;
  }
  try {
    Budget for_completeness = Budget::of(2 * work::attempt);
    int before_last_block = 0;
    // A higher degree that needs more samples needs more time too, so the samples decide.
    for (int reached = static_cast<int>(known.size());
         !search.samples.complete && reached < last_degree;) {
      const auto& winner = search.samples.degree;
      const Ball best = winner ? cost_of(Cost::samples, d, *winner, search.xi_norm2[*winner]).ball()
                               : Ball::whole_line();
      std::vector<int> degrees;
      std::vector<Ball> too_small;
      for (const int most = std::min(last_degree, 2 * reached + 4);
           reached < most && !(least_cost(Cost::samples, d, reached + 1) > best);) {
        degrees.push_back(++reached);
        too_small.push_back(winner ? least_cost(Cost::samples, d, reached) / best : Ball(0));
      }
      // Once a whole block has brought no better degree, the rest serves only to prove that there
      // is none. Where the signal is weak that takes all degrees, and so has a limit of its own.
      // The same holds where a block has shown no signal, and no rule says why.
      const bool is_settled =
          winner ? *winner <= before_last_block
                 : before_last_block > 0 &&
                       std::ranges::any_of(known, std::not_fn(&Quantity::is_proved_zero));
      Budget& available = is_settled ? for_completeness : budget;
      before_last_block = degrees.empty() ? reached : degrees.front() - 1;
      if (winner && reached > last_kept_degree) {
        // High degrees oscillate in r and y, and one digit rules out most of them.
        store(degrees, spectrum(model, d, degrees, 1, available, too_small));
        for (std::size_t i = degrees.size(); i-- > 0;) {
          if (!(search.xi_norm2[degrees[i]].ball() < too_small[i])) continue;
          degrees.erase(degrees.begin() + static_cast<std::ptrdiff_t>(i));
          too_small.erase(too_small.begin() + static_cast<std::ptrdiff_t>(i));
        }
      }
      store(degrees, spectrum(model, d, degrees, rough_digits, available, too_small));
    }
  } catch (const NotReached&) {
    // The search says how far it went.
  }
  try {
    std::vector<int> rough;
    for (const int degree : search.frontier)
      if (degree > std::ssize(known)) rough.push_back(degree);
    store(rough, spectrum(model, d, rough, digits, budget));
  } catch (const NotReached&) {
    // Their rough values stand.
  }
  return search;
}

}  // namespace gegen::theory
