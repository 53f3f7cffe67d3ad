#include "theory/groups/hypercube/hypercube.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/conditional_mean.hpp"
#include "core/limits.hpp"
#include "expectation/converge.hpp"
#include "expectation/label/sources.hpp"
#include "theory/equivariant/ball_gamma.hpp"

namespace gegen::theory {
namespace {

std::vector<int> coordinates_in(const model::Model& model) {
  std::vector<int> orders = model.used_indices();
  if (std::ssize(orders) > limits::cube_coordinates)
    throw InputError("the model has " + std::to_string(orders.size()) +
                     " coordinates, and the limit on the hypercube is " +
                     std::to_string(limits::cube_coordinates));
  return orders;
}

}  // namespace

std::vector<Quantity> squares_on_label_grid(
    const CubeLabels& labels, const std::string& what, int digits,
    const std::function<std::vector<numeric::Ball>(const LabelGrid&, Budget&)>& compute,
    Budget& budget) {
  std::vector<Quantity> squares;
  if (labels.is_finite()) {
    for (const numeric::Ball& square : compute({}, budget)) squares.emplace_back(Enclosure{square});
    return squares;
  }
  const auto pass = [&](const expectation::Accuracy& accuracy, long bits, Budget& work) {
    std::vector<expectation::Estimate> estimates;
    for (const numeric::Ball& square : compute({accuracy, bits}, work))
      estimates.push_back(expectation::estimate_on_sources(square, accuracy, bits));
    return estimates;
  };
  const expectation::Plan plan;
  plan.take(expectation::Route::sources);
  for (const numeric::Ball& square :
       converge(pass, {.what = what + " on the corners of a cube", .digits = digits}, plan, budget))
    squares.emplace_back(Estimated{square});
  return squares;
}

GammaNorms on_label_grid(const CubeLabels& labels, int digits,
                         const std::function<GammaNorms(const LabelGrid&, Budget&)>& compute,
                         Budget& budget) {
  if (labels.is_finite()) return compute({}, budget);
  const auto pass = [&](const LabelGrid& grid, Budget& work) {
    const auto [trace, frobenius, operator_norm] = compute(grid, work);
    return std::vector{trace.ball(), frobenius.ball(), operator_norm.ball()};
  };
  const auto norms = squares_on_label_grid(labels, "Γ", digits, pass, budget);
  return {norms[0], norms[1], norms[2]};
}

CubeLink cube_link(const GroupProblem& problem, Budget& budget) {
  CubeLink link{coordinates_in(problem.model), {}, {}};
  if (problem.d && *problem.d < problem.model.indices)
    throw InputError("the dimension must be at least " + std::to_string(problem.model.indices) +
                     " for this model");
  calculus::ExactSymbols symbols;
  if (problem.d) {
    const Exact d = numeric::Rational(*problem.d);
    symbols = {{"d", d}, {"r", sqrt(d)}};
  } else if (problem.model.uses_symbol("r") || problem.model.uses_symbol("d")) {
    throw InputError("a model with r or d needs the dimension, as -d");
  }
  std::vector<bool> support(std::size_t{1} << link.orders.size());
  if (problem.query == Query::any) {
    support =
        link.labels.emplace(problem.model, link.orders, symbols, budget).fourier_support(budget);
  } else {
    const syntax::Expr mean = analysis::label_mean(problem.model);
    if (!mean)
      throw NotReached(
          "correlations on the hypercube need the label's mean as an expression: its noise must "
          "have a mean, and a function around the noise must be a piecewise polynomial");
    add_fourier_support(on_cube(mean, link.orders, symbols, budget), support, budget);
  }
  for (std::uint32_t set = 1; set < support.size(); ++set)
    if (support[set]) link.support.push_back(set), link.relevant |= set;
  return link;
}

CubeStabiliser::CubeStabiliser(const GroupProblem& problem, Budget& budget)
    : link_(std::make_shared<CubeLink>(cube_link(problem, budget))),
      null_(problem.null),
      free_(problem.d.value_or(0) - std::ssize(problem.known)) {
  for (std::size_t bit = 0; bit < link_->orders.size(); ++bit)
    if (std::ranges::count(problem.known, link_->orders[bit]) > 0) known_ |= 1U << bit;
}

/// Under the independent null, the traces of all Γ sum to K(e), which is below 2^p.
double CubeStabiliser::eigenvalue_bound() const {
  return null_ == Null::average ? 1 : std::exp2(std::popcount(link_->relevant));
}

Quantity CubeStabiliser::invariant_signal(int digits, Budget& budget) {
  return null_ == Null::average ? no_invariant_signal() : gamma(0, digits, budget).trace;
}

int CubeStabiliser::hidden() const { return std::popcount(link_->relevant & ~known_); }

bool CubeStabiliser::has_only_twins(Budget& budget) const {
  const auto all = static_cast<std::uint32_t>((std::size_t{1} << link_->orders.size()) - 1);
  const auto cells = link_->labels.value().cells(all, budget);
  const std::uint32_t hidden = link_->relevant & ~known_;
  std::map<std::pair<std::uint32_t, int>, std::uint32_t> cell_by_count;
  for (std::uint32_t u = 0; u <= all; ++u) {
    const std::pair key(u & ~hidden, std::popcount(u & hidden));
    if (cell_by_count.try_emplace(key, cells[u]).first->second != cells[u]) return false;
  }
  return true;
}

std::vector<std::uint32_t> CubeStabiliser::hidden_sets(int size) const {
  std::vector<std::uint32_t> sets;
  for (std::uint32_t set = 0; set < 1U << hidden(); ++set)
    if (std::popcount(set) == size) sets.push_back(set);
  return sets;
}

GammaNorms CubeStabiliser::gamma(int degree, int digits, Budget& budget) {
  if (std::ranges::none_of(link_->support, [&](std::uint32_t set) {
        return sees(degree, std::popcount(set & ~known_));
      }))
    return GammaNorms::all(
        Quantity::zero("no Fourier coefficient of the label reaches this degree"));
  const CubeLabels& labels = link_->labels.value();
  int depth = digits;
  const auto compute = [&](const LabelGrid& grid, Budget& work) {
    // Under permutations the terms cancel by a factor d for each coordinate.
    const long precision =
        gamma_precision(depth) + hidden() * std::bit_width(static_cast<std::uint64_t>(free_));
    auto& outcomes =
        likelihoods_[{grid.accuracy.digits, grid.accuracy.depth, grid.bits, precision}];
    if (outcomes.rows.empty())
      outcomes = labels.likelihoods(known_, link_->relevant & ~known_, grid, precision, work);
    GammaNorms norms =
        gamma_of(outcomes, degree, depth + (labels.is_finite() ? 0 : 2), precision, work);
    if (degree > 0) return norms;
    // The 1 of K = E L L′ − 1, as this grid has it.
    numeric::Ball total;
    for (const Likelihood& f : outcomes.rows)
      for (const numeric::Ball& entry : f) total += entry;
    return GammaNorms::all(norms.trace - Enclosure{ldexp(total, -hidden())});
  };
  GammaNorms norms = on_label_grid(labels, digits, compute, budget);
  // Where a probability saturates, Γ may lie hundreds of digits below its terms.
  constexpr int most_depth = 200;
  try {
    Budget more = Budget::to_try(work::side);
    while (labels.is_finite() && degree > 0 && depth < most_depth &&
           norms.operator_norm.ball().accurate_bits() < 3.33 * digits) {
      depth *= 3;
      norms = compute({}, more);
    }
  } catch (const OverBudget&) {  // The wider balls stand.
  }
  return norms;
}

Finding CubeStabiliser::step(const std::vector<Probe>& probes, Budget& /*budget*/) {
  std::uint32_t found = 0;
  for (const std::uint32_t set : link_->support)
    if (std::popcount(set & ~known_) == probes[0].degree) found |= set & ~known_;
  if (found == 0) return {std::nullopt, Evidence::proved(exact_arithmetic)};
  const auto next = copy();
  next->known_ |= found;
  next->free_ -= std::popcount(found);
  next->likelihoods_.clear();
  Step step{.probes = {probes[0]}, .next = next};
  for (std::size_t bit = 0; bit < link_->orders.size(); ++bit)
    if (((found >> bit) & 1U) != 0) step.coordinates.push_back(link_->orders[bit] + 1);
  return {step, Evidence::proved(exact_arithmetic)};
}

std::optional<int> CubeStabiliser::cover() const {
  std::vector<std::uint32_t> by_size(hidden() + 1);
  for (const std::uint32_t set : link_->support) by_size[std::popcount(set & ~known_)] |= set;
  std::uint32_t covered = known_;
  for (int size = 1; size <= hidden(); ++size)
    if ((link_->relevant & ~(covered |= by_size[size])) == 0) return size;
  return std::nullopt;
}

}  // namespace gegen::theory
