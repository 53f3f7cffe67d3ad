#include "numeric/reals.hpp"

namespace gegen::numeric {
namespace {

Ball by_arb(void (*function)(arb_ptr, arb_srcptr, slong), Ball x) {
  function(x.get(), x.get(), reference_bits);
  return x;
}

template <class Real>
void check_arithmetic() {
  Dice dice(1);
  WorstError sums;
  WorstError products;
  bool is_ordered = true;
  for (int round = 0; round < rounds(1500); ++round) {
    const Real a = ldexp(random_real<Real>(dice, -1, 1), dice.below(400) - 200);
    // Every other b shares some of its leading digits with a.
    const Real other = ldexp(a * random_real<Real>(dice, -1, 1), 20 - dice.below(170));
    const Real b = round % 2 == 0 ? other : a + other;
    const Ball x = exactly(a);
    const Ball y = exactly(b);
    sums.add(a + b, x + y, abs(x) + abs(y));
    sums.add(a - b, x - y, abs(x) + abs(y));
    products.add(a * b, x * y, x * y);
    products.add(a / b, x / y, x / y);
    products.add(sqrt(abs(a)), sqrt(abs(x)), sqrt(abs(x)));
    is_ordered &= (a < b) == (x < y) && (a > b) == (x > y) && (a == b) == (x - y).is_zero();
  }
  CHECK(sums.units() <= 1);
  CHECK(products.units() <= 1);
  CHECK(is_ordered);
}

template <class Real>
void check_functions() {
  struct Function {
    const char* name;
    Real (*value)(const Real&);
    void (*reference)(arb_ptr, arb_srcptr, slong);
    double low;
    double high;
  };
  Dice dice(2);
  for (const auto& [name, value, reference, low, high] : std::initializer_list<Function>{
           {"exp", [](const Real& x) { return exp(x); }, arb_exp, -500, 700},
           {"expm1", [](const Real& x) { return expm1(x); }, arb_expm1, -50, 50},
           {"log", [](const Real& x) { return log(x); }, arb_log, 0, 1e6},
           {"log1p", [](const Real& x) { return log1p(x); }, arb_log1p, -1, 9},
           {"sin", [](const Real& x) { return sin(x); }, arb_sin, -1e9, 1e9},
           {"cos", [](const Real& x) { return cos(x); }, arb_cos, -1e9, 1e9},
           {"acos", [](const Real& x) { return acos(x); }, arb_acos, -1, 1},
           {"tanh", [](const Real& x) { return tanh(x); }, arb_tanh, -90, 90},
           {"atan", [](const Real& x) { return atan(x); }, arb_atan, -1e9, 1e9},
           {"erf", [](const Real& x) { return erf(x); }, arb_hypgeom_erf, -12, 12},
           {"erfc", [](const Real& x) { return erfc(x); }, arb_hypgeom_erfc, -12, 22},
           {"lgamma", [](const Real& x) { return lgamma(x); }, arb_lgamma, 0, 1e4}}) {
    WorstError error;
    for (int round = 0; round < rounds(60); ++round) {
      const Real x = ldexp(random_real<Real>(dice, low, high), -dice.below(60) * (round % 2));
      const Ball truth = by_arb(reference, exactly(x));
      error.add(value(x), truth, truth);
    }
    INFO(name);
    CHECK(error.units() <= 1);
  }
  WorstError powers;
  for (long n = -20; n <= 20; ++n) {
    const Real x = random_real<Real>(dice, 0.1, 9);
    const Real p = random_real<Real>(dice, -20, 20);
    powers.add(pow(-x, n), pow(-exactly(x), n), pow(exactly(x), n));
    powers.add(pow(x, p), pow(exactly(x), exactly(p)), pow(exactly(x), exactly(p)));
    const Ball factorial = lgamma(Ball(n * n + 3, reference_bits));
    powers.add(lgamma(Real(n * n + 3)), factorial, factorial);
  }
  CHECK(powers.units() <= 1);
}

TEST_CASE("Triple agrees with Arb to its last stated bit") {
  check_arithmetic<Triple>();
  check_functions<Triple>();
}

TEST_CASE("The error functions keep two parts of a Triple, and then three again") {
  for (const long bits : {TriplePrecision::two_part_bits, Triple::bits}) {
    const TriplePrecision precision(bits);
    Dice dice(3);
    WorstError error;
    for (int round = 0; round < rounds(200); ++round) {
      const auto x = random_real<Triple>(dice, -6, 22);
      const Ball lower = by_arb(arb_hypgeom_erf, exactly(x));
      const Ball upper = by_arb(arb_hypgeom_erfc, exactly(x));
      error.add(erf(x), lower, lower);
      error.add(erfc(x), upper, upper);
    }
    CHECK(error.units() <= 1);
  }
}

TEST_CASE("Wide agrees with Arb to its last stated bit") {
  const WidePrecision precision(GENERATE(170, 400));
  check_arithmetic<Wide>();
  check_functions<Wide>();
}

TEST_CASE("A Triple holds any whole number, and is not finite once it overflows") {
  for (const long n : {(1L << 62) + 1, -(1L << 62) - 12345, (1L << 53) + 1})
    CHECK((exactly(Triple(n)) - n).is_zero());
  CHECK_FALSE(isfinite(Triple(1e200) * 1e200));
  CHECK_FALSE(isfinite(exp(Triple(710))));
  CHECK_FALSE(isfinite(sqrt(Triple(-1))));
  CHECK(exp(Triple(-1e9)) == 0);
}

}  // namespace
}  // namespace gegen::numeric
