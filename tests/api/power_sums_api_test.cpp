#include "ask.hpp"
#include "numeric/rational.hpp"

namespace {

std::string product_over(int n, const std::string& f, const std::string& g) {
  return gegen::power_sum({.f = f, .g = g, .n = n}).inner_product.real.exact();
}

}  // namespace

TEST_CASE("Large weights at small N have their closed forms") {
  using gegen::numeric::binomial;
  using gegen::numeric::Integer;
  CHECK(product_over(1, "t1^1000", "t1000") == "1");
  CHECK(product_over(2, "t1^1000", "t1^1000") == Integer(binomial(2000, 1000) / 1001).get_str());
  // Gessel's count of the permutations without an increasing subsequence of length 4.
  const int n = 130;
  Integer sum;
  for (int k = 0; k <= n; ++k)
    sum += binomial(2 * k, k) * binomial(n + 1, k + 1) * binomial(n + 2, k + 1);
  CHECK(product_over(3, "t1^130", "t1^130") ==
        Integer(sum / ((n + 1) * (n + 1) * (n + 2))).get_str());
}

TEST_CASE("High powers of a Haar matrix have independent eigenvalues") {
  // Rains: from k = N on, E|t_k|² = N and E|t_k|⁴ = 2N² − N. The beads pass each other here.
  const int n = GENERATE(2, 3, 5);
  CHECK(product_over(n, "t200", "t200") == std::to_string(n));
  CHECK(product_over(n, "t100^2", "t100^2") == std::to_string(2 * n * n - n));
  CHECK(product_over(n, "t70*t130", "t200") == std::to_string(n));
}

TEST_CASE("The typed power sums state their limits") {
  CHECK(mentions(refusal([] { product_over(8, "t1^200", "t1^200"); }), "N = 8 works to weight"));
  CHECK_THROWS_AS(gegen::power_sum({.f = "t1", .n = 0}), gegen::InputError);
  CHECK_THROWS_AS(gegen::power_sum_gram({.weight = 25}), gegen::InputError);
  CHECK(gegen::power_sum_gram({.weight = 2, .n = 2}).rows.at(0).joined == "2,0");
}
