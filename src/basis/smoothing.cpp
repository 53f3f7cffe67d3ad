#include "basis/smoothing.hpp"

#include <fmt/format.h>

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

}  // namespace gegen::basis
