#include "basis/smoothing.hpp"

#include <fmt/format.h>

#include "core/control.hpp"

namespace gegen::basis {

Radical smoothing_constant(int l) {
  // C = Γ(d/2) Γ((d+l)/2) / (Γ((d−l)/2) Γ(d/2 + l)) = ((d−l)/2)_l / (d/2)_l.
  Radical constant = 1;
  for (int j = 0; j < l; ++j)
    constant = constant * Radical::d_plus(2 * j - l) / Radical::d_plus(2 * j);
  return constant;
}

SmoothingFormulas smoothing_formulas(int l) {
  return {{fmt::format("hyp2f1({0}/2, 1-(d+{0})/2, d/2, lambda^2)", l),
           fmt::format(R"({{}}_2F_1({0}/2, 1-(d+{0})/2; d/2; \lambda^2))", l)},
          {fmt::format("C*lambda^-{0}*hyp2f1({0}/2, 1-(d-{0})/2, d/2+{0}, lambda^-2)", l),
           fmt::format(
               R"(C \lambda^{{-{0}}} {{}}_2F_1({0}/2, 1-(d-{0})/2; d/2+{0}; \lambda^{{-2}}))", l)},
          {fmt::format("(1+lambda^2)^(-{}/2)", l), fmt::format("(1+\\lambda^2)^{{-{}/2}}", l)}};
}

std::optional<Rational> rational_smoothing(std::int64_t d, int l, const Ball& lambda,
                                           const std::optional<Rational>& exact) {
  // Past these the fraction has thousands of digits, and nobody would read it.
  constexpr std::int64_t most_terms = 200;
  constexpr int largest_height = 1'000'000;
  if (l == 0 || exact == 0) return 1;
  const bool large = exact ? *exact >= 1 : lambda > 1;
  const Rational constant = smoothing_constant(l).at(d).rational().value();
  if (large && constant == 0) return 0;
  // The series ends if its second parameter is a whole number that is not positive.
  if (!exact || (d + l) % 2 != 0 || d + l >= 2 * most_terms ||
      abs(exact->get_num()) + exact->get_den() >= largest_height)
    return std::nullopt;
  const Rational z = numeric::pow(*exact, large ? -2 : 2);
  const std::int64_t twice_b = large ? 2 + l - d : 2 - l - d;
  Rational sum = 0;
  Rational term = large ? constant * numeric::pow(*exact, -l) : Rational(1);
  for (std::int64_t j = 0; term != 0; ++j) {
    sum += term;
    term *= z * numeric::fraction((l + 2 * j) * (twice_b + 2 * j),
                                  2 * (j + 1) * (d + 2 * j + (large ? 2 * l : 0)));
  }
  return sum;
}

std::optional<Ball> smoothing_by_series(std::int64_t d, int l,
                                        const std::function<Ball(long)>& lambda, int digits) {
  // They take d/2 terms to settle. Beyond this the integral is easy, as λ near 1 no longer matters.
  constexpr std::int64_t largest_dimension = 2000;
  if (d > largest_dimension) return std::nullopt;
  const long n = static_cast<long>(d);
  long precision = numeric::bits_for(digits) + 2 * (n + l) + 64;
  for (int attempt = 0; attempt < 3; ++attempt, precision *= 2) {
    checkpoint();
    const Ball size(lambda(precision), precision);
    const bool large = size > 1;
    if (!large && !(size < 1) && !(size - 1).is_zero()) continue;
    const auto half = [](long twice) { return ldexp(Ball(twice), -1); };
    Ball sum(0, precision);
    arb_hypgeom_2f1(sum.get(), half(l).get(), half(2 - n + (large ? l : -l)).get(),
                    half(n + (large ? 2 * l : 0)).get(), pow(size, large ? -2L : 2L).get(), 0,
                    precision);
    if (large)
      sum *= Ball(smoothing_constant(l).at(d).rational().value(), precision) /
             pow(size, static_cast<long>(l));
    if (sum.is_finite() && has_digits(sum, digits + 1)) return sum;
  }
  return std::nullopt;
}

}  // namespace gegen::basis
