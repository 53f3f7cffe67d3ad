// The best transformation at labels whose density comes from a tiny mass of g.

#include <boost/math/special_functions/bessel.hpp>
#include <numbers>

#include "ask.hpp"

TEST_CASE("Where the noise vanishes, the error of ξ covers the truth at every label") {
  // For y = g × noise, E[g² | y] = |y| K_1(|y|)/K_0(|y|), which tends to 0.
  const auto [y, digits] = GENERATE(table<double, int>(
      {{0, 3}, {1e-30, 3}, {1e-30, 10}, {1e-14, 3}, {1e-14, 10}, {1e-3, 3}, {1e-3, 10}}));
  using boost::math::cyl_bessel_k;
  const double square = y == 0 ? 0 : y * cyl_bessel_k(1, y) / cyl_bessel_k(0, y);
  const auto xi =
      gegen::transform({.model = {"g*noise"}, .degree = 2, .labels = {y}, .digits = digits})
          .points.at(0)
          .xi.value();
  CAPTURE(std::log10(y), xi.decimal(), xi.error());
  CHECK(std::abs(std::stod(xi.decimal()) - (square - 1) / std::numbers::sqrt2) <=
        std::stod(xi.error()));
  CHECK((y == 0 || xi.reaches(digits)));
}

TEST_CASE("So it does where the noise vanishes at a g that is rounded") {
  // Given y = (g − 1) × noise, E u^n ∝ Σ_k y^((n+k)/2) K_((n+k)/2)(y)/k! over k with n + k even,
  // for u = 1 − g.
  constexpr double y = 1e-14;
  const auto moment = [](int n) {
    double sum = 0;
    for (int k = n; k < 30; k += 2)
      sum +=
          std::pow(y, (n + k) / 2) * boost::math::cyl_bessel_k((n + k) / 2, y) / std::tgamma(k + 1);
    return sum;
  };
  const auto xi =
      gegen::transform({.model = {"(g - 1)*noise"}, .degree = 1, .labels = {y}, .digits = 6})
          .points.at(0)
          .xi.value();
  CHECK(xi.reaches(6));
  CHECK(std::abs(std::stod(xi.decimal()) - (1 - moment(1) / moment(0))) <= std::stod(xi.error()));
}
