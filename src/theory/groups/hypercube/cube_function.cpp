#include "theory/groups/hypercube/cube_function.hpp"

#include <algorithm>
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
  CubeFunction transform = f;
  for (std::size_t bit = 1; bit < points; bit *= 2) transform = butterfly(transform, bit, budget);
  std::vector<bool> nonzero;
  for (const Exact& value : transform.values) nonzero.push_back(decided_sign(value) != 0);
  for (std::size_t set = 0; set < points; ++set)
    if (nonzero[transform.at[set]]) support[set] = true;
}

}  // namespace gegen::theory
