#include "basis/characters.hpp"

#include <algorithm>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <numeric>

#include "numeric/batch.hpp"

namespace gegen::basis {
namespace {

using numeric::Integer;

/// A shape ν of n rows, some empty, has the bits ν_i + n − i set.
using Beads = Wide128;
constexpr int bead_places = 126;
constexpr double most_shapes = 1.5e6;

struct BeadsHash {
  std::size_t operator()(Beads x) const {
    return static_cast<std::size_t>(x) + static_cast<std::size_t>(x >> 64) * 0x9e3779b97f4a7c15U;
  }
};
template <class Number>
using ByShape = boost::unordered_flat_map<Beads, Number, BeadsHash>;

int bead_count(Beads x) {
  return std::popcount(static_cast<std::uint64_t>(x)) +
         std::popcount(static_cast<std::uint64_t>(x >> 64));
}
Beads empty_shape(int rows) { return (Beads{1} << rows) - 1; }
int row_count(Beads shape) { return bead_count(shape & (shape + 1)); }

/// Murnaghan and Nakayama: t_k moves one bead up by k places, with a sign for each that it passes.
template <class Number>
void add_times_power_sum(const ByShape<Number>& from, int k, ByShape<Number>& sum) {
  for (const auto& [shape, coefficient] : from) {
    if (coefficient == 0) continue;
    for (Beads movable = shape & ~(shape >> k); movable != 0; movable &= movable - 1) {
      const Beads bead = movable & -movable;
      Number& target = sum[shape ^ bead ^ (bead << k)];
      bead_count(shape & ((bead << k) - 2 * bead)) % 2 == 0 ? target += coefficient
                                                            : target -= coefficient;
    }
  }
}

/// A shape of few, long rows has no room in those bits. It lists its beads' places instead, from
/// the lowest. Eight suffice: by the weight at which the bits run out, more rows give too many
/// shapes.
struct BeadList {
  static constexpr int most_rows = 8;
  static constexpr int place_bits = 15;

  int rows;

  [[nodiscard]] static int place(Beads shape, int bead) {
    return static_cast<int>(shape >> (bead * place_bits)) & ((1 << place_bits) - 1);
  }
  [[nodiscard]] Beads empty() const {
    Beads shape = 0;
    for (int bead = 0; bead < rows; ++bead) shape |= Beads{bead} << (bead * place_bits);
    return shape;
  }
  [[nodiscard]] int used_rows(Beads shape) const {
    int count = 0;
    for (int bead = 0; bead < rows; ++bead) count += place(shape, bead) != bead ? 1 : 0;
    return count;
  }
  void add_times(const ByShape<Integer>& from, int k, ByShape<Integer>& sum) const {
    for (const auto& [shape, coefficient] : from) {
      for (int bead = 0; bead < rows && coefficient != 0; ++bead) {
        const int target = place(shape, bead) + k;
        Beads moved = shape;
        const auto put = [&, shape = shape](int at, int to) {
          moved += Beads{to - place(shape, at)} * (Beads{1} << (at * place_bits));
        };
        int at = bead;
        for (; at + 1 < rows && place(shape, at + 1) < target; ++at) put(at, place(shape, at + 1));
        if (at + 1 < rows && place(shape, at + 1) == target) continue;
        put(at, target);
        (at - bead) % 2 == 0 ? sum[moved] += coefficient : sum[moved] -= coefficient;
      }
    }
  }
};

using Terms = std::map<Partition, Integer>;

/// Horner's rule on terms that share their first `depth` parts.
ByShape<Integer> expand(Terms::const_iterator first, Terms::const_iterator last, std::size_t depth,
                        int rows, bool listed, Budget& budget) {
  if (first->first.size() == depth)
    return {{listed ? BeadList{rows}.empty() : empty_shape(rows), first->second}};
  ByShape<Integer> sum;
  while (first != last) {
    const int k = first->first[depth];
    const auto end =
        std::find_if(first, last, [&](const auto& term) { return term.first[depth] != k; });
    const auto inner = expand(first, end, depth + 1, rows, listed, budget);
    budget.spend(900.0 * inner.size());
    sum.reserve(inner.size() * 5 / 4);
    listed ? BeadList{rows}.add_times(inner, k, sum) : add_times_power_sum(inner, k, sum);
    first = end;
  }
  return sum;
}

double shape_count(int weight, int rows) {
  std::vector<double> counts(weight + 1);
  counts[0] = 1;
  for (int part = 1; part <= rows; ++part)
    for (int n = part; n <= weight; ++n) counts[n] += counts[n - part];
  return counts[weight];
}

/// Visits every partition with its characters. Small parts come first, while there are few shapes.
template <class Visit>
void each_character(int left, Partition& parts, const ByShape<std::int64_t>& characters,
                    const Visit& visit) {
  if (left == 0) return visit(characters);
  for (int k = parts.empty() ? 1 : parts.back(); k <= left; ++k) {
    if (k < left && 2 * k > left) continue;
    ByShape<std::int64_t> next;
    next.reserve(4 * characters.size());
    add_times_power_sum(characters, k, next);
    parts.push_back(k);
    each_character(left - k, parts, next, visit);
    parts.pop_back();
  }
}

/// By the largest part, then the next.
bool comes_before(const Partition& a, const Partition& b) {
  return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend());
}

}  // namespace

std::vector<Partition> partitions(int weight) {
  std::vector<Partition> all;
  Partition parts;
  each_character(weight, parts, {}, [&](const auto& /*none*/) { all.push_back(parts); });
  std::ranges::sort(all, comes_before);
  return all;
}

Integer centraliser_size(const Partition& parts) {
  Integer size = 1;
  for (std::size_t i = 0, run = 0; i < parts.size(); ++i)
    size *= parts[i] * (run = i > 0 && parts[i] == parts[i - 1] ? run + 1 : 1);
  return size;
}

SchurExpansion::SchurExpansion(const Terms& terms, int weight, int rows, Budget& budget)
    : rows_(rows), listed_(weight + rows > bead_places) {
  if (shape_count(weight, rows) > most_shapes || (listed_ && rows > BeadList::most_rows)) {
    int largest = rows;
    while (shape_count(largest + 1, rows) <= most_shapes) ++largest;
    throw InputError("the weight " + std::to_string(weight) +
                     " is past the limit for this N: N = " + std::to_string(rows) +
                     " works to weight " + std::to_string(largest));
  }
  for (auto& [shape, coefficient] : expand(terms.begin(), terms.end(), 0, rows, listed_, budget))
    coefficients_.emplace_back(shape, std::move(coefficient));
  std::ranges::sort(coefficients_, {}, [](const auto& entry) { return entry.first; });
}

std::vector<Integer> SchurExpansion::products_by_rows(const SchurExpansion& other) const {
  std::vector<Integer> sums(rows_ + 1);
  auto match = other.coefficients_.begin();
  for (const auto& [shape, coefficient] : coefficients_) {
    while (match != other.coefficients_.end() && match->first < shape) ++match;
    if (match != other.coefficients_.end() && match->first == shape)
      sums[listed_ ? BeadList{rows_}.used_rows(shape) : row_count(shape)] +=
          coefficient * match->second;
  }
  return sums;
}

std::vector<Wide128> gram_matrix(int weight, int n) {
  const auto classes = partitions(weight);
  const std::size_t size = classes.size();
  // All shapes together give diag(z), so the shapes of more than n rows may be the shorter sum.
  const bool complement = 2 * shape_count(weight, std::min(n, weight)) > size;
  numeric::Matrix<double> table(
      size, complement ? size - shape_count(weight, std::min(n, weight)) : shape_count(weight, n));
  ByShape<std::size_t> columns;
  Partition parts;
  each_character(weight, parts, {{empty_shape(complement ? weight : n), 1}},
                 [&](const ByShape<std::int64_t>& characters) {
                   checkpoint();
                   const auto row = static_cast<std::size_t>(
                       std::ranges::lower_bound(classes, parts, comes_before) - classes.begin());
                   for (const auto& [shape, value] : characters)
                     if (!complement || row_count(shape) > n)
                       table(row, columns.try_emplace(shape, columns.size()).first->second) =
                           static_cast<double>(value);
                 });
  std::vector<double> products(size * size);
  if (table.columns() > 0) numeric::add_product(table, table, products);
  std::vector<Wide128> gram(size * size);
  for (std::size_t a = 0; a < size; ++a) {
    for (std::size_t b = 0; b < size; ++b) {
      // By Cauchy and Schwarz no partial sum passes √(G_aa G_bb), and doubles are exact below 2^53.
      Wide128 sum = 0;
      if (products[a * size + a] * products[b * size + b] < 0x1p104) {
        sum = static_cast<std::int64_t>(products[a * size + b]);
      } else {
        for (std::size_t k = 0; k < table.columns(); ++k)
          sum += Wide128{static_cast<std::int64_t>(table(a, k))} *
                 static_cast<std::int64_t>(table(b, k));
      }
      gram[a * size + b] = complement ? -sum : sum;
    }
    const Integer z = complement ? centraliser_size(classes[a]) : 0;
    gram[a * size + a] += (Wide128{Integer(z >> 64).get_ui()} << 64) + z.get_ui();
  }
  return gram;
}

}  // namespace gegen::basis
