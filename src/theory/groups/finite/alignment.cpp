#include "theory/groups/finite/alignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/limits.hpp"
#include "numeric/real.hpp"
#include "theory/equivariant/ball_gamma.hpp"
#include "theory/groups/finite/irreducibles.hpp"
#include "theory/groups/finite/top_eigenvalue.hpp"

namespace gegen::theory::finite {
namespace {

using numeric::Ball;

Ball reciprocal(const Ball& x) { return 1 / x; }

/// The sums of K that need no irreducible.
struct KernelSizes {
  Ball at_identity;
  Ball mean = 0;
  Ball mean_square = 0;
  Ball mean_size = 0;

  void add(const Ball& value, const Ball& chance) {
    mean.add_product(value, chance);
    mean_square.add_product(square(value), chance);
    mean_size.add_product(abs(value), chance);
  }
  /// The root of the sum of ‖Γ‖_F²/n without the trivial irreducible.
  [[nodiscard]] Ball deviation() const { return sqrt(mean_square - square(mean)); }
  /// A bound on the eigenvalues of A but the trivial one.
  [[nodiscard]] Ball reach() const { return min(mean_size, deviation()); }
};

class AlignmentSearch {
 public:
  AlignmentSearch(const FiniteQuestion& question, std::size_t shown, Budget& budget)
      : model_(question.model),
        null_(question.null),
        digits_(question.digits),
        shown_(shown),
        budget_(budget),
        precision_(gamma_precision(question.digits)) {}

  FiniteAlignment on_torus(const FiniteGroup& torus) {
    if (torus.d > limits::frequencies)
      throw InputError(
          fmt::format("align and leap search the frequencies of at most {} coordinates; lowdegree "
                      "takes any number",
                      limits::frequencies));
    const auto law = overlap_law(model_, torus, budget_);
    std::optional<OverlapKernel<Ball>> kernel;
    measure([&](const LabelGrid& grid, Budget& work) {
      OverlapKernel<Ball> next(model_, model_.table(grid, precision_, work), work);
      KernelSizes sizes{next(law[0].overlap, work)};
      for (const auto& [overlap, chance] : law)
        sizes.add(next(overlap, work), Ball(chance, precision_));
      kernel.emplace(std::move(next));
      return sizes;
    });
    result_.method = "closed form over the frequencies";
    search(torus_irreducibles(model_, torus, *kernel, digits_, budget_));
    return finished();
  }

  FiniteAlignment on_sites(const Action& action) {
    const Sites sites(model_, action, null_, budget_);
    Weights<Ball> weights;
    std::vector<Ball> kernel;
    measure([&](const LabelGrid& grid, Budget& work) {
      std::tie(weights, kernel) = enclosed_kernel(sites, grid, digits_, work);
      KernelSizes sizes{kernel[0]};
      precision_ = kernel[0].precision();
      const Ball chance = Ball(1, precision_) / std::ssize(kernel);
      for (const Ball& value : kernel)
        if (!value.is_zero()) sizes.add(value, chance);
      return sizes;
    });
    const bool is_abelian = action.is_abelian();
    if (is_abelian && sites.size() <= limits::group_order) {
      result_.method = fmt::format("Fourier transform on {} sites", sites.size());
      search(abelian_irreducibles(sites, kernel, digits_, budget_));
      return finished();
    }
    // A transitive group spreads a site evenly: each eigenvalue has at least 1/N of it.
    EigenvalueSearch whole{std::vector(sites.size(), Ball(-1, precision_)),
                           static_cast<double>(sites.size()), hull(0, sizes_.reach())};
    whole.start[0] += std::ssize(whole.start);
    const auto characters = is_abelian ? std::nullopt : characters_of(sites);
    if (characters) {
      const auto rest = centred(kernel);
      budget_.spend(operations_of(sites, weights) * numeric::operation_cost(precision_) / 2);
      list_ = characters->irreducibles(rest, applied(sites, weights, rest), digits_);
      search(list_);
    }
    Lanczos lanczos(sites, weights, kernel, digits_);
    Budget for_top = budget_.share(0.4);
    top_ = lanczos.top(whole, for_top);
    budget_.charge(for_top);
    if (characters && shown_ > 0) find_operator_norms(*characters, lanczos, whole);
    if (is_abelian) strongest_ = top_;
    if (!characters) result_.method = fmt::format("Lanczos's method on {} sites", sites.size());
    return finished();
  }

 private:
  /// Leaves the sums of the last pass, and their relative error if the label is on a grid.
  void measure(const std::function<KernelSizes(const LabelGrid&, Budget&)>& pass) {
    const auto squares = squares_on_label_grid(
        model_.labels(), "K", digits_ + 2,
        [&](const LabelGrid& grid, Budget& work) {
          sizes_ = pass(grid, work);
          return std::vector{sizes_.at_identity, sqrt(sizes_.mean_square), sizes_.deviation()};
        },
        budget_);
    // The search works in double, on squares of K.
    if (!(squares[2].ball() > 1e-60))
      throw NotReached("the deviation of K over the group is below 1e-60, or was not resolved");
    if (model_.labels().is_finite()) return;
    grid_error_ = 0;
    for (const Quantity& square : squares)
      grid_error_ = max(*grid_error_, square.ball().radius() / square.ball().lower());
  }

  /// The value with the grid's error. A relative error δ in K moves it by δ times the `reach`.
  [[nodiscard]] Quantity off_grid(const Quantity& value, const Ball& reach) const {
    return grid_error_ && value.ball().is_finite() ? value.as_estimate(*grid_error_ * reach)
                                                   : value;
  }

  std::optional<SiteCharacters> characters_of(const Sites& sites) {
    const auto elements = sites.size() <= limits::group_order
                              ? list_elements(sites.action, limits::group_order, budget_)
                              : std::nullopt;
    auto table =
        elements ? CharacterTable::of(*elements, limits::characters, budget_) : std::nullopt;
    if (!table) {
      strongest_ = Quantity::missing(
          elements
              ? fmt::format("it needs the group's characters, which are limited to {} rows",
                            limits::characters)
              : fmt::format("it needs the group's characters, which are limited to the order {}",
                            limits::group_order));
      return std::nullopt;
    }
    result_.method = fmt::format("characters of a group of order {}, on {} sites", elements->size(),
                                 sites.size());
    widest_ = std::ranges::max(table->rows(), {}, &CharacterTable::Row::dimension).dimension;
    return SiteCharacters(sites, *elements, std::move(*table), precision_);
  }

  /// Its place among the rows.
  std::size_t add_row(const IrreducibleList& list, std::size_t entry) {
    const std::size_t place = std::ranges::find(entries_, entry) - entries_.begin();
    if (place < entries_.size()) return place;
    result_.irreducibles.push_back(list.enclosed(entry, budget_));
    entries_.push_back(entry);
    return place;
  }

  /// The largest 1/cost. Entries that the doubles do not rule out are enclosed until it has its
  /// digits, or the work for that ends.
  Quantity largest(const IrreducibleList& list, Cost cost, std::optional<std::size_t>& optimal) {
    const auto& strengths = list.strengths[cost == Cost::samples ? 0 : 1];
    const auto strength_of = [&](const Irreducible& row) {
      const Ball n(row.dimension, precision_);
      return cost == Cost::samples ? row.gamma.frobenius.ball() / sqrt(n)
                                   : row.gamma.operator_norm.ball() / n;
    };
    std::size_t best = std::ranges::max_element(strengths) - strengths.begin();
    Ball value = strength_of(list.enclosed(best, budget_));
    const double floor = value.lower().to_double() * (1 - 1e-15);
    const double enough = value.lower().to_double() * (1 + std::pow(10.0, -digits_ - 2));
    double unresolved = 0;
    Budget effort = budget_.share(0.3);
    std::set<std::vector<std::int64_t>> seen;
    for (std::size_t i = 0; i < strengths.size(); ++i) {
      const double most = (strengths[i] + list.error(i)) * (1 + 1e-15);
      if (most < floor || i == best) continue;
      if (most < enough || effort.seconds_left() <= 0) {
        unresolved = std::max(unresolved, most);
        continue;
      }
      if (list.key && !seen.insert(list.key(i)).second) continue;
      try {
        const Ball here = strength_of(list.enclosed(i, effort));
        if (here > value) best = i;
        value = max(value, here);
      } catch (const OverBudget&) {
        unresolved = std::max(unresolved, most);
      }
    }
    budget_.charge(effort);
    if (shown_ > 0) optimal = add_row(list, best);
    return Enclosure{hull(value, max(value, unresolved))};
  }

  void search(const IrreducibleList& list) {
    const auto& strengths = list.strengths[0];
    strongest_ = largest(list, Cost::samples, result_.sample_optimal);
    std::vector<std::size_t> order(strengths.size());
    std::iota(order.begin(), order.end(), 0);
    const auto end = order.begin() + static_cast<long>(std::min(shown_, order.size()));
    // In single precision, rounding seldom decides among equals.
    std::ranges::partial_sort(order, end, {}, [&](std::size_t i) {
      return std::pair(-static_cast<float>(strengths[i] / strongest_.ball().to_double()), i);
    });
    for (auto entry = order.begin(); entry != end && entries_.size() < shown_; ++entry) {
      const std::size_t row = add_row(list, *entry);
      if (result_.irreducibles[row].gamma.trace.ball().is_positive() || row == 0) continue;
      result_.irreducibles.pop_back(), entries_.pop_back();
      break;
    }
    if (!list.strengths[1].empty()) top_ = largest(list, Cost::runtime, result_.runtime_optimal);
  }

  void find_operator_norms(const SiteCharacters& characters, Lanczos& lanczos,
                           const EigenvalueSearch& whole) {
    const bool is_settled = has_digits(top_.ball(), std::min(digits_, 10));
    if (is_settled)
      result_.runtime_optimal = add_row(list_, characters.entry_of(lanczos.eigenvector(whole)));
    for (std::size_t row = 0; row < entries_.size(); ++row) {
      Quantity& norm = result_.irreducibles[row].gamma.operator_norm;
      if (!norm.ball().is_positive() || has_digits(norm.ball(), digits_ + 1)) continue;
      const double n = result_.irreducibles[row].dimension.get_d();
      Budget effort = Budget::to_try(digits_ > 11 ? work::side : 2 * work::attempt);
      // The first site has the same share of each eigenvalue of K̂(ρ), of which there are n at most.
      norm = lanczos.top({characters.projection(entries_[row], budget_), n, norm.ball() / n,
                          top_.ball().upper().to_double()},
                         effort) *
             Enclosure{n};
      if (row == result_.runtime_optimal && !has_digits(norm.ball(), digits_))
        norm = top_ * Enclosure{n};
    }
  }

  FiniteAlignment finished() {
    const Ball size = sizes_.reach();
    const Ball root = sqrt(sizes_.mean_square);
    result_.samples =
        off_grid(strongest_, min(sizes_.deviation(), sqrt(Ball(widest_)) * size)).map(reciprocal);
    result_.runtime = off_grid(top_, size).map(reciprocal);
    result_.pair_samples = off_grid(Enclosure{root}, root).map(reciprocal);
    result_.invariant_signal = null_ == Null::average
                                   ? no_invariant_signal()
                                   : off_grid(Enclosure{sizes_.mean}, sizes_.mean_size);
    for (Irreducible& row : result_.irreducibles) {
      const Ball n(row.dimension, precision_);
      auto& [trace, frobenius, operator_norm] = row.gamma;
      trace = off_grid(trace, min(sizes_.at_identity, n * n * size));
      frobenius = off_grid(frobenius, min(sizes_.at_identity, n * sqrt(n) * size));
      operator_norm = off_grid(operator_norm, min(sizes_.at_identity, n * size));
    }
    return std::move(result_);
  }

  const CubeModel& model_;
  Null null_;
  int digits_;
  std::size_t shown_;
  Budget& budget_;
  long precision_;
  KernelSizes sizes_;
  std::optional<Ball> grid_error_;
  Quantity strongest_;  ///< 1/Align_m
  Quantity top_;        ///< 1/Align_T
  IrreducibleList list_;
  long widest_ = 2;                   ///< No irreducible has a larger dimension.
  std::vector<std::size_t> entries_;  ///< Of the rows, in their list.
  FiniteAlignment result_;
};

}  // namespace

std::optional<FiniteAlignment> finite_alignment(const FiniteQuestion& question,
                                                const std::vector<int>& known, std::size_t shown,
                                                Budget& budget) {
  const auto& [model, group, null, digits] = question;
  AlignmentSearch search(question, shown, budget);
  // Unless the label reads every pixel, some shift moves the model.
  if (group.is_torus() && null == Null::independent && known.empty() &&
      !model.coordinates().empty() && std::ssize(model.coordinates()) < group.d)
    return search.on_torus(group);
  const auto action = moving_action(model, group, known, null, budget);
  return action ? std::optional(search.on_sites(*action)) : std::nullopt;
}

}  // namespace gegen::theory::finite
