#include "basis/harmonics.hpp"

#include "calculus/expressions.hpp"

namespace gegen::basis {
namespace {

constexpr long identity_bits = 320;

/// E Z^n for the cosine of a random direction, and E R^n for R ~ χ_d.
Ball cosine_moment(long d, int n) {
  Ball moment(n % 2 == 0 ? 1 : 0, identity_bits);
  for (int j = 1; j < n; j += 2) moment = moment * j / (d + j - 1);
  return moment;
}
Ball radial_moment(long d, int n) {
  const Ball half_d = Ball(d, identity_bits) / 2;
  return pow(sqrt(Ball(2, identity_bits)), static_cast<long>(n)) *
         exp(lgamma(half_d + n / 2.0) - lgamma(half_d));
}

/// The coefficients of a polynomial in balls, whose powers are first, first + step, …
std::vector<std::pair<int, Ball>> terms_at(const std::vector<Radical>& coefficients, long d,
                                           int first, int step) {
  std::vector<std::pair<int, Ball>> terms;
  for (const auto& coefficient : coefficients)
    terms.emplace_back(first + step * static_cast<int>(terms.size()),
                       coefficient.enclosure(d, identity_bits));
  return terms;
}

bool is_identity(const Ball& a, const Ball& b) { return abs(a - b) < 1e-40 * (1 + abs(b)); }

TEST_CASE("Gegenbauer polynomials are orthonormal, and Q(1)² is the dimension") {
  const long d = GENERATE(as<long>(), 2, 3, 7, 1000, 1'000'000'000'000);
  for (int l = 0; l <= 7; ++l) {
    CAPTURE(d, l);
    const auto q = terms_at(gegenbauer_coefficients(l), d, l, -2);
    for (int k = l % 2; k <= l; k += 2) {
      Ball product;
      for (const auto& [m, a] : terms_at(gegenbauer_coefficients(k), d, k, -2))
        for (const auto& [n, b] : q) product += a * b * cosine_moment(d, m + n);
      CHECK(is_identity(product, k == l ? 1 : 0));
    }
    Ball at_one;
    for (const auto& term : q) at_one += term.second;
    CHECK(is_identity(at_one * at_one, Ball(harmonic_dimension(d, l), identity_bits)));
    CHECK(harmonic_dimension(l).at(d).rational() == Rational(harmonic_dimension(d, l)));
    // The homogeneous polynomials of degree l are the harmonics of degrees l, l − 2, …
    Integer sum = 0;
    for (int k = l % 2; k <= l; k += 2) sum += harmonic_dimension(d, k);
    CHECK(sum == numeric::binomial(Integer(d) + l - 1, l));
  }
}

TEST_CASE("The harmonic parts of He_k add up to it, and have the stated moments") {
  const long d = GENERATE(2, 5, 1000);
  Dice dice(d);
  for (int k = 0; k <= 7; ++k) {
    CAPTURE(d, k);
    const Ball r(dice.uniform(0, 4), identity_bits);
    const Ball t(dice.uniform(-1, 1), identity_bits);
    Ball sum;
    Ball norm2;
    for (int l = k % 2; l <= k; l += 2) {
      const auto c = terms_at(hermite_coefficients(k, l), d, l, 2);
      Ball mean;
      Ball mean_square;
      for (const auto& [m, a] : c) {
        mean += a * radial_moment(d, m);
        for (const auto& [n, b] : c) mean_square += a * b * radial_moment(d, m + n);
        for (const auto& [n, b] : terms_at(gegenbauer_coefficients(l), d, l, -2))
          sum += a * pow(r, static_cast<long>(m)) * b * pow(t, static_cast<long>(n));
      }
      CHECK(is_identity(mean, hermite_mean(k, l).enclosure(d, identity_bits)));
      CHECK(is_identity(mean_square, hermite_norm2(k, l).enclosure(d, identity_bits)));
      norm2 += mean_square;
    }
    CHECK(is_identity(
        sum, calculus::value_at(calculus::parsed("He(" + std::to_string(k) + ",g)"), r * t)));
    CHECK(is_identity(norm2, Ball(numeric::factorial(k), identity_bits)));
  }
}

TEST_CASE("A radical's arithmetic, formula and leading term agree with balls") {
  for (int round = 0; round < rounds(60); ++round) {
    Dice dice(round);
    const long d = 2 + dice.below(30);
    Radical x = dice.one_of({1, -1});
    Ball truth = x.enclosure(d, identity_bits);
    for (int step = 0; step < 5; ++step) {
      const int offset = dice.below(6) - 1;
      const Rational ratio = numeric::fraction(1 + dice.below(50), 1 + dice.below(12));
      Radical factor = Radical::sum({Radical::d_plus(offset) * Radical::d_plus(0), ratio});
      Ball value = Ball(ratio, identity_bits) + (d + offset) * d;
      if (dice.below(2) == 0) {
        factor = Radical::d_plus(offset) * ratio;
        value = Ball(ratio, identity_bits) * (d + offset);
      }
      const bool is_root = dice.below(2) == 0;
      const bool divides = dice.below(2) == 0;
      factor = is_root ? sqrt(factor) : factor;
      x = divides ? x / factor : x * factor;
      truth *= pow(is_root ? sqrt(value) : value, divides ? -1L : 1L);
    }
    const std::string text = x.formula().text;
    INFO(text);
    const auto formula =
        substitute(syntax::parse(text, {.symbols = {"d"}}), "d", syntax::number(d));
    CHECK(is_identity(x.enclosure(d, identity_bits), truth));
    CHECK(is_identity(x.at(d).enclosure(2, identity_bits), truth));
    CHECK(is_identity(calculus::value_at(formula, 0), truth));
    x = x * Radical::gamma_ratio();
    const Integer far("1000000000000000000");
    CHECK(abs(x.leading_term().enclosure(far, 256) / x.enclosure(far, 256) - 1) < 1e-15);
  }
}

}  // namespace
}  // namespace gegen::basis
