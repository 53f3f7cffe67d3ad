#include "basis/characters.hpp"

#include <algorithm>

#include "catch.hpp"
#include "dice.hpp"

namespace gegen::basis {
namespace {

using numeric::Integer;

TEST_CASE("Partitions are counted by Euler's recurrence, and their classes fill the group") {
  std::vector<long> counts(13, 0);
  counts[0] = 1;
  for (int part = 1; part <= 12; ++part)
    for (int n = part; n <= 12; ++n) counts[n] += counts[n - part];
  for (int weight = 1; weight <= 12; ++weight) {
    Integer elements = 0;
    for (const auto& parts : partitions(weight))
      elements += numeric::factorial(weight) / centraliser_size(parts);
    CHECK(std::ssize(partitions(weight)) == counts[weight]);
    CHECK(elements == numeric::factorial(weight));
  }
}

TEST_CASE("Power sums are orthogonal for large N, all alike for N = 1, and count permutations") {
  const int weight = GENERATE(1, 4, 7);
  const auto all = partitions(weight);
  const auto stable = gram_matrix(weight, weight);
  const auto circle = gram_matrix(weight, 1);
  for (std::size_t entry = 0; entry < stable.size(); ++entry) {
    const std::size_t row = entry / all.size();
    CHECK(static_cast<long>(stable[entry]) ==
          (row == entry % all.size() ? centraliser_size(all[row]) : 0));
    CHECK(static_cast<long>(circle[entry]) == 1);
  }
  // E|tr U|^(2k) counts the permutations with no rising subsequence longer than N (Rains, 1998).
  std::vector<int> permutation;
  while (std::ssize(permutation) < weight)
    permutation.push_back(static_cast<int>(permutation.size()));
  std::vector<long> at_most(weight + 1);
  do {
    std::vector<int> piles;
    for (const int card : permutation) {
      const auto pile = std::ranges::lower_bound(piles, card);
      (pile == piles.end() ? piles.emplace_back() : *pile) = card;
    }
    for (std::size_t n = piles.size(); n < at_most.size(); ++n) ++at_most[n];
  } while (std::next_permutation(permutation.begin(), permutation.end()));
  for (int n = 1; n <= weight; ++n)
    CHECK(static_cast<long>(gram_matrix(weight, n)[0]) == at_most[n]);
}

TEST_CASE("Schur expansions give the inner products of the Gram matrix") {
  for (int round = 0; round < rounds(20); ++round) {
    Dice dice(round);
    const int weight = 1 + dice.below(9);
    const int rows = 1 + dice.below(weight);
    const auto all = partitions(weight);
    const auto gram = gram_matrix(weight, rows);
    std::map<Partition, Integer> a;
    std::map<Partition, Integer> b;
    for (const auto& parts : all) {
      a[parts] = dice.below(9) - 4;
      b[parts] = dice.below(9) - 4;
    }
    Integer difference = 0;
    for (std::size_t entry = 0; entry < gram.size(); ++entry)
      difference +=
          a[all[entry / all.size()]] * b[all[entry % all.size()]] * static_cast<long>(gram[entry]);
    Budget budget = Budget::to_try(work::side);
    const SchurExpansion first(a, weight, rows, budget);
    for (const auto& part : first.products_by_rows({b, weight, rows, budget})) difference -= part;
    CAPTURE(weight, rows);
    CHECK(difference == 0);
  }
}

}  // namespace
}  // namespace gegen::basis
