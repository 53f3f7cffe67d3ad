#include "theory/groups/hypercube/cube_function.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>

namespace gegen::theory {
namespace {

/// The values times their common denominator, if they are rational and no sum of them overflows.
std::optional<std::vector<std::int64_t>> as_small_integers(const std::vector<Exact>& values,
                                                           std::size_t points) {
  numeric::Integer denominator = 1;
  for (const Exact& value : values) {
    const auto rational = value.rational();
    if (!rational || !denominator.fits_slong_p()) return std::nullopt;
    denominator = lcm(denominator, rational->get_den());
  }
  std::vector<std::int64_t> integers;
  for (const Exact& value : values) {
    const numeric::Integer whole(value.rational().value_or(0) * denominator);
    if (!numeric::Integer(whole * points * 2).fits_slong_p()) return std::nullopt;
    integers.push_back(whole.get_si());
  }
  return integers;
}

/// The transform's step in one coordinate, on values of any kind.
CubeFunction butterfly(const CubeFunction& f, std::size_t bit, Budget& budget) {
  CubeFunction low = f;
  CubeFunction high = f;
  for (const Exact& value : f.values) high.values.push_back(-value);
  for (std::size_t u = 0; u < f.at.size(); ++u) {
    low.at[u] = f.at[u & ~bit];
    high.at[u] = f.at[u | bit] + ((u & bit) != 0 ? f.values.size() : 0);
  }
  return combine(low, high, std::plus(), budget);
}

/// The rank of each point's value among the distinct ones, and those in rising order.
CubeFunction ranked(const CubeFunction& f) {
  std::vector<bool> is_used(f.values.size());
  for (const std::uint32_t value : f.at) is_used[value] = true;
  ValueTable table;
  std::vector<std::uint32_t> numbers(f.values.size());
  for (std::size_t i = 0; i < numbers.size(); ++i)
    if (is_used[i]) numbers[i] = table.intern(f.values[i]);
  std::vector<std::pair<numeric::Ball, std::uint32_t>> order;
  for (const Exact& value : table.values()) order.emplace_back(value.real(256), order.size());
  std::ranges::sort(order, [&](const auto& a, const auto& b) {
    if (a.second == b.second || !a.first.overlaps(b.first)) return a.first < b.first;
    return decided_sign(table.values()[a.second] - table.values()[b.second]) < 0;
  });
  CubeFunction result;
  std::vector<std::uint32_t> ranks(order.size());
  for (const auto& [size, number] : order)
    ranks[number] = result.values.size(), result.values.push_back(table.values()[number]);
  for (const std::uint32_t value : f.at) result.at.push_back(ranks[numbers[value]]);
  return result;
}

/// Whether changes of sign prove that these coefficients are 0. If one keeps f, the sets that meet
/// it oddly have none. If it turns f into a constant less f, those that meet it evenly have none.
bool vanish_by_signs(const CubeFunction& function, std::vector<std::uint32_t> sets,
                     Budget& budget) {
  const CubeFunction f = ranked(function);
  const auto last = static_cast<std::uint32_t>(f.values.size() - 1);
  bool has_centre = true;
  for (std::uint32_t k = 1; has_centre && 2 * k <= last; ++k) {
    budget.spend(10 * exact_cost(f.values[k]));
    has_centre = (f.values[k] + f.values[last - k] - (f.values[0] + f.values[last])).is_zero();
  }
  for (std::uint32_t flip = 1; flip < f.at.size() && !sets.empty(); ++flip) {
    for (const bool mirrors : {false, true}) {
      const auto is_settled = [&](std::uint32_t set) {
        return (std::popcount(set & flip) % 2 == 0) == mirrors;
      };
      const auto holds = [&](std::uint32_t u) {
        return f.at[u ^ flip] == (mirrors ? last - f.at[u] : f.at[u]);
      };
      if ((mirrors && !has_centre) || !holds(0) || std::ranges::none_of(sets, is_settled)) continue;
      std::uint32_t u = 1;
      while (u < f.at.size() && holds(u)) ++u;
      budget.spend(2.0 * u);
      if (u == f.at.size()) std::erase_if(sets, is_settled);
    }
  }
  return sets.empty();
}

}  // namespace

std::uint32_t ValueTable::intern(const Exact& value) {
  const auto rational = value.rational();
  if (!rational && !value.real(64).is_finite())
    throw InputError("the model is undefined at a corner of the hypercube");
  // Equal numbers get keys that are equal up to rounding.
  const double size = rational                   ? rational->get_d()
                      : decided_sign(value) == 0 ? 0
                                                 : value.real(128).to_double();
  const double key = std::clamp(size, -1e300, 1e300);
  const double margin = 1e-14 * std::abs(key) + 1e-300;
  for (auto near = by_size_.lower_bound(key - margin);
       near != by_size_.end() && near->first <= key + margin; ++near) {
    checkpoint();
    if (decided_sign(values_[near->second] - value) == 0) return near->second;
  }
  values_.push_back(value);
  return by_size_.emplace(key, values_.size() - 1)->second;
}

CubeFunction combine(const CubeFunction& a, const CubeFunction& b, const ExactOperation& operation,
                     Budget& budget) {
  constexpr std::uint32_t unknown = UINT32_MAX;
  std::vector<std::uint32_t> at(std::max(a.at.size(), b.at.size()));
  budget.spend(3.0 * at.size());
  const std::size_t pairs = a.values.size() * b.values.size();
  std::vector<std::uint32_t> dense(pairs <= 4 * at.size() ? pairs : 0, unknown);
  std::unordered_map<std::size_t, std::uint32_t> sparse;
  ValueTable table;
  for (std::size_t u = 0; u < at.size(); ++u) {
    const std::size_t pair = a[u] * b.values.size() + b[u];
    std::uint32_t& result =
        dense.empty() ? sparse.try_emplace(pair, unknown).first->second : dense[pair];
    if (result == unknown) {
      const Exact value = operation(a.values[a[u]], b.values[b[u]]);
      budget.spend(3 * exact_cost(value));
      result = table.intern(value);
    }
    at[u] = result;
  }
  return {table.values(), std::move(at)};
}

CubeFunction on_cube(const syntax::Expr& expression, const std::vector<int>& orders,
                     const calculus::ExactSymbols& symbols, Budget& budget) {
  if (const auto constant = calculus::exact_value(expression, symbols)) return {{*constant}, {0}};
  if (expression->op == syntax::Op::index) {
    const auto bit = std::ranges::find(orders, expression->order) - orders.begin();
    CubeFunction coordinate{{1, -1}, std::vector<std::uint32_t>(std::size_t{1} << orders.size())};
    for (std::size_t u = 0; u < coordinate.at.size(); ++u) coordinate.at[u] = (u >> bit) & 1U;
    return coordinate;
  }
  const CubeFunction a = on_cube(expression->args[0], orders, symbols, budget);
  const CubeFunction b = expression->args.size() > 1
                             ? on_cube(expression->args[1], orders, symbols, budget)
                             : CubeFunction{{0}, {0}};
  return combine(
      a, b,
      [&](const Exact& x, const Exact& y) { return calculus::apply_exactly(*expression, x, y); },
      budget);
}

void add_fourier_support(const CubeFunction& f, std::vector<bool>& support, Budget& budget) {
  const std::size_t points = f.at.size();
  if (const auto integers = as_small_integers(f.values, points)) {
    budget.spend(points * (std::log2(points) + 3));
    std::vector<std::int64_t> transform(points);
    for (std::size_t u = 0; u < points; ++u) transform[u] = (*integers)[f.at[u]];
    walsh_hadamard(transform);
    for (std::size_t set = 0; set < points; ++set)
      if (transform[set] != 0) support[set] = true;
    return;
  }
  // Calcium is slow on sums of many exponentials, and often cannot tell that they are 0.
  // Where the values saturate, a coefficient may be far below them.
  for (const long precision : {256, 16384}) {
    if (static_cast<double>(points) * precision > 1U << 24U) break;
    budget.spend(precision / 3.2 * points * (std::log2(points) + 1));
    std::vector<numeric::Ball> values;
    std::vector<numeric::Ball> sums;
    for (const Exact& value : f.values)
      budget.spend(exact_cost(value) * precision / 256), values.push_back(value.real(precision));
    for (const std::uint32_t value : f.at) sums.push_back(values[value]);
    walsh_hadamard(sums);
    std::vector<std::uint32_t> open;
    for (std::uint32_t set = 0; set < points; ++set) {
      support[set] = support[set] || !sums[set].contains_zero();
      if (set != 0 && !support[set]) open.push_back(set);
    }
    if (open.empty() || vanish_by_signs(f, open, budget)) return;
  }
  CubeFunction transform = f;
  for (std::size_t bit = 1; bit < points; bit *= 2) transform = butterfly(transform, bit, budget);
  std::vector<bool> nonzero;
  for (const Exact& value : transform.values) nonzero.push_back(decided_sign(value) != 0);
  for (std::size_t set = 0; set < points; ++set)
    if (nonzero[transform.at[set]]) support[set] = true;
}

}  // namespace gegen::theory
